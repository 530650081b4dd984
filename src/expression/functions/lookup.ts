/** Replacing strings through a map, which the query gives or names. */
import { castValue } from '../../base/cast.js';
import { invalidInput, suggest } from '../../base/errors.js';
import { constantOf, type FunctionDefinition, type Lookups } from '../definition.js';
import { call, type Expr, stringLiteral } from '../expr.js';

export type LookupMap = ReadonlyMap<string, string | null>;

/** A larger map costs more to copy to the workers for each query than they would save. */
const LARGEST_SHARED_MAP = 1000;

/** What `lookup`, a map or the name of one, has for the key. Null when it has nothing. */
export function lookUp(key: Expr, lookup: LookupMap | string): Expr {
  return typeof lookup === 'string' ? call('lookup', [key, stringLiteral(lookup)]) : call('map_value', [key], lookup);
}

function lookupNamed(lookups: Lookups, name: string): LookupMap {
  const map = lookups.get(name);
  if (!map) throw invalidInput('', `Lookup [${name}] not found; ${suggest(name, [...lookups.keys()])}`);
  return map;
}

export const LOOKUPS: readonly FunctionDefinition[] = [
  {
    name: 'lookup',
    arity: [2, 3],
    doc: {
      usage: 'lookup(key, name[, replacement])',
      summary: 'The value for the key in the lookup of that name, or else the replacement.',
    },
    expand: ([key, ...rest], { describe, lookups }) => {
      const [name, replacement = null] = rest.map(describe).map((argument, index) => {
        const constant = constantOf(argument, `${index === 0 ? 'second' : 'third'} argument of lookup`);
        return castValue(constant, argument.type, 'STRING') as string | null;
      });
      if (name === null) throw invalidInput('lookup', 'the second argument must be a registered lookup name');
      const value = lookUp(key, lookupNamed(lookups, name));
      return replacement === null ? value : call('coalesce', [value, stringLiteral(replacement)]);
    },
  },
  {
    name: 'map_value',
    arity: [1, 1],
    implement: (_, map: LookupMap) => ({
      type: 'STRING',
      argTypes: ['STRING'],
      isLocal: map.size > LARGEST_SHARED_MAP,
      run: (key: string) => map.get(key) ?? null,
    }),
  },
];

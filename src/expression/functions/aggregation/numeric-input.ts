/** How a sum, minimum or maximum reads a column that does not hold numbers. */
import { castValue } from '../../../base/cast.js';
import { compareScalars } from '../../../base/compare.js';
import { addLongs, MAX_LONG, MIN_LONG } from '../../../base/long.js';
import { JSON_TYPE, type Long, type NumericType, type Value } from '../../../base/types.js';
import type { FunctionDefinition } from '../../definition.js';
import { call, cast } from '../../expr.js';
import { asComputed } from '../declared-type.js';

export type Arithmetic = 'sum' | 'min' | 'max';

export interface NumericUse {
  readonly kind: Arithmetic;
  readonly type: NumericType;
}

export function combinerOf({ kind, type }: NumericUse): (a: Long, b: Long) => Long {
  if (kind === 'sum') return type === 'LONG' ? addLongs : (a, b) => (a as number) + (b as number);
  if (type !== 'LONG') return Math[kind] as (a: Long, b: Long) => Long;
  const sign = kind === 'min' ? -1 : 1;
  return (a, b) => (compareScalars(b, a) === sign ? b : a);
}

function identityOf({ kind, type }: NumericUse): Long {
  if (kind === 'sum') return 0;
  if (kind === 'min') return type === 'LONG' ? MAX_LONG : Number.POSITIVE_INFINITY;
  return type === 'LONG' ? MIN_LONG : Number.NEGATIVE_INFINITY;
}

export const NUMERIC_INPUT: readonly FunctionDefinition[] = [
  {
    name: 'numeric_input',
    arity: [1, 1],
    expand: ([field], { describe }, use: NumericUse) => {
      // Text that a virtual column declares a number is cast, and so is null where it spells none.
      const { type, constant } = describe(field);
      const value = asComputed(field, use.type);
      return type === 'STRING' && constant !== null ? call('parsed_input', [value], use) : cast(value, use.type);
    },
  },
  {
    // Druid counts text that is no number, and a null among several values, as the identity: their sum is 0, not null.
    name: 'parsed_input',
    arity: [1, 1],
    takesArray: () => true,
    implement: (_, use: NumericUse) => {
      const identity = identityOf(use);
      const combine = combinerOf(use);
      const parse = (text: Value) => (castValue(text, JSON_TYPE, use.type) as Long | null) ?? identity;
      const add = (total: Long, text: Value) => combine(total, parse(text));
      const run = (value: Value) => (Array.isArray(value) ? value.reduce<Long>(add, identity) : parse(value));
      return { type: use.type, run };
    },
  },
];

/** Functions of multi-value strings, to which null, no values and a single null are all the same. */
import { invalidInput } from '../../base/errors.js';
import { arrayOf, elementOf, isArray } from '../../base/types.js';
import { type Argument, CONDITION, type FunctionDefinition } from '../definition.js';
import { and, anyValue, call, choose, type Expr, eachValue, NULL, not, TRUE } from '../expr.js';
import type { List } from './array.js';
import { membership } from './array-search.js';
import { coerce } from './conversion.js';
import { documented } from './define.js';

const STRINGS = 'ARRAY<STRING>';
const OF_STRINGS = { argTypes: [STRINGS], acceptsNull: true } as const;
const ONE_NULL: List = [null];

/** A multi-value string with no value, or only null, is null. */
export function listOrNull(values: List): List | null {
  return values.length === 0 || (values.length === 1 && values[0] === null) ? null : values;
}

function harmonize(values: List | null): List {
  return values?.length ? values : ONE_NULL;
}

/** The values of a string, multi-value or not, for which `test` is true. With none left, it is null. */
export function keepValues(source: Expr, test: (value: Expr) => Expr): Expr {
  const values = eachValue(source);
  const lambda: Expr = { kind: 'lambda', parameters: ['value'], body: test({ kind: 'variable', name: 'value' }) };
  const forMany = call('as_multi_value', [call('filter', [lambda, values])]);
  return call('if_multi_value', [values, forMany, choose(test(values), values, NULL)]);
}

export const isKeptValues = (expr: Expr) => expr.kind === 'call' && expr.name === 'if_multi_value';

/** Whether a column, or a result of `keepValues`, has a value in this row. A null counts, and an empty list does not. */
export function hasValues(source: Expr): Expr {
  if (source.kind === 'each') return hasValues(source.body);
  if (source.kind === 'column') return not(call('is_empty_list', [source]));
  if (source.kind !== 'call' || !isKeptValues(source)) return TRUE;
  const [values, , forOne] = source.args;
  const [test] = (forOne as typeof source).args;
  return and([hasValues(values), anyValue(test)]);
}

/** An array that was computed for each value of a multi-value string gives all its strings in turn. */
function fromStrings({ type }: Argument, finish: (values: List) => List | null) {
  if (!isArray(elementOf(type))) return { argTypes: [STRINGS] as const, run: finish };
  return { argTypes: [arrayOf(STRINGS)], run: (arrays: List[]) => finish(arrays.flat()) };
}

export const MULTI_VALUE: readonly FunctionDefinition[] = [
  {
    ...documented('mv_to_array(column)', 'The values of a multi-value column, as an array.'),
    checkSyntax: ([{ kind }]) => {
      if (kind === 'column' || kind === 'variable') return;
      throw invalidInput('mv_to_array', 'the argument should be an identifier expression; use array() instead');
    },
    expand: ([values]) => coerce(values, STRINGS),
  },
  {
    ...documented('array_to_mv(array)', 'The elements as strings, which a STRING virtual column makes multi-value.'),
    expand: ([values]) => coerce(values, STRINGS),
  },
  {
    ...documented('mv_harmonize_nulls(values)', 'The values as an array, where null and no values become `[null]`.'),
    takesArray: () => true,
    implement: () => ({ type: STRINGS, ...OF_STRINGS, run: harmonize }),
  },
  {
    ...documented(
      'mv_contains(values, a)',
      '1 when the values include `a` or, if `a` is an array, all of its elements.',
    ),
    takesArray: () => true,
    implement: () => ({
      ...CONDITION,
      ...OF_STRINGS,
      run: (values: List | null, sought: List | null) =>
        Number((sought ?? ONE_NULL).every((value) => harmonize(values).includes(value))),
    }),
  },
  {
    ...documented(
      'mv_overlap(values, other)',
      '1 when they have a value in common. Otherwise a null value gives null.',
    ),
    takesArray: () => true,
    implement: ([, other]) => {
      const holds = membership(STRINGS, other);
      const run = (given: List | null, others: List | null) => {
        const values = harmonize(given);
        if (values.some((value) => holds(others ?? ONE_NULL, value))) return 1;
        return others?.length !== 0 && values.includes(null) ? null : 0;
      };
      return { ...CONDITION, ...OF_STRINGS, run };
    },
  },
  {
    name: 'as_multi_value',
    arity: [1, 1],
    takesArray: () => true,
    implement: ([array]) => ({ type: 'STRING', isMultiValue: true, ...fromStrings(array, listOrNull) }),
  },
  {
    name: 'as_strings',
    arity: [1, 1],
    takesArray: () => true,
    implement: ([array]) => ({ type: STRINGS, ...fromStrings(array, (values) => values) }),
  },
  {
    // The generator answers for a column. Nothing else can be an empty list.
    name: 'is_empty_list',
    arity: [1, 1],
    takesArray: () => true,
    implement: () => ({ ...CONDITION, acceptsNull: true, run: () => 0 }),
  },
  {
    name: 'top_n_value',
    arity: [1, 1],
    expand: ([value], { describe }, name: string) => {
      const { type } = describe(value);
      if (!isArray(type)) return value;
      throw invalidInput(
        'dimension',
        `"${name}" is ${type}, and a topN cannot rank arrays; use a groupBy, or unnest it`,
      );
    },
  },
  {
    name: 'if_multi_value',
    arity: [3, 3],
    expand: ([values, forMany, forOne], { describe }) => (describe(values).isMultiValue ? forMany : forOne),
  },
];

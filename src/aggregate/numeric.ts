/** The count, and the sums, minima and maxima. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { text, variant } from '../base/schema.js';
import type { Long, NumericType } from '../base/types.js';
import { call, cast, column, eachValue } from '../expression/expr.js';
import { type Arithmetic, combinerOf } from '../expression/functions/aggregation/numeric-input.js';
import { expressionSchema } from '../expression/schema.js';
import { type Aggregator, unchanged } from './aggregator.js';
import type { ReducerDefinition } from './fold.js';

const NOUNS = { sum: 'sum', min: 'least value', max: 'greatest value' };
const SUFFIXES = { sum: 'Sum', min: 'Min', max: 'Max' };

function arithmetic(kind: Arithmetic, type: NumericType) {
  const description = `The ${NOUNS[kind]} of a column or an expression, as a ${type.toLowerCase()}.`;
  const fields = { name: text, fieldName: v.nullish(text), expression: v.nullish(expressionSchema) };
  return variant(description, fields, ({ name, fieldName, expression }): Aggregator => {
    const hasField = fieldName !== null && fieldName !== undefined;
    if (hasField === Boolean(expression)) throw invalidInput('', 'give exactly one of fieldName and expression');
    const input = expression
      ? cast(eachValue(expression), type)
      : call('numeric_input', [column(fieldName as string)], { kind, type });
    return {
      name,
      type,
      field: hasField ? { name: fieldName, type } : undefined,
      folds: [{ kind, type, input }],
      state: ([result]) => result,
      finalize: unchanged,
      combining: { type: `${type.toLowerCase()}${SUFFIXES[kind]}`, name, fieldName: name },
    };
  });
}

export const NUMERIC_AGGREGATORS = {
  count: variant(
    'The number of stored rows. After rollup, that is fewer than the rows that were loaded.',
    { name: text },
    ({ name }): Aggregator => ({
      name,
      type: 'LONG',
      folds: [{ kind: 'count' }],
      state: ([count]) => count,
      finalize: unchanged,
      combining: { type: 'longSum', name, fieldName: name },
    }),
  ),
  longSum: arithmetic('sum', 'LONG'),
  longMin: arithmetic('min', 'LONG'),
  longMax: arithmetic('max', 'LONG'),
  floatSum: arithmetic('sum', 'FLOAT'),
  floatMin: arithmetic('min', 'FLOAT'),
  floatMax: arithmetic('max', 'FLOAT'),
  doubleSum: arithmetic('sum', 'DOUBLE'),
  doubleMin: arithmetic('min', 'DOUBLE'),
  doubleMax: arithmetic('max', 'DOUBLE'),
};

/** The engine's fallback for longs that a double may not hold. */
export const WIDE_LONG_REDUCER: ReducerDefinition<Arithmetic, Long | null> = {
  name: 'wideLong',
  implement: (kind) => {
    const combine = combinerOf({ kind, type: 'LONG' });
    const merge = (state: Long | null, other: Long | null) =>
      state === null || other === null ? (state ?? other) : combine(state, other);
    return { type: 'LONG', create: () => null, merge, adder: () => merge };
  },
};

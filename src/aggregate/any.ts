/** Aggregators that take the value of one row, whichever comes first. */
import * as v from 'valibot';
import { columnType, flag, text, variant } from '../base/schema.js';
import type { ColumnType, NumericType } from '../base/types.js';
import { call, cast, column, type Expr, longLiteral } from '../expression/expr.js';
import { asComputed } from '../expression/functions/declared-type.js';
import { type Aggregator, unchanged } from './aggregator.js';
import { maxStringBytes } from './first-last.js';
import type { Fold } from './fold.js';

const FIELDS = { name: text, fieldName: text };

/** Every row ties, and so the first one wins. */
const inFirstRow = (input: Expr): Fold => ({ kind: 'first', input, by: longLiteral(0) });

function anyOf(type: ColumnType, { name, fieldName, ...options }: { name: string; fieldName: string }, input: Expr) {
  return {
    name,
    type,
    field: { name: fieldName, type },
    folds: [inFirstRow(input)],
    state: ([value]) => value,
    finalize: unchanged,
    combining: { type: `${type.toLowerCase()}Any`, name, fieldName: name, ...options },
  } satisfies Aggregator;
}

function anyNumber(type: NumericType) {
  return variant(
    `The ${type.toLowerCase()} in any one row, which may be null.`,
    FIELDS,
    (spec): Aggregator => anyOf(type, spec, call('value_of_input', [asComputed(column(spec.fieldName), type)], type)),
  );
}

export const ANY_AGGREGATORS = {
  longAny: anyNumber('LONG'),
  floatAny: anyNumber('FLOAT'),
  doubleAny: anyNumber('DOUBLE'),
  stringAny: variant(
    'The string in any one row. Of several values it takes `[a, b]`, or without `aggregateMultipleValues` the first.',
    { ...FIELDS, maxStringBytes, aggregateMultipleValues: v.nullish(flag, true) },
    (spec): Aggregator => {
      const field = column(spec.fieldName);
      const cell = spec.aggregateMultipleValues ? field : call('first_of_input', [field]);
      return anyOf('STRING', spec, call('chop', [call('value_of_input', [cell], 'STRING')], spec.maxStringBytes));
    },
  ),
  singleValue: variant(
    'The value in the only row. A second row is an error.',
    { ...FIELDS, columnType },
    ({ name, fieldName, columnType }): Aggregator => ({
      name,
      type: columnType,
      field: { name: fieldName, type: columnType },
      folds: [{ kind: 'count' }, inFirstRow(column(fieldName))],
      state: ([count, value]) => call('only_value', [cast(value, columnType), count]),
      finalize: unchanged,
      combining: { type: 'singleValue', name, fieldName: name, columnType },
    }),
  ),
};

/** The value at the earliest or the latest time. */
import * as v from 'valibot';
import { integer, text, variant } from '../base/schema.js';
import { TIME_COLUMN } from '../base/types.js';
import { call, column, type Expr, isNull, not } from '../expression/expr.js';
import { timePair, valueOfPair } from '../expression/functions/aggregation/time-pair.js';
import { asComputed, asLoaded } from '../expression/functions/declared-type.js';
import { withoutExpectedNumber } from '../expression/functions/json-access.js';
import { ownTypesName } from '../segment/own-types.js';
import { PAIR_TYPES, type PairedType } from '../sketch/time-pair.js';
import type { Aggregator } from './aggregator.js';
import type { Fold } from './fold.js';

type End = 'first' | 'last';

const FIELDS = { name: text, fieldName: text, timeColumn: v.nullish(text, TIME_COLUMN) };
export const maxStringBytes = v.nullish(integer(0), 1024);

interface Spec {
  readonly name: string;
  readonly fieldName: string;
  readonly timeColumn: string;
  readonly maxStringBytes?: number;
}

/** A long among the doubles of an `auto` column or of a JSON field is `2`, and not `2.0`. */
function spelledAsLoaded(name: string): Expr {
  return asLoaded(withoutExpectedNumber(column(name)), column(ownTypesName(name)), 'DOUBLE');
}

function endAggregator(kind: End, type: PairedType, { name, fieldName, timeColumn, ...size }: Spec): Aggregator {
  const field = asComputed(column(fieldName), type);
  const by = call('time_of_input', [field, column(timeColumn)]);
  const shorten = (value: Expr) => (type === 'STRING' ? call('chop', [value], size.maxStringBytes) : value);
  const typeName = `${type.toLowerCase()}${kind === 'first' ? 'First' : 'Last'}`;
  const value = type === 'STRING' ? spelledAsLoaded(fieldName) : field;
  const folds: Fold[] = [
    { kind, by, input: by },
    { kind, by, input: shorten(call('value_of_input', [value], type)) },
  ];
  return {
    name,
    type: PAIR_TYPES[type],
    field: { name: fieldName, type },
    folds,
    // At ingestion Druid passes over a null string, though not over a null number.
    rollupFolds: type === 'STRING' ? folds.map((fold) => ({ ...fold, filter: not(isNull(field)) })) : undefined,
    state: ([time, value]) => timePair(time, value, type),
    finalize: valueOfPair,
    combining: { type: typeName, name, fieldName: name, timeColumn, ...size },
  };
}

function describe(kind: End, type: PairedType): string {
  return `The ${type.toLowerCase()} in the row with the ${kind === 'first' ? 'earliest' : 'latest'} time.`;
}

function numberAt(kind: End, type: PairedType) {
  return variant(describe(kind, type), FIELDS, (spec) => endAggregator(kind, type, spec));
}

function stringAt(kind: End) {
  return variant(describe(kind, 'STRING'), { ...FIELDS, maxStringBytes }, (spec) =>
    endAggregator(kind, 'STRING', spec),
  );
}

export const FIRST_LAST_AGGREGATORS = {
  longFirst: numberAt('first', 'LONG'),
  longLast: numberAt('last', 'LONG'),
  floatFirst: numberAt('first', 'FLOAT'),
  floatLast: numberAt('last', 'FLOAT'),
  doubleFirst: numberAt('first', 'DOUBLE'),
  doubleLast: numberAt('last', 'DOUBLE'),
  stringFirst: stringAt('first'),
  stringLast: stringAt('last'),
  stringFirstFold: stringAt('first'),
  stringLastFold: stringAt('last'),
};

/** Makes a SQL aggregate of a native aggregator, so that each is defined once. */
import { unchanged } from '../../../aggregate/aggregator.js';
import { mapFold } from '../../../aggregate/fold.js';
import { aggregatorSchema } from '../../../aggregate/index.js';
import { parseRequest } from '../../../base/schema.js';
import { isNumeric, type NumericType, TIME_COLUMN } from '../../../base/types.js';
import { call, type Expr, NULL, substitute } from '../../../expression/expr.js';
import { ownTypesName } from '../../../segment/own-types.js';
import { nativeTypeOf, type SqlType, type Typed } from '../../types.js';
import type { BoundAggregate, Session } from '../definition.js';

/** The column that stands for the call's argument in the aggregator's JSON. */
export const VALUE = 'value';

export interface NativeSpec {
  readonly type: string;
  readonly [field: string]: unknown;
}

interface NativeUse {
  /** Without its `name` and `fieldName`. */
  readonly spec: NativeSpec;
  readonly value: Expr;
  readonly time?: Expr;
  readonly type: SqlType;
}

export function nativeAggregate({ spec, value, time, type }: NativeUse, { warn }: Session): BoundAggregate {
  const input = 'fields' in spec ? {} : { fieldName: VALUE };
  const aggregator = parseRequest(aggregatorSchema, { name: '', ...input, ...spec }, '', warn);
  const { folds, state, finalize, combining, stored = unchanged } = aggregator;
  const argumentFor = (name: string) => {
    if (name === ownTypesName(VALUE)) return NULL;
    return name === TIME_COLUMN ? time : value;
  };
  const withArguments = (expr: Expr) => substitute(expr, argumentFor);
  return {
    type,
    folds: folds.map((fold) => mapFold(fold, withArguments)),
    result: (results) => finalize(state(results)),
    stored: { type: aggregator.type, combining, state: (results) => stored(state(results)) },
  };
}

/** The same folds, with one more step after them. */
export function followedBy(bound: BoundAggregate, step: (value: Expr) => Expr): BoundAggregate {
  return { ...bound, stored: undefined, result: (results) => step(bound.result(results)) };
}

/** Reads an argument as Druid reads a numeric virtual column, where a row with several values is null. */
export function asNumber({ expr, type }: Typed, wanted: NumericType): Expr {
  return expr.kind === 'column' && isNumeric(nativeTypeOf(type)) ? expr : call('value_of_input', [expr], wanted);
}

/** An argument in the type that SQL gives it, which decides how it is hashed. */
export function asDeclared(arg: Typed): Expr {
  const type = nativeTypeOf(arg.type);
  return isNumeric(type) ? asNumber(arg, type) : arg.expr;
}

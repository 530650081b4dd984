/** Makes a SQL aggregate of a native aggregator, so that each is defined once. */
import { mapFold } from '../../../aggregate/fold.js';
import { aggregatorSchema } from '../../../aggregate/index.js';
import { parseRequest } from '../../../base/schema.js';
import { type Expr, substitute } from '../../../expression/expr.js';
import type { SqlType } from '../../types.js';
import type { BoundAggregate, Session } from '../definition.js';

/** The columns that a spec can name, which stand for the call's arguments. */
export const VALUE = 'value';
export const TIME = 'time';

interface NativeUse {
  /** The aggregator's JSON. Its `fieldName` is `VALUE`. */
  readonly spec: { readonly type: string; readonly [field: string]: unknown };
  readonly value: Expr;
  readonly time?: Expr;
  readonly type: SqlType;
}

export function nativeAggregate({ spec, value, time, type }: NativeUse, { warn }: Session): BoundAggregate {
  const field = 'fields' in spec ? {} : { fieldName: VALUE };
  const { folds, state, finalize } = parseRequest(aggregatorSchema, { name: '', ...field, ...spec }, '', warn);
  const withArguments = (expr: Expr) => substitute(expr, (name) => (name === TIME ? time : value));
  return {
    type,
    folds: folds.map((fold) => mapFold(fold, withArguments)),
    result: (results) => finalize(state(results)),
  };
}

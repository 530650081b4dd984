/**
 * A function such as MV_APPEND computes an array, which Druid makes a multi-value string only once it is a column or
 * the subject of a filter. To another function it is still the array: `UPPER(MV_APPEND(tags, 'z'))` is `[A, Z]`.
 */
import { call, type Expr } from '../../expression/expr.js';
import type { Typed } from '../types.js';

export const markAsMultiValue = (array: Expr): Expr => call('as_multi_value', [array]);

export function arrayUnder(expr: Expr): Expr | undefined {
  if (expr.kind === 'each') return arrayUnder(expr.body);
  return expr.kind === 'call' && expr.name === 'as_multi_value' ? expr.args[0] : undefined;
}

export function unmarked(value: Typed): Typed {
  const array = arrayUnder(value.expr);
  return array ? { ...value, expr: array } : value;
}

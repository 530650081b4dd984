/** What a filter says about null. */
import { call, choose, type Expr, FALSE, isNull, longLiteral } from '../expr.js';

export const UNKNOWN = longLiteral(null);

export const isTrue = (condition: Expr): Expr => call('istrue', [condition]);

/** Unknown where `value` is null, and elsewhere whether `condition` is true. */
export function unknownIfNull(value: Expr, condition: Expr): Expr {
  return choose(isNull(value), UNKNOWN, isTrue(condition));
}

/** A test that no value passes. */
export const never = (value: Expr): Expr => unknownIfNull(value, FALSE);

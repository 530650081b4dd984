/** Constants are folded as they are bound, so whatever is the same for every row is a literal to the next function. */
import { invalidInput } from '../../base/errors.js';
import type { Value } from '../../base/types.js';
import { cast, type Expr, literal } from '../../expression/expr.js';
import { granularityOf } from '../../expression/functions/time.js';
import { timeBucket } from '../../expression/functions/time-bucket.js';
import { expressionTypeOf, isSqlArray, isSqlComplex, type SqlType, sqlElementOf, type Typed } from '../types.js';
import type { Session } from './definition.js';

export function constant(type: SqlType, value: Value): Typed {
  return { type, expr: literal(expressionTypeOf(type), value) };
}

export function literalValue({ expr }: Typed): Value | undefined {
  return expr.kind === 'literal' ? expr.value : undefined;
}

export function isLiteral({ expr }: Typed): boolean {
  return expr.kind === 'literal';
}

export function startOfDay(time: Expr, zone: string): Expr {
  return timeBucket(time, granularityOf('P1D', null, zone));
}

/** The literal for an expression that reads no column. JSON, sketches and multi-value strings have no literals. */
export function folded(typed: Typed, session: Session): Typed {
  const { expr, type } = typed;
  if (isLiteral(typed) || isSqlComplex(sqlElementOf(type))) return typed;
  const value = session.constantOf(
    type === 'DATE' ? startOfDay(expr, session.zone) : cast(expr, expressionTypeOf(type)),
  );
  if (value === undefined || (Array.isArray(value) && !isSqlArray(type))) return typed;
  // A constant passes through a decimal, which has no negative zero.
  return constant(type, value === 0 ? 0 : value);
}

/** Druid folds a constant expression whole. So a part may be infinite, as in `CAST(1 / 0.0 AS BIGINT)`, but not the result. */
export function checkFinite(typed: Typed): Typed {
  const value = literalValue(typed);
  if (typeof value !== 'number' || Number.isFinite(value)) return typed;
  throw invalidInput('', `the expression evaluates to ${value}, which no constant can be; check its arguments`);
}

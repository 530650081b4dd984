/** Druid groups and filters by an expression as by a dimension, which differs from computing it for each row. */
import { isDeepStrictEqual } from 'node:util';
import { choose, type Expr, NULL } from '../../expression/expr.js';
import { functionNamed } from '../../expression/functions/index.js';
import { hasValues, isKeptValues } from '../../expression/functions/multi-value.js';

/** The columns and filtered columns that an expression reads one value at a time. Nothing, if it reads a whole array. */
function sourcesOf(expr: Expr): Expr[] | undefined {
  if (expr.kind === 'column' || isKeptValues(expr)) return [expr];
  if (expr.kind === 'literal') return [];
  if (expr.kind !== 'call' || 'takesArray' in functionNamed(expr.name)) return undefined;
  const ofArgs = expr.args.map(sourcesOf);
  return ofArgs.every((sources) => sources !== undefined) ? ofArgs.flat() : undefined;
}

/** These can give a string for null. Any other function passes it on. */
const FILLING_NULL = new Set(['coalesce', 'case_searched', 'greatest', 'least', 'format', 'lookup']);

const fillsNull = (expr: Expr): boolean =>
  expr.kind === 'call' && !isKeptValues(expr) && (FILLING_NULL.has(expr.name) || expr.args.some(fillsNull));

/** A string that is computed from one other is mapped over its values, so a row without any stays null. */
export function overValues(expr: Expr): Expr {
  const [source, ...others] = (fillsNull(expr) && sourcesOf(expr)) || [];
  if (!source || !others.every((other) => isDeepStrictEqual(other, source))) return expr;
  return choose(hasValues(source), expr, NULL);
}

/** Druid groups by an expression as by a dimension, which differs from computing it for each row. */
import { isDeepStrictEqual } from 'node:util';
import { choose, type Expr, NULL } from '../../expression/expr.js';
import { asOutputType } from '../../expression/filter/functions.js';
import { functionNamed } from '../../expression/functions/index.js';
import { hasValues, isKeptValues } from '../../expression/functions/multi-value.js';
import { asDeclared } from '../functions/aggregates/native.js';
import type { Session } from '../functions/definition.js';
import { isSqlNumber, isSqlText, nativeTypeOf, type Typed } from '../types.js';
import { isReadInPlace } from './portability.js';
import { asColumn, type Relation } from './relation.js';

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
function overValues(expr: Expr): Expr {
  const [source, ...others] = (fillsNull(expr) && sourcesOf(expr)) || [];
  if (!source || !others.every((other) => isDeepStrictEqual(other, source))) return expr;
  return choose(hasValues(source), expr, NULL);
}

/** Druid reads the keys of a grouped subquery as it reads stored columns, unless a limit stands between. */
const hasDimensions = (from: Relation) =>
  isReadInPlace(from) || (from.origin === 'groups' && from.plan.kind !== 'limit');

/** The values that a key is grouped by. */
export function dimensionOf(key: Typed, from: Relation, { computedColumns }: Session): Expr {
  const { expr, type } = key;
  if (expr.kind !== 'call' || !(isSqlText(type) || isSqlNumber(type))) return asColumn(key);
  const [value] = expr.args;
  const isCastOfColumn = expr.name === 'coerce' && value.kind === 'column' && !computedColumns.has(value.name);
  if (isCastOfColumn && hasDimensions(from) && from.columns.some(({ id }) => id === value.name)) {
    // A dimension's output type converts otherwise than a cast: a float is spelled `0.1`, and `'2.5'` is no integer.
    return asColumn({ type, expr: asOutputType(value, nativeTypeOf(type)) });
  }
  if (isSqlNumber(type)) return asDeclared({ type, expr: asColumn(key) });
  return asColumn({ type, expr: isReadInPlace(from) ? overValues(expr) : expr });
}

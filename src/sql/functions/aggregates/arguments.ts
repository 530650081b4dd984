/** Reads the constant arguments that configure an aggregator or a post-aggregator. */
import { invalidInput } from '../../../base/errors.js';
import type { Value } from '../../../base/types.js';
import type { SqlType, Typed } from '../../types.js';
import type { SqlCall } from '../definition.js';

export const isWholeNumber = (type: SqlType) => ['TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT'].includes(type);
export const isNumber = (type: SqlType) => isWholeNumber(type) || ['DECIMAL', 'REAL', 'FLOAT', 'DOUBLE'].includes(type);
export const isText = (type: SqlType) => ['CHAR', 'VARCHAR', 'NULL'].includes(type);

export function mismatch({ type }: Typed, wanted: string): Error {
  return invalidInput('', `Cannot apply it to an argument of type ${type}; it takes ${wanted}`);
}

export function constantAt({ args, session }: SqlCall, position: number, role: string): NonNullable<Value> {
  const value = session.constantOf(args[position].expr);
  if (value === null || value === undefined) throw invalidInput(role, 'must be a literal that is not null');
  return value;
}

export function numberAt(site: SqlCall, position: number, role: string): number {
  const value = constantAt(site, position, role);
  if (!isNumber(site.args[position].type)) throw mismatch(site.args[position], `a number as ${role}`);
  return Number(value);
}

/** An optional argument. As in Druid, a fraction is dropped. */
export function wholeNumberAt(site: SqlCall, position: number, role: string): number | undefined {
  return position < site.args.length ? Math.trunc(numberAt(site, position, role)) : undefined;
}

/** An optional argument. */
export function textAt(site: SqlCall, position: number, role: string): string | undefined {
  return position < site.args.length ? String(constantAt(site, position, role)) : undefined;
}

/** An optional argument. */
export function flagAt(site: SqlCall, position: number, role: string): boolean | undefined {
  if (position >= site.args.length) return undefined;
  const value = constantAt(site, position, role);
  if (site.args[position].type !== 'BOOLEAN') throw mismatch(site.args[position], `TRUE or FALSE as ${role}`);
  return Boolean(value);
}

/** SQL's types, and the native types that hold them. */
import { arrayOf, type ColumnType, type ComplexType, elementOf, isArray, isComplex } from '../base/types.js';
import type { Expr } from '../expression/expr.js';

const NATIVE_TYPES = {
  BOOLEAN: 'LONG',
  TINYINT: 'LONG',
  SMALLINT: 'LONG',
  INTEGER: 'LONG',
  BIGINT: 'LONG',
  DECIMAL: 'DOUBLE',
  REAL: 'DOUBLE',
  FLOAT: 'FLOAT',
  DOUBLE: 'DOUBLE',
  VARCHAR: 'STRING',
  TIMESTAMP: 'LONG',
  DATE: 'LONG',
  INTERVAL_MONTHS: 'LONG',
  INTERVAL_MILLIS: 'LONG',
  /** The type of a bare NULL, which fits anywhere. */
  NULL: 'STRING',
} as const;

export type ScalarSqlType = keyof typeof NATIVE_TYPES;
export type SqlArrayType = `${string} ARRAY`;
/** The length decides only whether two strings meet as a CHAR or as a VARCHAR. */
export type SqlCharType = `CHAR(${number})`;
export type SqlType = ScalarSqlType | SqlCharType | SqlArrayType | ComplexType;

/** A bound SQL expression. */
export interface Typed {
  readonly expr: Expr;
  readonly type: SqlType;
  /** Only a `?` of a prepared statement has this. It is a NULL until its place gives it a type. */
  readonly typedAs?: (type: SqlType) => Typed;
}

/** From the narrowest to the widest. */
export const INTEGER_TYPES: readonly SqlType[] = ['TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT'];

export const isSqlInteger = (type: SqlType) => INTEGER_TYPES.includes(type);
export const isSqlApproximate = (type: SqlType) => type === 'REAL' || type === 'FLOAT' || type === 'DOUBLE';
export const isSqlNumber = (type: SqlType) => isSqlInteger(type) || isSqlApproximate(type) || type === 'DECIMAL';
export const isSqlText = (type: SqlType) => type === 'VARCHAR' || isSqlChar(type);
export const isSqlTime = (type: SqlType) => type === 'TIMESTAMP' || type === 'DATE';
export const isSqlInterval = (type: SqlType) => type === 'INTERVAL_MONTHS' || type === 'INTERVAL_MILLIS';
export const isSqlComplex = (type: SqlType) => !isSqlArray(type) && type.startsWith('COMPLEX<');

export function isSqlChar(type: SqlType): type is SqlCharType {
  return type.startsWith('CHAR(') && !type.endsWith(' ARRAY');
}

export const sqlCharOf = (length: number): SqlCharType => `CHAR(${length})`;
export const lengthOfChar = (type: SqlCharType) => Number(type.slice('CHAR('.length, -1));

export function isSqlArray(type: SqlType): type is SqlArrayType {
  return type.endsWith(' ARRAY');
}

export function sqlArrayOf(element: SqlType): SqlArrayType {
  return `${element} ARRAY`;
}

/** Any other type is its own element type. */
export function sqlElementOf(type: SqlType): SqlType {
  return isSqlArray(type) ? (type.slice(0, -' ARRAY'.length) as SqlType) : type;
}

export function nativeTypeOf(type: SqlType): ColumnType {
  if (isSqlArray(type)) return arrayOf(nativeTypeOf(sqlElementOf(type)));
  if (isSqlChar(type)) return 'STRING';
  return Object.hasOwn(NATIVE_TYPES, type) ? NATIVE_TYPES[type as ScalarSqlType] : (type as ComplexType);
}

/** The type that an expression computes in. Expressions have no floats: a FLOAT is rounded only as it is stored. */
export function expressionTypeOf(type: SqlType): ColumnType {
  return nativeTypeOf(type).replace('FLOAT', 'DOUBLE') as ColumnType;
}

export function sqlTypeOf(type: ColumnType): SqlType {
  if (isArray(type)) return sqlArrayOf(sqlTypeOf(elementOf(type)));
  if (isComplex(type)) return type;
  return ({ STRING: 'VARCHAR', LONG: 'BIGINT', FLOAT: 'FLOAT', DOUBLE: 'DOUBLE' } as const)[type];
}

/** The name that a result's header gives the type. */
export function typeNameOf(type: SqlType): string {
  if (isSqlArray(type)) return 'ARRAY';
  if (isSqlChar(type)) return 'CHAR';
  return isSqlComplex(type) ? 'OTHER' : type;
}

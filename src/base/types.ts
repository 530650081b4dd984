/** Druid's column types, spelled as Druid spells their signatures. */
export type NumericType = 'LONG' | 'FLOAT' | 'DOUBLE';
export type ArrayType = `ARRAY<${string}>`;
export type ComplexType = `COMPLEX<${string}>`;
export type ColumnType = 'STRING' | NumericType | ArrayType | ComplexType;

export const JSON_TYPE = 'COMPLEX<json>';
export const TIME_COLUMN = '__time';

/** A 64-bit integer: a `number` whenever that is exact, and a `bigint` only beyond. So `===` compares two of them. */
export type Long = number | bigint;

/**
 * One value, whose meaning comes from its `ColumnType`: a string, a `Long`, a number, an array of values, a `Json`
 * value or a sketch. A multi-value STRING is an array of strings.
 */
export type Value = null | string | number | bigint | boolean | object;

export function isNumeric(type: ColumnType): type is NumericType {
  return type === 'LONG' || type === 'DOUBLE' || type === 'FLOAT';
}

export function isArray(type: ColumnType): type is ArrayType {
  return type.startsWith('ARRAY<');
}

export function isComplex(type: ColumnType): type is ComplexType {
  return type.startsWith('COMPLEX<');
}

export function isSketch(type: ColumnType): boolean {
  return isComplex(type) && type !== JSON_TYPE;
}

export function arrayOf(element: ColumnType): ArrayType {
  return `ARRAY<${element}>`;
}

/** The type of an array's elements. Any other type is its own element type. */
export function elementOf(type: ColumnType): ColumnType {
  return isArray(type) ? (type.slice('ARRAY<'.length, -1) as ColumnType) : type;
}

/** Reads a type signature such as `long` or `ARRAY<STRING>`. */
export function parseColumnType(signature: string): ColumnType | undefined {
  const upper = signature.toUpperCase();
  if (upper === 'STRING' || upper === 'LONG' || upper === 'FLOAT' || upper === 'DOUBLE') return upper;
  const legacyArray = /^(STRING|LONG|DOUBLE)_ARRAY$/.exec(upper);
  if (legacyArray) return arrayOf(legacyArray[1] as ColumnType);
  if (!upper.endsWith('>')) return undefined;
  if (upper.startsWith('COMPLEX<')) return `COMPLEX<${signature.slice('COMPLEX<'.length, -1)}>`;
  const element = upper.startsWith('ARRAY<') ? parseColumnType(signature.slice('ARRAY<'.length, -1)) : undefined;
  return element && arrayOf(element);
}

/** A name for a column that a query adds beside the user's. A header can start with a space, but not with a NUL. */
export const internalName = (label: string) => `\0${label}`;

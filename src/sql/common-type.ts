/** The type in which values of different types meet. */
import { invalidInput } from '../base/errors.js';
import {
  INTEGER_TYPES,
  isSqlApproximate,
  isSqlArray,
  isSqlComplex,
  isSqlInteger,
  isSqlInterval,
  isSqlNumber,
  isSqlText,
  isSqlTime,
  type SqlType,
  sqlArrayOf,
  sqlElementOf,
} from './types.js';

/** The type that holds them all: for the branches of a UNION or a CASE, and the rows of VALUES. */
export function commonSqlType(types: readonly SqlType[]): SqlType {
  return types.reduce((a, b) => widerType(a, b) ?? refuse('mix', a, b), 'NULL');
}

/** The type in which two values are compared. Here text takes on the other's type, where in a CASE it would win. */
export function comparisonType(a: SqlType, b: SqlType): SqlType {
  const [text, other] = isSqlText(a) ? [a, b] : [b, a];
  if (isSqlText(text) && other !== 'NULL' && isPlain(other)) return other;
  if (a === 'BOOLEAN' && isSqlNumber(b)) return b;
  if (b === 'BOOLEAN' && isSqlNumber(a)) return a;
  const isTimeBesideNumber = [a, b].some(isSqlTime) && [a, b].some(isSqlNumber);
  return (isTimeBesideNumber ? undefined : widerType(a, b)) ?? refuse('compare', a, b);
}

function refuse(verb: string, a: SqlType, b: SqlType): never {
  throw invalidInput('', `Cannot ${verb} values of the types ${a} and ${b}; CAST one to the type of the other`);
}

function isPlain(type: SqlType): boolean {
  return !isSqlArray(type) && !isSqlComplex(type) && !isSqlInterval(type);
}

function widerType(a: SqlType, b: SqlType): SqlType | undefined {
  if (a === 'NULL') return b;
  if (b === 'NULL') return a;
  if (a === b) return a;
  if (isSqlArray(a) && isSqlArray(b)) {
    const element = widerType(sqlElementOf(a), sqlElementOf(b));
    return element && sqlArrayOf(element);
  }
  if (!isPlain(a) || !isPlain(b)) return undefined;
  if (isSqlText(a) || isSqlText(b)) return 'VARCHAR';
  if (isSqlNumber(a) && isSqlNumber(b)) return widerNumber(a, b);
  return [a, b].every((type) => isSqlTime(type) || isSqlInteger(type)) ? 'TIMESTAMP' : undefined;
}

function widerNumber(a: SqlType, b: SqlType): SqlType {
  if (isSqlInteger(a) && isSqlInteger(b)) return INTEGER_TYPES.indexOf(a) > INTEGER_TYPES.indexOf(b) ? a : b;
  if (isSqlInteger(a)) return b;
  if (isSqlInteger(b)) return a;
  if (!isSqlApproximate(a) || !isSqlApproximate(b)) return 'DOUBLE';
  // To Druid's planner FLOAT is as precise as DOUBLE, so the first of the two wins.
  return a === 'REAL' ? b : a;
}

/** Applies a coercion to a whole raw column, once for each distinct value. */
import type { Json } from '../base/json.js';
import type { Scope } from '../base/memory.js';
import { type ColumnType, isNumeric, JSON_TYPE, type Value } from '../base/types.js';
import { narrowNumbers, vectorOf } from '../segment/build-vector.js';
import { ByteDictionary } from '../segment/dictionary.js';
import { compactVector } from '../segment/recode.js';
import { takeVector } from '../segment/take.js';
import type { CodedVector, Vector } from '../segment/vector.js';
import { asCast, type Coercion } from './coercion.js';
import { hasOnlyPlainLists } from './entry-types.js';
import { distinctValues, hasValues, naturalTypeOf, overlay, type RawColumn } from './raw.js';

/** Hears of each row whose value could not be read, and so became null. */
export type OnUnreadable = (row: number, value: Json) => void;

/** These are stored as JSON text too, so lists that need no casting keep their dictionary. A double gains a `.0`. */
const SPELLED_AS_READ: readonly ColumnType[] = ['ARRAY<LONG>', 'ARRAY<STRING>'];

export function convertColumn(
  column: RawColumn,
  coercion: Coercion,
  rowCount: number,
  scope: Scope,
  onUnreadable?: OnUnreadable,
): Vector {
  const parts = column.map((part) => convertPart(part, coercion, scope, onUnreadable));
  return overlay(parts.filter(hasValues), coercion.type, rowCount, scope);
}

/** The column in the narrowest type that holds all of it. */
export function naturalVector(column: RawColumn, rowCount: number, scope: Scope): Vector {
  return convertColumn(column, asCast(naturalTypeOf(column)), rowCount, scope);
}

function convertPart(part: Vector, { type, read }: Coercion, scope: Scope, onUnreadable?: OnUnreadable): Vector {
  if (part.type === type && part.kind !== 'lists') return part;
  if (part.kind === 'numbers' && isNumeric(type) && type !== 'LONG') {
    return narrowNumbers(type, part.values, part.nulls, scope);
  }
  const lists = part.kind === 'coded' && part.type === JSON_TYPE && SPELLED_AS_READ.includes(type) ? part : undefined;
  if (lists && hasOnlyPlainLists(lists.dictionary, type)) return retyped(lists, type, scope);
  const { values, indexes } = distinctValues(part, scope);
  const results = values.map((value) => (value === null ? null : read(value)));
  if (onUnreadable && results.includes(undefined)) {
    for (let row = 0; row < indexes.length; row++) {
      if (results[indexes[row]] === undefined) onUnreadable(row, values[indexes[row]]);
    }
  }
  const keepsSpelling = (value: Json, index: number) => value === null || isSameList(value, results[index]);
  if (lists && values.every(keepsSpelling)) return retyped(lists, type, scope);
  // Empty lists alone do not make a column multi-value.
  const isSingleValue = type === 'STRING' && !results.some((result) => Array.isArray(result) && result.length > 0);
  const converted = results.map((result) => (isSingleValue && Array.isArray(result) ? null : (result ?? null)));
  const distinct = vectorOf(type, converted, scope);
  // With strings in their stored form already, sorting and storing the rows need not recode them.
  const isStrings = distinct.kind !== 'numbers' && type === 'STRING';
  const byIndex = isStrings ? compactVector(distinct, scope) : distinct;
  const keepsCodes =
    part.kind === 'coded' && byIndex.kind === 'coded' && byIndex.codes.every((code, at) => code === at);
  return keepsCodes ? { ...byIndex, codes: part.codes } : takeVector(byIndex, indexes, scope);
}

function retyped(lists: CodedVector, type: ColumnType, scope: Scope): CodedVector {
  const { codes, dictionary } = compactVector(lists, scope);
  return { kind: 'coded', type, codes, dictionary: new ByteDictionary(type, dictionary) };
}

function isSameList(value: Json, result: Value | undefined): boolean {
  if (!Array.isArray(value) || !Array.isArray(result)) return false;
  return value.length === result.length && value.every((element, index) => element === result[index]);
}

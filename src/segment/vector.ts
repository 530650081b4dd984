/** A column in memory. Its arrays are in shared memory, and never change. */
import { toLong } from '../base/long.js';
import type { ArrayKind } from '../base/memory.js';
import type { ColumnType, NumericType, Value } from '../base/types.js';
import type { Dictionary } from './dictionary.js';

export type NumberArray = Int8Array | Int16Array | Int32Array | Float32Array | Float64Array | BigInt64Array;
export type CodeArray = Uint8Array | Uint16Array | Int32Array;

/** Bounds on numbers, which need not be tight. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

export interface NumberVector {
  readonly kind: 'numbers';
  readonly type: NumericType;
  /** A null row holds 0. */
  readonly values: NumberArray;
  /** 1 for a null row. Absent when there is none. */
  readonly nulls?: Uint8Array;
  /** Present exactly when these are longs that a `number` can hold, which is whenever they are not BigInt64. */
  readonly range?: Range;
}

/** Strings, arrays, nested values and sketches: a code for each row. */
export interface CodedVector {
  readonly kind: 'coded';
  readonly type: ColumnType;
  readonly codes: CodeArray;
  readonly dictionary: Dictionary;
}

/**
 * Multi-value strings. Row `i` has the codes from `offsets[i]` up to `offsets[i + 1]`. Null is one null code. A row
 * with no codes was loaded as an empty list, which reads as null too, but gives a dimension spec no value.
 */
export interface ListVector {
  readonly kind: 'lists';
  readonly type: 'STRING';
  readonly offsets: Int32Array;
  readonly codes: CodeArray;
  readonly dictionary: Dictionary;
}

export type Vector = NumberVector | CodedVector | ListVector;

export function lengthOf(vector: Vector): number {
  if (vector.kind === 'numbers') return vector.values.length;
  return vector.kind === 'coded' ? vector.codes.length : vector.offsets.length - 1;
}

/** One row's value. A multi-value cell is null, a string, or an array of two or more, as Druid shows it. */
export function valueAt(vector: Vector, row: number): Value {
  if (vector.kind === 'coded') return vector.dictionary.get(vector.codes[row]);
  if (vector.kind === 'lists') {
    const values = listAt(vector, row);
    return values.length > 1 ? values : (values[0] ?? null);
  }
  if (vector.nulls?.[row]) return null;
  const value = vector.values[row];
  return typeof value === 'bigint' ? toLong(value) : value;
}

export function listAt({ offsets, codes, dictionary }: ListVector, row: number): Value[] {
  const values: Value[] = [];
  for (let at = offsets[row]; at < offsets[row + 1]; at++) values.push(dictionary.get(codes[at]));
  return values;
}

/** Whether some row has more than one value. */
export function hasSeveralValues(vector: Vector): boolean {
  return vector.kind === 'lists' && vector.offsets.some((end, row) => row > 0 && end - vector.offsets[row - 1] > 1);
}

export function valuesOf(vector: Vector): Value[] {
  return Array.from({ length: lengthOf(vector) }, (_, row) => valueAt(vector, row));
}

/** The narrowest array for the codes of a dictionary of this size. */
export function codeArrayKind(dictionarySize: number): ArrayKind<CodeArray> {
  if (dictionarySize <= 2 ** 8) return Uint8Array;
  return dictionarySize <= 2 ** 16 ? Uint16Array : Int32Array;
}

/** The narrowest array for numbers of this type and range. */
export function numberArrayKind(type: NumericType, range: Range | undefined): ArrayKind<NumberArray> {
  if (type !== 'LONG') return type === 'FLOAT' ? Float32Array : Float64Array;
  if (!range) return BigInt64Array;
  const magnitude = Math.max(range.max + 1, -range.min);
  if (magnitude <= 2 ** 7) return Int8Array;
  if (magnitude <= 2 ** 15) return Int16Array;
  return magnitude <= 2 ** 31 ? Int32Array : Float64Array;
}

/** The range, if a `number` holds every long in it. */
export function safeRange(min: number, max: number): Range | undefined {
  return min >= Number.MIN_SAFE_INTEGER && max <= Number.MAX_SAFE_INTEGER ? { min, max } : undefined;
}

export function isInt32(range: Range | undefined): boolean {
  return range !== undefined && range.min >= -(2 ** 31) && range.max < 2 ** 31;
}

/** A range that covers them all, if each is known. */
export function coverRanges(ranges: readonly (Range | undefined)[]): Range | undefined {
  if (ranges.length === 0) return undefined;
  return ranges.reduce((a, b) => a && b && { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) });
}

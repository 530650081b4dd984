/** The arrays that hold a column while it is read. They are on the heap, so that a worker can make and return them. */
import { type ArrayKind, kindOf, type TypedArray } from '../../base/memory.js';

/** Pages that are never written cost nothing, so a long stride saves copying and wastes no memory. */
const GROWTH = 8;
const LEAST_LENGTH = 256;

/** A copy of the rows before `row`, with room for many more. */
export function grown<T extends TypedArray>(array: T, row: number, kind: ArrayKind<T> = kindOf(array)): T {
  return resized(array.subarray(0, row) as T, Math.max(LEAST_LENGTH, row * GROWTH), kind);
}

/** The first `rowCount` rows. Those that the array never reached are 0. */
export function cutTo<T extends TypedArray>(array: T, rowCount: number): T {
  return rowCount <= array.length ? (array.subarray(0, rowCount) as T) : resized(array, rowCount, kindOf(array));
}

function resized<T extends TypedArray>(array: T, length: number, kind: ArrayKind<T>): T {
  const larger = new (kind as unknown as new (length: number) => T)(length);
  (larger as Float64Array).set(array as Float64Array);
  return larger;
}

/** Turns a sort key into unsigned 32-bit words that are in the same order, for the radix sort. */
import { converter } from '../../base/cast.js';
import { fillAscending } from '../../base/collections.js';
import { type Comparator, naturalOrder } from '../../base/compare.js';
import type { Scope } from '../../base/memory.js';
import { endsStep, type Steps, sortedInSteps } from '../../base/steps.js';
import type { Value } from '../../base/types.js';
import { type StringOrder, stringComparator } from '../../expression/string-order.js';
import { ByteDictionary } from '../../segment/dictionary.js';
import { distinctRows } from '../../segment/distinct.js';
import { gatherInto } from '../../segment/take.js';
import {
  type CodeArray,
  type CodedVector,
  listAt,
  type NumberVector,
  type Vector,
  valueAt,
} from '../../segment/vector.js';

/** One word of each row, most significant first. */
export type Words = readonly (CodeArray | Uint32Array)[];

/** One word of each row, and what to flip its bits with so that it sorts ascending. */
export interface Level {
  readonly words: Words[number];
  readonly flip: number;
}

const SIGN_BIT = 1 << 31;

export function isNumericOrder(order: StringOrder | undefined): boolean {
  return order === undefined || order === 'natural' || order === 'numeric';
}

export function isInCodeOrder({ type, dictionary }: CodedVector, order: StringOrder | undefined): boolean {
  const isTextOrder = order === undefined || order === 'natural' || order === 'lexicographic';
  return isTextOrder && type === 'STRING' && dictionary instanceof ByteDictionary;
}

export function* sortWords(vector: Vector, order: StringOrder | undefined, scope: Scope): Steps<Words> {
  if (vector.kind === 'numbers' && isNumericOrder(order)) return wordsOfNumbers(vector);
  if (vector.kind === 'coded' && isInCodeOrder(vector, order)) return [vector.codes];
  const { read, compare } = orderOf(vector, order);
  return [yield* ranksBy(vector, compare, scope, read)];
}

function wordsOfNumbers({ values, nulls, range }: NumberVector): Words {
  const present = nulls ? [inverted(nulls)] : [];
  if (range && range.max - range.min < 2 ** 32) {
    const distances = new Uint32Array(values.length);
    for (let row = 0; row < values.length; row++) distances[row] = (values[row] as number) - range.min;
    return [...present, distances];
  }
  const isLong = values instanceof BigInt64Array;
  const wide = isLong || values instanceof Float64Array ? values : new Float64Array(values);
  const halves = new Int32Array(wide.buffer, wide.byteOffset, wide.length * 2);
  const high = new Uint32Array(values.length);
  const low = new Uint32Array(values.length);
  for (let row = 0; row < high.length; row++) {
    // A negative double grows as its bits shrink. NaN, of either sign, comes last.
    const isNoNumber = !isLong && Number.isNaN(wide[row]);
    const flip = isLong ? 0 : halves[2 * row + 1] >> 31;
    high[row] = isNoNumber ? -1 : halves[2 * row + 1] ^ (flip | SIGN_BIT);
    low[row] = isNoNumber ? 0 : halves[2 * row] ^ flip;
  }
  return [...present, high, low];
}

function inverted(flags: Uint8Array): Uint8Array {
  const opposites = new Uint8Array(flags.length);
  for (let row = 0; row < flags.length; row++) opposites[row] = 1 - flags[row];
  return opposites;
}

/** Sorts the distinct values by comparing them. Values that compare as equal share a rank. */
export function* ranksBy(
  vector: Vector,
  compare: Comparator,
  scope: Scope,
  read = (row: number) => valueAt(vector, row),
): Steps<Int32Array> {
  const { numbers, examples } = distinctRows(vector, scope);
  const values: Value[] = [];
  for (const row of examples) {
    if (endsStep()) yield;
    values.push(read(row));
  }
  const places = fillAscending(new Int32Array(values.length));
  const sorted = yield* sortedInSteps(places, (a, b) => compare(values[a], values[b]));
  const ranks = new Int32Array(values.length);
  for (let at = 1; at < sorted.length; at++) {
    if (endsStep()) yield;
    const isTied = compare(values[sorted[at - 1]], values[sorted[at]]) === 0;
    ranks[sorted[at]] = isTied ? ranks[sorted[at - 1]] : at;
  }
  return gatherInto(ranks, numbers, numbers);
}

function orderOf(vector: Vector, order: StringOrder | undefined): { read(row: number): Value; compare: Comparator } {
  if (vector.kind === 'lists') {
    const read = (row: number) => (valueAt(vector, row) === null ? [] : listAt(vector, row));
    return { read, compare: naturalOrder('ARRAY<STRING>') };
  }
  const isText = order !== undefined && (vector.type === 'STRING' || vector.kind === 'numbers');
  if (!isText) return { read: (row) => valueAt(vector, row), compare: naturalOrder(vector.type) };
  const toText = converter(vector.type, 'STRING');
  return { read: (row) => toText(valueAt(vector, row)), compare: stringComparator(order) as Comparator };
}

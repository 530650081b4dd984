/** Sorts, merges and picks dictionary entries as bytes, without making a string of any. */
import { fillAscending, sumOf } from '../base/collections.js';
import { radixSort } from '../base/radix-sort.js';
import { atOnce, type Steps } from '../base/steps.js';
import type { Entries } from './dictionary.js';
import { BODY, FIRST_RECORD, LENGTH, type WordTape, wordsIn } from './word-tape.js';

/**
 * Java compares UTF-16, where characters above U+FFFF come before U+E000..U+FFFF. In UTF-8 they come after. Swapping
 * the weights of their lead bytes (F0..F4 with EE..EF) gives Java's order.
 */
const WEIGHTS = fillAscending(new Uint8Array(256));
WEIGHTS.set([0xf3, 0xf4, 0xee, 0xef, 0xf0, 0xf1, 0xf2], 0xee);

/** Few enough to stay in the processor's cache. */
const RECORDS_AT_ONCE = 256;

export interface Recoded {
  readonly entries: Entries;
  /** The new code of each old one. */
  readonly newCodes: Int32Array;
}

/** The records of `tape` must be distinct, and start with their codes. `size` counts them and the null entry. */
export function sortRecords({ words, end }: WordTape, size: number): Recoded {
  const records = new Int32Array(size - 1);
  const offsets = new Int32Array(size + 1);
  const newCodes = new Int32Array(size);
  listRecords(words, records);
  radixSort(records, (items, keys, from, to, depth) => loadKeys(words, items, keys, from, to, depth));
  // There is room for the padding of every entry, though each writes over that of the one before.
  const target = new DataView(new ArrayBuffer((end - BODY * records.length) * Int32Array.BYTES_PER_ELEMENT));
  for (let from = 0; from < records.length; from += RECORDS_AT_ONCE) {
    placeRecords(words, records, offsets, newCodes, from);
    copyRecords(words, records, offsets, target, from);
  }
  return { entries: { offsets, bytes: new Uint8Array(target.buffer, 0, offsets[size]) }, newCodes };
}

function listRecords(words: Int32Array, records: Int32Array): void {
  for (let i = 0, record = FIRST_RECORD; i < records.length; i++) {
    records[i] = record;
    record += BODY + wordsIn(words[record + LENGTH]);
  }
}

function loadKeys(words: Int32Array, records: Int32Array, keys: Uint32Array, from: number, to: number, depth: number) {
  let hasBytesLeft = false;
  for (let i = from; i < to; i++) {
    const record = records[i];
    if (depth * 4 < words[record + LENGTH]) {
      keys[i] = weightOf(words[record + BODY + depth]);
      hasBytesLeft = true;
    } else keys[i] = 0;
  }
  // Otherwise these entries differ only in trailing zero bytes, which the padding hid.
  if (!hasBytesLeft) for (let i = from; i < to; i++) keys[i] = words[records[i] + LENGTH];
  return true;
}

/** The first byte in memory is the lowest of a word, and weighs most. */
function weightOf(word: number): number {
  const high = (WEIGHTS[word & 0xff] << 24) | (WEIGHTS[(word >>> 8) & 0xff] << 16);
  return high | (WEIGHTS[(word >>> 16) & 0xff] << 8) | WEIGHTS[word >>> 24];
}

/** Reads the records once before they are copied. This loop has many cache misses under way at once, and that one few. */
function placeRecords(words: Int32Array, records: Int32Array, offsets: Int32Array, newCodes: Int32Array, from: number) {
  const to = Math.min(records.length, from + RECORDS_AT_ONCE);
  for (let i = from; i < to; i++) {
    const record = records[i];
    offsets[i + 2] = offsets[i + 1] + words[record + LENGTH];
    newCodes[words[record]] = i + 1;
  }
}

function copyRecords(words: Int32Array, records: Int32Array, offsets: Int32Array, target: DataView, from: number) {
  const to = Math.min(records.length, from + RECORDS_AT_ONCE);
  for (let i = from; i < to; i++) {
    const end = offsets[i + 2];
    let word = records[i] + BODY;
    for (let at = offsets[i + 1]; at < end; at += 4) target.setInt32(at, words[word++], true);
  }
}

/** Entries whose bytes can be read and written a word at a time. */
interface Viewed extends Entries {
  readonly view: DataView;
}

function viewed({ offsets, bytes }: Entries): Viewed {
  return { offsets, bytes, view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
}

/** The entries with the given codes, in that order. The first code must be the null code. */
export function pickEntries(source: Entries, oldCodes: Int32Array): Recoded {
  const offsets = new Int32Array(oldCodes.length + 1);
  const newCodes = new Int32Array(source.offsets.length - 1);
  for (let code = 0; code < oldCodes.length; code++) {
    const oldCode = oldCodes[code];
    offsets[code + 1] = offsets[code] + source.offsets[oldCode + 1] - source.offsets[oldCode];
    newCodes[oldCode] = code;
  }
  const bytes = new Uint8Array(offsets[oldCodes.length]);
  const [from, to] = [viewed(source), viewed({ offsets, bytes })];
  for (let code = 0; code < oldCodes.length; code++) copyEntry(from, oldCodes[code], to, code);
  return { entries: { offsets, bytes }, newCodes };
}

/** Writes entry `targetCode`, which follows the last that was written. */
function copyEntry({ offsets, view }: Viewed, code: number, target: Viewed, targetCode: number): void {
  const targetView = target.view;
  const start = offsets[code];
  const length = offsets[code + 1] - start;
  const at = target.offsets[targetCode];
  target.offsets[targetCode + 1] = at + length;
  if (length < 4) {
    for (let i = 0; i < length; i++) targetView.setUint8(at + i, view.getUint8(start + i));
    return;
  }
  // The last word overlaps the one before.
  const last = length - 4;
  for (let i = 0; i < last; i += 4) targetView.setInt32(at + i, view.getInt32(start + i, true), true);
  targetView.setInt32(at + last, view.getInt32(start + last, true), true);
}

export interface Merged {
  readonly entries: Entries;
  /** For each input, the new code of each of its codes. */
  readonly newCodes: Int32Array[];
}

const ENTRIES_PER_STEP = 2 ** 14;

/** An input of a merge, and the next of its entries. */
interface Cursor {
  readonly entries: Viewed;
  readonly newCodes: Int32Array;
  code: number;
}

/** Merges sorted entries in one pass, so each is copied once however many inputs there are. */
export function mergeEntries(inputs: readonly Entries[]): Merged {
  return atOnce(mergeEntriesInSteps(inputs));
}

export function* mergeEntriesInSteps(inputs: readonly Entries[]): Steps<Merged> {
  const cursors = inputs.map(
    (input): Cursor => ({ entries: viewed(input), newCodes: new Int32Array(input.offsets.length - 1), code: 1 }),
  );
  const offsets = new Int32Array(sumOf(cursors, ({ newCodes }) => newCodes.length) + 1);
  const bytes = new Uint8Array(sumOf(inputs, (input) => input.bytes.length));
  const merged = viewed({ offsets, bytes });
  // A binary heap, with the least entry first. A sorted list is one.
  const heap = cursors.filter(({ newCodes }) => newCodes.length > 1).sort(compareCursors);
  let last = mergeSome(heap, merged, 0);
  while (heap.length > 0) {
    yield;
    last = mergeSome(heap, merged, last);
  }
  const entries = { offsets: offsets.subarray(0, last + 2), bytes: bytes.subarray(0, offsets[last + 1]) };
  return { entries, newCodes: cursors.map(({ newCodes }) => newCodes) };
}

/** Gives the code of the last entry that `merged` then has. */
function mergeSome(heap: Cursor[], merged: Viewed, lastBefore: number): number {
  let last = lastBefore;
  for (let count = 0; count < ENTRIES_PER_STEP && heap.length > 0; count++) {
    const least = heap[0];
    if (last === 0 || !areEqual(least.entries, least.code, merged, last))
      copyEntry(least.entries, least.code, merged, ++last);
    least.newCodes[least.code++] = last;
    const next = least.code < least.newCodes.length ? least : (heap.pop() as Cursor);
    if (heap.length > 0) replaceLeast(heap, next);
  }
  return last;
}

function replaceLeast(heap: Cursor[], cursor: Cursor): void {
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && compareCursors(heap[child + 1], heap[child]) < 0) child++;
    if (compareCursors(cursor, heap[child]) <= 0) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = cursor;
}

function compareCursors(left: Cursor, right: Cursor): number {
  return compareEntries(left.entries, left.code, right.entries, right.code);
}

function lengthOf({ offsets }: Viewed, code: number): number {
  return offsets[code + 1] - offsets[code];
}

function areEqual(left: Viewed, leftCode: number, right: Viewed, rightCode: number): boolean {
  return (
    lengthOf(left, leftCode) === lengthOf(right, rightCode) && compareEntries(left, leftCode, right, rightCode) === 0
  );
}

/** For each code of `sought`, the code of the same entry among `entries`, or -1. Both must be sorted. */
export function findEntries(sought: Entries, entries: Entries): Int32Array {
  const [wanted, searched] = [viewed(sought), viewed(entries)];
  const size = entries.offsets.length - 1;
  const found = new Int32Array(sought.offsets.length - 1);
  for (let code = 1, low = 1; code < found.length; code++) {
    // Each search goes on from the last in steps that double, so few entries cost a logarithm and many cost a merge.
    let high = low;
    let order = -1;
    for (let step = 1; high < size; step *= 2) {
      order = compareEntries(searched, high, wanted, code);
      if (order >= 0) break;
      low = high + 1;
      high = Math.min(size, high + step);
    }
    while (order !== 0 && low < high) {
      const middle = (low + high) >>> 1;
      order = compareEntries(searched, middle, wanted, code);
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    found[code] = order === 0 ? high : -1;
    if (order === 0) low = high + 1;
  }
  return found;
}

function compareEntries(left: Viewed, leftCode: number, right: Viewed, rightCode: number): number {
  const leftStart = left.offsets[leftCode];
  const rightStart = right.offsets[rightCode];
  const leftLength = left.offsets[leftCode + 1] - leftStart;
  const rightLength = right.offsets[rightCode + 1] - rightStart;
  const shared = Math.min(leftLength, rightLength);
  let i = 0;
  while (i + 4 <= shared && left.view.getInt32(leftStart + i, true) === right.view.getInt32(rightStart + i, true))
    i += 4;
  for (; i < shared; i++) {
    const leftByte = left.bytes[leftStart + i];
    const rightByte = right.bytes[rightStart + i];
    if (leftByte !== rightByte) return WEIGHTS[leftByte] - WEIGHTS[rightByte];
  }
  return leftLength - rightLength;
}

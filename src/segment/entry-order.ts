/** Sorts, merges and picks dictionary entries as bytes, without making a string of any. */
import { fillAscending } from '../base/collections.js';
import { radixSort } from '../base/radix-sort.js';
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

/** Merges sorted entries, in pairs, so that many inputs cost a logarithm more than two. */
export function mergeEntries(inputs: readonly Entries[]): Merged {
  if (inputs.length === 1) {
    return { entries: inputs[0], newCodes: [fillAscending(new Int32Array(inputs[0].offsets.length - 1))] };
  }
  const middle = inputs.length >>> 1;
  const halves = [mergeEntries(inputs.slice(0, middle)), mergeEntries(inputs.slice(middle))];
  const merged = mergeTwo(viewed(halves[0].entries), viewed(halves[1].entries));
  const newCodes = halves.flatMap((half, side) => half.newCodes.map((codes) => follow(codes, merged.newCodes[side])));
  return { entries: merged.entries, newCodes };
}

function follow(codes: Int32Array, newCodes: Int32Array): Int32Array {
  for (let i = 0; i < codes.length; i++) codes[i] = newCodes[codes[i]];
  return codes;
}

function mergeTwo(left: Viewed, right: Viewed): Merged {
  const leftCodes = new Int32Array(left.offsets.length - 1);
  const rightCodes = new Int32Array(right.offsets.length - 1);
  const offsets = new Int32Array(leftCodes.length + rightCodes.length);
  const bytes = new Uint8Array(left.bytes.length + right.bytes.length);
  const merged = viewed({ offsets, bytes });
  let size = 1;
  let nextLeft = 1;
  let nextRight = 1;
  while (nextLeft < leftCodes.length || nextRight < rightCodes.length) {
    let order = nextLeft === leftCodes.length ? 1 : -1;
    if (order < 0 && nextRight < rightCodes.length) order = compareEntries(left, nextLeft, right, nextRight);
    copyEntry(order <= 0 ? left : right, order <= 0 ? nextLeft : nextRight, merged, size);
    if (order <= 0) leftCodes[nextLeft++] = size;
    if (order >= 0) rightCodes[nextRight++] = size;
    size++;
  }
  const entries = { offsets: offsets.subarray(0, size + 1), bytes: bytes.subarray(0, offsets[size]) };
  return { entries, newCodes: [leftCodes, rightCodes] };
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

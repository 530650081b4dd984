/** Sorts, merges and picks dictionary entries as bytes, without making a string of any. */
import { fillAscending } from '../base/collections.js';
import { radixSort } from '../base/radix-sort.js';
import type { Entries } from './dictionary.js';

/**
 * Java compares UTF-16, where characters above U+FFFF come before U+E000..U+FFFF. In UTF-8 they come after. Swapping
 * the weights of their lead bytes (F0..F4 with EE..EF) gives Java's order.
 */
const WEIGHTS = fillAscending(new Uint8Array(256));
WEIGHTS.set([0xf3, 0xf4, 0xee, 0xef, 0xf0, 0xf1, 0xf2], 0xee);

const LONGEST_COPY_BY_LOOP = 96;

export interface Recoded {
  readonly entries: Entries;
  /** The new code of each old one. */
  readonly newCodes: Int32Array;
}

/** Entries must be distinct. */
export function sortEntries(entries: Entries): Recoded {
  const oldCodes = fillAscending(new Int32Array(entries.offsets.length - 1));
  radixSort(oldCodes.subarray(1), (codes, words, from, to, depth) => loadWords(entries, codes, words, from, to, depth));
  return pickEntries(entries, oldCodes);
}

function loadWords(entries: Entries, codes: Int32Array, words: Uint32Array, from: number, to: number, depth: number) {
  const { offsets, bytes } = entries;
  let hasBytesLeft = false;
  for (let i = from; i < to; i++) {
    const start = offsets[codes[i]] + depth * 4;
    const end = offsets[codes[i] + 1];
    let word = 0;
    for (let at = start; at < start + 4; at++) word = (word << 8) | (at < end ? WEIGHTS[bytes[at]] : 0);
    words[i] = word;
    hasBytesLeft ||= start < end;
  }
  if (hasBytesLeft) return true;
  // These entries differ only in trailing zero bytes, which the padding hid.
  for (let i = from; i < to; i++) words[i] = offsets[codes[i] + 1] - offsets[codes[i]];
  return true;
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
  for (let code = 0; code < oldCodes.length; code++) copyEntry(source, oldCodes[code], bytes, offsets[code]);
  return { entries: { offsets, bytes }, newCodes };
}

export function copyBytes(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): number {
  if (end - start > LONGEST_COPY_BY_LOOP) target.set(source.subarray(start, end), at);
  else for (let from = start, to = at; from < end; from++, to++) target[to] = source[from];
  return at + end - start;
}

function copyEntry(source: Entries, code: number, target: Uint8Array, at: number): number {
  return copyBytes(source.bytes, source.offsets[code], source.offsets[code + 1], target, at);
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
  const merged = mergeTwo(halves[0].entries, halves[1].entries);
  const newCodes = halves.flatMap((half, side) => half.newCodes.map((codes) => follow(codes, merged.newCodes[side])));
  return { entries: merged.entries, newCodes };
}

function follow(codes: Int32Array, newCodes: Int32Array): Int32Array {
  for (let i = 0; i < codes.length; i++) codes[i] = newCodes[codes[i]];
  return codes;
}

function mergeTwo(left: Entries, right: Entries): Merged {
  const leftCodes = new Int32Array(left.offsets.length - 1);
  const rightCodes = new Int32Array(right.offsets.length - 1);
  const offsets = new Int32Array(leftCodes.length + rightCodes.length);
  const bytes = new Uint8Array(left.bytes.length + right.bytes.length);
  let size = 1;
  let nextLeft = 1;
  let nextRight = 1;
  while (nextLeft < leftCodes.length || nextRight < rightCodes.length) {
    let order = nextLeft === leftCodes.length ? 1 : -1;
    if (order < 0 && nextRight < rightCodes.length) order = compareEntries(left, nextLeft, right, nextRight);
    const at = offsets[size];
    offsets[size + 1] = order <= 0 ? copyEntry(left, nextLeft, bytes, at) : copyEntry(right, nextRight, bytes, at);
    if (order <= 0) leftCodes[nextLeft++] = size;
    if (order >= 0) rightCodes[nextRight++] = size;
    size++;
  }
  const entries = { offsets: offsets.subarray(0, size + 1), bytes: bytes.subarray(0, offsets[size]) };
  return { entries, newCodes: [leftCodes, rightCodes] };
}

function compareEntries(left: Entries, leftCode: number, right: Entries, rightCode: number): number {
  const leftStart = left.offsets[leftCode];
  const rightStart = right.offsets[rightCode];
  const leftLength = left.offsets[leftCode + 1] - leftStart;
  const rightLength = right.offsets[rightCode + 1] - rightStart;
  const shared = Math.min(leftLength, rightLength);
  for (let i = 0; i < shared; i++) {
    const leftByte = left.bytes[leftStart + i];
    const rightByte = right.bytes[rightStart + i];
    if (leftByte !== rightByte) return WEIGHTS[leftByte] - WEIGHTS[rightByte];
  }
  return leftLength - rightLength;
}

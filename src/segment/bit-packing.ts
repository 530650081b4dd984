/**
 * Numbers in few bits. Each group of 256 is stored as its least number and, in just the bits that they need, the
 * distances from that. Neighbouring times and offsets are close, so they need no coding of their own. A decimal such as
 * 19.99 is first made whole.
 *
 * The bytes are the least number of each group as a double, the bits of each group, and each group's width as a byte.
 */
import type { Scope } from '../base/memory.js';

export type Packable = Int32Array | Float64Array;

export interface Packed {
  readonly bytes: Uint8Array;
  /** The numbers were multiplied by 10 to this power. */
  readonly decimals: number;
}

interface Groups {
  readonly bases: Float64Array;
  readonly widths: Uint8Array;
}

const GROUP_LENGTH = 256;
const BYTES_PER_BIT_OF_WIDTH = GROUP_LENGTH / 8;
const MOST_DECIMALS = 6;
const WORD_BITS = 32;
/** A wider distance could start so late in its first byte that one word does not hold it. */
const WIDEST_UNALIGNED = 25;
/** The last distance is read as a whole word. */
const PADDING = 4;
/** Unpacking a number takes about as long as reading and checking this many bytes. */
const LEAST_BYTES_SAVED = 2;

/** Numbers of either width are copied here, so that the loops that read them are compiled once. */
const group = new Float64Array(GROUP_LENGTH);
const distances = new Uint32Array(GROUP_LENGTH);

export function isPackable(array: ArrayBufferView): array is Packable {
  return array instanceof Int32Array || array instanceof Float64Array;
}

/** Nothing, when that would lose digits or save too little. */
export function packNumbers(numbers: Packable, scope: Scope): Packed | undefined {
  const mostDecimals = numbers instanceof Float64Array ? MOST_DECIMALS : 0;
  for (let decimals = 0; decimals <= mostDecimals; decimals++) {
    const groups = measureGroups(numbers, 10 ** decimals);
    if (!groups) continue;
    const { bases, widths } = groups;
    const bitBytes = widths.reduce((sum, width) => sum + width * BYTES_PER_BIT_OF_WIDTH, 0);
    const length = bases.byteLength + bitBytes + PADDING + widths.length;
    if (length > numbers.byteLength - numbers.length * LEAST_BYTES_SAVED) return undefined;
    const bytes = scope.allocate(Uint8Array, length);
    writeGroups(numbers, 10 ** decimals, groups, bytes);
    return { bytes, decimals };
  }
  return undefined;
}

/** A last group that is not full repeats its first number. */
function loadGroup(numbers: Packable, index: number): void {
  const some = numbers.subarray(index * GROUP_LENGTH, (index + 1) * GROUP_LENGTH);
  group.set(some);
  if (some.length < GROUP_LENGTH) group.fill(some[0], some.length);
}

/** Multiplies the group by `scale`, and gives whether dividing will bring each number back. */
function makeWhole(scale: number): boolean {
  for (let i = 0; i < GROUP_LENGTH; i++) {
    const whole = Math.floor(group[i] * scale + 0.5);
    if (whole / scale !== group[i] || Object.is(group[i], -0)) return false;
    group[i] = whole;
  }
  return true;
}

function measureGroups(numbers: Packable, scale: number): Groups | undefined {
  const count = Math.ceil(numbers.length / GROUP_LENGTH);
  const groups = { bases: new Float64Array(count), widths: new Uint8Array(count) };
  for (let index = 0; index < count; index++) {
    loadGroup(numbers, index);
    if (numbers instanceof Float64Array && !makeWhole(scale)) return undefined;
    if (!measureGroup(groups, index)) return undefined;
  }
  return groups;
}

/** Gives whether the distances fit a word. */
function measureGroup({ bases, widths }: Groups, index: number): boolean {
  let least = group[0];
  let greatest = least;
  for (let i = 1; i < GROUP_LENGTH; i++) {
    const value = group[i];
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  const width = WORD_BITS - Math.clz32(greatest - least);
  bases[index] = least;
  widths[index] = width > WIDEST_UNALIGNED ? WORD_BITS : width;
  return greatest - least < 2 ** WORD_BITS;
}

function writeGroups(numbers: Packable, scale: number, { bases, widths }: Groups, bytes: Uint8Array): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  bytes.set(new Uint8Array(bases.buffer));
  let at = bases.byteLength;
  for (let index = 0; index < widths.length; index++) {
    loadGroup(numbers, index);
    if (scale !== 1) makeWhole(scale);
    writeGroup(view, at, bases[index], widths[index]);
    at += widths[index] * BYTES_PER_BIT_OF_WIDTH;
  }
  view.setInt32(at, 0);
  bytes.set(widths, at + PADDING);
}

function writeGroup(view: DataView, start: number, base: number, width: number): void {
  let at = start;
  let word = 0;
  let filled = 0;
  for (let i = 0; i < GROUP_LENGTH; i++) {
    const distance = (group[i] - base) | 0;
    word |= distance << filled;
    filled += width;
    if (filled < WORD_BITS) continue;
    view.setInt32(at, word, true);
    at += 4;
    filled -= WORD_BITS;
    word = filled === 0 ? 0 : distance >>> (width - filled);
  }
}

/** Fills `target`, which is as long as the array that was packed. `bytes` must be aligned for doubles. */
export function unpackNumbers({ bytes, decimals }: Packed, target: Packable): void {
  const count = Math.ceil(target.length / GROUP_LENGTH);
  const bases = new Float64Array(bytes.buffer, bytes.byteOffset, count);
  const widths = bytes.subarray(-count);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = bases.byteLength;
  for (let index = 0; index < count; index++) {
    readDistances(view, at, widths[index]);
    at += widths[index] * BYTES_PER_BIT_OF_WIDTH;
    const first = index * GROUP_LENGTH;
    const length = Math.min(GROUP_LENGTH, target.length - first);
    if (target instanceof Int32Array) addToIntegers(target, first, length, bases[index] | 0);
    else addToDoubles(target, first, length, bases[index], 10 ** decimals);
  }
}

function readDistances(view: DataView, start: number, width: number): void {
  const mask = width === WORD_BITS ? -1 : (1 << width) - 1;
  for (let i = 0, bit = 0; i < GROUP_LENGTH; i++, bit = (bit + width) | 0) {
    distances[i] = (view.getInt32((start + (bit >> 3)) | 0, true) >> (bit & 7)) & mask;
  }
}

function addToIntegers(target: Int32Array, first: number, length: number, base: number): void {
  for (let i = 0; i < length; i++) target[(first + i) | 0] = (base + (distances[i] | 0)) | 0;
}

function addToDoubles(target: Float64Array, first: number, length: number, base: number, scale: number): void {
  if (scale === 1) for (let i = 0; i < length; i++) target[(first + i) | 0] = base + distances[i];
  else for (let i = 0; i < length; i++) target[(first + i) | 0] = (base + distances[i]) / scale;
}

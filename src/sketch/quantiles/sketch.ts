/**
 * DataSketches' classic quantiles sketch. Values gather in a buffer. At 2k of them, every other one in sorted order
 * moves to level 0 with twice the weight. Levels hold k values or none, and carry like the digits of a binary number:
 * two full ones merge and halve into the next. Below 2k values the sketch is therefore exact.
 */
import { invalidInput } from '../../base/errors.js';
import { murmur3x86_32 } from '../murmur3.js';

export interface Quantiles {
  /** A merge lowers it to that of a coarser sketch which is no longer exact. */
  k: number;
  /** How many values were added. */
  count: number;
  min: number;
  max: number;
  /** Only the first `buffered` are in use. */
  buffer: number[];
  buffered: number;
  /** Sorted. An array that `isLevelFull` denies is there for reuse only. */
  levels: Float64Array[];
}

const SMALLEST_K = 2;
const LARGEST_K = 32768;

export function isValidK(k: number): boolean {
  return Number.isInteger(k) && k >= SMALLEST_K && k <= LARGEST_K && (k & (k - 1)) === 0;
}

export function createQuantiles(k: number): Quantiles {
  if (!isValidK(k)) throw invalidInput('', `k must be a power of 2 from ${SMALLEST_K} to ${LARGEST_K}, not ${k}`);
  const min = Number.POSITIVE_INFINITY;
  return { k, count: 0, min, max: -min, buffer: [min], buffered: 0, levels: [] };
}

/** NaN is left out. */
export function addToQuantiles(sketch: Quantiles, value: number): void {
  if (Number.isNaN(value)) return;
  if (value < sketch.min) sketch.min = value;
  if (value > sketch.max) sketch.max = value;
  sketch.buffer[sketch.buffered++] = value;
  sketch.count++;
  if (sketch.buffered === 2 * sketch.k) flushBuffer(sketch);
}

/** Adds the values of `from` to `into`. */
export function mergeQuantiles(into: Quantiles, from: Quantiles): void {
  if (from.k < into.k && from.count >= 2 * from.k) {
    const coarser = createQuantiles(from.k);
    mergeQuantiles(coarser, into);
    Object.assign(into, coarser);
  }
  for (let i = 0; i < from.buffered; i++) addToQuantiles(into, from.buffer[i]);
  for (let level = 0; level < from.levels.length; level++) {
    if (!isLevelFull(from, level)) continue;
    const intoLevel = level + Math.log2(from.k / into.k);
    carry(into, from.levels[level], intoLevel);
    into.count += into.k * weightOf(intoLevel);
  }
  into.min = Math.min(into.min, from.min);
  into.max = Math.max(into.max, from.max);
}

/** How many of the added values each value of a level stands for. */
export function weightOf(level: number): number {
  return 2 ** (level + 1);
}

export function isLevelFull({ k, count, buffered }: Quantiles, level: number): boolean {
  return Math.floor((count - buffered) / (k * weightOf(level))) % 2 === 1;
}

export function sortedBuffer({ buffer, buffered }: Quantiles): Float64Array {
  return new Float64Array(buffer.slice(0, buffered)).sort();
}

/** Room for 2k values and for k, shared by all sketches of one k. */
const scratchByK = new Map<number, { merged: Float64Array; carried: Float64Array }>();

function scratchFor(k: number) {
  const scratch = scratchByK.get(k) ?? { merged: new Float64Array(2 * k), carried: new Float64Array(k) };
  scratchByK.set(k, scratch);
  return scratch;
}

function flushBuffer(sketch: Quantiles): void {
  const { merged } = scratchFor(sketch.k);
  merged.set(sketch.buffer);
  carry(sketch, merged.sort(), 0);
  sketch.buffered = 0;
}

/** Thins `sorted` to k values and adds those at `firstLevel`. The caller then accounts for them in the counts. */
function carry(sketch: Quantiles, sorted: Float64Array, firstLevel: number): void {
  const { k, levels } = sketch;
  const { merged, carried } = scratchFor(k);
  thin(sorted, carried, sketch.count);
  let level = firstLevel;
  for (; isLevelFull(sketch, level); level++) {
    mergeSorted(levels[level], carried, merged);
    thin(merged, carried, sketch.count + level + 1);
  }
  while (levels.length <= level) levels.push(new Float64Array(k));
  levels[level].set(carried);
}

const coin = new Float64Array(2);
const coinBytes = new Uint8Array(coin.buffer);

/**
 * Keeps evenly spaced values, from a starting point that must look random for the ranks to stay unbiased. It is a hash
 * of the data, so that the same input always gives the same sketch, while the parts of one input err independently.
 */
function thin(sorted: Float64Array, kept: Float64Array, salt: number): void {
  coin[0] = salt;
  coin[1] = sorted[sorted.length / 2];
  const stride = sorted.length / kept.length;
  const start = murmur3x86_32(coinBytes, 0, coinBytes.length) & (stride - 1);
  for (let i = 0; i < kept.length; i++) kept[i] = sorted[start + i * stride];
}

function mergeSorted(left: Float64Array, right: Float64Array, merged: Float64Array): void {
  let inLeft = 0;
  let inRight = 0;
  let at = 0;
  while (inLeft < left.length && inRight < right.length) {
    // Free of branches, which would be mispredicted half the time.
    const takesLeft = Number(left[inLeft] <= right[inRight]);
    merged[at++] = Math.min(left[inLeft], right[inRight]);
    inLeft += takesLeft;
    inRight += 1 - takesLeft;
  }
  while (inLeft < left.length) merged[at++] = left[inLeft++];
  while (inRight < right.length) merged[at++] = right[inRight++];
}

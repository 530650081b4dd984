/**
 * A theta sketch is the `size` smallest hashes of a set, with theta, the next smallest. The share of all hashes that
 * lie below theta is the rate at which the set was sampled. The order of adding and merging makes no difference.
 */
import { invalidInput } from '../../base/errors.js';
import { HIGHEST_KEY, keyAtFraction, lowBitsOfKey, NO_KEY } from './key.js';

export interface Theta {
  /** The nominal number of entries. */
  readonly size: number;
  /** Every key in `slots` is below it. While `count` exceeds `size`, the true theta is lower: see `thetaOf`. */
  limit: number;
  count: number;
  /** An open-addressed table. A small one is a plain array, which is far cheaper to make. */
  slots: number[] | Float64Array;
}

const SMALLEST_SIZE = 16;
export const LARGEST_SIZE = 2 ** 26;
const LONGEST_PLAIN_TABLE = 32;
/** How many times `size` keys are expected below a guess at theta. */
const GUESS_MARGIN = 1.125;

export function createTheta(size: number): Theta {
  if (!Number.isInteger(size) || size < SMALLEST_SIZE || size > LARGEST_SIZE || (size & (size - 1)) !== 0) {
    throw invalidInput('', `the size must be a power of 2 from ${SMALLEST_SIZE} to ${LARGEST_SIZE}, not ${size}`);
  }
  return { size, limit: HIGHEST_KEY, count: 0, slots: [NO_KEY, NO_KEY, NO_KEY, NO_KEY] };
}

export function addThetaKey(sketch: Theta, key: number): void {
  if (key >= sketch.limit) return;
  const { slots } = sketch;
  const slot = findSlot(slots, key);
  if (slots[slot] === key) return;
  slots[slot] = key;
  sketch.count++;
  if (4 * sketch.count > 3 * slots.length) makeRoom(sketch);
}

/** Hashes are spread evenly, so their number tells about where theta will be, and most never enter the table. */
export function thetaOfKeys(size: number, keys: Float64Array): Theta {
  const expected = Math.min(keys.length, size * GUESS_MARGIN);
  const sketchBelow = (limit: number) => {
    const sketch = { size, limit, count: 0, slots: emptyTable(tableLengthFor(expected)) };
    for (let at = 0; at < keys.length; at++) addThetaKey(sketch, keys[at]);
    return sketch;
  };
  const guessed = expected < keys.length ? sketchBelow(keyAtFraction(expected / keys.length)) : undefined;
  return guessed && guessed.count > size ? guessed : sketchBelow(HIGHEST_KEY);
}

/** Makes `into` the union of both, at its own size. */
export function mergeTheta(into: Theta, from: Theta): void {
  const theta = thetaOf(from);
  if (theta < into.limit) rebuild(into, theta, into.slots.length);
  const { slots } = from;
  // Keys that arrive in table order would crowd one end of a smaller table.
  const length = Math.min(slots.length, 2 * into.size);
  if (into.slots.length < length) rebuild(into, into.limit, length);
  for (let slot = 0; slot < slots.length; slot++) addThetaKey(into, slots[slot]);
}

export function hasKey(sketch: Theta, key: number): boolean {
  return sketch.slots[findSlot(sketch.slots, key)] === key;
}

export function retainedCount(sketch: Theta): number {
  return Math.min(sketch.count, sketch.size);
}

export function thetaOf(sketch: Theta): number {
  return sketch.count > sketch.size ? selectSmallest(keysBelow(sketch, sketch.limit), sketch.size) : sketch.limit;
}

/** The sketch of no values, as opposed to a sample that happens to hold none. */
export function isEmptyTheta(sketch: Theta): boolean {
  return sketch.count === 0 && sketch.limit === HIGHEST_KEY;
}

/** In no particular order. */
export function keysBelow({ slots, count }: Theta, theta: number): Float64Array {
  const keys = new Float64Array(count + 1);
  let found = 0;
  for (let slot = 0; slot < slots.length; slot++) {
    keys[found] = slots[slot];
    found += Number(slots[slot] < theta);
  }
  return keys.subarray(0, found);
}

/** A sketch that keeps all the keys that it is given below `theta`, of which there are at most `count`. */
export function createSample(theta: number, count: number): Theta {
  return { size: LARGEST_SIZE, limit: theta, count: 0, slots: emptyTable(tableLengthFor(count)) };
}

function tableLengthFor(count: number): number {
  let length = 4;
  while (4 * count > 3 * length) length *= 2;
  return length;
}

/** The slot that holds `key`, or else the free one where it belongs. */
function findSlot(slots: Theta['slots'], key: number): number {
  const mask = slots.length - 1;
  let slot = lowBitsOfKey(key) & mask;
  for (let step = 1; slots[slot] !== key && slots[slot] !== NO_KEY; step++) slot = (slot + step) & mask;
  return slot;
}

function makeRoom(sketch: Theta): void {
  const { length } = sketch.slots;
  if (length < 2 * sketch.size) rebuild(sketch, sketch.limit, 2 * length);
  else rebuild(sketch, thetaOf(sketch), length);
}

function emptyTable(length: number): Theta['slots'] {
  return length > LONGEST_PLAIN_TABLE ? new Float64Array(length).fill(NO_KEY) : new Array<number>(length).fill(NO_KEY);
}

function rebuild(sketch: Theta, limit: number, length: number): void {
  const old = sketch.slots;
  const slots = emptyTable(length);
  let count = 0;
  for (let slot = 0; slot < old.length; slot++) {
    if (old[slot] >= limit) continue;
    slots[findSlot(slots, old[slot])] = old[slot];
    count++;
  }
  sketch.limit = limit;
  sketch.count = count;
  sketch.slots = slots;
}

/** The key that would be at `index` if the distinct `keys` were sorted. Reorders them (quickselect). */
function selectSmallest(keys: Float64Array, index: number): number {
  let start = 0;
  let last = keys.length - 1;
  while (start < last) {
    const pivot = keys[index];
    let left = start;
    let right = last;
    while (left <= right) {
      while (keys[left] < pivot) left++;
      while (keys[right] > pivot) right--;
      if (left > right) break;
      const key = keys[left];
      keys[left++] = keys[right];
      keys[right--] = key;
    }
    if (right < index) start = left;
    if (left > index) last = right;
  }
  return keys[index];
}

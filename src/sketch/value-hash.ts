/**
 * Values as Apache DataSketches hashes them, for theta and HLL sketches alike. Druid passes a float as a double, and a
 * list as the text of each element that is not null.
 */
import type { Long } from '../base/types.js';
import { hashInput, putDouble, putLong, putUtf8, putUtf16 } from './hash-input.js';
import { type Hash128, murmur3x64_128 } from './murmur3.js';

/** Null stands for empty text, which these sketches do not count. A hash is valid only until the next is taken. */
export type ValueHash = Hash128 | null;

const SEED = 9001;

export function hashBytes(bytes: Uint8Array, start: number, end: number): ValueHash {
  return start === end ? null : murmur3x64_128(bytes, start, end, SEED);
}

export function hashUtf8(text: string): ValueHash {
  putUtf8(text);
  return text === '' ? null : hashInput(SEED);
}

export function hashUtf16(text: string): ValueHash {
  putUtf16(text);
  return text === '' ? null : hashInput(SEED);
}

export function hashLong(value: Long): ValueHash {
  putLong(value);
  return hashInput(SEED);
}

export function hashDouble(value: number): ValueHash {
  // Adding 0 turns -0 into 0.
  putDouble(value + 0);
  return hashInput(SEED);
}

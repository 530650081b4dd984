/**
 * A theta sketch keeps 63-bit hashes. We carry each in one double, its "key", so that it compares, sorts and sits in
 * a Float64Array with no BigInt: the key has the sign of (hash - 2^62), and that difference's magnitude as its bits.
 * Keys thus lie between -2 and 2, are never NaN, and are in the order of their hashes.
 */
import type { ValueHash } from '../value-hash.js';

/** Above every key: a value that is not counted, or a free slot. */
export const NO_KEY = Number.POSITIVE_INFINITY;

const MIDDLE_HIGH_WORD = 1 << 30;
const SIGN_BIT = 1 << 31;
const bits = new DataView(new ArrayBuffer(8));

/** From a hash's high 31 bits and low 32. */
export function keyOfWords(high: number, low: number): number {
  const isNegative = high < MIDDLE_HIGH_WORD;
  const borrow = Number(low !== 0);
  bits.setInt32(0, isNegative ? -low : low, true);
  bits.setInt32(4, isNegative ? SIGN_BIT | (MIDDLE_HIGH_WORD - high - borrow) : high - MIDDLE_HIGH_WORD, true);
  return bits.getFloat64(0, true);
}

/** The key that this share of all hashes lies below, from 0 up to but not including 1. */
export function keyAtFraction(fraction: number): number {
  return keyOfWords(Math.floor(fraction * 2 ** 31), 0);
}

export function hashOfKey(key: number): bigint {
  bits.setFloat64(0, Math.abs(key), true);
  const magnitude = bits.getBigInt64(0, true);
  return 2n ** 62n + (key < 0 ? -magnitude : magnitude);
}

/** 32 bits that vary freely among keys, however small theta is. */
export function lowBitsOfKey(key: number): number {
  bits.setFloat64(0, key, true);
  return bits.getInt32(0, true);
}

/** The key of 2^63 - 1: the theta of a sketch that has dropped nothing. */
export const HIGHEST_KEY = keyOfWords(0x7fffffff, -1);
/** The key of 0, which marks a free slot in serialized tables and so is never a hash. */
export const LOWEST_KEY = keyOfWords(0, 0);

/** What `addThetaKey` takes. Keep it in a Float64Array. */
export function thetaKeyOf(hash: ValueHash): number {
  if (hash === null) return NO_KEY;
  const key = keyOfWords(hash[1] >>> 1, (hash[1] << 31) | (hash[0] >>> 1));
  return key === LOWEST_KEY ? NO_KEY : key;
}

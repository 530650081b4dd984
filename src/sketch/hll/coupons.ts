/**
 * A coupon is what an HLL sketch needs of a value: a rank in the top 6 bits, over 26 bits of address. A sketch of few
 * values keeps its coupons whole: a list of up to 7, and after that an open-addressed set.
 */
import type { ValueHash } from '../value-hash.js';

const ADDRESS_BITS = 26;
const ADDRESS_MASK = (1 << ADDRESS_BITS) - 1;
export const HIGHEST_RANK = 63;
export const LONGEST_LIST = 7;
export const SMALLEST_SET = 32;

export const packCoupon = (address: number, rank: number): number => (rank << ADDRESS_BITS) | address;
export const rankOf = (coupon: number): number => coupon >>> ADDRESS_BITS;
export const isList = (coupons: readonly number[]): boolean => coupons.length < SMALLEST_SET;

/** What `addCoupon` takes: a signed 32-bit integer, which is 0 for a value that is not counted. */
export function couponOf(hash: ValueHash): number {
  if (hash === null) return 0;
  const leadingZeros = hash[3] === 0 ? 32 + Math.clz32(hash[2]) : Math.clz32(hash[3]);
  return packCoupon(hash[0] & ADDRESS_MASK, Math.min(leadingZeros + 1, HIGHEST_RANK));
}

/**
 * The slot of a set that holds `coupon`, or else the free one where it belongs. It probes as DataSketches does, since
 * the order of the slots shows in the serialized form, and in the estimate after a merge.
 */
export function findSlot(set: readonly number[], coupon: number): number {
  const mask = set.length - 1;
  const stride = ((coupon & ADDRESS_MASK) >>> (31 - Math.clz32(set.length))) | 1;
  let slot = coupon & mask;
  while (set[slot] !== coupon && set[slot] !== 0) slot = (slot + stride) & mask;
  return slot;
}

export function toSet(coupons: readonly number[], length: number): number[] {
  const set = new Array<number>(length).fill(0);
  for (const coupon of coupons) {
    if (coupon !== 0) set[findSlot(set, coupon)] = coupon;
  }
  return set;
}

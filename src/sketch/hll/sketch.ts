/**
 * DataSketches' HLL sketch. Coupons give way to 2^lgK registers once those would be about as small. From then on each
 * change of a register adds the inverse of its probability to a running estimate (HIP), which depends on the order of
 * the values. Merging two sets of registers loses that history, and leaves the estimate to the registers alone.
 */
import { invalidInput } from '../../base/errors.js';
import { findSlot, isList, LONGEST_LIST, rankOf, SMALLEST_SET, toSet } from './coupons.js';
import { estimateFromCoupons } from './estimators.js';
import { INVERSE_POWERS_OF_TWO, summarizeRanks } from './ranks.js';

export const HLL_TYPES = ['HLL_4', 'HLL_6', 'HLL_8'] as const;
export type HllType = (typeof HLL_TYPES)[number];

export interface HllRegisters {
  readonly ranks: Uint8Array;
  /** Whether there is a running estimate. A null in its place would make V8 allocate each new value. */
  readonly hasHistory: boolean;
  /** The running estimate, or 0 once it is lost. */
  hipEstimate: number;
  /** The sum of 2^-rank, kept up only for the running estimate. */
  inverseSum: number;
}

export interface Hll {
  /** A merge lowers it to that of a coarser sketch with registers. */
  lgK: number;
  /** The bits per register when serialized. It has no effect on estimates. */
  readonly type: HllType;
  couponCount: number;
  /** A list, or a set with 0 in its free slots. Empty once there are registers. */
  coupons: number[];
  registers: HllRegisters | null;
}

export const SMALLEST_LG_K = 4;
export const LARGEST_LG_K = 21;

export function createHll(lgK: number, type: HllType): Hll {
  if (!Number.isInteger(lgK) || lgK < SMALLEST_LG_K || lgK > LARGEST_LG_K) {
    throw invalidInput('', `lgK must be from ${SMALLEST_LG_K} to ${LARGEST_LG_K}, not ${lgK}`);
  }
  return { lgK, type, couponCount: 0, coupons: [], registers: null };
}

export function addCoupon(sketch: Hll, coupon: number): void {
  const { registers } = sketch;
  if (registers !== null) addToRegisters(registers, coupon);
  else if (coupon !== 0) addToCoupons(sketch, coupon);
}

/** Makes `into` the union of both. */
export function mergeHll(into: Hll, from: Hll): void {
  if (from.registers !== null) {
    mergeRegisters(into, from.registers, Math.min(into.lgK, from.lgK));
  } else if (into.registers === null && into.couponCount === 0 && into.lgK === from.lgK) {
    into.coupons = from.coupons.slice();
    into.couponCount = from.couponCount;
  } else {
    for (const coupon of from.coupons) addCoupon(into, coupon);
  }
}

export function createRegisters(ranks: Uint8Array, hipEstimate: number | null): HllRegisters {
  if (hipEstimate === null) return { ranks, hasHistory: false, hipEstimate: 0, inverseSum: 0 };
  return { ranks, hasHistory: true, hipEstimate, inverseSum: summarizeRanks(ranks).inverseSum };
}

function addToRegisters(registers: HllRegisters, coupon: number): void {
  const { ranks } = registers;
  const slot = coupon & (ranks.length - 1);
  const rank = rankOf(coupon);
  if (rank <= ranks[slot]) return;
  if (registers.hasHistory) {
    registers.hipEstimate += ranks.length / registers.inverseSum;
    registers.inverseSum += INVERSE_POWERS_OF_TWO[rank] - INVERSE_POWERS_OF_TWO[ranks[slot]];
  }
  ranks[slot] = rank;
}

function addToCoupons(sketch: Hll, coupon: number): void {
  const { coupons } = sketch;
  if (isList(coupons)) {
    if (coupons.includes(coupon)) return;
    // A push reserves room for 17, which a sketch of one value never uses.
    if (coupons.length === 0) sketch.coupons = [coupon];
    else coupons.push(coupon);
    if (++sketch.couponCount > LONGEST_LIST) growCoupons(sketch, SMALLEST_SET);
    return;
  }
  const slot = findSlot(coupons, coupon);
  if (coupons[slot] === coupon) return;
  coupons[slot] = coupon;
  if (4 * ++sketch.couponCount > 3 * coupons.length) growCoupons(sketch, 2 * coupons.length);
}

function growCoupons(sketch: Hll, length: number): void {
  const registerCount = 1 << sketch.lgK;
  if (length <= registerCount / 8) {
    sketch.coupons = toSet(sketch.coupons, length);
    return;
  }
  const registers = {
    ranks: new Uint8Array(registerCount),
    hasHistory: true,
    hipEstimate: 0,
    inverseSum: registerCount,
  };
  const estimate = estimateFromCoupons(sketch.couponCount);
  switchToRegisters(sketch, registers);
  registers.hipEstimate = estimate;
}

function switchToRegisters(sketch: Hll, registers: HllRegisters): void {
  for (const coupon of sketch.coupons) addToRegisters(registers, coupon);
  sketch.couponCount = 0;
  sketch.coupons = [];
  sketch.registers = registers;
}

function mergeRegisters(into: Hll, from: HllRegisters, lgK: number): void {
  const length = 1 << lgK;
  if (into.registers === null) {
    const ranks = foldRanks(new Uint8Array(length), from.ranks);
    switchToRegisters(into, createRegisters(ranks, from.hasHistory ? from.hipEstimate : null));
  } else {
    const { ranks } = into.registers;
    const own = ranks.length === length ? ranks : foldRanks(new Uint8Array(length), ranks);
    into.registers = createRegisters(foldRanks(own, from.ranks), null);
  }
  into.lgK = lgK;
}

/** Raises `into` to the ranks of `from`, which may be longer and then wraps around. */
function foldRanks(into: Uint8Array, from: Uint8Array): Uint8Array {
  const mask = into.length - 1;
  for (let slot = 0; slot < from.length; slot++) {
    // The greater of the two, without the branch that Math.max would mispredict.
    const lead = from[slot] - into[slot & mask];
    into[slot & mask] += lead & ~(lead >> 31);
  }
  return into;
}

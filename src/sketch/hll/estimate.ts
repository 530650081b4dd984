import { formatDouble } from '../../base/double.js';
import { type Bounds, checkStandardDeviations } from '../bounds.js';
import { summaryLines } from '../summary.js';
import { registerHeader } from './bytes.js';
import { isList } from './coupons.js';
import { estimateFromCoupons, estimateFromRanks } from './estimators.js';
import { summarizeRanks } from './ranks.js';
import { type Hll, type HllRegisters, SMALLEST_LG_K } from './sketch.js';
import { COMPOSITE_ERRORS, COUPON_ERROR, HIP_ERRORS } from './tables.js';

export function estimateHll({ registers, couponCount }: Hll): number {
  if (registers === null) return estimateFromCoupons(couponCount);
  return registers.hasHistory ? registers.hipEstimate : estimateFromRanks(registers.ranks);
}

export function hllBounds(sketch: Hll, standardDeviations: number): Bounds {
  checkStandardDeviations(standardDeviations);
  const { registers } = sketch;
  const estimate = estimateHll(sketch);
  const error = relativeErrors(sketch, standardDeviations);
  const certain =
    registers === null ? sketch.couponCount : registers.ranks.length - summarizeRanks(registers.ranks).counts[0];
  return { lower: Math.max(certain, estimate / (1 + error.lower)), upper: estimate / (1 - error.upper) };
}

function relativeErrors({ lgK, registers }: Hll, deviations: number): Bounds {
  if (registers === null) return { lower: deviations * COUPON_ERROR, upper: deviations * COUPON_ERROR };
  const { lower, upper, factor } = registers.hasHistory ? HIP_ERRORS : COMPOSITE_ERRORS;
  const row = lgK - SMALLEST_LG_K;
  if (row < lower.length) return { lower: lower[row][deviations - 1], upper: upper[row][deviations - 1] };
  const error = (deviations * factor) / Math.sqrt(1 << lgK);
  return { lower: error, upper: error };
}

/** The text of `HLLSketchToString`. */
export function describeHll(sketch: Hll): string {
  const { registers } = sketch;
  const { lower, upper } = hllBounds(sketch, 1);
  const couponMode = isList(sketch.coupons) ? 'LIST' : 'SET';
  const lines = summaryLines(2, 15, {
    'Log Config K': sketch.lgK,
    'Hll Target': sketch.type,
    'Current Mode': registers === null ? couponMode : 'HLL',
    Memory: false,
    LB: formatDouble(lower),
    Estimate: formatDouble(estimateHll(sketch)),
    UB: formatDouble(upper),
    'OutOfOrder Flag': registers?.hasHistory === false,
    ...(registers === null ? { 'Coupon Count': sketch.couponCount } : describeRegisters(sketch, registers)),
  });
  return `### HLL SKETCH SUMMARY: \n${lines}`;
}

function describeRegisters({ type }: Hll, { ranks, hipEstimate }: HllRegisters) {
  const { base, countAtBase, partialSums } = registerHeader(ranks, type);
  return {
    CurMin: base,
    NumAtCurMin: countAtBase,
    HipAccum: formatDouble(hipEstimate),
    KxQ0: formatDouble(partialSums[0]),
    KxQ1: formatDouble(partialSums[1]),
    'Rebuild KxQ Flg': false,
  };
}

/** Apache DataSketches' HLL sketch: distinct counts in little space. */
export { hllFromBytes, hllToBytes } from './hll/bytes.js';
export { couponOf } from './hll/coupons.js';
export { describeHll, estimateHll, hllBounds } from './hll/estimate.js';
export { addCoupon, createHll, HLL_TYPES, type Hll, type HllType, mergeHll } from './hll/sketch.js';

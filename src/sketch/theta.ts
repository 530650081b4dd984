/** Apache DataSketches' theta sketch: distinct counts that can be united, intersected and subtracted. */
export { thetaFromBytes, thetaToBytes } from './theta/bytes.js';
export { describeTheta, estimateTheta, thetaBounds } from './theta/estimate.js';
export { thetaKeyOf } from './theta/key.js';
export { intersectTheta, subtractTheta, unionTheta } from './theta/set-operations.js';
export { addThetaKey, createTheta, mergeTheta, type Theta, thetaOfKeys } from './theta/sketch.js';

import { formatDouble } from '../../base/double.js';
import { type Bounds, checkStandardDeviations } from '../bounds.js';
import { summaryLines } from '../summary.js';
import { binomialLowerBound, binomialUpperBound } from './binomial-bounds.js';
import { SEED_HASH } from './bytes.js';
import { HIGHEST_KEY, hashOfKey } from './key.js';
import { isEmptyTheta, retainedCount, type Theta, thetaOf } from './sketch.js';

const HASH_VALUES = 2 ** 63;

export function estimateTheta(sketch: Theta): number {
  const theta = thetaOf(sketch);
  if (theta === HIGHEST_KEY) return sketch.count;
  return retainedCount(sketch) * (HASH_VALUES / Number(hashOfKey(theta)));
}

export function thetaBounds(sketch: Theta, standardDeviations: number): Bounds {
  const count = retainedCount(sketch);
  const rate = Number(hashOfKey(thetaOf(sketch))) / HASH_VALUES;
  if (rate === 1) return { lower: count, upper: count };
  checkStandardDeviations(standardDeviations);
  return {
    lower: Math.min(count / rate, Math.max(count, binomialLowerBound(count, rate, standardDeviations))),
    upper: Math.max(count / rate, binomialUpperBound(count, rate, standardDeviations)),
  };
}

/** The text of `thetaSketchToString`. */
export function describeTheta(sketch: Theta): string {
  const theta = thetaOf(sketch);
  const thetaHash = hashOfKey(theta);
  const { lower, upper } = thetaBounds(sketch, 2);
  const isExact = theta === HIGHEST_KEY;
  const seedHash = isEmptyTheta(sketch) ? 0 : SEED_HASH;
  const lines = summaryLines(3, 24, {
    Estimate: formatDouble(estimateTheta(sketch)),
    'Upper Bound, 95% conf': formatDouble(upper),
    'Lower Bound, 95% conf': formatDouble(lower),
    'Theta (double)': formatDouble(Number(thetaHash) / HASH_VALUES),
    'Theta (long)': thetaHash.toString(),
    'Theta (long) hex': thetaHash.toString(16).padStart(16, '0'),
    'EstMode?': !isExact,
    'Empty?': isEmptyTheta(sketch),
    'Ordered?': true,
    'Retained Entries': retainedCount(sketch),
    'Seed Hash': `${seedHash.toString(16)} | ${seedHash}`,
  });
  return `\n### ${javaClassName(isExact, sketch.count)} SUMMARY: \n${lines}### END SKETCH SUMMARY\n`;
}

function javaClassName(isExact: boolean, count: number): string {
  if (!isExact || count > 1) return 'HeapCompactSketch';
  return count === 0 ? 'EmptyCompactSketch' : 'SingleItemSketch';
}

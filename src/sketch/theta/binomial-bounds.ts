/**
 * How small or large a set may be, if sampling it at `rate` (below 1) kept `count` values. The method changes with the
 * count and the rate where DataSketches' does, so that the bounds are the same.
 */
import { lowerEquivalents, upperEquivalents } from './equivalent-deviations.js';

/** One tail of the normal distribution beyond 1, 2 and 3 standard deviations, as DataSketches approximates it. */
const TAILS = [0.15865531915860265, 0.02275026189041357, 0.0013498126861731796];
const LARGEST_SMALL_COUNT = 120;
const NEARLY_EVERYTHING = 1 - 1e-5;
/** Tails are summed term by term up to this estimate. */
const LARGEST_SUMMED_ESTIMATE = 360;

export function binomialLowerBound(count: number, rate: number, deviations: number): number {
  const tail = TAILS[deviations - 1];
  if (count === 0) return 0;
  if (count === 1) return Math.floor(Math.log(1 - tail) / Math.log(1 - rate));
  if (count > LARGEST_SMALL_COUNT) return normalBound(count, rate, deviations, -1);
  if (rate > NEARLY_EVERYTHING) return count;
  if (rate >= count / LARGEST_SUMMED_ESTIMATE) return trialsNeeded(count, rate, tail) - 1;
  return normalBound(count, rate, lowerEquivalents(count)[deviations - 1], -1);
}

export function binomialUpperBound(count: number, rate: number, deviations: number): number {
  const tail = TAILS[deviations - 1];
  if (count === 0) return Math.ceil(Math.log(tail) / Math.log(1 - rate));
  if (count > LARGEST_SMALL_COUNT) return normalBound(count, rate, deviations, 1);
  if (rate > NEARLY_EVERYTHING) return count + 1;
  if (rate >= count / LARGEST_SUMMED_ESTIMATE) return trialsNeeded(count + 1, rate, 1 - tail);
  return normalBound(count, rate, upperEquivalents(count)[deviations - 1], 1);
}

/** One side of the normal approximation's score interval, with a continuity correction. */
function normalBound(count: number, rate: number, deviations: number, side: -1 | 1): number {
  const corrected = (count + side / 2) / rate;
  const spread = deviations * Math.sqrt((1 - rate) / rate);
  const halfWidth = (spread / 2) * Math.sqrt(spread * spread + 4 * corrected);
  return corrected + (spread * spread) / 2 + side * halfWidth + side / 2;
}

/** The fewest trials that bring `successes` with the given probability: a negative binomial quantile. */
function trialsNeeded(successes: number, rate: number, probability: number): number {
  let trials = successes;
  let atThisTrial = rate ** successes;
  for (let soFar = atThisTrial; soFar < probability; soFar += atThisTrial) {
    atThisTrial *= ((1 - rate) * trials) / (trials + 1 - successes);
    trials++;
  }
  return trials;
}

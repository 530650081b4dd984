/** Druid's questions to a quantiles sketch. Ranks are inclusive, and an empty sketch answers NaN to everything. */
import { invalidInput } from '../../base/errors.js';
import { isLevelFull, type Quantiles, sortedBuffer, weightOf } from './sketch.js';

/** Sorted values, each standing for `weight` of those added. */
interface Run {
  values: Float64Array;
  weight: number;
}

export function runsOf(sketch: Quantiles): Run[] {
  const levels = sketch.levels.map((values, level) => ({ values, weight: weightOf(level) }));
  return [{ values: sortedBuffer(sketch), weight: 1 }, ...levels.filter((_, level) => isLevelFull(sketch, level))];
}

/** The index of the first of the sorted `values` that passes a test which all later ones pass too. */
function firstIndex(values: Float64Array, passes: (value: number) => boolean): number {
  let start = 0;
  let end = values.length;
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (passes(values[middle])) end = middle;
    else start = middle + 1;
  }
  return start;
}

function weightUpTo(runs: readonly Run[], limit: number): number {
  return runs.reduce((sum, { values, weight }) => sum + weight * firstIndex(values, (value) => value > limit), 0);
}

/** The smallest retained value with at least `weight` at or below it. */
function valueAtWeight(runs: readonly Run[], weight: number): number {
  let smallest = Number.POSITIVE_INFINITY;
  for (const { values } of runs) {
    const index = firstIndex(values, (value) => weightUpTo(runs, value) >= weight);
    if (index < values.length) smallest = Math.min(smallest, values[index]);
  }
  return smallest;
}

export function quantilesAt(sketch: Quantiles, fractions: readonly number[]): number[] {
  const runs = runsOf(sketch);
  return fractions.map((fraction) => {
    if (!(fraction >= 0 && fraction <= 1)) throw invalidInput('', `a fraction must be from 0 to 1, not ${fraction}`);
    return sketch.count === 0 ? Number.NaN : valueAtWeight(runs, Math.ceil(fraction * sketch.count));
  });
}

/** The share of the values that are at most `value`. */
export function quantileRank(sketch: Quantiles, value: number): number {
  return weightUpTo(runsOf(sketch), value) / sketch.count;
}

/** The rank of each split point, and then 1. */
export function quantilesCdf(sketch: Quantiles, splitPoints: readonly number[]): number[] {
  if (splitPoints.some((point, i) => Number.isNaN(point) || (i > 0 && point <= splitPoints[i - 1]))) {
    throw invalidInput('', `split points must be distinct numbers in ascending order, not ${splitPoints.join(', ')}`);
  }
  const runs = runsOf(sketch);
  return [...splitPoints, Number.POSITIVE_INFINITY].map((point) => weightUpTo(runs, point) / sketch.count);
}

/** How many values fall in each bin. `bins` is the split points, or a number of equal bins from minimum to maximum. */
export function quantilesHistogram(sketch: Quantiles, bins: number | readonly number[]): number[] {
  const binCount = typeof bins === 'number' ? bins : bins.length + 1;
  if (binCount < 2) throw invalidInput('', `a histogram needs at least 2 bins, not ${binCount}`);
  const { count, min, max } = sketch;
  if (count === 0) return new Array<number>(binCount).fill(Number.NaN);
  if (typeof bins === 'number' && min === max) return [count, ...new Array<number>(bins - 1).fill(0)];
  const width = (max - min) / binCount;
  const points = typeof bins === 'number' ? Array.from({ length: bins - 1 }, (_, i) => min + width * (i + 1)) : bins;
  // Druid goes by way of the shares, which shows in the last digit.
  return quantilesCdf(sketch, points).map((rank, i, ranks) => (i === 0 ? rank : rank - ranks[i - 1]) * count);
}

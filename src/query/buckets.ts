/** The time buckets that Druid reports for a timeseries or a topN, whether or not any row in them passes the filter. */
import { overLimit } from '../base/limits.js';
import type { Execution } from '../engine/execution.js';
import { bucketsOf, type Granularity } from '../time/granularity.js';
import { condense, type Interval, intersect } from '../time/interval.js';
import type { Piece } from './source.js';

/** What each segment covers: from its first row to the end of its last row's bucket, within the query's interval. */
export function coveredIntervals(pieces: readonly Piece[], granularity: Granularity): Interval[] {
  const { start, next } = bucketsOf(granularity);
  const covered = pieces.map(({ interval, segment }) =>
    segment ? intersect(interval, { start: segment.minTime, end: next(start(segment.maxTime)) }) : interval,
  );
  return covered.filter((interval) => interval !== undefined);
}

/** In ascending order. Under granularity `all`, the one bucket is stamped with the start of what is covered. */
export function bucketStarts(pieces: readonly Piece[], granularity: Granularity, { limits }: Execution): number[] {
  const covered = condense(coveredIntervals(pieces, granularity));
  if (granularity.type === 'all') return covered.slice(0, 1).map((interval) => interval.start);
  const buckets = bucketsOf(granularity);
  const starts: number[] = [];
  for (const interval of covered) {
    for (let start = buckets.start(interval.start); start < interval.end; start = buckets.next(start)) {
      if (start === starts.at(-1) && start <= interval.start && Number.isSafeInteger(start)) continue;
      if (starts.push(start) > limits.maxBuckets) {
        const cure = 'use a coarser granularity, shorter intervals or context.skipEmptyBuckets';
        throw overLimit(limits, 'maxBuckets', `The result has too many time buckets; ${cure}`);
      }
    }
  }
  return starts;
}

/** The starts of the buckets that more than one piece covers. */
export function bucketsOfSeveralPieces(pieces: readonly Piece[], granularity: Granularity, execution: Execution) {
  const seen = new Set<number>();
  const shared = new Set<number>();
  for (const piece of pieces) {
    for (const start of bucketStarts([piece], granularity, execution)) (seen.has(start) ? shared : seen).add(start);
  }
  return shared;
}

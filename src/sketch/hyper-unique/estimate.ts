import { preciseLog } from '../precise-log.js';
import { BUCKETS, bucketOf, HIGHEST_RANK, rankOf } from './observation.js';
import { type DenseHyperUnique, HIGHEST_REGISTER, type HyperUnique, toDense } from './sketch.js';

const ALPHA = 0.7213 / (1 + 1.079 / BUCKETS);
const LINEAR_COUNTING_LIMIT = 2.5 * BUCKETS;
const HASH_VALUES = 2 ** 64;
const INVERSE_POWERS_OF_TWO = Float64Array.from({ length: 2 * HIGHEST_RANK }, (_, rank) => 1 / 2 ** rank);

/** By the number of empty buckets, and filled in as needed. */
const linearCounts = new Float64Array(BUCKETS + 1);

function linearCount(emptyBuckets: number): number {
  linearCounts[emptyBuckets] ||= BUCKETS * preciseLog(BUCKETS / emptyBuckets);
  return linearCounts[emptyBuckets];
}

/** Druid's estimate of the number of distinct values, unrounded. */
export function estimateHyperUnique(sketch: HyperUnique): number {
  if (sketch === 0) return 0;
  if (typeof sketch === 'number' && rankOf(sketch) <= HIGHEST_REGISTER) return linearCount(BUCKETS - 1);
  return Array.isArray(sketch) ? linearCount(BUCKETS - sketch.length) : estimateDense(toDense(sketch));
}

function estimateDense(sketch: DenseHyperUnique): number {
  const emptyBuckets = countEmptyBuckets(sketch);
  // With a third of the buckets empty the raw estimate is under the limit whatever the rest hold.
  if (sketch.offset === 0 && emptyBuckets > BUCKETS / 3) return linearCount(emptyBuckets);
  const raw = (ALPHA * BUCKETS * BUCKETS) / sumInversePowers(sketch);
  if (raw <= LINEAR_COUNTING_LIMIT) return emptyBuckets === 0 ? raw : linearCount(emptyBuckets);
  if (raw <= HASH_VALUES / 30) return raw;
  return raw >= HASH_VALUES ? Number.POSITIVE_INFINITY : -HASH_VALUES * Math.log(1 - raw / HASH_VALUES);
}

function rankWithOverflow({ ranks, overflow }: DenseHyperUnique, bucket: number): number {
  return bucket === bucketOf(overflow) ? Math.max(ranks[bucket], rankOf(overflow)) : ranks[bucket];
}

/** Adds pair by pair, as Druid does, so that the sum rounds the same way. */
function sumInversePowers(sketch: DenseHyperUnique): number {
  let sum = 0;
  for (let even = 0; even < BUCKETS; even += 2) {
    sum +=
      INVERSE_POWERS_OF_TWO[rankWithOverflow(sketch, even)] + INVERSE_POWERS_OF_TWO[rankWithOverflow(sketch, even + 1)];
  }
  return sum;
}

/**
 * Druid miscounts the pair of registers that holds the overflow slot's bucket: it takes the even one for empty when
 * its rank is under 16, and the odd one when its rank is a multiple of 16.
 */
function countEmptyBuckets(sketch: DenseHyperUnique): number {
  const { ranks, offset, overflow, zeroRegisters } = sketch;
  if (overflow === 0) return zeroRegisters;
  const even = bucketOf(overflow) & ~1;
  const trulyEmpty = Number(ranks[even] === offset) + Number(ranks[even + 1] === offset);
  const takenForEmpty =
    Number(rankWithOverflow(sketch, even) < 16) + Number(rankWithOverflow(sketch, even + 1) % 16 === 0);
  return zeroRegisters - trulyEmpty + takenForEmpty;
}

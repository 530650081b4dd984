/**
 * Druid's own HyperLogLog. Druid packs 2048 registers in four bits each, above an offset common to all, and has one
 * overflow slot for a rank that does not fit. We keep whole ranks, and track the offset only to lose what Druid loses.
 */
import { BUCKETS, bucketOf, rankOf } from './observation.js';

export interface DenseHyperUnique {
  /** Per bucket, the register plus the offset. */
  readonly ranks: Uint8Array;
  offset: number;
  /** How many ranks equal the offset. */
  zeroRegisters: number;
  /** The observation in the overflow slot, or 0. */
  overflow: number;
}

/**
 * 0 is the empty sketch, and any other number is the sketch of that one observation. A list has a few observations,
 * of different buckets, whose ranks all fit a register.
 */
export type HyperUnique = number | number[] | DenseHyperUnique;

export const HIGHEST_REGISTER = 15;
const LONGEST_LIST = 32;

/** Adding 0 changes nothing. May change and return `sketch`. */
export function addObservation(sketch: HyperUnique, observation: number): HyperUnique {
  if (typeof sketch === 'number' || Array.isArray(sketch)) return addToSmall(sketch, observation);
  if (rankOf(observation) > sketch.ranks[bucketOf(observation)]) addToDense(sketch, observation);
  return sketch;
}

/** May change and return `into`. The result shares nothing with `from`. */
export function mergeHyperUnique(into: HyperUnique, from: HyperUnique): HyperUnique {
  if (typeof from === 'number') return addObservation(into, from);
  if (!Array.isArray(from)) return mergeDense(toDense(into), from);
  if (into === 0) return from.slice();
  let merged = into;
  for (let i = 0; i < from.length; i++) merged = addObservation(merged, from[i]);
  return merged;
}

/** Changes neither. Most values add nothing to a large sketch, which is then not copied. */
export function unionOfHyperUniques(sketch: HyperUnique, other: HyperUnique): HyperUnique {
  const isDense = typeof sketch !== 'number' && !Array.isArray(sketch);
  if (isDense && typeof other === 'number' && rankOf(other) <= sketch.ranks[bucketOf(other)]) return sketch;
  return mergeHyperUnique(mergeHyperUnique(0, sketch), other);
}

/** Returns a dense sketch itself, and a dense copy of any other. */
export function toDense(sketch: HyperUnique): DenseHyperUnique {
  if (typeof sketch !== 'number' && !Array.isArray(sketch)) return sketch;
  const dense = { ranks: new Uint8Array(BUCKETS), offset: 0, zeroRegisters: BUCKETS, overflow: 0 };
  for (const observation of typeof sketch === 'number' ? [sketch] : sketch) addToDense(dense, observation);
  return dense;
}

function addToSmall(sketch: number | number[], observation: number): HyperUnique {
  if (sketch === 0) return observation;
  if (observation === 0 || observation === sketch) return sketch;
  const list = typeof sketch === 'number' ? [sketch] : sketch;
  if (rankOf(observation) > HIGHEST_REGISTER || rankOf(list[0]) > HIGHEST_REGISTER) {
    return addObservation(toDense(list), observation);
  }
  const bucket = bucketOf(observation);
  for (let i = 0; i < list.length; i++) {
    if (bucketOf(list[i]) !== bucket) continue;
    if (observation > list[i]) list[i] = observation;
    return list;
  }
  if (list.length === LONGEST_LIST) return addObservation(toDense(list), observation);
  // A push reserves room for 17 more, which most pairs never use.
  if (list.length === 1) return [list[0], observation];
  list.push(observation);
  return list;
}

function addToDense(sketch: DenseHyperUnique, observation: number): void {
  const rank = rankOf(observation);
  if (rank <= sketch.offset) return;
  if (rank > sketch.offset + HIGHEST_REGISTER) {
    offerToOverflowSlot(sketch, observation);
    return;
  }
  const bucket = bucketOf(observation);
  if (sketch.ranks[bucket] === sketch.offset) sketch.zeroRegisters--;
  if (rank > sketch.ranks[bucket]) sketch.ranks[bucket] = rank;
  raiseOffsetIfFull(sketch);
}

function offerToOverflowSlot(sketch: DenseHyperUnique, observation: number): void {
  const evicted = sketch.overflow;
  if (rankOf(observation) <= rankOf(evicted)) return;
  if (rankOf(evicted) <= sketch.offset + HIGHEST_REGISTER) addToDense(sketch, evicted);
  sketch.overflow = observation;
}

function raiseOffsetIfFull(sketch: DenseHyperUnique): void {
  if (sketch.zeroRegisters > 0) return;
  sketch.offset++;
  countZeroRegisters(sketch);
}

export function countZeroRegisters(sketch: DenseHyperUnique): void {
  const { ranks, offset } = sketch;
  let count = 0;
  for (let bucket = 0; bucket < BUCKETS; bucket++) count += Number(ranks[bucket] === offset);
  sketch.zeroRegisters = count;
}

function mergeDense(into: DenseHyperUnique, from: DenseHyperUnique): DenseHyperUnique {
  // The side with the higher offset keeps its overflow slot, and the other side's is added like any value.
  let otherOverflow = from.overflow;
  if (from.offset > into.offset) {
    otherOverflow = into.overflow;
    into.overflow = from.overflow;
    into.offset = from.offset;
  }
  const { ranks } = into;
  const otherRanks = from.ranks;
  for (let bucket = 0; bucket < BUCKETS; bucket++) ranks[bucket] = Math.max(ranks[bucket], otherRanks[bucket]);
  countZeroRegisters(into);
  raiseOffsetIfFull(into);
  addToDense(into, otherOverflow);
  return into;
}

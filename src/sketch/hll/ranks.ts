import { HIGHEST_RANK } from './coupons.js';

export const INVERSE_POWERS_OF_TWO = Float64Array.from({ length: HIGHEST_RANK + 1 }, (_, rank) => 1 / 2 ** rank);

export interface RankSummary {
  /** How many registers hold each rank. */
  counts: Int32Array;
  /** The sum of 2^-rank. */
  inverseSum: number;
  /** That sum over the ranks below 32, and over the rest. Each fits a double exactly. */
  partialSums: [number, number];
}

export function summarizeRanks(ranks: Uint8Array): RankSummary {
  const counts = new Int32Array(HIGHEST_RANK + 1);
  for (let slot = 0; slot < ranks.length; slot++) counts[ranks[slot]]++;
  const partialSums: [number, number] = [0, 0];
  for (let rank = 0; rank <= HIGHEST_RANK; rank++) {
    partialSums[rank < 32 ? 0 : 1] += counts[rank] * INVERSE_POWERS_OF_TWO[rank];
  }
  return { counts, inverseSum: partialSums[0] + partialSums[1], partialSums };
}

/** Keeps the rows whose score may be among the lowest few, ties included, while a loop offers it better and better ones. */
import { defineMaker } from '../../base/portable.js';

export interface Candidates {
  /** A row that scores higher than this cannot be among the lowest. */
  threshold: number;
  capacity: number;
  readonly scores: number[];
  readonly rows: number[];
}

function noCandidates(): Candidates {
  return { threshold: Number.POSITIVE_INFINITY, capacity: 0, scores: [], rows: [] };
}

/** Lowers the threshold to the score of the last row that is wanted, and drops the rows above it. */
function prune(candidates: Candidates, wanted: number): void {
  const { scores, rows } = candidates;
  if (scores.length >= wanted) candidates.threshold = new Float64Array(scores).sort()[wanted - 1];
  let kept = 0;
  for (let i = 0; i < scores.length; i++) {
    if (scores[i] > candidates.threshold) continue;
    scores[kept] = scores[i];
    rows[kept++] = rows[i];
  }
  scores.length = kept;
  rows.length = kept;
  candidates.capacity = 2 * Math.max(kept, wanted);
}

/** The rows that remain when several lanes' candidates are put together, in order. */
export function bestRows(lanes: readonly Candidates[], wanted: number): number[] {
  const join = (lists: number[][]) => ([] as number[]).concat(...lists);
  const all = {
    ...noCandidates(),
    scores: join(lanes.map(({ scores }) => scores)),
    rows: join(lanes.map(({ rows }) => rows)),
  };
  prune(all, wanted);
  return all.rows;
}

export const candidateKeeper = defineMaker('candidateKeeper', ({ wanted, scoreOfNaN }: Record<string, number>) => ({
  create: noCandidates,
  /** Gives the new threshold. */
  offer(candidates: Candidates, score: number, row: number): number {
    candidates.scores.push(Number.isNaN(score) ? scoreOfNaN : score);
    if (candidates.rows.push(row) > candidates.capacity) prune(candidates, wanted);
    return candidates.threshold;
  },
}));

/** Lists the pairs of rows that a join makes, in the order of the left rows. */
import { overLimit } from '../../base/limits.js';
import type { Scope } from '../../base/memory.js';
import { gather } from '../../segment/take.js';
import { checkpoint } from '../checkpoint.js';
import type { Execution } from '../execution.js';
import type { Ids } from './key-index.js';
import { NO_MATCH } from './number-ids.js';

const PAIRS_BETWEEN_CHECKPOINTS = 2 ** 16;

export interface Pairs {
  /** Absent when each left row appears exactly once, so that the left columns need no copy. */
  readonly leftRows?: Int32Array;
  /** `NO_MATCH` for a left row that is kept without a partner. */
  readonly rightRows: Int32Array;
}

/** The right rows of each id, as a chain in row order. */
export interface Chains {
  /** By id. `NO_MATCH` for one that has no rows. */
  readonly firstRows: Int32Array;
  readonly lengths: Int32Array;
  /** By row. `NO_MATCH` ends a chain. */
  readonly nextRows: Int32Array;
  /** No id has two rows. */
  readonly isUnique: boolean;
}

export function chainRows({ ids, count }: Ids): Chains {
  const firstRows = new Int32Array(count).fill(NO_MATCH);
  const lengths = new Int32Array(count);
  const nextRows = new Int32Array(ids.length);
  let isUnique = true;
  for (let row = ids.length - 1; row >= 0; row--) {
    const id = ids[row];
    if (id === NO_MATCH) continue;
    nextRows[row] = firstRows[id];
    firstRows[id] = row;
    if (++lengths[id] > 1) isUnique = false;
  }
  return { firstRows, lengths, nextRows, isUnique };
}

export function firstPartners(ids: Int32Array, { firstRows }: Chains, scope: Scope): Int32Array {
  const rows = scope.allocate(Int32Array, ids.length);
  for (let i = 0; i < ids.length; i++) rows[i] = ids[i] === NO_MATCH ? NO_MATCH : firstRows[ids[i]];
  return rows;
}

/** `ids` has one for each left row. */
export async function pairRows(
  ids: Int32Array,
  chains: Chains,
  keepsLeft: boolean,
  execution: Execution,
): Promise<Pairs> {
  const { scope, limits } = execution;
  const firsts = firstPartners(ids, chains, scope);
  const { lengths, nextRows, isUnique } = chains;
  if (isUnique && (keepsLeft || !firsts.includes(NO_MATCH))) return { rightRows: firsts };
  let total = 0;
  for (let row = 0; row < ids.length; row++) total += firsts[row] === NO_MATCH ? Number(keepsLeft) : lengths[ids[row]];
  if (total > limits.maxIntermediateRows) {
    throw overLimit(limits, 'maxIntermediateRows', `The join makes ${total} rows; join on more equalities`);
  }
  const leftRows = scope.allocate(Int32Array, total);
  const rightRows = scope.allocate(Int32Array, total);
  const pairs = { leftRows, rightRows };
  for (let next = { row: 0, at: 0 }; next.at < total; next = listSomePairs(firsts, nextRows, keepsLeft, pairs, next)) {
    await checkpoint(execution);
  }
  return pairs;
}

/** Starts from a left row and a place among the pairs, and gives those that come next. */
function listSomePairs(
  firsts: Int32Array,
  nextRows: Int32Array,
  keepsLeft: boolean,
  { leftRows, rightRows }: Required<Pairs>,
  { row, at }: { row: number; at: number },
) {
  for (const end = at + PAIRS_BETWEEN_CHECKPOINTS; row < firsts.length && at < end; row++) {
    let partner = firsts[row];
    if (partner === NO_MATCH && !keepsLeft) continue;
    do {
      leftRows[at] = row;
      rightRows[at++] = partner;
      if (partner !== NO_MATCH) partner = nextRows[partner];
    } while (partner !== NO_MATCH);
  }
  return { row, at };
}

/** The pairs at the given positions, which are in ascending order. */
export function keepPairs({ leftRows, rightRows }: Pairs, positions: Int32Array, scope: Scope): Required<Pairs> {
  return {
    leftRows: leftRows ? gather(leftRows, positions, scope) : positions,
    rightRows: gather(rightRows, positions, scope),
  };
}

/** Puts back, in their places, the left rows that have no pair. */
export function withUnmatchedLeft(pairs: Required<Pairs>, leftCount: number, scope: Scope): Pairs {
  const leftRows = scope.allocate(Int32Array, pairs.leftRows.length + leftCount);
  const rightRows = scope.allocate(Int32Array, leftRows.length);
  let next = 0;
  let at = 0;
  for (let row = 0; row < leftCount; row++) {
    do {
      leftRows[at] = row;
      rightRows[at++] = pairs.leftRows[next] === row ? pairs.rightRows[next++] : NO_MATCH;
    } while (pairs.leftRows[next] === row);
  }
  return { leftRows: leftRows.subarray(0, at), rightRows: rightRows.subarray(0, at) };
}

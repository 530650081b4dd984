/** Lists the pairs of rows that a join makes, in the order of the left rows. */
import { overLimit } from '../../base/limits.js';
import type { Scope } from '../../base/memory.js';
import { gather } from '../../segment/take.js';
import type { Execution } from '../execution.js';
import { type KeyIds, NO_MATCH } from './key-ids.js';

export interface Pairs {
  /** Absent when each left row appears exactly once, so that the left columns need no copy. */
  readonly leftRows?: Int32Array;
  /** `NO_MATCH` for a left row that is kept without a partner. */
  readonly rightRows: Int32Array;
}

export function pairRows({ left, right, count }: KeyIds, keepsLeft: boolean, { scope, limits }: Execution): Pairs {
  // The right rows of each id, as a chain in row order.
  const firstRows = new Int32Array(count);
  const rowCounts = new Int32Array(count);
  const nextRows = new Int32Array(right.length);
  for (let row = right.length - 1; row >= 0; row--) {
    if (right[row] === NO_MATCH) continue;
    nextRows[row] = rowCounts[right[row]]++ === 0 ? NO_MATCH : firstRows[right[row]];
    firstRows[right[row]] = row;
  }
  let total = 0;
  let isOneToOne = true;
  for (let row = 0; row < left.length; row++) {
    const made = left[row] === NO_MATCH ? Number(keepsLeft) : rowCounts[left[row]];
    total += made;
    if (made !== 1) isOneToOne = false;
  }
  if (total > limits.maxIntermediateRows)
    throw overLimit(limits, 'maxIntermediateRows', `The join makes ${total} rows`);
  const rightRows = scope.allocate(Int32Array, total);
  if (isOneToOne) {
    for (let row = 0; row < total; row++) rightRows[row] = left[row] === NO_MATCH ? NO_MATCH : firstRows[left[row]];
    return { rightRows };
  }
  const leftRows = scope.allocate(Int32Array, total);
  let at = 0;
  for (let row = 0; row < left.length; row++) {
    if (left[row] === NO_MATCH && !keepsLeft) continue;
    let match = left[row] === NO_MATCH ? NO_MATCH : firstRows[left[row]];
    do {
      leftRows[at] = row;
      rightRows[at++] = match;
      if (match !== NO_MATCH) match = nextRows[match];
    } while (match !== NO_MATCH);
  }
  return { leftRows, rightRows };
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

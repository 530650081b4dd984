/** For each code of a stored column, the rows that have it. A selective filter then reads no other row. */
import type { Scope } from '../base/memory.js';
import type { StoredVector } from './recode.js';
import { lengthOf } from './vector.js';

/** The rows with `code` are those from `starts[code]` up to `starts[code + 1]`, in order. A list that repeats it is repeated. */
export interface Postings {
  readonly starts: Int32Array;
  readonly rows: Int32Array;
}

/** Listing the rows costs about ten scans, so it waits until a column has been filtered this many times. */
const USES_BEFORE_LISTING = 3;
const BLOCK_LENGTH = 4096;
/** Codes of any width are copied here, so that the loops that read them are compiled once. */
const block = new Int32Array(BLOCK_LENGTH);

/** Counts one more filter on the column, and gives nothing until there have been enough. */
export function postingsOnceWanted(vector: StoredVector, scope: Scope): Postings | undefined {
  const { dictionary } = vector;
  const uses = dictionary.index('uses', scope, () => ({ count: 0 }));
  if (++uses.count < USES_BEFORE_LISTING) return undefined;
  return dictionary.index('postings', scope, (owner) => listRows(vector, owner));
}

function listRows(vector: StoredVector, owner: Scope): Postings {
  const { codes, dictionary } = vector;
  // Counted two places on, and so placed one on. Placing a code's rows then moves its start to the next one's.
  const starts = owner.zeros(Int32Array, dictionary.size + 2);
  const rows = owner.allocate(Int32Array, codes.length);
  forEachBlock(vector, (length) => countCodes(length, starts));
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  if (vector.kind === 'coded') forEachBlock(vector, (length, first) => placeRows(length, first, starts, rows));
  else placeRowsOfLists(vector, starts, rows);
  return { starts, rows };
}

function forEachBlock({ codes }: StoredVector, visit: (length: number, first: number) => void): void {
  for (let first = 0; first < codes.length; first += BLOCK_LENGTH) {
    const some = codes.subarray(first, first + BLOCK_LENGTH);
    block.set(some);
    visit(some.length, first);
  }
}

function countCodes(length: number, starts: Int32Array): void {
  for (let i = 0; i < length; i++) starts[block[i] + 2]++;
}

function placeRows(length: number, firstRow: number, starts: Int32Array, rows: Int32Array): void {
  for (let i = 0; i < length; i++) rows[starts[block[i] + 1]++] = firstRow + i;
}

function placeRowsOfLists(vector: StoredVector & { kind: 'lists' }, starts: Int32Array, rows: Int32Array): void {
  const { codes, offsets } = vector;
  const rowCount = lengthOf(vector);
  for (let row = 0; row < rowCount; row++) {
    for (let at = offsets[row]; at < offsets[row + 1]; at++) rows[starts[codes[at] + 1]++] = row;
  }
}

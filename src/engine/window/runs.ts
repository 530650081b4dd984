/** Finds the partitions of sorted rows, and within them the peers: the rows that tie in the window's order. */
import type { Scope } from '../../base/memory.js';
import type { StringOrder } from '../../expression/string-order.js';
import { once } from '../../segment/table.js';
import type { Vector } from '../../segment/vector.js';
import { sortWords } from '../sort/sort-words.js';

/** The first row of each run of adjacent rows, and then the number of rows. */
export type Runs = Int32Array;

export interface SortedRows {
  readonly rowCount: number;
  readonly partitions: Runs;
  /** No run of peers crosses from one partition to the next. */
  peers(): Runs;
}

export interface SortedKey {
  vector(): Vector;
  readonly order?: StringOrder;
}

export function findRuns(
  rowCount: number,
  partitionKeys: readonly SortedKey[],
  orderKeys: readonly SortedKey[],
  scope: Scope,
): SortedRows {
  const isStart = scope.zeros(Uint8Array, rowCount + 1);
  isStart[0] = 1;
  isStart[rowCount] = 1;
  const splitBy = (keys: readonly SortedKey[]) => {
    for (const words of keys.flatMap((key) => wordsOf(key, scope))) markChanges(words, isStart);
    return listMarked(isStart, scope);
  };
  return { rowCount, partitions: splitBy(partitionKeys), peers: once(() => splitBy(orderKeys)) };
}

/** For each row, the number of its run. */
export function runOfEachRow(runs: Runs, scope: Scope): Int32Array {
  const numbers = scope.allocate(Int32Array, runs[runs.length - 1]);
  let run = 0;
  for (let row = 0; row < numbers.length; row++) {
    if (row === runs[run + 1]) run++;
    numbers[row] = run;
  }
  return numbers;
}

/** Two rows tie when all these words are equal. Codes tell that without being put in order. */
function wordsOf({ vector: read, order }: SortedKey, scope: Scope) {
  const vector = read();
  return vector.kind === 'coded' && order === undefined ? [vector.codes] : sortWords(vector, order, scope);
}

function markChanges(words: ArrayLike<number>, isStart: Uint8Array): void {
  for (let row = 1; row < words.length; row++) isStart[row] |= Number(words[row] !== words[row - 1]);
}

/** The last of `marks` must be set. */
function listMarked(marks: Uint8Array, scope: Scope): Int32Array {
  let count = 0;
  for (let row = 0; row < marks.length; row++) count += marks[row];
  const rows = scope.allocate(Int32Array, count);
  for (let row = 0, listed = 0; row < marks.length; row++) {
    rows[listed] = row;
    listed += marks[row];
  }
  return rows;
}

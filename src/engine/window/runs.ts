/** Finds the partitions of sorted rows, and within them the peers: the rows that tie in the window's order. */
import type { Scope } from '../../base/memory.js';

/** The first row of each run of adjacent rows, and then the number of rows. */
export type Runs = Int32Array;

export interface SortedRows {
  readonly rowCount: number;
  readonly partitions: Runs;
  /** No run of peers crosses from one partition to the next. */
  peers(): Runs;
}

/** The runs of rows that tie in the first `levelCount` levels of a sort. */
export function runsOfTies(tiedLevels: Int32Array, levelCount: number, scope: Scope): Runs {
  const rowCount = tiedLevels.length;
  let count = Math.min(1, rowCount);
  for (let row = 1; row < rowCount; row++) count += Number(tiedLevels[row] < levelCount);
  const runs = scope.allocate(Int32Array, count + 1);
  runs[0] = 0;
  for (let row = 1, listed = 1; row < rowCount; row++) {
    runs[listed] = row;
    listed += Number(tiedLevels[row] < levelCount);
  }
  runs[count] = rowCount;
  return runs;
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

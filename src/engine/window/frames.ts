/** Works out which rows each frame holds. */
import { fillAscending } from '../../base/collections.js';
import type { Scope } from '../../base/memory.js';
import { type Column, type Table, takeRows } from '../../segment/table.js';
import type { Frame } from '../window-plan.js';
import { type Runs, runOfEachRow, type SortedRows } from './runs.js';

/** Frame `i` holds the rows from `starts[i]` up to `ends[i]`. Neither bound ever moves back from frame to frame. */
export interface Frames {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** The rows that share each frame. Absent when every row has its own. */
  readonly sharers?: Runs;
}

export function framesOf({ unit, start, end }: Frame, sorted: SortedRows, scope: Scope): Frames {
  const { partitions, rowCount } = sorted;
  if (start === Number.NEGATIVE_INFINITY && end === Number.POSITIVE_INFINITY) {
    return { starts: partitions.subarray(0, -1), ends: partitions.subarray(1), sharers: partitions };
  }
  const sharers = unit === 'peers' ? sorted.peers() : undefined;
  const units = sharers ?? fillAscending(scope.allocate(Int32Array, rowCount + 1));
  const starts = scope.allocate(Int32Array, units.length - 1);
  const ends = scope.allocate(Int32Array, units.length - 1);
  const [toStart, toEnd] = [start, Math.max(start, end + 1)].map((distance) => clamp(distance, -rowCount, rowCount));
  let first = 0;
  for (let partition = 1; partition < partitions.length; partition++) {
    let beyond = first;
    while (units[beyond] < partitions[partition]) beyond++;
    for (let current = first; current < beyond; current++) {
      starts[current] = units[clamp(current + toStart, first, beyond)];
      ends[current] = units[clamp(current + toEnd, first, beyond)];
    }
    first = beyond;
  }
  return { starts, ends, sharers };
}

/** Turns columns with a value for each frame into columns with a value for each row. */
export function spreadOverRows({ starts, sharers }: Frames, columns: Map<string, Column>, scope: Scope): Table {
  const table = { rowCount: starts.length, columns };
  return sharers ? takeRows(table, runOfEachRow(sharers, scope), scope) : table;
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

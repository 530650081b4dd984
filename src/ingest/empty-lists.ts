/** Druid tells an empty list from null only in a segment where the column has a cell of several values. */
import type { Scope } from '../base/memory.js';
import { takeOrNull } from '../segment/take.js';
import type { Vector } from '../segment/vector.js';

/** Makes the empty lists of every other segment null. `startsSegment` is asked about each row but the first. */
export function settleEmptyLists(vector: Vector, startsSegment: (row: number) => boolean, scope: Scope): Vector {
  if (vector.kind !== 'lists') return vector;
  const { offsets } = vector;
  const rows = new Int32Array(offsets.length - 1);
  const sizeOf = (row: number) => offsets[row + 1] - offsets[row];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    let isMultiValue = false;
    do isMultiValue = sizeOf(end++) > 1 || isMultiValue;
    while (end < rows.length && !startsSegment(end));
    for (let row = start; row < end; row++) rows[row] = isMultiValue || sizeOf(row) > 0 ? row : -1;
  }
  return rows.includes(-1) ? takeOrNull(vector, rows, scope) : vector;
}

/** Facts about one segment's rows of a column. The pack's dictionary cannot give them, since its segments share it. */
import { NULL_CODE } from './dictionary.js';
import type { StoredVector } from './recode.js';
import type { Vector } from './vector.js';

export interface RowRange {
  readonly firstRow: number;
  readonly rowCount: number;
}

export interface StringStatistics {
  /** Null counts as a value. */
  readonly cardinality: number;
  readonly minCode: number;
  readonly maxCode: number;
  /** The UTF-8 bytes of each row's distinct values. */
  readonly bytes: number;
  readonly hasMultipleValues: boolean;
}

export function hasNulls(vector: Exclude<Vector, { kind: 'lists' }>, { firstRow, rowCount }: RowRange): boolean {
  const end = firstRow + rowCount;
  if (vector.kind === 'coded') return vector.codes.subarray(firstRow, end).includes(NULL_CODE);
  return vector.nulls?.subarray(firstRow, end).includes(1) ?? false;
}

export function isAllNull(vector: Vector, { firstRow, rowCount }: RowRange): boolean {
  if (vector.kind === 'numbers') return vector.nulls?.subarray(firstRow, firstRow + rowCount).includes(0) === false;
  const positionOf = (row: number) => (vector.kind === 'lists' ? vector.offsets[row] : row);
  const end = positionOf(firstRow + rowCount);
  for (let at = positionOf(firstRow); at < end; at++) {
    if (vector.codes[at] !== NULL_CODE) return false;
  }
  return true;
}

/** Measures ranges of a string column, each in time proportional to its rows. No two of them may overlap. */
export function stringMeasurer(vector: StoredVector): (rows: RowRange) => StringStatistics {
  const { codes, dictionary } = vector;
  const listOffsets = vector.kind === 'lists' ? vector.offsets : undefined;
  const entryOffsets = dictionary.offsets;
  // A code is new to a range when it was last seen outside it, so nothing needs clearing between ranges.
  const lastRowByCode = new Int32Array(dictionary.size).fill(-1);
  return ({ firstRow, rowCount }) => {
    const end = firstRow + rowCount;
    const found = { cardinality: 0, minCode: dictionary.size, maxCode: NULL_CODE, bytes: 0, hasMultipleValues: false };
    const note = (code: number, row: number) => {
      const lastRow = lastRowByCode[code];
      if (lastRow === row) return;
      lastRowByCode[code] = row;
      found.bytes += entryOffsets[code + 1] - entryOffsets[code];
      if (lastRow >= firstRow && lastRow < end) return;
      found.cardinality++;
      found.minCode = Math.min(found.minCode, code);
      found.maxCode = Math.max(found.maxCode, code);
    };
    for (let row = firstRow; row < end; row++) {
      const from = listOffsets ? listOffsets[row] : row;
      const to = listOffsets ? listOffsets[row + 1] : row + 1;
      if (from === to) note(NULL_CODE, row);
      if (to - from > 1) found.hasMultipleValues = true;
      for (let at = from; at < to; at++) note(codes[at], row);
    }
    return found;
  };
}

/** A string column: its sorted values, the codes of each row, and for each value a bitmap of its rows. */
import { fillAscending } from '../../base/collections.js';
import { type ByteDictionary, NULL_CODE } from '../../segment/dictionary.js';
import type { StoredVector } from '../../segment/recode.js';
import type { RowRange } from '../../segment/statistics.js';
import { compressedBlocks, type Items, indexedList, int32, NULL_ITEM } from './indexed.js';
import { roaringSize, writeRoaring } from './roaring.js';

const COMPRESSED_VERSION = 2;
const SINGLE_VALUE_FLAGS = 0;
const MULTI_VALUE_FLAGS = 2;
const MULTI_VALUE_VERSION = 3;

/** Row `i` has the codes from `offsets[i]` up to `offsets[i + 1]`. */
interface Cells {
  readonly offsets: Int32Array;
  readonly codes: Int32Array;
}

export function stringColumn(vector: StoredVector, rows: RowRange) {
  const cells = cellsOf(vector, rows);
  const { offsets, codes } = cells;
  const hasEmptyRows = vector.kind === 'lists' && offsets.some((end, row) => row > 0 && end === offsets[row - 1]);
  const hasMultipleValues = hasEmptyRows || codes.length > rows.rowCount;
  const packCodes = renumber(codes, vector.dictionary, hasEmptyRows);
  const parts = [
    Buffer.of(COMPRESSED_VERSION),
    int32(hasMultipleValues ? MULTI_VALUE_FLAGS : SINGLE_VALUE_FLAGS),
    indexedList(entriesOf(vector.dictionary, packCodes), { isSorted: true }),
    ...(hasMultipleValues ? [Buffer.of(MULTI_VALUE_VERSION), ...compressedBlocks(offsets)] : []),
    ...compressedBlocks(narrowed(codes, packCodes.length), { statesWidth: true }),
    indexedList(bitmapsOf(cells, packCodes.length)),
  ];
  return { hasMultipleValues, parts };
}

/** The entries of a dictionary that have these codes, in this order. */
export function entriesOf({ offsets, bytes }: ByteDictionary, codes: ArrayLike<number>): Items {
  const sizes = new Int32Array(codes.length);
  for (let index = 0; index < codes.length; index++) {
    sizes[index] = codes[index] === NULL_CODE ? NULL_ITEM : offsets[codes[index] + 1] - offsets[codes[index]];
  }
  // Most entries are too short to repay a call of the native copy.
  const write = (index: number, target: DataView, at: number) => {
    const start = offsets[codes[index]];
    for (let i = 0; i < sizes[index]; i++) target.setUint8(at + i, bytes[start + i]);
  };
  return { sizes, write };
}

function cellsOf(vector: StoredVector, { firstRow, rowCount }: RowRange): Cells {
  if (vector.kind === 'coded') {
    const codes = new Int32Array(vector.codes.subarray(firstRow, firstRow + rowCount));
    return { offsets: fillAscending(new Int32Array(rowCount + 1)), codes };
  }
  const offsets = vector.offsets.subarray(firstRow, firstRow + rowCount + 1);
  const codes = new Int32Array(vector.codes.subarray(offsets[0], offsets[rowCount]));
  return { offsets: offsets.map((offset) => offset - offsets[0]), codes };
}

/** All zeros between uses. A pack's many small segments must not each pay for the size of its dictionary. */
const scratchByDictionary = new WeakMap<ByteDictionary, Int32Array>();

/** Changes `codes` into those of a dictionary of just their values, and gives the pack's code for each of those. */
function renumber(codes: Int32Array, dictionary: ByteDictionary, needsNull: boolean): Int32Array {
  const newCodes = scratchByDictionary.getOrInsertComputed(dictionary, ({ size }) => new Int32Array(size));
  const seen = needsNull ? [NULL_CODE] : [];
  newCodes[NULL_CODE] = Number(needsNull);
  for (let at = 0; at < codes.length; at++) {
    if (newCodes[codes[at]] === 0) seen.push(codes[at]);
    newCodes[codes[at]] = 1;
  }
  const packCodes = new Int32Array(seen).sort();
  for (let code = 0; code < packCodes.length; code++) newCodes[packCodes[code]] = code;
  for (let at = 0; at < codes.length; at++) codes[at] = newCodes[codes[at]];
  for (let code = 0; code < packCodes.length; code++) newCodes[packCodes[code]] = 0;
  return packCodes;
}

function narrowed(codes: Int32Array, valueCount: number) {
  if (valueCount <= 2 ** 8) return new Uint8Array(codes);
  return valueCount <= 2 ** 16 ? new Uint16Array(codes) : codes;
}

/** A counting sort of the rows by code. A row that repeats a value counts once, and an empty row counts as null. */
function bitmapsOf({ offsets, codes }: Cells, valueCount: number): Items {
  const rowCount = offsets.length - 1;
  const starts = new Int32Array(valueCount + 1);
  for (let at = 0; at < codes.length; at++) starts[codes[at] + 1]++;
  for (let row = 0; row < rowCount; row++) if (offsets[row] === offsets[row + 1]) starts[NULL_CODE + 1]++;
  for (let code = 0; code < valueCount; code++) starts[code + 1] += starts[code];

  const rows = new Int32Array(starts[valueCount]);
  const ends = starts.slice();
  for (let row = 0; row < rowCount; row++) {
    if (offsets[row] === offsets[row + 1]) rows[ends[NULL_CODE]++] = row;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      const code = codes[at];
      if (ends[code] === starts[code] || rows[ends[code] - 1] !== row) rows[ends[code]++] = row;
    }
  }
  const sizes = new Int32Array(valueCount);
  for (let code = 0; code < valueCount; code++) sizes[code] = roaringSize(rows, starts[code], ends[code]);
  return { sizes, write: (code, target, at) => writeRoaring(rows, starts[code], ends[code], target, at) };
}

/** A column of a version 9 segment: a JSON description, and then the bytes of the one part that it names. */
import { DruidError } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { type ColumnType, isNumeric } from '../../base/types.js';
import type { StoredVector } from '../../segment/recode.js';
import type { RowRange } from '../../segment/statistics.js';
import type { NumberVector, Vector } from '../../segment/vector.js';
import { isPortableSketch } from '../table-schema.js';
import { compressedBlocks, indexedList, withLength } from './indexed.js';
import { roaringSize, writeRoaring } from './roaring.js';
import { entriesOf, stringColumn } from './string-column.js';

export const BITMAPS = { type: 'roaring' };
const LAYOUT = { byteOrder: 'LITTLE_ENDIAN', bitmapSerdeFactory: BITMAPS };

/** The list of a segment's files has a line of comma-separated fields for each, and a column is a file of its name. */
const UNUSABLE_NAME = /[,\r\n]|^(?:index|metadata)\.drd$/;

export function checkWritable({ name, type }: { name: string; type: ColumnType }): void {
  const refuse = (problem: string) =>
    new DruidError('UNSUPPORTED', `The column ${show(name)} ${problem}`, 'unsupported');
  if (UNUSABLE_NAME.test(name)) throw refuse("has a name that Druid's segment files cannot hold; rename it");
  if (type === 'STRING' || isNumeric(type) || isPortableSketch(type)) return;
  const kinds = 'strings, numbers, and hyperUnique, theta, HLL and quantiles sketches';
  throw refuse(`is of type ${type}, and mini-druid writes Druid's segment files only with ${kinds}`);
}

export function encodeColumn(vector: Vector, rows: RowRange): Buffer[] {
  if (vector.kind === 'numbers') {
    const part = { type: `${vector.type.toLowerCase()}V2`, ...LAYOUT };
    return [...described(vector.type, part), ...numberColumn(vector, rows)];
  }
  const stored = vector as StoredVector;
  if (stored.type === 'STRING') {
    const { hasMultipleValues, parts } = stringColumn(stored, rows);
    return [...described('STRING', { type: 'stringDictionary', ...LAYOUT }, hasMultipleValues), ...parts];
  }
  // A pack keeps each sketch in Druid's serialized form.
  const sketches = entriesOf(stored.dictionary, stored.codes.subarray(rows.firstRow, rows.firstRow + rows.rowCount));
  const typeName = stored.type.slice('COMPLEX<'.length, -1);
  return [...described('COMPLEX', { type: 'complex', typeName }), indexedList(sketches)];
}

/** A string column without a value, of which Druid keeps only the name. */
export function encodeNullColumn({ rowCount }: RowRange): Buffer[] {
  return described('STRING', { type: 'null', numRows: rowCount, bitmapSerdeFactory: BITMAPS });
}

function described(valueType: string, part: object, hasMultipleValues = false): Buffer[] {
  return withLength(Buffer.from(JSON.stringify({ valueType, hasMultipleValues, parts: [part] })));
}

/** The values, with 0 for null, and then a bitmap of the null rows if there are any. */
function numberColumn({ type, values, nulls }: NumberVector, { firstRow, rowCount }: RowRange): Buffer[] {
  const own = values.subarray(firstRow, firstRow + rowCount);
  const isNarrowLong = type === 'LONG' && !(own instanceof BigInt64Array);
  const blocks = withLength(...compressedBlocks(isNarrowLong ? asInt64(own) : own));
  const nullRows = new Int32Array(nulls ? rowCount : 0);
  let nullCount = 0;
  for (let row = 0; row < nullRows.length; row++) if (nulls?.[firstRow + row]) nullRows[nullCount++] = row;
  if (nullCount === 0) return blocks;
  const bitmap = new ArrayBuffer(roaringSize(nullRows, 0, nullCount));
  writeRoaring(nullRows, 0, nullCount, new DataView(bitmap), 0);
  return [...blocks, ...withLength(Buffer.from(bitmap))];
}

/** Writes the two halves of each, since making a `bigint` for every row is many times slower. */
function asInt64(longs: ArrayLike<number>): BigInt64Array {
  const halves = new Int32Array(2 * longs.length);
  for (let row = 0; row < longs.length; row++) {
    halves[2 * row] = longs[row];
    halves[2 * row + 1] = Math.floor(longs[row] / 2 ** 32);
  }
  return new BigInt64Array(halves.buffer);
}

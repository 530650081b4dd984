/** Reads the rows of a Parquet file that belong to one lane, a row group at a time. */
import type { RowGroup } from 'hyparquet';
import { sumOf } from '../../../base/collections.js';
import { show } from '../../../base/schema.js';
import { UnreadableInput } from '../../read/text.js';
import type { Decoding } from '../decode.js';
import { type RecordWriter, spelledOut } from '../records.js';
import type { Column } from './decode-values.js';
import { openParquet, type ParquetFile } from './file.js';
import { asDecoded } from './json.js';
import { isFlat, RowGroupReader } from './row-group.js';

/** Lanes that share a row group both decode its dictionaries and the page that they meet in. Fewer rows do not repay that. */
const LEAST_ROWS_CUT_OFF = 2 ** 16;

export async function readParquet(
  { input, range = {}, checkpoint, onRead }: Decoding,
  binaryAsString: boolean,
  records: RecordWriter,
): Promise<void> {
  await using file = await openParquet(input);
  const groups = file.metadata.row_groups;
  const columns = columnsToRead(file, binaryAsString, records);
  const schema = file.metadata.schema.map((element) => asDecoded(element, binaryAsString));

  // A lane has the same share of the rows as its range has of the bytes. Only flat columns can be read in part.
  const rowCount = sumOf(groups, rowsIn);
  const leastCutOff = !records.flattens && columns.every(isFlat) ? LEAST_ROWS_CUT_OFF : Number.POSITIVE_INFINITY;
  const rowAt = (byte: number) => cutNear(Math.floor((byte / input.size) * rowCount), groups, leastCutOff);
  const firstRow = range.after === undefined ? 0 : rowAt(range.after);
  const endRow = range.through === undefined ? rowCount : rowAt(range.through);
  const laneBytes = (range.through ?? input.size) - (range.after ?? 0);

  let groupEnd = 0;
  for (const group of groups) {
    const groupStart = groupEnd;
    groupEnd += rowsIn(group);
    const from = Math.max(firstRow, groupStart) - groupStart;
    const end = Math.min(endRow, groupEnd) - groupStart;
    if (from >= end) continue;
    const reader = new RowGroupReader(file, group, records, from);
    await reader.open(columns, schema, checkpoint);
    while (reader.row < end) {
      reader.readBlock(end);
      onRead?.(Math.round((laneBytes * (groupStart + reader.row - firstRow)) / (endRow - firstRow)));
      await checkpoint();
    }
  }
}

function columnsToRead(file: ParquetFile, binaryAsString: boolean, records: RecordWriter): Column[] {
  const columns = new Map<string, Column>();
  for (const tree of file.columns) {
    const { name } = tree.element;
    const field = records.rows.field(name);
    if (!records.flattens && !field.isTime && !field.builder) continue;
    if (columns.has(name)) throw new UnreadableInput(`two columns are named ${show(name)}; rename one`);
    const spell = records.storesAsText(name) ? spelledOut : undefined;
    columns.set(name, { field, tree, element: asDecoded(tree.element, binaryAsString), spell });
  }
  return [...columns.values()];
}

function rowsIn(group: RowGroup): number {
  return Number(group.num_rows);
}

/** The nearer edge of the group that has `row`, or else `row` itself if that is far enough from both. */
function cutNear(row: number, groups: readonly RowGroup[], leastCutOff: number): number {
  let start = 0;
  for (const group of groups) {
    const end = start + rowsIn(group);
    if (row < end) {
      const edge = row - start <= end - row ? start : end;
      return Math.abs(row - edge) < leastCutOff ? edge : row;
    }
    start = end;
  }
  return start;
}

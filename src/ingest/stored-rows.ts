/** The `druid` input source: stored rows as the input of a load. A query plan reads them, and nothing becomes text. */
import { sumOf } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { isSketch, TIME_COLUMN } from '../base/types.js';
import { checkpoint } from '../engine/checkpoint.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import { filtered } from '../engine/plan.js';
import { timesOf } from '../engine/scan.js';
import { nullVector } from '../segment/build-vector.js';
import { type Table, vectorNamed } from '../segment/table.js';
import type { Slice } from '../store/timeline.js';
import type { Batch, Batcher } from './batches.js';
import { selectFields } from './fields.js';
import { distinctValues, hasValues, pickRawRows, type RawColumn } from './raw.js';
import { TimeCell } from './read/time-cell.js';
import { type BadRow, MOST_BAD_ROWS_SHOWN } from './report.js';
import type { IngestSpec, StoredSource, TimestampSpec } from './spec/spec.js';

/** Reads a pack at a time, since a column may have another type in each. Gives whether there was any. */
export async function readStoredRows(source: StoredSource, spec: IngestSpec, batcher: Batcher): Promise<boolean> {
  const slices = batcher.execution.snapshot.timeline.slices(source.dataSource, [source.interval]);
  for (const ofOnePack of Map.groupBy(slices, ({ segment }) => segment.pack).values()) {
    await batcher.add(bytesOf(ofOnePack), (execution) => readPack(ofOnePack, source, spec, execution));
  }
  return slices.length > 0;
}

function bytesOf(slices: readonly Slice[]): number {
  return sumOf([...new Set(slices.map(({ segment }) => segment))], ({ bytes }) => bytes);
}

async function readPack(slices: Slice[], source: StoredSource, spec: IngestSpec, execution: Execution): Promise<Batch> {
  const { scope, snapshot } = execution;
  const table = await collect(filtered({ kind: 'scan', slices, inOrder: true }, source.filter), execution);
  const { named, allExcept } = selectFields(spec);
  const fields = new Map<string, RawColumn>();
  for (const { name, type } of snapshot.packOf(slices[0].segment).columns) {
    const isDiscovered = allExcept !== undefined && !allExcept.has(name) && !isSketch(type);
    if (!named.has(name) && !isDiscovered) continue;
    fields.set(name, [vectorNamed(table, name)].filter(hasValues));
    await checkpoint(execution);
  }

  const file = `the datasource ${source.dataSource}`;
  const { times, explain } = readTimes(table, spec.timestamp, scope);
  const timedRows = scope.allocate(Int32Array, times.length);
  const firstUnparseable: BadRow[] = [];
  let count = 0;
  for (let row = 0; row < times.length; row++) {
    if (!Number.isNaN(times[row])) timedRows[count++] = row;
    else if (firstUnparseable.length < MOST_BAD_ROWS_SHOWN) {
      firstUnparseable.push({ file, line: row + 1, reason: explain(row), kept: false });
    }
  }
  return {
    table: pickRawRows({ times, fields }, timedRows.subarray(0, count), scope),
    bytesRead: bytesOf(slices),
    unparseable: times.length - count,
    firstUnparseable,
    locate: (row: number) => ({ file, line: timedRows[row] + 1 }),
  };
}

/** A row without a time gets NaN. */
function readTimes(table: Table, timestamp: TimestampSpec, scope: Scope) {
  const { column, format } = timestamp;
  const missing = `the column "${column}" is null or absent; to keep the stored time, name ${TIME_COLUMN}`;
  if (column === TIME_COLUMN && /^(millis|auto)$/i.test(format)) {
    return { times: new Float64Array(timesOf(table)), explain: () => missing };
  }
  const vector = table.columns.get(column)?.vector() ?? nullVector('STRING', table.rowCount, scope);
  const { values, indexes } = distinctValues(vector, scope);
  const cell = new TimeCell(timestamp);
  const read = (index: number) => {
    const value = values[index];
    cell.clear();
    if (value !== null) cell.setValue(value);
    return cell;
  };
  const timeOfValue = values.map((_, index) => read(index).time);
  return {
    times: new Float64Array(table.rowCount).map((_, row) => timeOfValue[indexes[row]]),
    explain: (row: number) => (values[indexes[row]] === null ? missing : read(indexes[row]).describeRefusal()),
  };
}

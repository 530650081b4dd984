/** Metrics can make a row take far more memory than it was read or stored in, so they limit the rows in a rollup. */
import { fillAscending, sumOf } from '../base/collections.js';
import { type Environment, type Execution, inNewScope } from '../engine/execution.js';
import type { Batch, Overflow } from './batches.js';
import { pickRawRows } from './raw.js';
import type { IngestSpec } from './spec/spec.js';

/** Measured where no rows merge: for sorting a row, for a fold, and for a fold that picks a first or last value. */
const WORKING_BYTES = { row: 64, fold: 32, pickingFold: 64 };
const SHARE_OF_MEMORY_LIMIT = 0.5;

export function mostRowsInRollup({ metrics }: IngestSpec, { memory }: Environment): number {
  if (metrics.length === 0) return Number.POSITIVE_INFINITY;
  const ofFolds = sumOf(
    metrics.flatMap(({ folds }) => folds),
    ({ kind }) => (kind === 'first' || kind === 'last' ? WORKING_BYTES.pickingFold : WORKING_BYTES.fold),
  );
  return Math.ceil((memory.limitBytes * SHARE_OF_MEMORY_LIMIT) / (WORKING_BYTES.row + ofFolds));
}

/** Cuts a batch into even ones of at most `mostRows`. Gives the last, and any before it to `overflow`. */
export async function cutBatch(batch: Batch, mostRows: number, execution: Execution, overflow: Overflow) {
  const rowCount = batch.table.times.length;
  if (rowCount <= mostRows) return batch;
  const step = Math.ceil(rowCount / Math.ceil(rowCount / mostRows));
  const rowsFrom = (first: number, { scope }: Execution): Batch => {
    const rows = fillAscending(scope.allocate(Int32Array, Math.min(step, rowCount - first)), first);
    const accounts = first === 0 ? batch : { bytesRead: 0, unparseable: 0, firstUnparseable: [] };
    return { ...accounts, table: pickRawRows(batch.table, rows, scope), locate: (row) => batch.locate(first + row) };
  };
  let first = 0;
  for (; first + step < rowCount; first += step) {
    await inNewScope(execution, (held) => overflow(rowsFrom(first, held), held));
  }
  return rowsFrom(first, execution);
}

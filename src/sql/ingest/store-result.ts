/** Hands the result of a statement's query to the writer that every task uses. */
import { invalidInput } from '../../base/errors.js';
import { isArray, TIME_COLUMN } from '../../base/types.js';
import { hasValues, isNullAt, type RawTable } from '../../ingest/raw.js';
import type { IngestReport } from '../../ingest/report.js';
import { intervalTest } from '../../ingest/select.js';
import type { IngestSpec, Partitioning } from '../../ingest/spec/spec.js';
import { runTask, type TaskContext } from '../../ingest/task.js';
import { type Table, vectorNamed } from '../../segment/table.js';
import { type Vector, valueAt } from '../../segment/vector.js';
import { formatInterval } from '../../time/interval.js';
import { formatIso } from '../../time/iso.js';
import type { PlannedColumn } from '../plan-statement.js';

export function storeResult(
  result: Table,
  columns: readonly PlannedColumn[],
  spec: IngestSpec,
  context: TaskContext,
  adviceOnInput: string,
): Promise<IngestReport> {
  const vectors = new Map(columns.map(({ name, vectorName }) => [name, vectorNamed(result, vectorName)]));
  const table: RawTable = {
    times: checkedTimes(vectors.get(TIME_COLUMN), result.rowCount, spec, adviceOnInput),
    fields: new Map([...vectors].map(([name, vector]) => [name, [vector].filter(hasValues)])),
  };
  const locate = (row: number) => ({ file: 'the result of the SELECT', line: row + 1 });
  const rows = { table, bytesRead: 0, unparseable: 0, firstUnparseable: [], locate };
  const load = { ...spec, partitioning: feasible(spec.partitioning, vectors) };
  return runTask(
    { type: spec.type, dataSource: spec.dataSource, spec: load },
    { ...context, gather: async () => rows },
  );
}

/** Only the rows tell whether a VARCHAR has several values, which no range can hold. */
function feasible(partitioning: Partitioning, vectors: ReadonlyMap<string, Vector>): Partitioning {
  if (partitioning.type !== 'range') return partitioning;
  const isMultiValue = (vector?: Vector) => vector !== undefined && (vector.kind === 'lists' || isArray(vector.type));
  const isRanged = !partitioning.dimensions.some((name) => isMultiValue(vectors.get(name)));
  return isRanged ? partitioning : { type: 'dynamic', maxRows: partitioning.rows };
}

/** Without a time column, every row is at the epoch. Where a task would drop a row, a statement fails. */
function checkedTimes(
  vector: Vector | undefined,
  rowCount: number,
  { intervals }: IngestSpec,
  advice: string,
): Float64Array {
  const times = new Float64Array(rowCount);
  const isInside = intervals.length > 0 ? intervalTest(intervals) : Number.isSafeInteger;
  for (let row = 0; vector && row < rowCount; row++) {
    if (isNullAt(vector, row)) {
      const cure = 'give TIME_PARSE the pattern of the times, or leave such rows out with WHERE';
      throw invalidInput('', `InsertTimeNull: Encountered a null timestamp in the __time field; ${cure}.${advice}`);
    }
    times[row] = Number(valueAt(vector, row));
    if (isInside(times[row])) continue;
    if (!Number.isSafeInteger(times[row])) {
      throw invalidInput('', `InsertTimeOutOfBounds: ${valueAt(vector, row)} is no time; give __time in milliseconds`);
    }
    const problem = `${formatIso(times[row])} is outside ${intervals.map(formatInterval).join(', ')}`;
    throw invalidInput('', `InsertTimeOutOfBounds: ${problem}; widen OVERWRITE WHERE, or filter the rows with WHERE`);
  }
  return times;
}

/** Hands the result of a statement's query to the writer that every task uses. */
import { invalidInput } from '../../base/errors.js';
import { isArray, TIME_COLUMN } from '../../base/types.js';
import { collect } from '../../engine/execute.js';
import type { Execution } from '../../engine/execution.js';
import { prune } from '../../engine/optimize/prune.js';
import type { Plan } from '../../engine/plan.js';
import type { Batch, Overflow } from '../../ingest/batches.js';
import type { ExternalTable } from '../../ingest/external-table.js';
import { hasValues, isNullAt, type RawTable } from '../../ingest/raw.js';
import type { IngestReport } from '../../ingest/report.js';
import { intervalTest } from '../../ingest/select.js';
import type { IngestSpec, Partitioning } from '../../ingest/spec/spec.js';
import { runTask, type TaskContext } from '../../ingest/task.js';
import { vectorNamed } from '../../segment/table.js';
import { type Vector, valueAt } from '../../segment/vector.js';
import { formatInterval } from '../../time/interval.js';
import { formatIso } from '../../time/iso.js';
import type { PlannedColumn } from '../plan-statement.js';
import { inBatches, type PlanOverflow } from './in-batches.js';
import type { TaskSettings } from './settings.js';

interface Selection {
  readonly plan: Plan;
  readonly columns: readonly PlannedColumn[];
  readonly inputs: readonly ExternalTable[];
}

export function storeResult(
  { plan, columns, inputs }: Selection,
  spec: IngestSpec,
  { failOnEmptyInsert }: TaskSettings,
  context: TaskContext,
): Promise<IngestReport> {
  let { partitioning } = spec;
  let rowsSoFar = 0;

  async function batchOf(rows: Plan, execution: Execution): Promise<Batch> {
    const result = await collect(rows, execution);
    const vectors = new Map(columns.map(({ name, vectorName }) => [name, vectorNamed(result, vectorName)]));
    const advice = inputs.map((input) => input.advice).join('');
    const table: RawTable = {
      times: checkedTimes(vectors.get(TIME_COLUMN), result.rowCount, spec, advice),
      fields: new Map([...vectors].map(([name, vector]) => [name, [vector].filter(hasValues)])),
    };
    const firstLine = rowsSoFar + 1;
    const locate = (row: number) => ({ file: 'the result of the SELECT', line: firstLine + row });
    rowsSoFar += result.rowCount;
    partitioning = feasible(partitioning, vectors);
    return { table, bytesRead: 0, unparseable: 0, firstUnparseable: [], locate };
  }

  async function gather(execution: Execution, overflow: Overflow) {
    // The writer sorts the rows anyway.
    const unordered = prune(plan, new Set(columns.map(({ vectorName }) => vectorName)), false);
    const store: PlanOverflow = async (rows, held) => overflow(await batchOf(rows, held), held);
    const last = await batchOf(await inBatches(unordered, context.transaction, execution, store), execution);
    if (rowsSoFar === 0 && failOnEmptyInsert) {
      const problem = `No rows to insert for ${spec.dataSource}, and failOnEmptyInsert is set`;
      throw invalidInput('', `InsertCannotBeEmpty: ${problem}`);
    }
    return { ...last, partitioning };
  }

  return runTask({ type: spec.type, dataSource: spec.dataSource, spec }, { ...context, gather });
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

/** A SQL task in the forms that Druid gives: the status of a statement, its results, and the task's report. */
import { sumOf } from '../base/collections.js';
import type { Json } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import type { KeptResult } from '../database/kept-results.js';
import type { TaskRecord, TaskState } from '../database/task-history.js';
import { CODES_BY_STATE, taskStatus } from '../database/task-status.js';
import { listShape, objectShape, type Shape } from '../query/shape.js';
import type { ResultFormat } from '../sql/result-format.js';
import { formatIso } from '../time/iso.js';

export const SQL_TASK_TYPE = 'query_controller';
const SAMPLE_ROWS = 100;
const MOST_ROWS_IN_REPORT = 3000;
const ROWS_PER_PIECE = 4096;

export const STATEMENT_STATES = {
  pending: 'ACCEPTED',
  running: 'RUNNING',
  succeeded: 'SUCCESS',
  failed: 'FAILED',
} satisfies Record<TaskState, string>;

/** Only a SELECT has one. */
export function schemaOf({ payload }: TaskRecord) {
  return payload.schema as { name: string; type: string; nativeType: string }[] | undefined;
}

/** A message starts with the name of Druid's fault, if there is one. */
function faultOf({ errorMessage }: TaskRecord) {
  if (errorMessage === undefined) return undefined;
  return { errorCode: /^(?:Insert\w+|TooManyWarnings)(?=:)/.exec(errorMessage)?.[0] ?? 'UnknownError', errorMessage };
}

function cellsOf(rows: readonly string[]): Json[][] {
  return rows.map((row) => parseJson(row) as Json[]);
}

export function statementStatus(task: TaskRecord, result: KeptResult | undefined) {
  const fault = faultOf(task);
  return {
    queryId: task.id,
    state: STATEMENT_STATES[task.state],
    createdAt: formatIso(task.createdAt),
    schema: schemaOf(task),
    durationMs: taskStatus(task).duration,
    result: task.state === 'succeeded' ? resultSummary(task, result) : undefined,
    errorDetails: fault && {
      error: 'druidException',
      ...fault,
      persona: 'USER',
      category: 'UNCATEGORIZED',
      context: {},
    },
  };
}

/** There is always one page. */
function resultSummary(task: TaskRecord, result: KeptResult | undefined) {
  if (schemaOf(task) && !result) return undefined;
  const numRows = result?.rows.length ?? task.report?.rows.stored ?? 0;
  const sizeInBytes = sumOf(result?.rows ?? [], (row) => Buffer.byteLength(row));
  return {
    numTotalRows: numRows,
    totalSizeInBytes: sizeInBytes,
    dataSource: task.dataSource,
    sampleRecords: result && cellsOf(result.rows.slice(0, SAMPLE_ROWS)),
    pages: [{ id: 0, numRows, sizeInBytes }],
  };
}

export async function* resultPieces(task: TaskRecord, { rows }: KeptResult, format: ResultFormat) {
  const names = schemaOf(task)?.map(({ name }) => name) ?? [];
  for (let from = 0; from < rows.length; from += ROWS_PER_PIECE) {
    const cells = cellsOf(rows.slice(from, from + ROWS_PER_PIECE));
    const shapes = names.map((_, index): Shape => ({ kind: 'json', valueAt: (row) => cells[row][index] }));
    const shape = format.hasObjectRows
      ? objectShape(names.map((name, index) => [name, shapes[index]]))
      : listShape(shapes);
    yield format.render({ shape, from: 0, to: cells.length });
  }
}

/** There are no stages or workers to tell of. */
export function multiStageReport(task: TaskRecord, result: KeptResult | undefined) {
  const { id: taskId, state, startedAt, report } = task;
  const fault = faultOf(task);
  const schema = schemaOf(task) ?? [];
  const warnings = (report?.badRows ?? []).map(({ file, line, reason }) => ({
    taskId,
    error: { errorCode: 'CannotParseExternalData', errorMessage: `${file}, line ${line}: ${reason}` },
  }));
  const status = {
    status: CODES_BY_STATE[state].status,
    startTime: startedAt === undefined ? undefined : formatIso(startedAt),
    durationMs: taskStatus(task).duration,
    pendingTasks: Number(state === 'pending'),
    runningTasks: Number(state === 'running'),
    errorReport: fault && { taskId, error: fault },
    warnings,
  };
  const results = result && {
    signature: schema.map(({ name, nativeType }) => ({ name, type: nativeType })),
    sqlTypeNames: schema.map(({ type }) => type),
    results: cellsOf(result.rows.slice(0, MOST_ROWS_IN_REPORT)),
    resultsTruncated: result.rows.length > MOST_ROWS_IN_REPORT,
  };
  return { type: 'multiStageQuery', taskId, payload: { status, stages: [], counters: {}, results } };
}

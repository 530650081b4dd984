/** A task in the forms that the Overlord gives: its reports and its log. */
import { describeLoad } from '../database/describe-load.js';
import type { KeptResult } from '../database/kept-results.js';
import type { TaskRecord } from '../database/task-history.js';
import { CODES_BY_STATE } from '../database/task-status.js';
import type { IngestReport } from '../ingest/report.js';
import { idsOf } from '../store/catalog.js';
import type { Lag } from '../store/store.js';
import { formatIso } from '../time/iso.js';
import { printable } from './json-text.js';
import { multiStageReport, SQL_TASK_TYPE } from './statement-views.js';

/** Our own entry among a task's reports. */
export interface OwnReport {
  readonly type: 'miniDruid';
  readonly taskId: string;
  readonly payload: Pick<TaskRecord, 'warnings' | 'progress' | 'report'>;
}

export function taskReports(task: TaskRecord, result: KeptResult | undefined, lag?: Lag) {
  const { id: taskId, type, state, report, progress, warnings, errorMessage, endedAt } = task;
  const unparseableEvents = (report?.badRows ?? []).map(({ file, line, reason, kept }) => ({
    input: `${file}, line ${line}`,
    errorType: kept ? 'processedWithError' : 'unparseable',
    details: [reason],
    timeOfExceptionMillis: endedAt,
  }));
  const loading = new Set(idsOf([...(lag?.loading ?? [])]));
  const payload = {
    ingestionState: CODES_BY_STATE[state].phase,
    unparseableEvents: unparseableEvents.length > 0 ? { buildSegments: unparseableEvents } : {},
    rowStats: report ? { buildSegments: rowStats(report) } : {},
    errorMsg: errorMessage ?? null,
    segmentAvailabilityConfirmed: state === 'succeeded' && !report?.segments.some((id) => loading.has(id)),
    segmentAvailabilityWaitTimeMs: 0,
    recordsProcessed: {},
    segmentsPublished: report?.segments.length,
  };
  const miniDruid: OwnReport = { type: 'miniDruid', taskId, payload: { warnings, progress, report } };
  if (type === SQL_TASK_TYPE) return { multiStageQuery: multiStageReport(task, result), miniDruid };
  if (type === 'kill') {
    const killed = { numSegmentsKilled: report?.killed?.length ?? 0, numBatchesProcessed: report ? 1 : 0 };
    return { killUnusedSegments: { type: 'killUnusedSegments', taskId, payload: killed }, miniDruid };
  }
  return { ingestionStatsAndErrors: { type: 'ingestionStatsAndErrors', taskId, payload }, miniDruid };
}

export function rowStats({ rows, bytesRead }: Pick<IngestReport, 'rows' | 'bytesRead'>) {
  return {
    processed: rows.stored + rows.rolledUp - rows.processedWithError,
    processedBytes: bytesRead,
    processedWithError: rows.processedWithError,
    thrownAway: rows.filtered + rows.outsideIntervals,
    unparseable: rows.unparseable,
  };
}

export function taskLog({
  id,
  state,
  createdAt,
  startedAt,
  endedAt,
  warnings,
  report,
  errorMessage,
}: TaskRecord): string {
  const at = (time: number | undefined, ...messages: string[]) =>
    time === undefined ? [] : messages.map((message) => `${formatIso(time)} ${printable(message)}\n`);
  return [
    ...at(createdAt, `Accepted task ${id}`),
    ...at(startedAt, 'Started', ...warnings.map(({ code, message }) => `Portability warning (${code}): ${message}`)),
    ...at(endedAt, ...(report && state === 'succeeded' ? describeLoad(report) : [])),
    ...at(endedAt, state === 'succeeded' ? 'SUCCESS' : `FAILED: ${errorMessage}`),
  ].join('');
}

/** A task in the forms that the Overlord gives: its status, its reports and its log. */
import { describeLoad } from '../database/describe-load.js';
import type { TaskRecord, TaskState } from '../database/tasks.js';
import type { IngestReport } from '../ingest/report.js';
import { formatIso } from '../time/iso.js';
import { printable } from './json-text.js';

/** Druid calls a task running from the moment that it is accepted. Only the runner's status tells more. */
const CODES_BY_STATE = {
  pending: { status: 'RUNNING', runner: 'PENDING', phase: 'NOT_STARTED' },
  running: { status: 'RUNNING', runner: 'RUNNING', phase: 'BUILD_SEGMENTS' },
  succeeded: { status: 'SUCCESS', runner: 'NONE', phase: 'COMPLETED' },
  failed: { status: 'FAILED', runner: 'NONE', phase: 'BUILD_SEGMENTS' },
} satisfies Record<TaskState, object>;

/** Our own entry among a task's reports. */
export interface OwnReport {
  readonly type: 'miniDruid';
  readonly taskId: string;
  readonly payload: Pick<TaskRecord, 'warnings' | 'progress' | 'report'>;
}

export function taskStatus({ id, type, dataSource, state, createdAt, startedAt, endedAt, errorMessage }: TaskRecord) {
  const { status, runner } = CODES_BY_STATE[state];
  return {
    id,
    groupId: id,
    type,
    createdTime: formatIso(createdAt),
    queueInsertionTime: formatIso(createdAt),
    statusCode: status,
    status,
    runnerStatusCode: runner,
    duration: startedAt === undefined || endedAt === undefined ? -1 : endedAt - startedAt,
    location: { host: null, port: -1, tlsPort: -1 },
    dataSource,
    errorMsg: errorMessage ?? null,
  };
}

export function taskReports({ id: taskId, state, report, progress, warnings, errorMessage, endedAt }: TaskRecord) {
  const unparseableEvents = (report?.badRows ?? []).map(({ file, line, reason, kept }) => ({
    input: `${file}, line ${line}`,
    errorType: kept ? 'processedWithError' : 'unparseable',
    details: [reason],
    timeOfExceptionMillis: endedAt,
  }));
  const payload = {
    ingestionState: CODES_BY_STATE[state].phase,
    unparseableEvents: unparseableEvents.length > 0 ? { buildSegments: unparseableEvents } : {},
    rowStats: report ? { buildSegments: rowStats(report) } : {},
    errorMsg: errorMessage ?? null,
    segmentAvailabilityConfirmed: state === 'succeeded',
    segmentAvailabilityWaitTimeMs: 0,
    recordsProcessed: {},
    segmentsPublished: report?.segments.length,
  };
  const miniDruid: OwnReport = { type: 'miniDruid', taskId, payload: { warnings, progress, report } };
  return { ingestionStatsAndErrors: { type: 'ingestionStatsAndErrors', taskId, payload }, miniDruid };
}

function rowStats({ rows, bytesRead }: IngestReport) {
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

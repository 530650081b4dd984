/** Runs tasks in a mini-druid server or a real Druid, to the same end as in the library: stored and queryable. */
import { DruidError } from '../base/errors.js';
import { isJsonObject, type Json } from '../base/json.js';
import { OWN_MODULE } from '../base/version.js';
import { IngestError, type IngestProgress, type IngestReport } from '../ingest/report.js';
import type { OwnReport } from '../server/task-views.js';
import { idsOf, segmentId } from '../store/catalog.js';
import { SQL_PATH, TASK_PATH } from '../testing/call.js';
import { pauses, publishedSegments, untilQueryable } from './availability.js';
import { partOf, replacedBy, reportOf, rowStatsOf } from './druid-report.js';
import { cancelled, type DruidHttp, failure } from './http.js';

const JAVA_STACK = '\n\tat ';

interface TaskRequest {
  /** Unknown if the request is faulty, which the server will say. */
  readonly dataSource: unknown;
  readonly spec?: unknown;
  readonly onProgress?: (progress: IngestProgress) => void;
  /** Shuts the task down. */
  readonly signal?: AbortSignal;
  /** Gives the task's id. */
  submit(isRealDruid: boolean): Promise<string>;
}

interface Status {
  readonly statusCode: string;
  readonly dataSource: string;
  readonly errorMsg?: string | null;
}

interface Reports {
  readonly miniDruid?: OwnReport;
  readonly ingestionStatsAndErrors?: {
    readonly payload: { rowStats?: Json; segmentAvailabilityConfirmed?: boolean };
  };
}

export async function runRemoteTask(http: DruidHttp, spec: unknown, onProgress?: TaskRequest['onProgress']) {
  const dataSource = partOf(spec, 'spec', 'dataSchema').dataSource ?? partOf(spec).dataSource;
  const submit = async (isRealDruid: boolean) => {
    const [path, body] = isRealDruid ? [TASK_PATH, withoutLosses(spec)] : [`${TASK_PATH}?failOnLoss`, spec ?? null];
    return (await http.json<{ task: string }>(path, body)).task;
  };
  return (await run(http, { dataSource, spec, onProgress, submit })).report;
}

/** `body` is a request of the SQL API with an INSERT or a REPLACE. */
export function runRemoteStatement(http: DruidHttp, body: object, dataSource: string, signal?: AbortSignal) {
  const submit = async () => (await http.json<{ taskId: string }>(`${SQL_PATH}/task`, body)).taskId;
  return run(http, { dataSource, signal, submit });
}

async function run(http: DruidHttp, request: TaskRequest): Promise<{ id: string; report: IngestReport }> {
  const { spec, signal } = request;
  const isRealDruid = !(await isMiniDruid(http));
  const needsHistory = isRealDruid && typeof request.dataSource === 'string' && request.dataSource !== '';
  const before = needsHistory ? await publishedSegments(http, request.dataSource) : [];
  if (signal?.aborted) throw cancelled();
  const id = await request.submit(isRealDruid);
  const { status, reports } = await untilEnded(http, id, request);
  const { dataSource } = status;
  const errorMsg = status.errorMsg ?? `The task ${id} failed`;
  const { rowStats, segmentAvailabilityConfirmed } = reports.ingestionStatsAndErrors?.payload ?? {};
  const stats = rowStatsOf(rowStats);
  const ownReport = reports.miniDruid?.payload.report;

  if (status.statusCode === 'FAILED') {
    if (signal?.aborted) throw cancelled();
    if (ownReport) throw new IngestError(errorMsg, ownReport);
    const [problem] = errorMsg.split(JAVA_STACK);
    if (!problem.includes('Max parse exceptions')) throw failure(problem);
    const cure = `See the log of the task ${id}, or allow bad rows with maxParseExceptions in the tuningConfig`;
    throw new IngestError(`${problem}. ${cure}`, reportOf(dataSource, stats, 0, spec));
  }
  if (ownReport) {
    // Only the test kit holds segments back.
    const mayLag = !segmentAvailabilityConfirmed && ownReport.segments.length > 0;
    if (mayLag) await untilQueryable(http, dataSource, new Set(ownReport.segments), signal);
    return { id, report: ownReport };
  }

  const earlier = new Set(idsOf(before));
  const added = (await publishedSegments(http, dataSource)).filter((entry) => !earlier.has(segmentId(entry)));
  const segments = idsOf(added);
  const stored = added.length > 0 ? await untilQueryable(http, dataSource, new Set(segments), signal) : 0;
  const report = { ...reportOf(dataSource, stats, stored, spec), segments, replaced: replacedBy(added, before) };
  if (added.length === 0 && report.rows.outsideIntervals > 0) {
    throw new IngestError('No row is inside the intervals. Correct the intervals or the timestampSpec', report);
  }
  return { id, report };
}

async function untilEnded(http: DruidHttp, id: string, { signal, onProgress }: TaskRequest) {
  const path = `${TASK_PATH}/${encodeURIComponent(id)}`;
  let isShutDown = false;
  let warningsHeard = 0;
  for (const pause = pauses(); ; await pause()) {
    if (signal?.aborted && !isShutDown) {
      isShutDown = true;
      // It may have ended meanwhile, which its status will tell.
      await Promise.allSettled([http.json(`${path}/shutdown`, {})]);
    }
    const { status } = await http.json<{ status: Status }>(`${path}/status`);
    // Druid has no reports while a task starts, and none for some that fail.
    const reports = (await http.json<Reports>(`${path}/reports`).catch(() => undefined)) ?? {};
    const { warnings = [], progress } = reports.miniDruid?.payload ?? {};
    while (warningsHeard < warnings.length) http.onWarning(warnings[warningsHeard++]);
    if (status.statusCode !== 'RUNNING') return { status, reports };
    if (progress) onProgress?.(progress);
  }
}

async function isMiniDruid(http: DruidHttp): Promise<boolean> {
  try {
    const status = await http.json<{ modules?: { name: string }[] } | undefined>('/status');
    return status?.modules?.some(({ name }) => name === OWN_MODULE.name) ?? false;
  } catch (error) {
    // Only Druid has users who may write to a datasource, and may not read the status.
    if (error instanceof DruidError && error.category === 'FORBIDDEN') return false;
    throw error;
  }
}

/** By default Druid skips the rows that it cannot read, and reports success. */
function withoutLosses(task: unknown): unknown {
  if (!isJsonObject(task) || (task.type !== 'index' && task.type !== 'index_parallel')) return task ?? null;
  const tuning = partOf(task, 'spec', 'tuningConfig');
  const tuningConfig = { type: task.type, ...tuning, maxParseExceptions: tuning.maxParseExceptions ?? 0 };
  return { ...task, spec: { ...partOf(task, 'spec'), tuningConfig } };
}

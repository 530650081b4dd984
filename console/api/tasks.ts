/** The Overlord's tasks. */
import type { JsonObject } from '../../src/base/json.js';
import type { PortabilityWarning } from '../../src/base/warnings.js';
import type { IngestProgress, IngestReport } from '../../src/ingest/report.js';
import { BACKGROUND, getJson, send } from './http.js';

export const TASK_PATH = 'druid/indexer/v1/task';

export interface TaskStatus {
  readonly id: string;
  readonly type: string;
  readonly dataSource: string;
  readonly createdTime: string;
  readonly status: 'RUNNING' | 'SUCCESS' | 'FAILED';
  readonly runnerStatusCode: 'PENDING' | 'RUNNING' | 'NONE';
  /** In milliseconds, or -1 until it has ended. */
  readonly duration: number;
  readonly errorMsg: string | null;
}

export interface TaskReport {
  readonly warnings: readonly PortabilityWarning[];
  readonly progress?: IngestProgress;
  readonly report?: IngestReport;
}

const pathOf = (id: string) => `${TASK_PATH}/${encodeURIComponent(id)}`;

/** Those that are running come first, and then the newest. */
export function listTasks(filter: Record<string, string>, signal: AbortSignal): Promise<TaskStatus[]> {
  return getJson(`${TASK_PATH}s?${new URLSearchParams(filter)}`, signal);
}

export async function readStatus(id: string, signal: AbortSignal): Promise<TaskStatus> {
  return (await getJson<{ status: TaskStatus }>(`${pathOf(id)}/status`, signal)).status;
}

export async function readReport(id: string, signal: AbortSignal): Promise<TaskReport> {
  return (await getJson<{ miniDruid: { payload: TaskReport } }>(`${pathOf(id)}/reports`, signal)).miniDruid.payload;
}

export async function readSpec(id: string, signal: AbortSignal): Promise<JsonObject> {
  return (await getJson<{ payload: JsonObject }>(pathOf(id), signal)).payload;
}

export async function readLog(id: string, signal: AbortSignal): Promise<string> {
  return (await send(`${pathOf(id)}/log`, { headers: BACKGROUND, signal })).text();
}

export async function cancelTask(id: string): Promise<void> {
  await send(`${pathOf(id)}/shutdown`, { method: 'POST' });
}

/** The report of the latest task that loaded rows into a datasource. */
export async function latestReport(dataSource: string, signal: AbortSignal): Promise<IngestReport | undefined> {
  const tasks = await listTasks({ datasource: dataSource, state: 'complete' }, signal);
  const latest = tasks.find(({ status, type }) => status === 'SUCCESS' && type !== 'kill' && type !== 'compact');
  return latest && (await readReport(latest.id, signal)).report;
}

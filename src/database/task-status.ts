/** A task's status in Druid's terms, for the Overlord's routes and for `sys.tasks`. */
import { formatIso } from '../time/iso.js';
import type { TaskRecord, TaskState } from './task-history.js';

/** Druid calls a task running from the moment that it is accepted. Only the runner's status tells more. */
export const CODES_BY_STATE = {
  pending: { status: 'RUNNING', runner: 'PENDING', phase: 'NOT_STARTED' },
  running: { status: 'RUNNING', runner: 'RUNNING', phase: 'BUILD_SEGMENTS' },
  succeeded: { status: 'SUCCESS', runner: 'NONE', phase: 'COMPLETED' },
  failed: { status: 'FAILED', runner: 'NONE', phase: 'BUILD_SEGMENTS' },
} satisfies Record<TaskState, object>;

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

/** What comes with a request besides its body, whether it is from the library, the server or the CLI. */
import type { PortabilityWarning, Warn } from '../base/warnings.js';
import type { IngestReport } from '../ingest/report.js';
import type { TaskContext } from '../ingest/task.js';
import type { PreparedQuery } from '../query/run-query.js';

/** The portability warnings of one request. */
export interface Warnings {
  readonly warn: Warn;
  readonly raised: readonly PortabilityWarning[];
}

export type TaskRun = (context: TaskContext) => Promise<IngestReport>;

/** How the test kit's faults change the work of a request. */
export interface Interceptor {
  query(query: PreparedQuery): PreparedQuery;
  task(run: TaskRun): TaskRun;
}

export interface Caller {
  readonly warnings: Warnings;
  readonly interceptor?: Interceptor;
  /** Aborted if the instance is restored after the request came, so that it starts no task in the restored state. */
  readonly abandoned?: AbortSignal;
}

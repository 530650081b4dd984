/** The way in to ingestion: check a task's JSON, then run it. */
import { notSupported } from '../base/errors.js';
import type { Warn } from '../base/warnings.js';
import type { Environment } from '../engine/execution.js';
import type { Store } from '../store/store.js';
import type { IngestProgress, IngestReport } from './report.js';

export { type BadRow, IngestError, type IngestProgress, type IngestReport, type RowAccount } from './report.js';

export type TaskSpec = { type: 'index' | 'index_parallel' | 'index_hadoop'; id?: string | null; spec: object };

export interface TaskOrigin {
  readonly workingDir: string;
  /** Set for a spec that came over HTTP, which may read only below these folders and `workingDir`. */
  readonly inputRoots?: readonly string[];
}

export interface IngestTask {
  readonly type: TaskSpec['type'];
  readonly id?: string;
  readonly dataSource: string;
}

export interface TaskContext {
  readonly store: Store;
  readonly environment: Environment;
  /** Fails a load that would lose rows unless its spec allows that, where Druid's task would succeed. */
  readonly failOnLoss: boolean;
  readonly onProgress?: (progress: IngestProgress) => void;
}

export function parseTask(_input: unknown, _origin: TaskOrigin, _warn: Warn): IngestTask {
  throw notSupported('Ingestion');
}

export async function runTask(_task: IngestTask, _context: TaskContext): Promise<IngestReport> {
  throw notSupported('Ingestion');
}

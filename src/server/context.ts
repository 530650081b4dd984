import type { Database } from '../database/database.js';

/** What every route works with. */
export interface ServerContext {
  readonly database: Database;
  /** What the relative paths in a task start from. */
  readonly workingDir: string;
  /** The only folders that a task may read. */
  readonly inputRoots: readonly string[];
  /** The only hosts that a task may fetch from. */
  readonly inputHosts: readonly string[];
  readonly log: (message: string) => void;
}

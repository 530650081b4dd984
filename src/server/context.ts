import type { RequestListener } from 'node:http';
import type { Database } from '../database/database.js';
import type { Server } from './options.js';

export interface RunningServer {
  readonly server: Server;
  /** Answers a request that came to another port. */
  readonly handle: RequestListener;
}

/** What every route works with. */
export interface ServerContext {
  readonly database: Database;
  /** What the relative paths in a task start from. */
  readonly workingDir: string;
  /** The only folders that a task may read. */
  readonly inputRoots: readonly string[];
  /** The only hosts that a task may fetch from. */
  readonly inputHosts: readonly string[];
  /** Whether clients may take and restore snapshots, fork, and set faults and the clock. */
  readonly hasTestKit: boolean;
  /** Serves another instance as this one is served, on any free port. */
  readonly serveFork: (fork: Database) => Promise<RunningServer>;
  readonly log: (message: string) => void;
}

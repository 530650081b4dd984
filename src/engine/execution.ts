/** What one query or task runs with. */
import type { Limits } from '../base/limits.js';
import type { Memory, Scope } from '../base/memory.js';
import type { Warn } from '../base/warnings.js';
import type { Lookups } from '../expression/definition.js';
import type { Snapshot } from '../store/store.js';
import type { Slice } from '../store/timeline.js';
import type { Plan } from './plan.js';
import type { Probe } from './probe.js';

export interface Environment {
  readonly snapshot: Snapshot;
  readonly lookups: Lookups;
  readonly memory: Memory;
  /** Counts the calling thread. */
  readonly threads: number;
  readonly limits: Limits;
  readonly warn: Warn;
  /** When the work began, by the instance's clock. */
  readonly now: number;
  /** Set by the test kit, which has a scan skip such slices, or fail at one. */
  readonly isMissing?: (slice: Slice) => boolean;
  /** Hears of each plan as it starts to run. */
  readonly onPlan?: (plan: Plan) => void;
  /** Set when the query is profiled: the probe of the node that is running. */
  readonly probe?: Probe;
  /** Stops the work, which then throws the signal's reason. */
  readonly signal: AbortSignal;
}

export interface Execution extends Environment {
  /** Owns what is allocated. Whoever opens it closes it. */
  readonly scope: Scope;
}

export function withScope(execution: Execution, scope: Scope): Execution {
  return { ...execution, scope };
}

/** Frees what `work` allocated when it ends. */
export async function inNewScope<T>(environment: Environment, work: (execution: Execution) => Promise<T>): Promise<T> {
  using scope = environment.memory.openScope();
  return await work({ ...environment, scope });
}

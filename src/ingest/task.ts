/** The way in to ingestion. A task is one load, or for a compaction several, and then one commit. */
import { invalidInput } from '../base/errors.js';
import { type PublicType, parseRequest } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import { type Environment, inNewScope } from '../engine/execution.js';
import type { SegmentEntry } from '../store/catalog.js';
import { chooseVersion, commitEntries, tombstonesFor } from './commit.js';
import { planCompaction } from './compaction.js';
import { kill } from './kill.js';
import { type LoadContext, load } from './load.js';
import { addReports, emptyReport, type IngestReport } from './report.js';
import type { CompactionSpec } from './spec/compact.js';
import type { IngestSpec, KillSpec } from './spec/spec.js';
import { isSupervisorSpec, taskSchema } from './spec/task-schema.js';

export type TaskSpec = PublicType<typeof taskSchema>;

export interface Task {
  readonly type: string;
  readonly id?: string;
  readonly dataSource: string;
  readonly spec: IngestSpec | CompactionSpec | KillSpec;
}

export interface TaskContext extends LoadContext {
  readonly environment: Environment;
  readonly clock: () => number;
}

export function parseTask(input: unknown, warn: Warn): Task {
  if (isSupervisorSpec(input)) {
    throw invalidInput(
      '',
      'This is a supervisor, not a task; use supervise, serve --load, or /druid/indexer/v1/supervisor',
    );
  }
  const { id, spec } = parseRequest(taskSchema, input, 'task', warn);
  return { type: spec.type, id: id ?? undefined, dataSource: spec.dataSource, spec };
}

/** The caller runs one task at a time. A task that throws has changed nothing. */
export async function runTask({ spec }: Task, context: TaskContext): Promise<IngestReport> {
  const { transaction, environment } = context;
  if (spec.type === 'kill') return kill(spec, transaction, environment);
  return runLoads(spec.type === 'compact' ? planCompaction(spec, environment.snapshot) : [spec], context);
}

/** Commits loads of one datasource together. */
export async function runLoads(specs: readonly IngestSpec[], context: TaskContext): Promise<IngestReport> {
  const { transaction, environment, clock } = context;
  const version = chooseVersion(specs[0], environment.snapshot.catalog, clock());
  const entriesByLoad: SegmentEntry[][] = [];
  let report = emptyReport(specs[0].dataSource);
  for (const part of specs) {
    const loaded = await inNewScope(environment, (execution) => load(part, version, context, execution));
    entriesByLoad.push(loaded.segments, tombstonesFor(part, loaded.segments, version, environment));
    report = addReports(report, loaded.report);
  }
  const entries = entriesByLoad.flat();
  if (entries.length === 0) return report;
  return { ...report, ...(await commitEntries({ specs, version, entries }, transaction, environment, clock)) };
}

/**
 * The way in to ingestion. A load runs through these stages, a file each:
 *
 *   gather -> select (transforms, filter, intervals) -> columns -> time-chunks, shards -> rollup -> publish -> commit
 *
 * A compact task is one load or several, which share the commit.
 */
import { invalidInput } from '../base/errors.js';
import { type PublicType, parseRequest } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import { type Environment, type Execution, inNewScope } from '../engine/execution.js';
import type { SegmentEntry } from '../store/catalog.js';
import type { Transaction } from '../store/store.js';
import { ColumnTyper } from './columns.js';
import { chooseVersion, commitEntries, tombstonesFor } from './commit.js';
import { planCompaction } from './compaction.js';
import { type Gathered, type GatherOptions, gatherRows } from './gather.js';
import { kill } from './kill.js';
import { RowLedger } from './ledger.js';
import { publish } from './publish.js';
import { assignRanges } from './range-shards.js';
import { addReports, emptyReport, type IngestReport } from './report.js';
import { rollUp } from './rollup.js';
import { selectRows } from './select.js';
import { assignShards } from './shards.js';
import type { CompactionSpec } from './spec/compact.js';
import type { IngestSpec, KillSpec } from './spec/spec.js';
import { isSupervisorSpec, taskSchema } from './spec/task-schema.js';
import { assignChunks, truncateTimes } from './time-chunks.js';

export type TaskSpec = PublicType<typeof taskSchema>;

export interface Task {
  readonly type: string;
  readonly id?: string;
  readonly dataSource: string;
  readonly spec: IngestSpec | CompactionSpec | KillSpec;
}

export interface TaskContext extends GatherOptions {
  readonly transaction: Transaction;
  readonly environment: Environment;
  readonly clock: () => number;
  /** What a SQL statement has made of the spec's source, which is then not read again. */
  readonly rows?: Gathered;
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
export async function runTask({ spec, dataSource }: Task, context: TaskContext): Promise<IngestReport> {
  const { transaction, environment, clock } = context;
  if (spec.type === 'kill') return kill(spec, transaction, environment);
  const specs = spec.type === 'compact' ? planCompaction(spec, environment.snapshot) : [spec];
  const version = chooseVersion(specs[0], environment.snapshot.catalog, clock());
  const entriesByLoad: SegmentEntry[][] = [];
  let report = emptyReport(dataSource);
  for (const part of specs) {
    const loaded = await inNewScope(environment, (execution) => load(part, { ...context, version }, execution));
    entriesByLoad.push(loaded.segments, tombstonesFor(part, loaded.segments, version, environment));
    report = addReports(report, loaded.report);
  }
  const entries = entriesByLoad.flat();
  if (entries.length === 0) return report;
  return { ...report, ...(await commitEntries({ specs, version, entries }, transaction, environment, clock)) };
}

async function load(spec: IngestSpec, context: TaskContext & { version: string }, execution: Execution) {
  const read = context.rows ?? (await gatherRows(spec, context, execution));
  const ledger = new RowLedger(spec, read.bytes, read);

  const selection = await selectRows(read.table, spec, ledger, execution);
  const typer = new ColumnTyper(selection, ledger, execution.scope);
  const dimensions = typer.dimensions(spec, read.table.fields.keys());
  const metrics = spec.metrics.map((aggregator) => typer.metric(aggregator));
  ledger.checkLosses(context.failOnLoss);
  const { table } = selection;
  if (table.times.length === 0) return { segments: [], report: ledger.report() };

  const dimensionNames = [...dimensions.keys()];
  const chunking = assignChunks(table.times, spec, execution.snapshot.timeline);
  const times = truncateTimes(table.times, spec.queryGranularity, chunking);
  const rows = { places: [chunking.chunkOfRow], times, dimensions };
  const sharding =
    spec.partitioning.type === 'range'
      ? await assignRanges(table, rows, spec.partitioning, spec.rollup, execution)
      : await assignShards(table, dimensionNames, chunking, spec, execution);
  const places = sharding.shardOfRow ? [...rows.places, sharding.shardOfRow] : rows.places;
  const rolledUp = await rollUp({ ...rows, places, metrics }, spec.rollup, execution);
  const layout = { ...rolledUp, ...chunking, ...sharding };
  const segments = await publish(layout, dimensionNames, typer.autoColumns(dimensionNames), spec, context, execution);
  return { segments, report: ledger.report(rolledUp.table.rowCount) };
}

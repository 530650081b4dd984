/**
 * The way in to ingestion. A load runs through these stages, a file each:
 *
 *   source -> read -> select (transforms, filter, intervals) -> columns -> time-chunks, shards -> rollup -> publish
 */
import type * as v from 'valibot';
import { sumOf } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { parseRequest } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import type { Environment, Execution } from '../engine/execution.js';
import type { Store } from '../store/store.js';
import { ColumnTyper } from './columns.js';
import { RowLedger } from './ledger.js';
import { publish } from './publish.js';
import { readInputs } from './read/read.js';
import type { IngestProgress, IngestReport } from './report.js';
import { rollUp } from './rollup.js';
import { selectRows } from './select.js';
import { assignShards } from './shards.js';
import { listInputs, type TaskOrigin } from './source.js';
import type { IngestSpec } from './spec/spec.js';
import { taskSchema } from './spec/task-schema.js';
import { assignChunks, truncateTimes } from './time-chunks.js';

export type { TaskOrigin };
export type TaskSpec = v.InferInput<typeof taskSchema>;

export interface IngestTask {
  readonly type: IngestSpec['type'];
  readonly id?: string;
  readonly dataSource: string;
  readonly spec: IngestSpec;
  readonly origin: TaskOrigin;
}

export interface TaskContext {
  readonly store: Store;
  readonly environment: Environment;
  /** Fails a load that would lose rows unless its spec allows that, where Druid's task would succeed. */
  readonly failOnLoss: boolean;
  readonly onProgress?: (progress: IngestProgress) => void;
}

export function parseTask(input: unknown, origin: TaskOrigin, warn: Warn): IngestTask {
  const { id, spec } = parseRequest(taskSchema, input, 'task', warn);
  return { type: spec.type, id: id ?? undefined, dataSource: spec.dataSource, spec, origin };
}

/** The caller runs one task at a time. A task that throws has changed nothing. */
export async function runTask(task: IngestTask, context: TaskContext): Promise<IngestReport> {
  const scope = context.environment.memory.openScope();
  try {
    return await load(task, context, { ...context.environment, scope });
  } finally {
    scope.close();
  }
}

async function load({ spec, origin }: IngestTask, context: TaskContext, execution: Execution): Promise<IngestReport> {
  const { store, failOnLoss, onProgress } = context;
  const inputs = await listInputs(spec.source, origin);
  if (failOnLoss && inputs.length === 0) throw invalidInput('inputSource.filter', 'no file in the baseDir matches it');
  const read = await readInputs(inputs, spec, execution, onProgress);
  const inputBytes = sumOf(inputs, ({ size }) => size);
  const ledger = new RowLedger(spec, inputBytes, read);

  const selection = await selectRows(read.table, spec, ledger, execution);
  const typer = new ColumnTyper(selection, ledger, execution.scope);
  const dimensions = typer.dimensions(spec, read.table.fields.keys());
  const metrics = spec.metrics.map((aggregator) => typer.metric(aggregator));
  ledger.checkLosses(failOnLoss);
  const { table } = selection;
  if (table.times.length === 0) return ledger.report();

  const dimensionNames = [...dimensions.keys()];
  const chunking = assignChunks(table.times, spec, store.snapshot.timeline);
  const sharding = await assignShards(table, dimensionNames, chunking, spec, execution);
  const places = sharding.shardOfRow ? [chunking.chunkOfRow, sharding.shardOfRow] : [chunking.chunkOfRow];
  const times = truncateTimes(table.times, spec.queryGranularity, chunking);
  const rolledUp = await rollUp({ places, times, dimensions, metrics }, spec.rollup, execution);
  const published = await publish({ ...rolledUp, ...chunking, ...sharding }, dimensionNames, spec, store, execution);
  return ledger.report({ ...published, stored: rolledUp.table.rowCount });
}

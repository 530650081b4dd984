/**
 * A load runs through these stages, a file each:
 *
 *   gather -> select (transforms, filter, intervals) -> columns -> time-chunks, shards -> rollup -> publish
 *
 * Input of more than one batch is spilled after its rollup, and comes back to `columns` a pack's worth at a time.
 */
import { sumOf } from '../base/collections.js';
import { type Execution, inNewScope } from '../engine/execution.js';
import { entriesOf } from '../store/catalog.js';
import type { Transaction } from '../store/store.js';
import type { Batch, Overflow } from './batches.js';
import { typeRows } from './columns.js';
import { type GatherOptions, gatherRows } from './gather.js';
import { RowLedger } from './ledger.js';
import { publish } from './publish.js';
import { cutBatch, mostRowsInRollup } from './row-budget.js';
import { numberSegments, type WrittenCut } from './segments.js';
import type { IngestSpec, Partitioning } from './spec/spec.js';
import { mergeParts } from './spill/merge.js';
import { Spill } from './spill/spill.js';

export interface LoadContext extends GatherOptions {
  readonly transaction: Transaction;
  /** What a SQL statement has made of the spec's source, which is then not read again. It answers as `gatherRows`. */
  readonly gather?: (execution: Execution, overflow: Overflow) => Promise<LastBatch>;
}

interface LastBatch extends Batch {
  /** Replaces the spec's, where only all the rows tell which is possible. */
  readonly partitioning?: Partitioning;
}

/** Writes the segments of a load. `version` is for the chunks that are new. */
export async function load(spec: IngestSpec, version: string, context: LoadContext, execution: Execution) {
  const { transaction, gather = (reading, overflow) => gatherRows(spec, context, reading, overflow) } = context;
  const ledger = new RowLedger(spec);
  const spill = new Spill(spec, transaction);
  const type = (batch: Batch, typing: Execution) => {
    ledger.add(batch);
    return typeRows(batch.table, spec, ledger, typing);
  };
  const spillBatch: Overflow = async (batch, typing) => spill.add(await type(batch, typing), typing);
  const mostRows = mostRowsInRollup(spec, execution);
  const cut = (batch: Batch, held: Execution) => cutBatch(batch, mostRows, held, spillBatch);

  const written = await inNewScope(execution, async (reading): Promise<WrittenCut[]> => {
    const last: LastBatch = await gather(reading, async (batch, held) => spillBatch(await cut(batch, held), held));
    if (last.partitioning) spill.partitionBy(last.partitioning);
    const typed = await type(await cut(last, reading), reading);
    ledger.checkLosses(context.failOnLoss);
    if (spill.parts.length === 0 && typed.raw.times.length > 0) return publish(typed, spill.spec, transaction, reading);
    await spill.add(typed, reading);
    return [];
  });
  const cuts = spill.parts.length > 0 ? await mergeParts(spill, execution) : written;
  return {
    segments: numberSegments(cuts, spill.spec, version, entriesOf(execution.snapshot.catalog, spec.dataSource)),
    report: ledger.report(sumOf(cuts, ({ rowCount }) => rowCount)),
  };
}

/**
 * Cuts a plan whose rows may not fit in memory into plans for a batch each. The input is cut, and what works on one row
 * at a time is put on top of each batch:
 *
 *   project <- filter <- external     becomes     project <- filter <- table (batch 1), and so on
 *
 * A grouping in between spills its groups, and gives them in batches again. Any other operator needs all of its input.
 */
import { splitIntoRuns, sumOf } from '../../base/collections.js';
import { type Execution, inNewScope, withScope } from '../../engine/execution.js';
import type { Plan, PlanOf } from '../../engine/plan.js';
import { batchBytesOf } from '../../ingest/batches.js';
import { ExternalTable } from '../../ingest/external-table.js';
import type { Transaction } from '../../store/store.js';
import type { Slice } from '../../store/timeline.js';
import { canSpill, SpilledGroups } from './spilled-groups.js';

/** Takes a batch that more rows follow. The scope of `execution` holds what the plan reads, and closes afterwards. */
export type PlanOverflow = (batch: Plan, execution: Execution) => Promise<void>;

/** Gives the last batch. Any before it go to `overflow`, in order. */
export async function inBatches(
  plan: Plan,
  transaction: Transaction,
  execution: Execution,
  overflow: PlanOverflow,
): Promise<Plan> {
  const onEachBatch = async (input: Plan, over: (batch: Plan) => Plan) =>
    over(await inBatches(input, transaction, execution, (batch, held) => overflow(over(batch), held)));
  switch (plan.kind) {
    case 'external': {
      if (!(plan.source instanceof ExternalTable)) return plan;
      const last = await plan.source.readInBatches(execution, (table, held) =>
        overflow({ kind: 'table', table }, held),
      );
      return { kind: 'table', table: last };
    }
    case 'scan':
      return scanInBatches(plan, execution, overflow);
    case 'filter':
    case 'project':
    case 'unnest':
    case 'watch':
      return onEachBatch(plan.input, (input) => ({ ...plan, input }));
    case 'join':
      return plan.keepsRight ? plan : onEachBatch(plan.left, (left) => ({ ...plan, left }));
    case 'aggregate':
      return canSpill(plan) ? groupInBatches(plan, transaction, execution, overflow) : plan;
    default:
      return plan;
  }
}

/** A batch is one pack, or several small ones. */
async function scanInBatches(plan: PlanOf<'scan'>, execution: Execution, overflow: PlanOverflow): Promise<Plan> {
  const packOf = ({ segment }: Slice) => segment.pack;
  const byPack = plan.inOrder ? splitIntoRuns(plan.slices, packOf) : Map.groupBy(plan.slices, packOf).values();
  let held: Slice[][] = [];
  let bytesHeld = 0;
  for (const slices of byPack) {
    const bytes = sumOf(slices, ({ segment }) => segment.bytes);
    if (held.length > 0 && bytesHeld + bytes > batchBytesOf(execution)) {
      await inNewScope(execution, (reading) => overflow({ ...plan, slices: held.flat() }, reading));
      [held, bytesHeld] = [[], 0];
    }
    held.push(slices);
    bytesHeld += bytes;
  }
  return { ...plan, slices: held.flat() };
}

async function groupInBatches(
  plan: PlanOf<'aggregate'>,
  transaction: Transaction,
  execution: Execution,
  overflow: PlanOverflow,
): Promise<Plan> {
  const groups = new SpilledGroups(plan, transaction);
  const reading = withScope(execution, execution.scope.branch());
  const last = await inBatches(plan.input, transaction, reading, (batch, held) => groups.add(batch, held));
  if (groups.isEmpty) return { ...plan, input: last };
  await groups.add(last, reading);
  reading.scope.close();
  return groups.merge(execution, overflow);
}

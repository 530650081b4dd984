/** Runs a plan. */
import type { Table } from '../segment/table.js';
import { checkpoint } from './checkpoint.js';
import { materialize } from './evaluate.js';
import { type Execution, withScope } from './execution.js';
import { aggregate } from './group/aggregate.js';
import { inputWithJoinedPacks } from './group/join-packs.js';
import { joinParts } from './join/join.js';
import { limitEach, limitParts } from './limit.js';
import { collectParts } from './parts.js';
import type { Plan, PlanOf } from './plan.js';
import { scanParts } from './scan.js';
import { selectRows } from './select-rows.js';
import { sort, sortEach } from './sort/sort.js';
import { unnest } from './unnest.js';
import { filterView, type Part, projectView, type View, viewOf, withoutTautologies, withRows } from './view.js';
import { watchParts } from './watch.js';
import { window } from './window/window.js';

/** All the rows, in the execution's scope. */
export function collect(plan: Plan, execution: Execution): Promise<Table> {
  execution.onPlan?.(plan);
  return collectParts(partsOf(plan), execution);
}

/** The rows in tables of at most `batchRows`. Each table is freed when the next is asked for. */
export async function* stream(plan: Plan, batchRows: number, execution: Execution): AsyncGenerator<Table> {
  execution.onPlan?.(plan);
  for (const part of partsOf(plan)) {
    using partScope = execution.scope.child();
    const inPart = withScope(execution, partScope);
    const view = await part(inPart);
    const rows = await selectRows(view, inPart);
    for (let from = 0; from < rows.length; from += batchRows) {
      await checkpoint(execution);
      using scope = partScope.child();
      yield await materialize(
        withRows(view, rows.subarray(from, from + batchRows), scope),
        withScope(execution, scope),
      );
    }
  }
}

function partsOf(plan: Plan): Part[] {
  return operatorOf(plan).map((part) => probed(plan, part));
}

function probed(plan: Plan, part: Part): Part {
  return (execution) => (execution.probe ? execution.probe.open(plan, part, execution) : part(execution));
}

function operatorOf(plan: Plan): Part[] {
  switch (plan.kind) {
    case 'scan':
      return scanParts(plan);
    case 'table':
      return [async () => viewOf(plan.table)];
    case 'external':
      return [async () => viewOf(await plan.source.read())];
    case 'filter':
      return mapParts(partsOf(plan.input), (view, execution) =>
        withoutTautologies(filterView(view, plan.condition), execution),
      );
    case 'project':
      return mapParts(partsOf(plan.input), (view) => projectView(view, plan.columns, plan.keepsInput));
    case 'unnest':
      return mapParts(partsOf(plan.input), (view, execution) => unnest(view, plan, execution));
    case 'aggregate':
      return [
        async (execution) => {
          const parts = partsOf(inputWithJoinedPacks(plan, execution));
          return viewOf(await aggregate(parts, plan, execution));
        },
      ];
    case 'sort':
      return [(execution) => sort(partsOf(plan.input), plan, Number.POSITIVE_INFINITY, execution)];
    case 'limit':
      return partsOfLimit(plan);
    case 'join':
      return joinParts(partsOf(plan.left), partsOf(plan.right), plan);
    case 'window':
      return [(execution) => window(partsOf(plan.input), plan, execution)];
    case 'watch':
      return watchParts(partsOf(plan.input), plan);
    case 'union':
      return plan.inputs.flatMap(partsOf);
  }
}

function partsOfLimit(plan: PlanOf<'limit'>): Part[] {
  const { input, count, offset = 0, per } = plan;
  if (per) {
    const sorted: Part[] =
      input.kind === 'sort'
        ? [probed(input, (execution) => sortEach(partsOf(input.input), input, offset + count, execution))]
        : partsOf(input);
    return mapParts(sorted, (view, execution) => limitEach(view, { ...plan, per }, execution));
  }
  if (input.kind !== 'sort') return limitParts(partsOf(input), plan);
  const leading: Part = (execution) => sort(partsOf(input.input), input, offset + count, execution);
  return limitParts([probed(input, leading)], plan);
}

function mapParts(parts: readonly Part[], map: (view: View, execution: Execution) => View | Promise<View>): Part[] {
  return parts.map((part) => async (execution) => map(await part(execution), execution));
}

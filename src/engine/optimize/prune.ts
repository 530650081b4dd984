/** Drops the columns that nobody reads, and the sorts whose order nobody sees. */
import type { Fold } from '../../aggregate/fold.js';
import { HYPER_UNIQUE_REDUCER } from '../../aggregate/hyper-unique.js';
import { column, type Expr } from '../../expression/expr.js';
import type { Plan } from '../plan.js';
import { columnsOfAll, exprsOfFold, exprsOfWindowFunction, outputsOf } from './columns.js';

/** The result has at least the `needed` columns, and its rows are in the plan's order if `isOrderSeen`. */
export function prune(plan: Plan, needed: ReadonlySet<string>, isOrderSeen: boolean): Plan {
  const alsoFor = (exprs: readonly (Expr | undefined)[]) => new Set([...needed, ...columnsOfAll(exprs)]);
  const onlyFor = (exprs: readonly Expr[]) => new Set(columnsOfAll(exprs));
  const isNeeded = ({ name }: { name: string }) => needed.has(name);
  switch (plan.kind) {
    case 'scan':
      return { ...plan, inOrder: plan.inOrder && isOrderSeen };
    case 'table':
    case 'external':
      return plan;
    case 'watch':
      return { ...plan, input: prune(plan.input, needed, isOrderSeen) };
    case 'filter':
      return { ...plan, input: prune(plan.input, alsoFor([plan.condition]), isOrderSeen) };
    case 'project': {
      const columns = plan.columns.filter(isNeeded);
      const read = (plan.keepsInput ? alsoFor : onlyFor)(columns.map(({ expr }) => expr));
      return { ...plan, columns, input: prune(plan.input, read, isOrderSeen) };
    }
    case 'unnest':
      return { ...plan, input: prune(plan.input, alsoFor([plan.column.expr]), isOrderSeen) };
    case 'aggregate': {
      const folds = plan.folds.filter(isNeeded);
      const read = onlyFor([...plan.keys.map(({ expr }) => expr), ...folds.flatMap(({ fold }) => exprsOfFold(fold))]);
      const isOrderFolded = folds.some(({ fold }) => seesOrder(fold));
      return { ...plan, folds, input: prune(plan.input, read, isOrderFolded) };
    }
    case 'sort':
      if (!isOrderSeen) return prune(plan.input, needed, false);
      return { ...plan, input: narrowed(plan.input, alsoFor(plan.keys.map(({ expr }) => expr)), true) };
    case 'limit':
      return { ...plan, input: prune(plan.input, alsoFor([plan.per]), true) };
    case 'window': {
      const functions = plan.functions.filter(isNeeded);
      if (functions.length === 0 && !isOrderSeen) return prune(plan.input, needed, false);
      const inputs = functions.flatMap((named) => exprsOfWindowFunction(named.function));
      const read = alsoFor([...plan.partitionBy, ...plan.orderBy.map(({ expr }) => expr), ...inputs]);
      return { ...plan, functions, input: narrowed(plan.input, read, true) };
    }
    case 'join': {
      const keys = plan.keys.flatMap(({ left, right }) => [left, right]);
      const read = alsoFor([...keys, plan.leftCondition, plan.pairCondition]);
      return { ...plan, left: prune(plan.left, read, isOrderSeen), right: narrowed(plan.right, read, isOrderSeen) };
    }
    case 'union':
      return { ...plan, inputs: plan.inputs.map((input) => prune(input, needed, isOrderSeen)) };
  }
}

/** For an operator that copies every column of its input. */
function narrowed(plan: Plan, needed: ReadonlySet<string>, isOrderSeen: boolean): Plan {
  const input = prune(plan, needed, isOrderSeen);
  const outputs = new Set(outputsOf(input));
  const names = [...outputs].filter((name) => needed.has(name));
  if (names.length === outputs.size) return input;
  return { kind: 'project', input, columns: names.map((name) => ({ name, expr: column(name) })) };
}

function seesOrder(fold: Fold): boolean {
  if (fold.kind === 'reduce') return fold.reducer !== HYPER_UNIQUE_REDUCER.name;
  return fold.kind === 'first' || fold.kind === 'last' || fold.kind === 'accumulate';
}

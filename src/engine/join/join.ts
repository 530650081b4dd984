/** The join operator. The right side is held in memory, and the left one passes by it a part at a time. */
import type { Scope } from '../../base/memory.js';
import { anyValue, choose, column, type Expr, FALSE, TRUE } from '../../expression/expr.js';
import { lazyColumn, type Table, takeRows, withColumns } from '../../segment/table.js';
import { takeOrNull } from '../../segment/take.js';
import { columnOf } from '../evaluate.js';
import { type Execution, withScope } from '../execution.js';
import { collectParts } from '../parts.js';
import type { JoinKey, PlanOf } from '../plan.js';
import { narrow, selectRows } from '../select-rows.js';
import { filterView, type Part, resolve, unusedName, type View, viewOf, withRows } from '../view.js';
import { joinByCode } from './by-code.js';
import { combineIds, type KeyIds, matchValues, NO_MATCH } from './key-ids.js';
import { keepPairs, type Pairs, pairRows, withUnmatchedLeft } from './pairs.js';

interface RightSide {
  readonly table: Table;
  readonly isMatched: Uint8Array;
}

export function joinParts(leftParts: readonly Part[], rightParts: readonly Part[], plan: PlanOf<'join'>): Part[] {
  let opened: RightSide | undefined;
  const openRight = async (execution: Execution): Promise<RightSide> => {
    if (opened) return opened;
    // It has to outlive the left part that first needs it.
    const table = await collectParts(rightParts, withScope(execution, execution.scope.root));
    opened = { table, isMatched: new Uint8Array(plan.keepsRight ? table.rowCount : 0) };
    return opened;
  };
  const parts = leftParts.map(
    (part): Part =>
      async (execution) =>
        join(await part(execution), await openRight(execution), plan, execution),
  );
  const unmatchedRight: Part = async (execution) => {
    const { table, isMatched } = await openRight(execution);
    const rows = Int32Array.from(isMatched.keys()).filter((row) => isMatched[row] === 0);
    return viewOf(takeRows(table, execution.scope.copy(rows), execution.scope));
  };
  return plan.keepsRight ? [...parts, unmatchedRight] : parts;
}

async function join(source: View, right: RightSide, plan: PlanOf<'join'>, execution: Execution): Promise<View> {
  const { scope } = execution;
  const { pairCondition, keepsLeft, keepsRight } = plan;
  const byCode = await joinByCode(source, right.table, plan, execution);
  if (byCode) return byCode;
  const left = await narrow(source, execution);
  let pairs = pairRows(await matchKeys(left, right.table, plan, execution), keepsLeft && !pairCondition, execution);
  if (pairCondition) {
    const passing = await selectRows(
      filterView(viewOfPairs(left, right.table, pairs, scope), pairCondition),
      execution,
    );
    const kept = keepPairs(pairs, passing, scope);
    pairs = keepsLeft ? withUnmatchedLeft(kept, left.table.rowCount, scope) : kept;
  }
  if (keepsRight) for (const row of pairs.rightRows) if (row !== NO_MATCH) right.isMatched[row] = 1;
  return viewOfPairs(left, right.table, pairs, scope);
}

function viewOfPairs(left: View, right: Table, { leftRows, rightRows }: Pairs, scope: Scope): View {
  const view = leftRows ? withRows(left, leftRows, scope) : left;
  const outputs = new Map(view.outputs);
  const added = [...right.columns].map(([name, { vector }]) => {
    const ownName = unusedName(view.table, `right ${name}`);
    outputs.set(name, column(ownName));
    return [ownName, lazyColumn(() => takeOrNull(vector(), rightRows, scope))] as const;
  });
  return { ...view, table: withColumns(view.table, added), outputs };
}

async function matchKeys(left: View, right: Table, plan: PlanOf<'join'>, execution: Execution): Promise<KeyIds> {
  const vectorOf = async (expr: Expr, table: Table) => (await columnOf(expr, table, execution)).vector();
  const keys: JoinKey[] = [...plan.keys];
  // A condition on the left alone, or none at all, is one more key, which every right row has.
  if (plan.leftCondition || keys.length === 0) {
    keys.push({ left: choose(anyValue(plan.leftCondition ?? TRUE), TRUE, FALSE), right: TRUE, matchesNull: false });
  }
  const matches: KeyIds[] = [];
  for (const key of keys) {
    const leftValues = await vectorOf(resolve(left, key.left), left.table);
    matches.push(matchValues(leftValues, await vectorOf(key.right, right), key.matchesNull, execution.scope));
  }
  return matches.reduce((earlier, next) => combineIds(earlier, next));
}

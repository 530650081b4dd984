/** The join operator. The right side is held in memory, and the left one passes by it a part at a time. */
import { fillAscending } from '../../base/collections.js';
import type { Scope } from '../../base/memory.js';
import { lazyColumn, pickedColumn, type Table, takeRows } from '../../segment/table.js';
import { takeOrNull } from '../../segment/take.js';
import { type Execution, withScope } from '../execution.js';
import { collectParts } from '../parts.js';
import type { PlanOf } from '../plan.js';
import { narrow, selectRows } from '../select-rows.js';
import { filterView, type Part, type View, viewOf, withRows } from '../view.js';
import { joinByCode } from './by-code.js';
import { NO_MATCH } from './number-ids.js';
import { keepPairs, type Pairs, pairRows, withUnmatchedLeft } from './pairs.js';
import { findPartners, indexRightSide, type RightSide, withRightColumns } from './right-side.js';

export function joinParts(leftParts: readonly Part[], rightParts: readonly Part[], plan: PlanOf<'join'>): Part[] {
  let right: RightSide | undefined;
  const openRight = async (inPart: Execution): Promise<RightSide> => {
    // It has to outlive the left part that first needs it.
    const execution = withScope(inPart, inPart.scope.root);
    right ??= await indexRightSide(await collectParts(rightParts, execution), plan, execution);
    return right;
  };
  const joinPart = (part: Part) => async (execution: Execution) =>
    join(await part(execution), await openRight(execution), plan, execution);
  const unmatchedRight: Part = async (execution) => {
    const { table, isMatched } = await openRight(execution);
    const rows = fillAscending(new Int32Array(table.rowCount)).filter((row) => isMatched[row] === 0);
    return viewOf(takeRows(table, execution.scope.copy(rows), execution.scope));
  };
  return [...leftParts.map(joinPart), ...(plan.keepsRight ? [unmatchedRight] : [])];
}

async function join(source: View, right: RightSide, plan: PlanOf<'join'>, execution: Execution): Promise<View> {
  const { scope } = execution;
  const { pairCondition, keepsLeft, keepsRight } = plan;
  const byCode = joinByCode(source, right, plan, scope);
  if (byCode) return byCode;

  const left = await narrow(source, execution);
  let pairs = await pairRows(
    await findPartners(left, right, execution),
    right.chains,
    keepsLeft && !pairCondition,
    execution,
  );
  if (pairCondition) {
    const candidates = filterView(viewOfPairs(left, right.table, pairs, scope), pairCondition);
    const kept = keepPairs(pairs, await selectRows(candidates, execution), scope);
    pairs = keepsLeft ? withUnmatchedLeft(kept, left.table.rowCount, scope) : kept;
  }
  if (keepsRight) markMatched(pairs.rightRows, right.isMatched);
  return viewOfPairs(left, right.table, pairs, scope);
}

function markMatched(rows: Int32Array, isMatched: Uint8Array): void {
  for (let pair = 0; pair < rows.length; pair++) if (rows[pair] !== NO_MATCH) isMatched[rows[pair]] = 1;
}

function viewOfPairs(left: View, right: Table, { leftRows, rightRows }: Pairs, scope: Scope): View {
  const view = leftRows ? withRows(left, leftRows, scope) : left;
  const isComplete = !rightRows.includes(NO_MATCH);
  return withRightColumns(view, right, ({ vector }) =>
    isComplete
      ? pickedColumn({ vector }, () => rightRows, scope)
      : lazyColumn(() => takeOrNull(vector(), rightRows, scope)),
  );
}

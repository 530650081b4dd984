/** The limit operator. */
import { distinctRows } from '../segment/distinct.js';
import { tableOf } from '../segment/table.js';
import { columnOf } from './evaluate.js';
import type { Execution } from './execution.js';
import type { PlanOf } from './plan.js';
import { narrow, selectRows } from './select-rows.js';
import { type Part, resolve, type View, viewOf, withRows } from './view.js';

/** Once the limit is reached, the remaining parts are never opened. */
export function limitParts(parts: readonly Part[], { count, offset = 0 }: PlanOf<'limit'>): Part[] {
  let toSkip = offset;
  let toKeep = count;
  return parts.map((part, index) => async (execution) => {
    if (toKeep === 0 && index > 0) return viewOf(tableOf(0, []));
    const view = await part(execution);
    const rows = await selectRows(view, execution, toSkip + toKeep);
    const kept = rows.subarray(Math.min(toSkip, rows.length));
    toSkip -= rows.length - kept.length;
    toKeep -= kept.length;
    return withRows(view, kept, execution.scope);
  });
}

/** Applies the limit to the rows of each value of `per`. */
export async function limitEach(source: View, plan: PlanOf<'limit'> & { per: object }, execution: Execution) {
  const { count, offset = 0, per } = plan;
  const view = await narrow(source, execution);
  const values = await columnOf(resolve(view, per), view.table, execution);
  const { numbers, examples } = distinctRows(values.vector(), execution.scope);
  const rows = execution.scope.allocate(Int32Array, numbers.length);
  let kept = 0;
  for (let row = 0; row < numbers.length; row++) {
    const place = row - examples[numbers[row]] - offset;
    if (place >= 0 && place < count) rows[kept++] = row;
  }
  return withRows(view, rows.subarray(0, kept), execution.scope);
}

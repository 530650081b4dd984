/** Counts rows as they pass, for the portability warnings that depend on the data. */
import { sumOf } from '../base/collections.js';
import type { Plan, PlanOf } from './plan.js';
import { selectRows } from './select-rows.js';
import { rowsIn } from './spans.js';
import type { Part } from './view.js';

export function watchParts(parts: Part[], plan: PlanOf<'watch'>): Part[] {
  if (plan.needsSeveralSegments && segmentsUnder(plan) <= 1) return parts;
  let allowed = plan.mostRows;
  return parts.map((part) => async (execution) => {
    const view = await part(execution);
    if (allowed < 0) return view;
    const isFiltered = view.conditions.length > 0;
    const isSurelyWithin = parts.length === 1 && rowsIn(view.spans) <= allowed;
    allowed -=
      isFiltered && !isSurelyWithin ? (await selectRows(view, execution, allowed + 1)).length : rowsIn(view.spans);
    if (allowed < 0) execution.warn(plan.warning.code, plan.warning.message);
    return view;
  });
}

function segmentsUnder(plan: Plan): number {
  if (plan.kind === 'scan') return new Set(plan.slices.map(({ segment }) => segment)).size;
  if (plan.kind === 'union') return sumOf(plan.inputs, segmentsUnder);
  if (plan.kind === 'table' || plan.kind === 'external') return 0;
  return segmentsUnder(plan.kind === 'join' ? plan.left : plan.input);
}

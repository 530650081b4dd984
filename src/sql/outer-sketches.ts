/** `sqlFinalizeOuterSketches`: a result column that is a sketch straight from an aggregate shows its estimate. */
import { aggregatorSchema } from '../aggregate/index.js';
import { parseRequest } from '../base/schema.js';
import { JSON_TYPE } from '../base/types.js';
import type { Warn } from '../base/warnings.js';
import type { NamedExpr, Plan } from '../engine/plan.js';
import { cast, column } from '../expression/expr.js';
import { HLL_TYPE, QUANTILES_TYPE, THETA_TYPE } from '../sketch/formats.js';
import type { RelationColumn } from './bind/relation.js';

const AGGREGATORS_BY_TYPE = new Map<string, object>([
  [HLL_TYPE, { type: 'HLLSketchMerge', round: true }],
  [THETA_TYPE, { type: 'thetaSketch' }],
  [QUANTILES_TYPE, { type: 'quantilesDoublesSketch' }],
]);

function comesFromFold(plan: Plan, name: string): boolean {
  if (plan.kind === 'aggregate') return plan.folds.some((fold) => fold.name === name);
  if (plan.kind === 'union') return plan.inputs.every((input) => comesFromFold(input, name));
  const expr = plan.kind === 'project' ? plan.columns.find((each) => each.name === name)?.expr : undefined;
  if (expr && expr.kind !== 'column') return false;
  return 'input' in plan && comesFromFold(plan.input, expr?.name ?? name);
}

/** The estimate is still an opaque value, which prints as JSON. */
export function finalizedSketches(plan: Plan, columns: readonly RelationColumn[], warn: Warn): NamedExpr[] {
  return columns.map(({ id, type }) => {
    const spec = AGGREGATORS_BY_TYPE.get(type);
    if (!spec || !comesFromFold(plan, id)) return { name: id, expr: column(id) };
    const { finalize } = parseRequest(aggregatorSchema, { name: id, fieldName: id, ...spec }, '', warn);
    return { name: id, expr: cast(finalize(column(id)), JSON_TYPE) };
  });
}

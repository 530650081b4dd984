/** Druid shows the result of a function such as MV_SLICE as the array that it was computed as, so no values are `[]`. */
import type { Plan } from '../engine/plan.js';
import { call, column } from '../expression/expr.js';
import { passThrough, type Relation } from './bind/relation.js';
import type { StatementContext } from './bind/statement.js';
import { arrayUnder } from './functions/marked-arrays.js';

/** The same rows, with each such column replaced by its array. */
export function withComputedLists(relation: Relation, statement: StatementContext): Relation {
  let { plan } = relation;
  const columns = relation.columns.map((each) => {
    if (each.type !== 'VARCHAR') return each;
    const id = statement.newId(each.name);
    const extended = withArrayOf(plan, each.id, id);
    plan = extended ?? plan;
    return extended ? { ...each, id } : each;
  });
  return { ...relation, plan, columns };
}

/** Adds the column `name` where `id` is computed, and carries it along. Nothing, unless `id` is such a result. */
function withArrayOf(plan: Plan, id: string, name: string): Plan | undefined {
  if (plan.kind === 'filter' || plan.kind === 'sort' || plan.kind === 'limit' || plan.kind === 'watch') {
    const input = withArrayOf(plan.input, id, name);
    return input && { ...plan, input };
  }
  if (plan.kind !== 'project') return undefined;
  const expr = plan.columns.find((each) => each.name === id)?.expr ?? column(id);
  const array = arrayUnder(expr);
  if (array) return { ...plan, columns: [...plan.columns, { name, expr: call('as_strings', [array]) }] };
  const input = expr.kind === 'column' ? withArrayOf(plan.input, expr.name, name) : undefined;
  return input && { ...plan, input, columns: [...plan.columns, ...passThrough([name])] };
}

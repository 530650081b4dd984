/**
 * A scan in Druid shows two kinds of list as it has them, and not in the type of their column:
 * - the result of a function such as MV_SLICE, as the array that it was computed as, so no values are `[]`
 * - a stored array, with the elements of its own segment, so `[1]` stays `[1]` beside a segment of strings
 */
import { JSON_TYPE } from '../base/types.js';
import type { Plan, PlanOf } from '../engine/plan.js';
import { call, cast, column, columnsOf, type Expr } from '../expression/expr.js';
import { passThrough, type Relation } from './bind/relation.js';
import type { StatementContext } from './bind/statement.js';
import { arrayUnder } from './functions/marked-arrays.js';
import { isSqlArray } from './types.js';

/** The list behind a column that `project` computes as `expr`, if there is one. */
type ListFinder = (expr: Expr, project: PlanOf<'project'>) => Expr | undefined;

const computedList: ListFinder = (expr) => {
  const array = arrayUnder(expr);
  return array && call('as_strings', [array]);
};

/** The projection next to a scan converts each column whose segments differ in type. JSON holds them all as they are. */
const storedList: ListFinder = (expr, { input }) => {
  if (input.kind !== 'scan' || expr.kind === 'column') return undefined;
  const [stored] = columnsOf(expr);
  return cast(column(stored), JSON_TYPE);
};

/** The same rows, with each such column replaced by its list. */
export function withListsAsShown(relation: Relation, statement: StatementContext): Relation {
  let { plan } = relation;
  const columns = relation.columns.map((each) => {
    if (each.type !== 'VARCHAR' && !isSqlArray(each.type)) return each;
    const id = statement.newId(each.name);
    const extended = withListOf(plan, each.id, id, each.type === 'VARCHAR' ? computedList : storedList);
    plan = extended ?? plan;
    return extended ? { ...each, id } : each;
  });
  return { ...relation, plan, columns };
}

/** Adds the column `name` where `id` is computed, and carries it along. Nothing, unless `id` has a list behind it. */
function withListOf(plan: Plan, id: string, name: string, findList: ListFinder): Plan | undefined {
  const keepsRows = plan.kind === 'filter' || plan.kind === 'sort' || plan.kind === 'limit' || plan.kind === 'watch';
  if (keepsRows || (plan.kind === 'unnest' && findList === storedList && plan.column.name !== id)) {
    const input = withListOf(plan.input, id, name, findList);
    return input && { ...plan, input };
  }
  if (plan.kind === 'join' && findList === storedList) {
    const left = withListOf(plan.left, id, name, findList);
    return left && { ...plan, left };
  }
  if (plan.kind !== 'project') return undefined;
  const expr = plan.columns.find((each) => each.name === id)?.expr ?? (plan.keepsInput ? column(id) : undefined);
  const list = expr && findList(expr, plan);
  if (list) return { ...plan, columns: [...plan.columns, { name, expr: list }] };
  const input = expr?.kind === 'column' ? withListOf(plan.input, expr.name, name, findList) : undefined;
  return input && { ...plan, input, columns: [...plan.columns, ...passThrough([name])] };
}

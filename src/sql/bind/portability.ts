/** Warnings for what mini-druid answers and Druid's planner refuses. */

import { TIME_COLUMN } from '../../base/types.js';
import { joinKeyOf, sideFinder } from '../../engine/optimize/join-keys.js';
import type { Plan, SortKey } from '../../engine/plan.js';
import { conjunctsOf, type Expr } from '../../expression/expr.js';
import type { Call, Node, Select } from '../syntax/tree.js';
import type { Origin, Relation } from './relation.js';
import type { StatementContext } from './statement.js';

export function isReadInPlace({ origin }: Pick<Relation, 'origin'>): boolean {
  return origin === 'table' || origin === 'direct';
}

export function isTimeOf({ columns }: Relation, expr: Expr): boolean {
  return expr.kind === 'column' && columns.some(({ name, id }) => name === TIME_COLUMN && id === expr.name);
}

/** For rows that Druid would hold in its Broker's memory. */
export function heldInMemory(input: Plan, { settings: { maxSubqueryRows } }: StatementContext): Plan {
  if (maxSubqueryRows < 0) return input;
  const message = `A subquery has more than ${maxSubqueryRows} rows; raise context.maxSubqueryRows`;
  return { kind: 'watch', input, mostRows: maxSubqueryRows, warning: { code: 'subquery-rows', message } };
}

/** The plan of a relation that a query does more with than to pass it on. */
export function consumed(relation: Relation, statement: StatementContext): Plan {
  const { plan, origin } = relation;
  if (origin === 'union') {
    const cure = 'unite whole tables, as TABLE(APPEND(...)) does, and filter or group afterwards';
    statement.session.warn('nested-union', `A subquery is a UNION ALL of more than plain columns of tables; ${cure}`);
  }
  return origin === 'groups' || origin === 'subquery' ? heldInMemory(plan, statement) : plan;
}

export function warnOfScanOrder(rows: Relation, keys: readonly SortKey[], { session }: StatementContext): void {
  if (!isReadInPlace(rows) || keys.every(({ expr }) => isTimeOf(rows, expr))) return;
  const cure = 'group by the columns that you select';
  session.warn('scan-order', `Rows that are not grouped are ordered by more than __time; ${cure}`);
}

/** One of the conditions that AND joins, as written and as bound. */
export interface Conjunct {
  readonly node: Node;
  readonly expr: Expr;
}

/** Druid plans an exact distinct count as a grouping of its own, which rules out these. */
export function warnOfExactDistinct(select: Select, aggregates: readonly Call[], { session }: StatementContext): void {
  const distinct = aggregates.filter(({ isDistinct }) => isDistinct);
  if (session.useApproximateCountDistinct || !distinct.some(({ name }) => name === 'COUNT')) return;
  const hasSets = select.groupBy?.some(({ kind }) => kind !== 'keys');
  if (!hasSets && !distinct.some(({ name }) => name === 'STRING_AGG' || name === 'LISTAGG')) return;
  const cure = 'count in a subquery, or leave useApproximateCountDistinct on';
  session.warn('sql-feature', `An exact COUNT(DISTINCT) is beside grouping sets or STRING_AGG(DISTINCT); ${cure}`);
}

/** Druid can apply an inner join's other conditions afterwards, but not an outer join's. */
export function warnOfOuterJoin(conjuncts: readonly Conjunct[], right: Relation, { session }: StatementContext): void {
  const sideOf = sideFinder(right.columns.map(({ id }) => id));
  const isPortable = ({ node, expr }: Conjunct) => {
    const side = sideOf(expr);
    if (side === 'right') return node.kind === 'call' && node.name === '=';
    return side === 'neither' || conjunctsOf(expr).every((part) => joinKeyOf(part, sideOf));
  };
  if (conjuncts.every(isPortable)) return;
  const cure = 'move the other conditions into a subquery';
  session.warn('join-condition', `An outer join's condition is more than equalities between its sides; ${cure}`);
}

/** Druid joins and unnests the rows of the left side where it reads them. */
export function originOfJoin(left: Relation): Origin {
  if (left.origin === 'system') return 'system';
  return isReadInPlace(left) ? 'direct' : 'subquery';
}

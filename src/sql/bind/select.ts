/** Plans one SELECT in SQL's order: FROM, WHERE, GROUP BY, HAVING, windows, QUALIFY, DISTINCT and ORDER BY. */
import { isDeepStrictEqual } from 'node:util';
import { filtered, type Plan, type SortKey } from '../../engine/plan.js';
import { column, columnsOf, type Expr } from '../../expression/expr.js';
import type { Select } from '../syntax/tree.js';
import { bindClauses, type Clauses, type Output } from './clauses.js';
import { type Correlation, withDomainFor } from './correlation.js';
import { Grouping } from './grouping.js';
import type { Page } from './ordering.js';
import { consumed, heldInMemory, isReadInPlace, isTimeOf, warnOfScanOrder } from './portability.js';
import { asColumn, type Origin, passThrough, type Relation, type Surroundings, sorted } from './relation.js';
import type { StatementContext } from './statement.js';
import { asTopN } from './top-n.js';

/** The rows are yet to be sorted by `order`, which reads columns that the plan has besides the relation's. */
export interface Selection extends Relation {
  readonly order: readonly SortKey[];
  readonly reversesTies?: boolean;
}

/** A SELECT, planned as far as some clause. */
interface Draft {
  readonly plan: Plan;
  readonly origin: Origin;
  readonly outputs: readonly Output[];
  /** What ORDER BY asks for. */
  readonly order: readonly SortKey[];
  /** The order that Druid leaves the rows in, if the plan does not. */
  readonly ties: readonly SortKey[];
}

export async function bindSelect(
  select: Select,
  page: Page,
  from: Relation,
  surroundings: Surroundings,
): Promise<Selection> {
  const { statement } = surroundings;
  const clauses = await bindClauses(select, page.orderBy, from, surroundings);
  const { where, grouping, outputs, attachments } = clauses;
  const input = inputPlan(select, clauses, from, statement);
  const rows = withDomainFor(clauses.scope, { ...from, plan: input }, surroundings.correlation);
  const correlation = rows.carriesDomain ? surroundings.correlation : undefined;

  const passing = filtered(await attachments.inWhere.attachTo(rows.plan), where);
  const order = page.isOrdered ? clauses.orderBy.flatMap(({ keys }) => keys) : [];
  let draft: Draft = {
    plan: await attachments.overRows.attachTo(passing),
    origin: from.origin,
    outputs,
    order,
    ties: [],
  };
  if (statement.settings.skipEmptyBuckets === false && isTimeseries(draft, clauses))
    grouping?.keepEmptyBuckets(draft.plan);
  if (grouping) draft = await applyGrouping(draft, grouping, clauses, correlation);
  if (!clauses.windows.isEmpty) draft = applyWindows(draft, clauses, correlation, statement);
  draft = { ...draft, plan: filtered(draft.plan, clauses.qualify) };
  const distinct = select.isDistinct ? new Grouping(statement, [], from) : undefined;
  if (distinct) draft = applyDistinct(draft, distinct, clauses, correlation, statement);
  const onlyGrouping = grouping && distinct ? undefined : (grouping ?? distinct);
  if (onlyGrouping && isReadInPlace(from)) draft = applyTopN(draft, onlyGrouping, clauses, page, statement);

  warnOfScanOrder({ ...from, origin: draft.origin }, draft.order, statement);
  // Druid reads a table backwards to order it by descending time.
  const [first] = draft.order;
  const reversesTies = draft.origin === 'table' && order.length === 1 && first.descending && isTimeOf(from, first.expr);
  return { ...project(draft, correlation, statement), reversesTies };
}

/** Druid streams the groups of a subquery into another grouping, and merges a plain `SELECT *` with its subquery. */
function inputPlan(select: Select, clauses: Clauses, from: Relation, statement: StatementContext): Plan {
  const { where, grouping, windows } = clauses;
  const regroups = from.origin === 'groups' && (grouping !== undefined || select.isDistinct);
  const onlyProjects = !where && !grouping && windows.isEmpty && !select.isDistinct;
  return regroups || onlyProjects ? from.plan : consumed(from, statement);
}

/** A query of the system's tables stays in their engine, whatever it does. */
function originAfter({ origin }: Draft, step: Origin): Origin {
  return origin === 'system' ? origin : step;
}

/** Whether Druid would run the statement as a timeseries, should its one key be a time bucket. */
function isTimeseries({ order }: Draft, { grouping, having, windows }: Clauses): boolean {
  const key = grouping?.onlyKey;
  return (
    key !== undefined && !having && windows.isEmpty && order.every(({ expr }) => isDeepStrictEqual(expr, key.expr))
  );
}

/** Druid's planner adds to the SELECT list whatever else ORDER BY reads. */
function selectedOfGroups({ outputs, orderBy, windows }: Clauses): Expr[] {
  const selected = outputs.map(({ expr }) => expr);
  for (const { value } of orderBy) {
    if (!selected.some((expr) => isDeepStrictEqual(expr, value.expr))) selected.push(value.expr);
  }
  return selected.filter((expr) => !windows.computes(expr));
}

async function applyGrouping(draft: Draft, grouping: Grouping, clauses: Clauses, correlation?: Correlation) {
  grouping.arrangeKeys(selectedOfGroups(clauses));
  const groups = grouping.plan(draft.plan, correlation);
  const plan = filtered(await clauses.attachments.overGroups.attachTo(groups, grouping.rewrite), clauses.having);
  return { ...draft, plan, origin: originAfter(draft, 'groups'), ties: grouping.order };
}

function applyWindows(
  draft: Draft,
  { windows }: Clauses,
  correlation: Correlation | undefined,
  statement: StatementContext,
): Draft {
  const rows = heldInMemory(sorted(draft.plan, draft.ties), statement);
  return { ...draft, plan: windows.plan(rows, correlation?.row), origin: originAfter(draft, 'subquery'), ties: [] };
}

function applyDistinct(
  draft: Draft,
  distinct: Grouping,
  { orderBy }: Clauses,
  correlation: Correlation | undefined,
  statement: StatementContext,
): Draft {
  distinct.groupByAll(draft.outputs);
  for (const item of orderBy) {
    if ([...columnsOf(distinct.rewrite(item.value.expr))].every((id) => distinct.hasKey(id))) continue;
    throw statement.error(item, 'This is not in the select clause, so SELECT DISTINCT cannot be ordered by it; add it');
  }
  const rewritten = <Item extends Pick<Output, 'expr'>>(item: Item) => ({ ...item, expr: distinct.rewrite(item.expr) });
  return {
    plan: distinct.plan(draft.plan, correlation),
    origin: originAfter(draft, 'groups'),
    outputs: draft.outputs.map(rewritten),
    order: draft.order.map(rewritten),
    ties: distinct.order,
  };
}

function applyTopN(draft: Draft, grouping: Grouping, clauses: Clauses, page: Page, statement: StatementContext): Draft {
  const key = grouping.onlyKey;
  if (!key || draft.order.length !== 1 || clauses.having || !clauses.windows.isEmpty) return draft;
  const { type, expr } = clauses.orderBy[0].value;
  const ranking = { groups: draft.plan, key, rankedBy: { type, expr: grouping.rewrite(expr) }, order: draft.order[0] };
  return { ...draft, ...asTopN(ranking, page, statement.settings) };
}

function project(draft: Draft, correlation: Correlation | undefined, statement: StatementContext): Selection {
  const columns = draft.outputs.map(({ name, type }) => ({ name, type, id: statement.newId(name) }));
  const { computedColumns } = statement.session;
  for (const [index, { expr }] of draft.outputs.entries()) {
    if (expr.kind !== 'column' || computedColumns.has(expr.name)) computedColumns.add(columns[index].id);
  }
  const sortKeys = [...draft.order, ...draft.ties].map((key) => ({ key, id: statement.newId('order') }));
  const projected = [
    ...columns.map(({ id }, index) => ({ name: id, expr: asColumn(draft.outputs[index]) })),
    ...sortKeys.map(({ key, id }) => ({ name: id, expr: key.expr })),
    ...passThrough(correlation?.ids ?? []),
  ];
  return {
    plan: { kind: 'project', input: draft.plan, columns: projected },
    columns,
    origin: draft.origin,
    order: sortKeys.map(({ key, id }) => ({ ...key, expr: column(id) })),
    carriesDomain: correlation !== undefined,
  };
}

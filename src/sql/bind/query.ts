/** Binds a query: its common tables, its body, and its ORDER BY, LIMIT and OFFSET. */
import type { Plan } from '../../engine/plan.js';
import type { CommonTable, Query, QueryBody, Select } from '../syntax/tree.js';
import { bindFrom } from './from.js';
import { bindInteger, isPartial, type Page } from './ordering.js';
import { type CommonTableEntry, type Relation, type Surroundings, sorted } from './relation.js';
import { bindSelect, type Selection } from './select.js';
import { combineRelations } from './set-operation.js';
import type { StatementContext } from './statement.js';
import { bindValues, ONE_ROW } from './values.js';

const NO_LIMIT = Number.POSITIVE_INFINITY;

/** What the reader of a query's rows asks for, besides what the query itself says. */
type Demand = Pick<Page, 'isOrdered' | 'count'>;

/** The query that is the whole statement. */
export function bindOutermostQuery(query: Query, statement: StatementContext, isProbe = false): Promise<Relation> {
  const demand = { isOrdered: true, count: statement.settings.sqlOuterLimit ?? NO_LIMIT };
  return bindQuery(query, { statement, commonTables: new Map(), bindQuery, isProbe }, demand);
}

async function bindQuery(
  query: Query,
  outer: Surroundings,
  demand: Demand = { isOrdered: false, count: NO_LIMIT },
): Promise<Relation> {
  const { surroundings, entries } = withCommonTables(query.with, outer);
  const page = pageOf(query, demand, outer.statement);
  const selection = await bindOrderedBody(query.body, page, surroundings);
  // A mistake in a common table is refused even if nothing reads it.
  for (const entry of entries.toReversed()) {
    if (!entry.isUsed) await bindQuery(entry.table.query, { ...entry.surroundings, isProbe: true });
  }
  return applyPage(selection, page, surroundings);
}

/** Each common table can read those before it. */
function withCommonTables(tables: readonly CommonTable[], outer: Surroundings) {
  const entries: CommonTableEntry[] = [];
  let surroundings = outer;
  for (const table of tables) {
    const entry = { table, surroundings, isUsed: false };
    entries.push(entry);
    surroundings = { ...surroundings, commonTables: new Map([...surroundings.commonTables, [table.name, entry]]) };
  }
  return { surroundings, entries };
}

function pageOf(query: Query, demand: Demand, statement: StatementContext): Page {
  const offset = query.offset ? bindInteger(query.offset, 'OFFSET', 0, statement) : 0;
  const count = Math.min(demand.count, query.limit ? bindInteger(query.limit, 'LIMIT', 0, statement) : NO_LIMIT);
  return { orderBy: query.orderBy, isOrdered: demand.isOrdered || isPartial({ offset, count }), offset, count };
}

function applyPage(
  { order, reversesTies, ...relation }: Selection,
  page: Page,
  { correlation }: Surroundings,
): Relation {
  // In a correlated subquery, each outer row has a page of its own.
  const per = isPartial(page) && relation.carriesDomain ? correlation?.row : undefined;
  const keys = per ? [{ expr: per }, ...order] : order;
  const input: Plan = reversesTies
    ? { kind: 'sort', input: relation.plan, keys, reversesTies }
    : sorted(relation.plan, keys);
  if (!isPartial(page)) return { ...relation, plan: input };
  const origin = relation.origin === 'groups' || relation.origin === 'system' ? relation.origin : 'subquery';
  return { ...relation, origin, plan: { kind: 'limit', input, count: page.count, offset: page.offset, per } };
}

async function bindOrderedBody(body: QueryBody, page: Page, surroundings: Surroundings): Promise<Selection> {
  if (body.kind === 'select') {
    const from = body.from ? await bindFrom(body.from, surroundings) : ONE_ROW;
    return bindSelect(body, page, from, surroundings);
  }
  const isReordered = page.orderBy.length > 0;
  const rows = await bindBody(body, page.isOrdered && !isReordered, surroundings);
  if (!isReordered) return { ...rows, order: [] };
  if (body.kind === 'setOperation') {
    surroundings.statement.session.warn('set-operation', 'ORDER BY follows a UNION; order each of its parts instead');
  }
  return bindSelect(selectAll(body), page, rows, surroundings);
}

function selectAll({ at }: QueryBody): Select {
  return { kind: 'select', at, isDistinct: false, items: [{ kind: 'star', qualifier: [], at }], windows: [] };
}

async function bindBody(body: QueryBody, isOrdered: boolean, surroundings: Surroundings): Promise<Relation> {
  switch (body.kind) {
    case 'select':
      return bindQuery({ at: body.at, with: [], body, orderBy: [] }, surroundings);
    case 'parenthesized':
      return bindQuery(body.query, surroundings, { isOrdered, count: NO_LIMIT });
    case 'values':
      return bindValues(body, surroundings.statement);
    case 'setOperation': {
      const left = await bindBody(body.left, false, surroundings);
      const right = await bindBody(body.right, false, surroundings);
      return combineRelations(body, [left, right], surroundings);
    }
  }
}

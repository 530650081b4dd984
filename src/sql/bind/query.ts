/** Binds a query: its common tables, its body, and its ORDER BY, LIMIT and OFFSET. */
import { notSupported } from '../../base/errors.js';
import { filtered, type NamedFold, type Plan } from '../../engine/plan.js';
import { and, column, FALSE, not, TRUE } from '../../expression/expr.js';
import { vectorOf } from '../../segment/build-vector.js';
import { tableOf } from '../../segment/table.js';
import { castTo, commonSqlType } from '../cast.js';
import type { Node, Placed, Query, QueryBody, Select } from '../syntax/tree.js';
import { nativeTypeOf, type SqlType } from '../types.js';
import { joined } from './correlation.js';
import { ExpressionBinder } from './expression.js';
import { bindFrom, ONE_ROW } from './from.js';
import { bindCount } from './ordering.js';
import { passThrough, type Relation, referenceTo, Scope, type Surroundings, whole } from './relation.js';
import { SelectBinder, type Selection } from './select.js';

type SetOperation = Extract<QueryBody, { kind: 'setOperation' }>;

export async function bindQuery(query: Query, outer: Surroundings): Promise<Relation> {
  const surroundings = query.with.reduce(
    (before: Surroundings, table) => ({
      ...before,
      commonTables: new Map([...before.commonTables, [table.name, { table, surroundings: before }]]),
    }),
    outer,
  );
  const { statement, correlation } = surroundings;
  const { order, ...relation } = await bindOrderedBody(query, surroundings);
  const offset = query.offset ? bindCount(query.offset, 'OFFSET', statement) : 0;
  const count = query.limit ? bindCount(query.limit, 'LIMIT', statement) : Number.POSITIVE_INFINITY;
  const isLimited = offset > 0 || query.limit !== undefined;
  const per = isLimited && relation.carriesDomain ? correlation?.row : undefined;
  const keys = per ? [{ expr: per }, ...order] : order;
  const input: Plan = keys.length > 0 ? { kind: 'sort', input: relation.plan, keys } : relation.plan;
  return { ...relation, plan: isLimited ? { kind: 'limit', input, count, offset, per } : input };
}

async function bindOrderedBody({ body, orderBy }: Query, surroundings: Surroundings): Promise<Selection> {
  if (body.kind === 'select') {
    const from = body.from ? await bindFrom(body.from, surroundings) : ONE_ROW;
    return new SelectBinder(body, orderBy, from, surroundings).bind();
  }
  const rows = await bindBody(body, surroundings);
  if (orderBy.length === 0) return { ...rows, order: [] };
  if (body.kind === 'setOperation') {
    surroundings.statement.session.warn('set-operation', 'ORDER BY follows a UNION; order each of its parts instead');
  }
  const { at } = body;
  const from = { kind: 'table', path: [], at } as const;
  const all: Select = {
    kind: 'select',
    at,
    isDistinct: false,
    items: [{ kind: 'star', qualifier: [], at }],
    from,
    windows: [],
  };
  return new SelectBinder(all, orderBy, rows, surroundings).bind();
}

function bindBody(body: QueryBody, surroundings: Surroundings): Promise<Relation> | Relation {
  switch (body.kind) {
    case 'select':
      return bindQuery({ at: body.at, with: [], body, orderBy: [] }, surroundings);
    case 'parenthesized':
      return bindQuery(body.query, surroundings);
    case 'values':
      return bindValues(body.rows, body, surroundings);
    case 'setOperation':
      return bindSetOperation(body, surroundings);
  }
}

function bindValues(rows: readonly (readonly Node[])[], place: Placed, { statement }: Surroundings): Relation {
  const { session, execution } = statement;
  if (rows.some((row) => row.length !== rows[0].length))
    throw statement.error(place, 'The rows of VALUES differ in length');
  const binder = new ExpressionBinder(statement, { name: 'VALUES', scope: new Scope([]) });
  const columns = rows[0].map((_, index) => {
    const cells = rows.map((row) => binder.value(row[index]));
    const type = statement.at(place, () => commonSqlType(cells.map((cell) => cell.type)));
    const values = cells.map((cell) => session.constantOf(castTo(cell, type, session).expr) ?? null);
    const name = `EXPR$${index}`;
    return { name, id: statement.newId(name), type, vector: vectorOf(nativeTypeOf(type), values, execution.scope) };
  });
  return {
    plan: {
      kind: 'table',
      table: tableOf(
        rows.length,
        columns.map(({ id, vector }) => [id, vector]),
      ),
    },
    columns,
  };
}

async function bindSetOperation(body: SetOperation, surroundings: Surroundings): Promise<Relation> {
  const { statement, correlation } = surroundings;
  const { operator, isAll } = body;
  if (isAll && operator !== 'UNION') throw notSupported(`${operator} ALL`);
  const sides = [await bindBody(body.left, surroundings), await bindBody(body.right, surroundings)];
  const [left, right] = sides;
  if (left.columns.length !== right.columns.length) {
    const counts = `${left.columns.length} and ${right.columns.length}`;
    throw statement.error(body.right, `Column count mismatch in ${operator}: its sides have ${counts} columns`);
  }
  const carried = sides.some((side) => side.carriesDomain) ? correlation : undefined;
  const columns = left.columns.map(({ name, type }, index) => {
    const common: SqlType = statement.at(body.right, () => commonSqlType([type, right.columns[index].type]));
    return { name, id: statement.newId(name), type: common };
  });
  const isRight = statement.newId('is right');
  const inputs = sides.map((side): Plan => {
    const converted = columns.map(({ id, type }, index) => ({
      name: id,
      expr: whole(castTo(referenceTo(side.columns[index]), type, statement.session).expr),
    }));
    const input = carried && !side.carriesDomain ? joined(side.plan, carried.domain) : side.plan;
    const marker = { name: isRight, expr: side === right ? TRUE : FALSE };
    return { kind: 'project', input, columns: [...converted, ...passThrough(carried?.ids ?? []), marker] };
  });
  const union: Plan = { kind: 'union', inputs };
  if (isAll) return { plan: union, columns, carriesDomain: carried !== undefined };

  statement.session.warn('set-operation', `The statement uses ${operator}; use UNION ALL, a join or a subquery`);
  const extreme = (kind: 'min' | 'max'): NamedFold => ({
    name: statement.newId(kind),
    fold: { kind, type: 'LONG', input: column(isRight) },
  });
  const [least, greatest] = [extreme('min'), extreme('max')];
  const [isOnLeft, isOnRight] = [not(column(least.name)), column(greatest.name)];
  const condition = { UNION: undefined, INTERSECT: and([isOnLeft, isOnRight]), EXCEPT: not(isOnRight) }[operator];
  const keys = passThrough([...(carried?.ids ?? []), ...columns.map(({ id }) => id)]);
  const input = filtered({ kind: 'aggregate', input: union, keys, folds: [least, greatest] }, condition);
  return { plan: { kind: 'sort', input, keys }, columns, carriesDomain: carried !== undefined };
}

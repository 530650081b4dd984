/** Binds a FROM clause. */
import { invalidInput, notSupported } from '../../base/errors.js';
import { extended, filtered, type Plan } from '../../engine/plan.js';
import { and, anyValue, type Expr } from '../../expression/expr.js';
import { tableOf } from '../../segment/table.js';
import type { From } from '../syntax/tree.js';
import { sqlElementOf } from '../types.js';
import { joined } from './correlation.js';
import { ExpressionBinder } from './expression.js';
import { type Relation, type RelationColumn, Scope, type Surroundings, whole } from './relation.js';
import { attachAll, type PendingSubquery, Subqueries } from './subquery.js';
import { bindDataSources, bindTable } from './tables.js';

type FromOf<Kind extends From['kind']> = Extract<From, { kind: Kind }>;

export const ONE_ROW: Relation = { plan: { kind: 'table', table: tableOf(1, []) }, columns: [] };

export async function bindFrom(from: From, surroundings: Surroundings): Promise<Relation> {
  const { statement, bindQuery } = surroundings;
  if (unnestIn(from)) return bindUnnest(ONE_ROW, from, surroundings);
  switch (from.kind) {
    case 'table':
      return (await bindCommonTable(from, surroundings)) ?? statement.at(from, () => bindTable(from.path, statement));
    case 'subquery':
      return bindQuery(from.query, surroundings);
    case 'function':
      return statement.at(from, () => bindTableFunction(from, surroundings));
    case 'aliased': {
      const source = await bindFrom(from.source, surroundings);
      return { ...source, columns: statement.at(from, () => renamed(source.columns, from.alias, from.columnNames)) };
    }
    default:
      return bindJoin(from as FromOf<'join'>, surroundings);
  }
}

function renamed(columns: readonly RelationColumn[], alias: string, names?: readonly string[]): RelationColumn[] {
  if (names && names.length !== columns.length) {
    throw invalidInput('', `'${alias}' has ${columns.length} columns, but its list of names has ${names.length}`);
  }
  return columns.map((each, index) => ({ ...each, name: names?.[index] ?? each.name, qualifier: [alias] }));
}

async function bindCommonTable({ path }: FromOf<'table'>, { commonTables, correlation, isProbe }: Surroundings) {
  const found = path.length === 1 ? commonTables.get(path[0]) : undefined;
  if (!found) return undefined;
  const { table, surroundings } = found;
  // It can be correlated only if it was written inside the same subquery.
  const own = surroundings.correlation === correlation ? correlation : undefined;
  const relation = await surroundings.bindQuery(table.query, { ...surroundings, correlation: own, isProbe });
  return {
    ...relation,
    columns: surroundings.statement.at(table, () => renamed(relation.columns, table.name, table.columnNames)),
  };
}

function bindTableFunction({ name, args }: FromOf<'function'>, { statement }: Surroundings): Relation {
  if (name.toUpperCase() !== 'APPEND') throw notSupported(`The table function ${name}`);
  if (args.length === 0) throw invalidInput('', 'APPEND needs the name of at least one table');
  const names = args.map(({ value }) => {
    if (value.kind !== 'string')
      throw statement.error(value, 'Each argument of APPEND must be the name of a table, in single quotes');
    return value.value;
  });
  return bindDataSources(names, statement);
}

function unnestIn(from: From): FromOf<'unnest'> | undefined {
  if (from.kind === 'aliased') return unnestIn(from.source);
  return from.kind === 'unnest' ? from : undefined;
}

/** UNNEST reads the columns to its left. */
async function bindUnnest(left: Relation, from: From, surroundings: Surroundings): Promise<Relation> {
  const { statement } = surroundings;
  const node = unnestIn(from) as FromOf<'unnest'>;
  if (node.withOrdinality || node.values.length !== 1) {
    throw statement.error(node, 'UNNEST takes exactly one array, and no WITH ORDINALITY');
  }
  const scope = new Scope(left.columns);
  const subqueries = new Subqueries(scope, surroundings);
  await subqueries.prepare(node.values);
  const pending: PendingSubquery[] = [];
  const clause = { name: 'UNNEST', scope, subquery: subqueries.binderInto(pending) };
  const { expr, type } = new ExpressionBinder(statement, clause).value(node.values[0]);
  if (sqlElementOf(type) === type && type !== 'COMPLEX<json>' && type !== 'VARCHAR') {
    throw statement.error(node, `Cannot apply 'UNNEST' to a value of type ${type}; give it an array`);
  }
  const added: RelationColumn = { name: 'EXPR$0', id: statement.newId('element'), type: sqlElementOf(type) };
  const columns =
    from.kind === 'aliased'
      ? statement.at(from, () => renamed([added], from.alias, from.columnNames ?? [from.alias]))
      : [added];
  // The values of a multi-value column need not become an array first.
  const values = expr.kind === 'call' && expr.name === 'mv_to_array' ? expr.args[0] : expr;
  const plan: Plan = {
    kind: 'unnest',
    input: await attachAll(left.plan, pending),
    column: { name: added.id, expr: whole(values) },
  };
  return { ...left, plan, columns: [...left.columns, ...columns] };
}

async function bindJoin(from: FromOf<'join'>, surroundings: Surroundings): Promise<Relation> {
  const { statement } = surroundings;
  const left = await bindFrom(from.left, surroundings);
  const keepsLeft = from.type === 'LEFT' || from.type === 'FULL';
  const keepsRight = from.type === 'RIGHT' || from.type === 'FULL';
  if (unnestIn(from.right)) {
    if (keepsLeft || keepsRight)
      throw statement.error(from.right, 'UNNEST can only be cross joined; use a comma or CROSS JOIN');
    const unnested = await bindUnnest(left, from.right, surroundings);
    return { ...unnested, plan: filtered(unnested.plan, await bindOn(from, unnested.columns, surroundings)) };
  }
  const right = await bindFrom(from.right, surroundings);
  if ((left.carriesDomain && (right.carriesDomain || keepsRight)) || (right.carriesDomain && keepsLeft)) {
    throw notSupported('A reference to the outer query from this side of a join');
  }
  const common = left.columns.filter(
    ({ name, isMerged }) => !isMerged && right.columns.some((other) => other.name === name),
  );
  const using = from.isNatural ? common.map(({ name }) => name) : from.using;
  const columns = [...left.columns, ...right.columns];
  const shared = { carriesDomain: left.carriesDomain || right.carriesDomain, isStored: left.isStored };
  if (!using) {
    return {
      ...shared,
      columns,
      plan: joined(left.plan, right.plan, await bindOn(from, columns, surroundings), keepsLeft, keepsRight),
    };
  }

  const binder = new ExpressionBinder(statement, { name: 'USING', scope: new Scope([]) });
  const pairs = using.map((name) =>
    [left, right].map((side) => statement.at(from, () => new Scope(side.columns).get([name]))),
  );
  const equal = pairs.map((pair) => anyValue(statement.at(from, () => binder.apply('=', pair, from)).expr));
  const merged = using.map((name, index) => {
    const { expr, type } = keepsRight ? binder.apply('COALESCE', pairs[index], from) : pairs[index][0];
    return { name, id: statement.newId(name), type, expr };
  });
  const plan = extended(
    joined(left.plan, right.plan, and(equal), keepsLeft, keepsRight),
    merged.map(({ id, expr }) => ({ name: id, expr })),
  );
  return {
    ...shared,
    plan,
    columns: [...merged, ...columns.map((each) => ({ ...each, isMerged: each.isMerged || using.includes(each.name) }))],
  };
}

async function bindOn(
  { on }: FromOf<'join'>,
  columns: readonly RelationColumn[],
  surroundings: Surroundings,
): Promise<Expr | undefined> {
  if (!on) return undefined;
  const scope = new Scope(columns, surroundings.correlation);
  const subqueries = new Subqueries(scope, surroundings);
  await subqueries.prepare([on]);
  const pending: PendingSubquery[] = [];
  const clause = { name: 'the ON clause', scope, subquery: subqueries.binderInto(pending) };
  const condition = new ExpressionBinder(surroundings.statement, clause).condition(on);
  if (scope.reachesOut || (pending.length > 0 && !surroundings.isProbe))
    throw notSupported('A correlation in the ON clause of a join');
  return condition;
}

/** Joins two relations, by ON, by USING or by nothing. */
import { notSupported } from '../../base/errors.js';
import { extended, filtered, type Plan } from '../../engine/plan.js';
import { and, anyValue, type Expr } from '../../expression/expr.js';
import type { From, Node } from '../syntax/tree.js';
import { withDomainFor } from './correlation.js';
import { ExpressionBinder } from './expression.js';
import { consumed, heldInMemory, originOfJoin, warnOfOuterJoin } from './portability.js';
import { joined, type Relation, type RelationColumn, type Surroundings } from './relation.js';
import { Scope } from './scope.js';
import type { StatementContext } from './statement.js';
import { Attachments, Subqueries } from './subquery.js';
import { conjunctsIn } from './walk.js';

export type Join = Extract<From, { kind: 'join' }>;

/** `implied` is a condition that holds besides the written one. */
export async function joinRelations(
  join: Join,
  left: Relation,
  right: Relation,
  surroundings: Surroundings,
  implied?: Expr,
): Promise<Relation> {
  const { statement } = surroundings;
  const keepsLeft = join.type === 'LEFT' || join.type === 'FULL';
  const keepsRight = join.type === 'RIGHT' || join.type === 'FULL';
  if ((left.carriesDomain && (right.carriesDomain || keepsRight)) || (right.carriesDomain && keepsLeft)) {
    throw notSupported('A reference to the outer query from this side of a join');
  }
  refuseRepeatedTable(join, left, right, statement);
  // The right side is run apart, so a filter above the join reads plain values.
  for (const { id } of right.columns) statement.session.computedColumns.delete(id);
  const columns = [...left.columns, ...right.columns];
  const joinBy = (conditions: readonly Expr[]): Relation => {
    const pairCondition = and(implied ? [implied, ...conditions] : conditions);
    return {
      plan: joined(consumed(left, statement), rightSide(right, statement), { pairCondition, keepsLeft, keepsRight }),
      columns,
      origin: originOfJoin(left),
      carriesDomain: left.carriesDomain || right.carriesDomain,
    };
  };

  const using = join.isNatural ? sharedNames(left, right) : join.using;
  if (using) {
    const merged = statement.at(join, () => using.map((name) => mergeColumn(name, [left, right], join, statement)));
    return withMerged(joinBy(merged.map(({ equality }) => equality)), merged);
  }
  if (!join.on || (!keepsLeft && !keepsRight)) return filterByOn(join, joinBy([]), surroundings);
  const { conjuncts, condition, scope, attachments } = await bindOn(join.on, columns, surroundings);
  if (scope.reachesOut || !attachments.isEmpty) throw notSupported('A correlation in the ON clause of an outer join');
  warnOfOuterJoin(conjuncts, right, statement);
  return joinBy([condition]);
}

/** The ON clause of an inner join is a filter on all its pairs. */
export async function filterByOn({ on }: Join, pairs: Relation, surroundings: Surroundings): Promise<Relation> {
  if (!on) return pairs;
  const { condition, scope, attachments } = await bindOn(on, pairs.columns, surroundings);
  const rows = withDomainFor(scope, pairs, surroundings.correlation);
  return { ...rows, plan: filtered(await attachments.attachTo(rows.plan), condition) };
}

async function bindOn(on: Node, columns: readonly RelationColumn[], surroundings: Surroundings) {
  const scope = new Scope(columns, surroundings.correlation);
  const attachments = new Attachments();
  const subqueries = await Subqueries.prepare([on], scope, surroundings);
  const clause = { name: 'the ON clause', scope, subquery: subqueries.binderInto(attachments) };
  const binder = new ExpressionBinder(surroundings.statement, clause);
  const conjuncts = conjunctsIn(on).map((node) => ({ node, expr: binder.condition(node) }));
  return { conjuncts, condition: and(conjuncts.map(({ expr }) => expr)), scope, attachments };
}

/** Druid turns even a table on the right of a join into a subquery. */
function rightSide(right: Relation, statement: StatementContext): Plan {
  return right.origin === 'table' ? heldInMemory(right.plan, statement) : consumed(right, statement);
}

function refuseRepeatedTable(join: Join, left: Relation, right: Relation, statement: StatementContext): void {
  const tablesOf = ({ columns }: Relation) => new Set(columns.flatMap(({ qualifier }) => qualifier?.slice(-1) ?? []));
  const leftTables = tablesOf(left);
  const repeated = [...tablesOf(right)].find((name) => leftTables.has(name));
  if (repeated === undefined) return;
  throw statement.error(join.right, `Duplicate relation name '${repeated}' in FROM clause; give one of them an alias`);
}

function sharedNames(left: Relation, right: Relation): string[] {
  const rightScope = new Scope(right.columns);
  return left.columns.filter(({ name, isMerged }) => !isMerged && rightScope.has(name)).map(({ name }) => name);
}

/** The one column that USING makes of a column of each side. */
interface MergedColumn extends RelationColumn {
  readonly expr: Expr;
  readonly equality: Expr;
}

function mergeColumn(name: string, sides: readonly Relation[], join: Join, statement: StatementContext): MergedColumn {
  const binder = new ExpressionBinder(statement, { name: 'USING', scope: new Scope([]) });
  const pair = sides.map((side) => new Scope(side.columns).get([name]));
  const isLeftAlwaysThere = join.type !== 'RIGHT' && join.type !== 'FULL';
  const { expr, type } = isLeftAlwaysThere ? pair[0] : binder.apply('COALESCE', pair, join);
  return { name, id: statement.newId(name), type, expr, equality: anyValue(binder.apply('=', pair, join).expr) };
}

function withMerged(pairs: Relation, merged: readonly MergedColumn[]): Relation {
  const names = new Set(merged.map(({ name }) => name));
  const own = pairs.columns.map((each) => (names.has(each.name) ? { ...each, isMerged: true } : each));
  const computed = merged.map(({ id, expr }) => ({ name: id, expr }));
  return { ...pairs, plan: extended(pairs.plan, computed), columns: [...merged, ...own] };
}

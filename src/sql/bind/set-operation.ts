/** UNION, INTERSECT and EXCEPT. */
import { notSupported } from '../../base/errors.js';
import { filtered, type NamedFold, type Plan } from '../../engine/plan.js';
import { and, column, longLiteral, not } from '../../expression/expr.js';
import { castTo, commonSqlType } from '../cast.js';
import type { QueryBody } from '../syntax/tree.js';
import {
  joined,
  type Origin,
  passThrough,
  type Relation,
  type RelationColumn,
  referenceTo,
  type Surroundings,
  sorted,
  whole,
} from './relation.js';
import type { StatementContext } from './statement.js';

type SetOperation = Extract<QueryBody, { kind: 'setOperation' }>;
type Sides = readonly [left: Relation, right: Relation];

export function combineRelations(node: SetOperation, sides: Sides, surroundings: Surroundings): Relation {
  const { statement } = surroundings;
  const { operator, isAll } = node;
  if (isAll && operator !== 'UNION') throw notSupported(`${operator} ALL`);
  const columns = commonColumns(node, sides, statement);
  const correlation = sides.some((side) => side.carriesDomain) ? surroundings.correlation : undefined;
  const carried = correlation?.ids ?? [];
  const isRight = statement.newId('is right');
  const inputs = sides.map((side, sideNumber): Plan => {
    const converted = columns.map(({ id, type }, index) => {
      const { expr } = castTo(referenceTo(side.columns[index]), type, statement.session);
      return { name: id, expr: whole(expr) };
    });
    const input = correlation && !side.carriesDomain ? joined(side.plan, correlation.domain) : side.plan;
    const marker = { name: isRight, expr: longLiteral(sideNumber) };
    return { kind: 'project', input, columns: [...converted, ...passThrough(carried), marker] };
  });
  const union: Plan = { kind: 'union', inputs };
  const carriesDomain = correlation !== undefined;
  if (isAll) return { plan: union, columns, carriesDomain, origin: originOfUnion(sides) };

  statement.session.warn('set-operation', `The statement uses ${operator}; use UNION ALL, a join or a subquery`);
  const keys = [...carried, ...columns.map(({ id }) => id)];
  return { plan: distinctRows(union, keys, isRight, operator, statement), columns, carriesDomain, origin: 'groups' };
}

function commonColumns(node: SetOperation, [left, right]: Sides, statement: StatementContext): RelationColumn[] {
  if (left.columns.length !== right.columns.length) {
    const counts = `its sides have ${left.columns.length} and ${right.columns.length} columns`;
    throw statement.error(node.right, `Column count mismatch in ${node.operator}: ${counts}; select as many in each`);
  }
  return left.columns.map(({ name, type }, index) => ({
    name,
    id: statement.newId(name),
    type: statement.at(node.right, () => commonSqlType([type, right.columns[index].type])),
  }));
}

/** Each distinct row of the union, if it comes from the sides that the operator asks for. */
function distinctRows(
  union: Plan,
  ids: readonly string[],
  isRight: string,
  operator: SetOperation['operator'],
  statement: StatementContext,
): Plan {
  const extreme = (kind: 'min' | 'max'): NamedFold => ({
    name: statement.newId(kind),
    fold: { kind, type: 'LONG', input: column(isRight) },
  });
  const least = extreme('min');
  const greatest = extreme('max');
  const isOnLeft = not(column(least.name));
  const isOnRight = column(greatest.name);
  const conditions = { UNION: undefined, INTERSECT: and([isOnLeft, isOnRight]), EXCEPT: not(isOnRight) };
  const keys = passThrough(ids);
  const groups: Plan = { kind: 'aggregate', input: union, keys, folds: [least, greatest] };
  return sorted(filtered(groups, conditions[operator]), keys);
}

/** Druid can read a union like a table only if it takes the same columns from whole tables. */
function originOfUnion([left, right]: Sides): Origin {
  if (left.origin === 'system' && right.origin === 'system') return 'system';
  const hasSameNames = left.columns.every(({ name }, index) => name === right.columns[index].name);
  return hasSameNames && isBareScan(left.plan) && isBareScan(right.plan) ? 'direct' : 'union';
}

function isBareScan(plan: Plan): boolean {
  if (plan.kind === 'union') return plan.inputs.every(isBareScan);
  return plan.kind === 'project' ? isBareScan(plan.input) : plan.kind === 'scan';
}

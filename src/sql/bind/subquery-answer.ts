/** A subquery that refers to nothing outside it is run while planning, and its rows become constants. */
import { converter } from '../../base/cast.js';
import { naturalOrder } from '../../base/compare.js';
import type { Value } from '../../base/types.js';
import type { Plan } from '../../engine/plan.js';
import { type Expr, FALSE, literal, or, TRUE } from '../../expression/expr.js';
import { UNKNOWN } from '../../expression/filter/outcomes.js';
import { inSet } from '../../expression/functions/matching.js';
import { severalRows } from '../../expression/functions/only-value.js';
import { vectorNamed } from '../../segment/table.js';
import { valuesOf } from '../../segment/vector.js';
import { castTo, commonSqlType } from '../cast.js';
import { nativeTypeOf, type SqlType, type Typed } from '../types.js';
import type { ExpressionBinder, SubqueryNode } from './expression.js';
import { heldInMemory } from './portability.js';
import { passThrough, type Relation, splitForGrouping } from './relation.js';
import type { StatementContext } from './statement.js';

/** The first column, in as many rows as the subquery's use needs. */
export interface Answer {
  readonly type: SqlType;
  readonly values: readonly Value[];
}

export async function answerOf(node: SubqueryNode, relation: Relation, statement: StatementContext): Promise<Answer> {
  const [{ id, type }] = relation.columns;
  const table = await statement.run(rowsNeeded(node, relation.plan, id, statement), [id]);
  if (table.rowCount === 0) return { type, values: [] };
  const vector = vectorNamed(table, id);
  return { type, values: valuesOf(vector).map(converter(vector.type, nativeTypeOf(type))) };
}

function rowsNeeded({ kind }: SubqueryNode, input: Plan, id: string, statement: StatementContext): Plan {
  if (kind !== 'inQuery') return { kind: 'limit', input, count: kind === 'exists' ? 1 : 2 };
  const keys = passThrough([id]);
  return heldInMemory({ kind: 'aggregate', input: splitForGrouping(input, keys), keys, folds: [] }, statement);
}

export function constantOf(node: SubqueryNode, answer: Answer, tested: Typed, binder: ExpressionBinder): Expr {
  const { values } = answer;
  if (node.kind === 'exists') return values.length > 0 ? TRUE : FALSE;
  if (node.kind === 'scalarQuery') {
    if (values.length > 1) throw severalRows();
    return literal(nativeTypeOf(answer.type), values[0] ?? null);
  }
  const type = commonSqlType([tested.type, answer.type]);
  const nativeType = nativeTypeOf(type);
  const { session } = binder.statement;
  const converted = (value: Value) => {
    const { expr } = castTo({ type: answer.type, expr: literal(nativeTypeOf(answer.type), value) }, type, session);
    return session.constantOf(expr) ?? null;
  };
  const members = (type === answer.type ? values : values.map(converted)).filter((value) => value !== null);
  const subject = castTo(tested, type, session);
  const { operator } = node;
  const tests = members.length < values.length ? [UNKNOWN] : [];
  if (members.length === 0) return or(tests);
  if (operator === undefined) return or([inSet(subject.expr, nativeType, members), ...tests]);
  // If a comparison holds for any value, it holds for the least or the greatest.
  members.sort(naturalOrder(nativeType));
  const extremes = [members[0], members[members.length - 1]].map((value) => ({
    type,
    expr: literal(nativeType, value),
  }));
  return or([...extremes.map((extreme) => binder.apply(operator, [subject, extreme], node).expr), ...tests]);
}

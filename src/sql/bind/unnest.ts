/** UNNEST, which reads the columns to its left. */
import type { Plan } from '../../engine/plan.js';
import type { From } from '../syntax/tree.js';
import { isSqlArray, sqlElementOf } from '../types.js';
import { withDomainFor } from './correlation.js';
import { ExpressionBinder } from './expression.js';
import { consumed, originOfJoin } from './portability.js';
import { aliased, type Relation, type Surroundings, whole } from './relation.js';
import { Scope } from './scope.js';
import { Attachments, Subqueries } from './subquery.js';

/** `written` is `node` with its alias, if it has one. */
export async function bindUnnest(
  left: Relation,
  node: Extract<From, { kind: 'unnest' }>,
  written: From,
  surroundings: Surroundings,
): Promise<Relation> {
  const { statement, correlation } = surroundings;
  if (node.withOrdinality || node.values.length !== 1) {
    throw statement.error(node, 'UNNEST takes exactly one array, and no WITH ORDINALITY');
  }
  const scope = new Scope(left.columns, correlation);
  const attachments = new Attachments();
  const subqueries = await Subqueries.prepare(node.values, scope, surroundings);
  const clause = { name: 'UNNEST', scope, subquery: subqueries.binderInto(attachments) };
  const binder = new ExpressionBinder(statement, clause);
  const [array] = node.values;
  const { expr, type } = binder.value(array);
  if (!isSqlArray(type) && type !== 'COMPLEX<json>') {
    const cure = type === 'VARCHAR' ? 'wrap it in MV_TO_ARRAY' : 'give it an array';
    throw statement.error(node, `Cannot apply 'UNNEST' to a value of type ${type}; ${cure}`);
  }

  const rows = withDomainFor(scope, { ...left, plan: consumed(left, statement) }, correlation);
  // Druid reads a multi-value column itself, and not as an array. So a row without values stays, with null.
  const isOfColumn = array.kind === 'call' && array.name === 'MV_TO_ARRAY' && array.args[0].kind === 'name';
  const values = isOfColumn ? binder.value(array.args[0]).expr : expr;
  const id = statement.newId('element');
  const input = await attachments.attachTo(rows.plan);
  const plan: Plan = { kind: 'unnest', input, column: { name: id, expr: whole(values) } };
  const element: Relation = { ...rows, columns: [{ name: 'EXPR$0', id, type: sqlElementOf(type) }] };
  const { columns } =
    written.kind === 'aliased'
      ? statement.at(written, () => aliased(element, written.alias, written.columnNames ?? [written.alias]))
      : element;
  return { ...rows, plan, columns: [...left.columns, ...columns], origin: originOfJoin(left) };
}

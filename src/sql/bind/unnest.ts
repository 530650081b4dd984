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
  const { expr, type } = new ExpressionBinder(statement, clause).value(node.values[0]);
  if (!isSqlArray(type) && type !== 'COMPLEX<json>') {
    const cure = type === 'VARCHAR' ? 'wrap it in MV_TO_ARRAY' : 'give it an array';
    throw statement.error(node, `Cannot apply 'UNNEST' to a value of type ${type}; ${cure}`);
  }

  const rows = withDomainFor(scope, { ...left, plan: consumed(left, statement) }, correlation);
  // The values of a multi-value column need not become an array first.
  const values = expr.kind === 'call' && expr.name === 'mv_to_array' ? expr.args[0] : expr;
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

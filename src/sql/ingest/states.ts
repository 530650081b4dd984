/**
 * `finalizeAggregations: false`: a result column that is just an aggregate gives its state, such as a sketch in place of
 * the estimate. The state is computed beside the finished value, which HAVING and ORDER BY go on reading.
 */
import { isDeepStrictEqual } from 'node:util';
import { isSketch } from '../../base/types.js';
import type { Plan } from '../../engine/plan.js';
import { column } from '../../expression/expr.js';
import { type Relation, type RelationColumn, whole } from '../bind/relation.js';
import type { AggregateState, StatementContext } from '../bind/statement.js';
import { sqlTypeOf } from '../types.js';

export interface ResultColumn extends RelationColumn {
  /** For a state, the JSON of the aggregator that adds it up. */
  readonly combining?: AggregateState['combining'];
}

export function withStates(relation: Relation, statement: StatementContext): { plan: Plan; columns: ResultColumn[] } {
  let { plan } = relation;
  const columns = relation.columns.map((output): ResultColumn => {
    const id = statement.newId(output.name);
    const found = addState(plan, output.id, id, statement.aggregateStates);
    if (!found) return output;
    plan = found.plan;
    const { type, combining } = found.aggregate;
    return { ...output, id, type: isSketch(type) ? sqlTypeOf(type) : output.type, combining };
  });
  return { plan, columns };
}

/** Follows the column `id` down to an aggregate, if it is one, and brings the state up as the column `stateId`. */
function addState(
  plan: Plan,
  id: string,
  stateId: string,
  aggregates: readonly AggregateState[],
): { plan: Plan; aggregate: AggregateState } | undefined {
  if (plan.kind === 'sort' || plan.kind === 'limit' || plan.kind === 'filter') {
    const below = addState(plan.input, id, stateId, aggregates);
    return below && { ...below, plan: { ...plan, input: below.plan } };
  }
  if (plan.kind !== 'project') return undefined;
  const expr = plan.columns.find(({ name }) => name === id)?.expr;
  const aggregate = aggregates.find(({ finished }) => isDeepStrictEqual(whole(finished), expr));
  if (aggregate) {
    return { aggregate, plan: { ...plan, columns: [...plan.columns, { name: stateId, expr: aggregate.state }] } };
  }
  const below = expr?.kind === 'column' ? addState(plan.input, expr.name, stateId, aggregates) : undefined;
  const columns = [...plan.columns, { name: stateId, expr: column(stateId) }];
  return below && { ...below, plan: { ...plan, input: below.plan, columns } };
}

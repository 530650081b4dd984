/** ORDER BY, LIMIT and OFFSET. */
import { invalidInput } from '../../base/errors.js';
import type { SortKey } from '../../engine/plan.js';
import { call, isNull } from '../../expression/expr.js';
import type { Session } from '../functions/definition.js';
import type { Node, OrderItem } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import { ExpressionBinder } from './expression.js';
import { Scope, whole } from './relation.js';
import type { StatementContext } from './statement.js';

/** In Druid null is the least value, and a statement cannot ask otherwise. */
export function sortKeysOf({ descending, nulls }: OrderItem, value: Typed, { warn }: Session): SortKey[] {
  const expr = value.type.startsWith('COMPLEX<') ? call('rank_value', [value.expr]) : whole(value.expr);
  if (nulls !== (descending ? 'FIRST' : 'LAST')) return [{ expr, descending }];
  warn('null-order', `${descending ? 'DESC' : 'ASC'} is combined with NULLS ${nulls}; order by "x IS NULL" first`);
  return [
    { expr: isNull(expr), descending },
    { expr, descending },
  ];
}

/** A constant such as a limit or the size of a frame. */
export function bindCount(node: Node, role: string, statement: StatementContext): number {
  const { expr } = new ExpressionBinder(statement, { name: role, scope: new Scope([]) }).value(node);
  return statement.at(node, () => {
    const count = Number(statement.session.constantOf(expr) ?? Number.NaN);
    if (!Number.isInteger(count) || count < 0)
      throw invalidInput('', `${role} must be a whole number, and not negative`);
    return count;
  });
}

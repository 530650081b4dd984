/** ORDER BY, LIMIT and OFFSET. */
import { invalidInput } from '../../base/errors.js';
import type { SortKey } from '../../engine/plan.js';
import { call, isNull } from '../../expression/expr.js';
import type { Session } from '../functions/definition.js';
import type { Node, OrderItem } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import { ExpressionBinder } from './expression.js';
import { whole } from './relation.js';
import { Scope } from './scope.js';
import type { StatementContext } from './statement.js';

/** Which rows of a query are wanted, and in what order. */
export interface Page {
  readonly orderBy: readonly OrderItem[];
  /** As in Druid, the ORDER BY of a subquery that has no LIMIT or OFFSET is checked and then ignored. */
  readonly isOrdered: boolean;
  readonly offset: number;
  /** Infinite without a LIMIT. */
  readonly count: number;
}

export function isPartial({ offset, count }: Pick<Page, 'offset' | 'count'>): boolean {
  return offset > 0 || Number.isFinite(count);
}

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

/** A constant such as a limit or the size of a frame. `role` names it in a message. */
export function bindInteger(node: Node, role: string, least: number, statement: StatementContext): number {
  const { expr, typedAs } = new ExpressionBinder(statement, { name: role, scope: new Scope([]) }).value(node);
  if (typedAs?.('INTEGER')) return least;
  return statement.at(node, () => {
    const value = statement.session.constantOf(expr) ?? null;
    const integer = value === null ? Number.NaN : Number(value);
    if (!Number.isInteger(integer)) throw invalidInput('', `${role} is ${value}; give a whole number`);
    if (integer < least) throw invalidInput('', `${role} is ${value}; give ${least} or more`);
    return integer;
  });
}

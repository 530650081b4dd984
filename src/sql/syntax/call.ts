/** Function calls, with the clauses that aggregators and window functions take. */
import type { Cursor } from './cursor.js';
import { parseExpression, parseExpressions } from './expression.js';
import { KEYWORD_ARGUMENTS } from './keyword-arguments.js';
import { parseQuery } from './query.js';
import { RESERVED_FUNCTION_NAMES } from './reserved.js';
import type { Call } from './tree.js';
import { acceptOrderBy, parseOver } from './window.js';

export type Arguments = Pick<Call, 'args' | 'isStar' | 'isDistinct' | 'returning' | 'orderBy' | 'nullTreatment'>;

export function seesCall(cursor: Cursor): boolean {
  return cursor.peek(1).key === '(' && (cursor.seesName() || RESERVED_FUNCTION_NAMES.has(cursor.peek().key));
}

export function parseCall(cursor: Cursor): Call {
  const { at, key, text } = cursor.next();
  const name = key === 'CEILING' ? 'CEIL' : text.toUpperCase();
  const inside = cursor.parenthesized(KEYWORD_ARGUMENTS.get(name) ?? parsePlainArguments);
  const nullTreatment = acceptNullTreatment(cursor) ?? inside.nullTreatment;
  const orderBy = cursor.accept('WITHIN', 'GROUP') ? cursor.parenthesized(acceptOrderBy) : inside.orderBy;
  const filter = cursor.accept('FILTER') ? cursor.parenthesized(parseFilter) : undefined;
  const over = cursor.accept('OVER') ? parseOver(cursor) : undefined;
  return { kind: 'call', at, name, ...inside, nullTreatment, orderBy, filter, over };
}

function parsePlainArguments(cursor: Cursor): Arguments {
  if (cursor.sees(')')) return { args: [] };
  if (cursor.accept('*')) return { args: [], isStar: true };
  const isDistinct = cursor.acceptOneOf('DISTINCT', 'ALL') === 'DISTINCT';
  const { at } = cursor;
  // The call's own parentheses will do for a subquery: `ANY_VALUE(SELECT ...)`.
  if (cursor.sees('SELECT') || cursor.sees('WITH')) {
    return { args: [{ kind: 'scalarQuery', at, query: parseQuery(cursor) }], isDistinct };
  }
  const args = parseExpressions(cursor);
  return { args, isDistinct, nullTreatment: acceptNullTreatment(cursor), orderBy: acceptOrderBy(cursor) };
}

function acceptNullTreatment(cursor: Cursor): Call['nullTreatment'] {
  return (['IGNORE', 'RESPECT'] as const).find((treatment) => cursor.accept(treatment, 'NULLS'));
}

function parseFilter(cursor: Cursor) {
  cursor.expect('WHERE');
  return parseExpression(cursor);
}

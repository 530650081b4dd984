/** What operators work on: literals, names, calls, CASE, arrays and anything in parentheses. */
import { parseCall, seesCall } from './call.js';
import type { Cursor } from './cursor.js';
import { parseExpression, parseExpressions } from './expression.js';
import { parseInterval } from './interval.js';
import { parseJdbcEscape } from './jdbc-escape.js';
import { acceptLiteral, acceptParameter } from './literal.js';
import { operation } from './nodes.js';
import { parseQuery, seesParenthesizedQuery } from './query.js';
import { SESSION_VARIABLES } from './reserved.js';
import type { Node } from './tree.js';
import { parseTypeName } from './type-name.js';

/** Functions that are called without parentheses. */
const BARE_FUNCTIONS = new Set([
  'CURRENT_DATE',
  'CURRENT_TIME',
  'CURRENT_TIMESTAMP',
  'LOCALTIME',
  'LOCALTIMESTAMP',
  'PI',
]);

export function parseTerm(cursor: Cursor): Node {
  let term = acceptLiteral(cursor) ?? acceptParameter(cursor) ?? parseCompound(cursor);
  while (cursor.accept('[')) {
    cursor.grow();
    term = operation(term.at, 'ITEM', term, parseExpression(cursor));
    cursor.expect(']');
  }
  return term;
}

function parseCompound(cursor: Cursor): Node {
  const { at, key } = cursor.peek();
  if (key === '(') return parseParenthesized(cursor);
  if (key === 'CASE') return parseCase(cursor);
  if (key === 'INTERVAL' && !cursor.sees('INTERVAL', ',') && !cursor.sees('INTERVAL', 'FROM'))
    return parseInterval(cursor);
  if (key === '{') return parseJdbcEscape(cursor);
  if (cursor.sees('CAST', '(')) return parseCast(cursor);
  if (cursor.sees('ARRAY', '[')) return parseArray(cursor);
  if (cursor.accept('EXISTS')) return { kind: 'exists', at, query: cursor.parenthesized(parseQuery) };
  if (cursor.sees('ROW', '(') && cursor.accept('ROW'))
    return { kind: 'row', at, values: cursor.parenthesized(parseExpressions) };
  if (seesCall(cursor)) return parseCall(cursor);
  if (BARE_FUNCTIONS.has(key) && cursor.peek(1).key !== '.') return operation(at, cursor.next().key);
  return parseColumn(cursor);
}

function parseColumn(cursor: Cursor): Node {
  const { at, key, kind } = cursor.peek();
  if (SESSION_VARIABLES.has(key)) return { kind: 'name', at, path: [cursor.next().text] };
  if (cursor.seesName()) return { kind: 'name', at, path: cursor.path() };
  throw kind === 'word' ? cursor.reservedWord('an expression') : cursor.unexpected('expected an expression');
}

function parseParenthesized(cursor: Cursor): Node {
  const { at } = cursor;
  if (seesParenthesizedQuery(cursor)) return { kind: 'scalarQuery', at, query: cursor.parenthesized(parseQuery) };
  const values = cursor.parenthesized(parseExpressions);
  return values.length === 1 ? values[0] : { kind: 'row', at, values };
}

function parseCase(cursor: Cursor): Node {
  const { at } = cursor.next();
  const subject = cursor.sees('WHEN') ? undefined : parseExpression(cursor);
  const branches: { when: Node; result: Node }[] = [];
  do {
    cursor.expect('WHEN');
    const when = subject ? parseMatch(cursor, subject) : parseExpression(cursor);
    cursor.expect('THEN');
    branches.push({ when, result: parseExpression(cursor) });
  } while (cursor.sees('WHEN'));
  const otherwise = cursor.accept('ELSE') ? parseExpression(cursor) : undefined;
  cursor.expect('END');
  return { kind: 'case', at, branches, otherwise };
}

/** The `a` or `a, b` of `CASE subject WHEN a, b`, as a condition. */
function parseMatch(cursor: Cursor, subject: Node): Node {
  const { at } = cursor;
  const list = parseExpressions(cursor);
  return list.length === 1 ? operation(at, '=', subject, list[0]) : { kind: 'inList', at, value: subject, list };
}

function parseCast(cursor: Cursor): Node {
  const { at } = cursor.next();
  return cursor.parenthesized(() => {
    const value = parseExpression(cursor);
    cursor.expect('AS');
    return { kind: 'cast', at, value, type: parseTypeName(cursor) };
  });
}

function parseArray(cursor: Cursor): Node {
  const { at } = cursor;
  cursor.expect('ARRAY', '[');
  const args = cursor.sees(']') ? [] : parseExpressions(cursor);
  cursor.expect(']');
  return { kind: 'call', at, name: 'ARRAY', args };
}

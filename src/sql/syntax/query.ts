/** A whole query: WITH, set operations, ORDER BY and the row limits. */
import type { Cursor } from './cursor.js';
import { parseExpressions } from './expression.js';
import { acceptParameter } from './literal.js';
import { membersOf } from './nodes.js';
import { parseSelect } from './select.js';
import type { CommonTable, Node, Query, QueryBody } from './tree.js';
import { acceptOrderBy } from './window.js';

const QUERY_STARTS = new Set(['SELECT', 'WITH', 'VALUES', 'TABLE']);
const QUERY_CONTINUATIONS = new Set([')', 'UNION', 'INTERSECT', 'EXCEPT', 'ORDER', 'LIMIT', 'OFFSET', 'FETCH']);

/** Tells `((SELECT 1) UNION ALL (SELECT 2))` from `((SELECT 1) + 2)`, and from a join in parentheses. */
export function seesParenthesizedQuery(cursor: Cursor): boolean {
  if (!cursor.sees('(')) return false;
  let ahead = 1;
  for (; cursor.peek(ahead).key === '('; ahead++) {
    if (!QUERY_CONTINUATIONS.has(cursor.peekPastParentheses(ahead).key)) return false;
  }
  const { key } = cursor.peek(ahead);
  const isTableFunction = key === 'TABLE' && cursor.peek(ahead + 1).key === '(';
  return QUERY_STARTS.has(key) && !isTableFunction;
}

export function parseQuery(cursor: Cursor): Query {
  return cursor.nested(() => ({
    at: cursor.at,
    with: cursor.accept('WITH') ? cursor.list(parseCommonTable) : [],
    body: parseSetOperations(cursor, ['UNION', 'EXCEPT'], parseIntersections),
    orderBy: acceptOrderBy(cursor) ?? [],
    ...parseRowLimits(cursor),
  }));
}

function parseCommonTable(cursor: Cursor): CommonTable {
  const { at } = cursor;
  if (cursor.sees('RECURSIVE')) throw cursor.unexpected('Druid has no recursive queries: join once for each level');
  const name = cursor.name();
  const columnNames = cursor.sees('(') ? cursor.names() : undefined;
  cursor.expect('AS');
  return { at, name, columnNames, query: cursor.parenthesized(parseQuery) };
}

function parseIntersections(cursor: Cursor): QueryBody {
  return parseSetOperations(cursor, ['INTERSECT'], parseSimpleQuery);
}

function parseSetOperations(
  cursor: Cursor,
  operators: readonly ('UNION' | 'INTERSECT' | 'EXCEPT')[],
  parseOperand: (cursor: Cursor) => QueryBody,
): QueryBody {
  let left = parseOperand(cursor);
  for (;;) {
    const { at } = cursor;
    const operator = cursor.acceptOneOf(...operators);
    if (!operator) return left;
    cursor.grow();
    const isAll = cursor.acceptOneOf('ALL', 'DISTINCT') === 'ALL';
    left = { kind: 'setOperation', at, operator, isAll, left, right: cursor.nested(() => parseOperand(cursor)) };
  }
}

function parseSimpleQuery(cursor: Cursor): QueryBody {
  const { at } = cursor;
  if (cursor.sees('SELECT')) return parseSelect(cursor);
  if (cursor.sees('(')) return { kind: 'parenthesized', at, query: cursor.parenthesized(parseQuery) };
  if (cursor.accept('VALUES')) return { kind: 'values', at, rows: parseExpressions(cursor).map(membersOf) };
  if (!cursor.accept('TABLE')) throw cursor.unexpected('expected a query, which starts with SELECT, WITH or VALUES');
  const from = { kind: 'table', at: cursor.at, path: cursor.path() } as const;
  return { kind: 'select', at, isDistinct: false, items: [{ kind: 'star', at, qualifier: [] }], from, windows: [] };
}

function parseRowLimits(cursor: Cursor): Pick<Query, 'limit' | 'offset'> {
  if (cursor.accept('LIMIT')) {
    const limit = cursor.accept('ALL') ? undefined : parseRowCount(cursor);
    if (cursor.sees(',')) throw cursor.unexpected('write LIMIT count OFFSET start');
    return { limit, offset: acceptOffset(cursor) };
  }
  const offset = acceptOffset(cursor);
  if (cursor.sees('LIMIT')) throw cursor.unexpected('put LIMIT before OFFSET');
  if (!cursor.accept('FETCH')) return { offset };
  cursor.expectOneOf('FIRST', 'NEXT');
  const limit = parseRowCount(cursor);
  cursor.expectOneOf('ROW', 'ROWS');
  cursor.expect('ONLY');
  return { limit, offset };
}

function acceptOffset(cursor: Cursor): Node | undefined {
  if (!cursor.accept('OFFSET')) return undefined;
  const offset = parseRowCount(cursor);
  cursor.acceptOneOf('ROW', 'ROWS');
  return offset;
}

function parseRowCount(cursor: Cursor): Node {
  const { at, kind } = cursor.peek();
  if (kind === 'number') return { kind, at, text: cursor.next().text };
  const parameter = acceptParameter(cursor);
  if (!parameter) throw cursor.unexpected('expected a number of rows, from 0 up, or ?');
  return parameter;
}

/** The FROM clause: tables, subqueries, table functions and joins. */
import type { Cursor } from './cursor.js';
import { parseExpression, parseExpressions } from './expression.js';
import { withPivot } from './pivot.js';
import { parseQuery, seesParenthesizedQuery } from './query.js';
import type { From } from './tree.js';
import { parseTypeName } from './type-name.js';

type Join = Extract<From, { kind: 'join' }>;
type TableFunction = Extract<From, { kind: 'function' }>;

/** Commas and joins bind alike, from left to right. */
export function parseFrom(cursor: Cursor): From {
  return cursor.nested(() => {
    let left = parseAliasedSource(cursor);
    for (let join = acceptJoin(cursor, left); join; join = acceptJoin(cursor, left)) {
      cursor.grow();
      left = join;
    }
    return left;
  });
}

export function acceptAlias(cursor: Cursor): string | undefined {
  const isThere = cursor.accept('AS') || cursor.seesName() || cursor.peek().kind === 'string';
  if (isThere) return cursor.name();
  // A lone word before a comma or FROM can only have been meant as an alias.
  const isMeantAsAlias =
    cursor.peek().kind === 'word' && !cursor.sees('FROM') && [',', 'FROM'].includes(cursor.peek(1).key);
  if (isMeantAsAlias) throw cursor.reservedWord();
  return undefined;
}

function acceptJoin(cursor: Cursor, left: From): Join | undefined {
  const { at } = cursor;
  const isNatural = cursor.accept('NATURAL');
  const type = !isNatural && cursor.accept(',') ? 'CROSS' : acceptJoinType(cursor);
  if (!type) {
    if (isNatural) throw cursor.unexpected('expected JOIN');
    return undefined;
  }
  const join: Join = { kind: 'join', at, type, left, right: parseAliasedSource(cursor), isNatural };
  if (type === 'CROSS' || isNatural) {
    if (cursor.sees('ON') || cursor.sees('USING'))
      throw cursor.unexpected('this kind of join takes no condition: use INNER JOIN');
    return join;
  }
  if (cursor.accept('ON')) return { ...join, on: parseExpression(cursor) };
  if (cursor.accept('USING')) return { ...join, using: cursor.names() };
  throw cursor.error(at, 'INNER, LEFT, RIGHT or FULL join requires a condition; add ON or USING, or write CROSS JOIN');
}

function acceptJoinType(cursor: Cursor): Join['type'] | undefined {
  if (cursor.accept('JOIN')) return 'INNER';
  const type = cursor.acceptOneOf('INNER', 'LEFT', 'RIGHT', 'FULL', 'CROSS');
  if (!type) return undefined;
  if (type !== 'INNER' && type !== 'CROSS') cursor.accept('OUTER');
  cursor.expect('JOIN');
  return type;
}

function parseAliasedSource(cursor: Cursor): From {
  const source = withPivot(cursor, parseSource(cursor));
  const alias = acceptAlias(cursor);
  if (alias === undefined) return source;
  return { kind: 'aliased', at: source.at, source, alias, columnNames: cursor.sees('(') ? cursor.names() : undefined };
}

function parseSource(cursor: Cursor): From {
  const { at } = cursor;
  const isLateral = cursor.accept('LATERAL');
  if (seesParenthesizedQuery(cursor))
    return { kind: 'subquery', at, query: cursor.parenthesized(parseQuery), isLateral };
  if (cursor.sees('(')) return cursor.parenthesized(parseFrom);
  if (cursor.accept('UNNEST')) {
    const values = cursor.parenthesized(parseExpressions);
    return { kind: 'unnest', at, values, withOrdinality: cursor.accept('WITH', 'ORDINALITY') };
  }
  if (cursor.sees('TABLE', '(') && cursor.accept('TABLE'))
    return withColumns(cursor, cursor.parenthesized(parseTableFunction));
  if (cursor.peek(1).key === '(') return withColumns(cursor, parseTableFunction(cursor));
  const path = cursor.path();
  if (cursor.sees('-')) throw cursor.unexpected('put a name that has a hyphen in double quotes');
  return { kind: 'table', at, path };
}

function parseTableFunction(cursor: Cursor): TableFunction {
  const { at } = cursor;
  const name = cursor.name().toUpperCase();
  const args = cursor.parenthesized(() => (cursor.sees(')') ? [] : cursor.list(parseArgument)));
  return { kind: 'function', at, name, args };
}

function parseArgument(cursor: Cursor): TableFunction['args'][number] {
  if (cursor.peek(1).key !== '=>') return { value: parseExpression(cursor) };
  const name = cursor.name();
  cursor.expect('=>');
  return { name, value: parseExpression(cursor) };
}

/** Adds `EXTEND (name type, ...)`, in which the word EXTEND is optional. */
function withColumns(cursor: Cursor, call: TableFunction): TableFunction {
  if (!cursor.accept('EXTEND') && !cursor.sees('(')) return call;
  const parseColumn = () => ({ name: cursor.name(), type: parseTypeName(cursor) });
  return { ...call, columns: cursor.parenthesized(() => cursor.list(parseColumn)) };
}

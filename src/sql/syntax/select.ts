/** SELECT, from its columns to its WINDOW clause. */
import type { Cursor } from './cursor.js';
import { parseExpression } from './expression.js';
import { acceptAlias, parseFrom } from './from.js';
import { membersOf } from './nodes.js';
import type { GroupItem, Select, SelectItem } from './tree.js';
import { parseWindow } from './window.js';

export function parseSelect(cursor: Cursor): Select {
  const { at } = cursor.next();
  const isDistinct = cursor.acceptOneOf('DISTINCT', 'ALL') === 'DISTINCT';
  if (cursor.sees('TOP') && cursor.peek(1).kind === 'number') throw cursor.unexpected('end the query with LIMIT n');
  const select = { kind: 'select', at, isDistinct, items: cursor.list(parseSelectItem) } as const;
  if (!cursor.accept('FROM')) {
    if (['WHERE', 'GROUP', 'HAVING'].includes(cursor.peek().key))
      throw cursor.unexpected('add a FROM clause before it');
    return { ...select, windows: [] };
  }
  return {
    ...select,
    from: parseFrom(cursor),
    where: cursor.accept('WHERE') ? parseExpression(cursor) : undefined,
    groupBy: acceptGroupBy(cursor),
    having: cursor.accept('HAVING') ? parseExpression(cursor) : undefined,
    windows: cursor.accept('WINDOW') ? cursor.list(parseNamedWindow) : [],
    qualify: cursor.accept('QUALIFY') ? parseExpression(cursor) : undefined,
  };
}

function parseSelectItem(cursor: Cursor): SelectItem {
  const { at } = cursor;
  if (cursor.accept('*')) return { kind: 'star', at, qualifier: [] };
  const value = parseExpression(cursor);
  if (value.kind === 'name' && cursor.accept('.', '*')) return { kind: 'star', at, qualifier: value.path };
  return { kind: 'value', at, value, alias: acceptAlias(cursor) };
}

function acceptGroupBy(cursor: Cursor): GroupItem[] | undefined {
  if (!cursor.accept('GROUP')) return undefined;
  cursor.expect('BY');
  return cursor.list(parseGroupItem);
}

function parseGroupItem(cursor: Cursor): GroupItem {
  if (cursor.accept('(', ')')) return { kind: 'keys', keys: [] };
  const kind = cursor.accept('GROUPING', 'SETS') ? 'GROUPING SETS' : cursor.acceptOneOf('ROLLUP', 'CUBE');
  if (!kind) return { kind: 'keys', keys: membersOf(parseExpression(cursor)) };
  return { kind, items: cursor.nested(() => cursor.parenthesized(() => cursor.list(parseGroupItem))) };
}

function parseNamedWindow(cursor: Cursor): Select['windows'][number] {
  const name = cursor.name();
  cursor.expect('AS');
  return { name, window: parseWindow(cursor) };
}

/** Windows, and the ORDER BY that they share with queries and aggregators. */
import type { Cursor } from './cursor.js';
import { parseArithmetic, parseExpression, parseExpressions } from './expression.js';
import type { FrameBound, OrderItem, Window } from './tree.js';

export function acceptOrderBy(cursor: Cursor): OrderItem[] | undefined {
  if (!cursor.accept('ORDER')) return undefined;
  cursor.expect('BY');
  return cursor.list(parseOrderItem);
}

function parseOrderItem(cursor: Cursor): OrderItem {
  const value = parseExpression(cursor);
  const descending = cursor.acceptOneOf('ASC', 'DESC') === 'DESC';
  return { value, descending, nulls: cursor.accept('NULLS') ? cursor.expectOneOf('FIRST', 'LAST') : undefined };
}

/** What follows OVER: the name of a window, or a window. */
export function parseOver(cursor: Cursor): Window {
  if (cursor.sees('(')) return parseWindow(cursor);
  return { at: cursor.at, base: cursor.name(), partitionBy: [], orderBy: [] };
}

export function parseWindow(cursor: Cursor): Window {
  const { at } = cursor;
  return cursor.parenthesized(() => ({
    at,
    base: cursor.seesName() ? cursor.name() : undefined,
    partitionBy: cursor.accept('PARTITION', 'BY') ? parseExpressions(cursor) : [],
    orderBy: acceptOrderBy(cursor) ?? [],
    frame: acceptFrame(cursor),
  }));
}

function acceptFrame(cursor: Cursor): Window['frame'] {
  const unit = cursor.acceptOneOf('ROWS', 'RANGE');
  if (!unit) return undefined;
  const isBetween = cursor.accept('BETWEEN');
  const start = parseBound(cursor);
  const current = { kind: 'CURRENT ROW' } as const;
  if (!isBetween)
    return start.kind.endsWith('FOLLOWING') ? { unit, start: current, end: start } : { unit, start, end: current };
  cursor.expect('AND');
  return { unit, start, end: parseBound(cursor) };
}

function parseBound(cursor: Cursor): FrameBound {
  if (cursor.accept('CURRENT', 'ROW')) return { kind: 'CURRENT ROW' };
  const offset = cursor.accept('UNBOUNDED') ? undefined : parseArithmetic(cursor);
  const direction = cursor.expectOneOf('PRECEDING', 'FOLLOWING');
  return offset ? { kind: direction, offset } : { kind: `UNBOUNDED ${direction}` };
}

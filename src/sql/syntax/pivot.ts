/** PIVOT and UNPIVOT, which follow a table or a subquery and come before its alias. */
import { parseCall, seesCall } from './call.js';
import type { Cursor } from './cursor.js';
import { parseExpression } from './expression.js';
import { acceptAlias } from './from.js';
import { membersOf, stringLiteral } from './nodes.js';
import type { From, Node, Pivot, Unpivot } from './tree.js';

/** Neither word is reserved, so either may also be an alias. */
export function withPivot(cursor: Cursor, source: From): From {
  if (cursor.sees('PIVOT', '(')) return parsePivot(cursor, source);
  const isUnpivot = ['(', 'INCLUDE', 'EXCLUDE'].some((key) => cursor.sees('UNPIVOT', key));
  return isUnpivot ? parseUnpivot(cursor, source) : source;
}

function parsePivot(cursor: Cursor, source: From): Pivot {
  const { at } = cursor.next();
  return cursor.parenthesized(() => {
    const measures = cursor.list(parseMeasure);
    cursor.expect('FOR');
    const axes = parseColumns(cursor);
    cursor.expect('IN');
    const choices = cursor.parenthesized(() => cursor.list(() => parsePivotChoice(cursor, axes.length)));
    return { kind: 'pivot', at, source, measures, axes, choices };
  });
}

function parseMeasure(cursor: Cursor): Pivot['measures'][number] {
  if (!seesCall(cursor)) throw cursor.unexpected('expected an aggregate, such as SUM(x)');
  return { call: parseCall(cursor), alias: acceptAlias(cursor) };
}

/** Without an alias, a choice is named by its values as they are written, quotes and all. */
function parsePivotChoice(cursor: Cursor, count: number): Pivot['choices'][number] {
  const written = oneOrList(cursor, count, () => {
    const { at } = cursor;
    const value = parseExpression(cursor);
    return { value, text: cursor.text.slice(at, cursor.peek(-1).end) };
  });
  const name = acceptAlias(cursor) ?? written.map(({ text }) => text).join('_');
  return { values: written.map(({ value }) => value), name };
}

function parseUnpivot(cursor: Cursor, source: From): Unpivot {
  const { at } = cursor.next();
  const nulls = cursor.acceptOneOf('INCLUDE', 'EXCLUDE');
  if (nulls) cursor.expect('NULLS');
  return cursor.parenthesized(() => {
    const measures = parseNames(cursor);
    cursor.expect('FOR');
    const axes = parseNames(cursor);
    cursor.expect('IN');
    const choices = cursor.parenthesized(() => cursor.list(() => parseUnpivotChoice(cursor, measures, axes)));
    return { kind: 'unpivot', at, source, measures, axes, choices, keepsNulls: nulls === 'INCLUDE' };
  });
}

/** Without AS, a choice is labelled with the names of its columns. */
function parseUnpivotChoice(cursor: Cursor, measures: string[], axes: string[]): Unpivot['choices'][number] {
  const { at } = cursor;
  const columns = oneOrList(cursor, measures.length, parseColumn);
  const ownLabel = stringLiteral(at, columns.map(({ path }) => path[0]).join('_'));
  const labels = cursor.accept('AS') ? membersOf(parseExpression(cursor)) : [ownLabel];
  if (labels.length !== axes.length) throw cursor.error(at, `Give a label after AS for each of ${axes.join(', ')}`);
  return { columns, labels };
}

const parseColumn = (cursor: Cursor) => ({ kind: 'name', at: cursor.at, path: [cursor.name()] }) satisfies Node;

const parseColumns = (cursor: Cursor) =>
  cursor.sees('(') ? cursor.parenthesized(() => cursor.list(parseColumn)) : [parseColumn(cursor)];

const parseNames = (cursor: Cursor) => parseColumns(cursor).map(({ path }) => path[0]);

/** `a`, or `(a, b)`, with `count` items. */
function oneOrList<Item>(cursor: Cursor, count: number, read: (cursor: Cursor) => Item): Item[] {
  const { at } = cursor;
  const items = cursor.sees('(') ? cursor.parenthesized(() => cursor.list(read)) : [read(cursor)];
  if (items.length !== count) throw cursor.error(at, `This entry of IN has ${items.length} values; give ${count}`);
  return items;
}

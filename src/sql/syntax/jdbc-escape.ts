/** `{d '2024-01-01'}`, `{ts '2024-01-01 00:00:00'}` and `{fn ABS(x)}`, which BI tools write. */
import type { Cursor } from './cursor.js';
import { parseExpression } from './expression.js';
import { parseDateTime } from './literal.js';
import { operation, stringLiteral } from './nodes.js';
import type { Node } from './tree.js';

/** JDBC's names for Druid's functions. */
const FUNCTIONS = new Map([
  ['UCASE', 'UPPER'],
  ['LCASE', 'LOWER'],
  ['LOCATE', 'POSITION'],
  ['LOG', 'LN'],
]);

/** JDBC has a function for each unit of EXTRACT. */
const TIME_FIELDS = new Map([
  ...['YEAR', 'QUARTER', 'MONTH', 'WEEK', 'HOUR', 'MINUTE', 'SECOND'].map((unit) => [unit, unit] as const),
  ['DAYOFMONTH', 'DAY'],
  ['DAYOFWEEK', 'DOW'],
  ['DAYOFYEAR', 'DOY'],
]);

export function parseJdbcEscape(cursor: Cursor): Node {
  const { at } = cursor.next();
  const form = cursor.expectOneOf('D', 'TS', 'FN');
  const node = form === 'FN' ? parseFunction(cursor) : parseDateTime(cursor, at, form === 'D' ? 'DATE' : 'TIMESTAMP');
  cursor.expect('}');
  return node;
}

function parseFunction(cursor: Cursor): Node {
  const { at } = cursor;
  if (cursor.accept('CONVERT')) return cursor.parenthesized(() => parseConversion(cursor, at));
  const node = parseExpression(cursor);
  if (node.kind !== 'call') return node;
  const field = TIME_FIELDS.get(node.name);
  if (field) return operation(at, 'EXTRACT', stringLiteral(at, field), ...node.args);
  return { ...node, name: FUNCTIONS.get(node.name) ?? node.name };
}

/** `value, SQL_VARCHAR`. */
function parseConversion(cursor: Cursor, at: number): Node {
  const value = parseExpression(cursor);
  cursor.expect(',');
  const type = cursor.next();
  return { kind: 'cast', at, value, type: { at: type.at, name: type.key.replace(/^SQL_/, ''), arrayDepth: 0 } };
}

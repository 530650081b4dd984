/** Constants, and the `?` that stands for one. */
import type { Cursor } from './cursor.js';
import { DATE_TIME_FORMATS, readDateTime } from './date-time.js';
import { stringLiteral } from './nodes.js';
import type { Literal, Node } from './tree.js';

/** Any literal but an interval, if one comes next. */
export function acceptLiteral(cursor: Cursor): Literal | undefined {
  const { at, kind, key } = cursor.peek();
  if (kind === 'number') return { kind: 'number', at, text: cursor.next().text };
  if (kind === 'string') return stringLiteral(at, parseContinuedString(cursor));
  if (cursor.acceptOneOf('NULL', 'UNKNOWN')) return { kind: 'null', at };
  if (cursor.acceptOneOf('TRUE', 'FALSE')) return { kind: 'boolean', at, value: key === 'TRUE' };
  if (cursor.peek(1).kind !== 'string') return undefined;
  const type = cursor.acceptOneOf('DATE', 'TIMESTAMP');
  return type && parseDateTime(cursor, at, type);
}

export function acceptParameter(cursor: Cursor): Node | undefined {
  const { at } = cursor;
  return cursor.accept('?') ? { kind: 'parameter', at, index: cursor.parameterCount++ } : undefined;
}

export function parseDateTime(cursor: Cursor, at: number, type: 'DATE' | 'TIMESTAMP'): Literal {
  const text = cursor.expectString();
  if (readDateTime(type, text) !== undefined) return { kind: 'datetime', at, type, text };
  const problem = `Illegal ${type} literal '${text}': not in format '${DATE_TIME_FORMATS[type]}'`;
  throw cursor.error(at, `${problem}; use TIME_PARSE for any other format`);
}

/** In SQL, a string goes on in another string that starts on a later line. */
function parseContinuedString(cursor: Cursor): string {
  let part = cursor.next();
  let value = part.text;
  while (cursor.peek().kind === 'string' && /[\r\n]/.test(cursor.text.slice(part.end, cursor.at))) {
    part = cursor.next();
    value += part.text;
  }
  return value;
}

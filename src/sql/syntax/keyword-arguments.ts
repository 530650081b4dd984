/** The functions that have keywords among their arguments. `Call` in tree.ts lists what each becomes. */
import { suggest } from '../../base/errors.js';
import type { Arguments } from './call.js';
import type { Cursor } from './cursor.js';
import { parseArithmetic, parseExpression, parseExpressions } from './expression.js';
import { stringLiteral } from './nodes.js';
import type { Node } from './tree.js';
import { parseTypeName } from './type-name.js';

/** Each reads what is between the parentheses. */
export const KEYWORD_ARGUMENTS = new Map<string, (cursor: Cursor) => Arguments>([
  ['EXTRACT', parseExtract],
  ['FLOOR', parseRounding],
  ['CEIL', parseRounding],
  ['TIMESTAMPADD', parseUnitFirst],
  ['TIMESTAMPDIFF', parseUnitFirst],
  ['TRIM', parseTrim],
  ['SUBSTRING', parseSubstring],
  ['POSITION', parsePosition],
  ['JSON_OBJECT', parseJsonObject],
  ['JSON_VALUE', parseJsonValue],
]);

const TIME_UNITS =
  `EPOCH NANOSECOND MICROSECOND MILLISECOND SECOND MINUTE HOUR DAY DOW ISODOW DOY WEEK MONTH QUARTER YEAR
  ISOYEAR DECADE CENTURY MILLENNIUM`.split(/\s+/);
const UNIT_SYNONYMS = new Map([
  ['DAYOFWEEK', 'DOW'],
  ['DAYOFYEAR', 'DOY'],
  ['FRAC_SECOND', 'MICROSECOND'],
]);

function parseTimeUnit(cursor: Cursor): Node {
  const { at, key, kind, text } = cursor.peek();
  // ODBC and JDBC spell the units SQL_TSI_DAY and so on.
  const written = key.replace(/^SQL_TSI_/, '');
  const unit = UNIT_SYNONYMS.get(written) ?? written;
  if (!TIME_UNITS.includes(unit)) {
    const cure = kind === 'string' ? 'write it without quotes' : suggest(text, TIME_UNITS);
    throw cursor.unexpected(`expected a unit of time: ${cure}`);
  }
  cursor.next();
  return stringLiteral(at, unit);
}

function parseExtract(cursor: Cursor): Arguments {
  const unit = parseTimeUnit(cursor);
  cursor.expect('FROM');
  return { args: [unit, parseExpression(cursor)] };
}

function parseRounding(cursor: Cursor): Arguments {
  const value = parseExpression(cursor);
  return { args: cursor.accept('TO') ? [value, parseTimeUnit(cursor)] : [value] };
}

function parseUnitFirst(cursor: Cursor): Arguments {
  const unit = parseTimeUnit(cursor);
  cursor.expect(',');
  return { args: [unit, ...parseExpressions(cursor)] };
}

function parseTrim(cursor: Cursor): Arguments {
  const { at } = cursor;
  const written = cursor.acceptOneOf('BOTH', 'LEADING', 'TRAILING');
  const side = stringLiteral(at, written ?? 'BOTH');
  const space = stringLiteral(at, ' ');
  const first = written && cursor.sees('FROM') ? space : parseExpression(cursor);
  if (cursor.sees(',')) throw cursor.unexpected('write TRIM(characters FROM text), or BTRIM(text, characters)');
  return { args: cursor.accept('FROM') ? [side, first, parseExpression(cursor)] : [side, space, first] };
}

function parseSubstring(cursor: Cursor): Arguments {
  const text = parseExpression(cursor);
  cursor.expectOneOf('FROM', ',');
  const start = parseExpression(cursor);
  return { args: cursor.acceptOneOf('FOR', ',') ? [text, start, parseExpression(cursor)] : [text, start] };
}

function parsePosition(cursor: Cursor): Arguments {
  const sought = parseArithmetic(cursor);
  cursor.expect('IN');
  const text = parseExpression(cursor);
  return { args: cursor.accept('FROM') ? [sought, text, parseExpression(cursor)] : [sought, text] };
}

function parseJsonObject(cursor: Cursor): Arguments {
  return { args: cursor.sees(')') ? [] : cursor.list(parseJsonEntry).flat() };
}

function parseJsonEntry(cursor: Cursor): Node[] {
  // KEY is not reserved, so it may also be the column that holds the key.
  if (!['VALUE', ':', ',', '.'].includes(cursor.peek(1).key)) cursor.accept('KEY');
  const key = parseExpression(cursor);
  cursor.expectOneOf('VALUE', ':', ',');
  return [key, parseExpression(cursor)];
}

function parseJsonValue(cursor: Cursor): Arguments {
  const args = parseExpressions(cursor);
  const returning = cursor.accept('RETURNING') ? parseTypeName(cursor) : undefined;
  // These two clauses only spell out what happens anyway.
  cursor.accept('NULL', 'ON', 'EMPTY');
  cursor.accept('NULL', 'ON', 'ERROR');
  return { args, returning };
}

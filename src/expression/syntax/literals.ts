/** The values of number and array literals. */
import { castValue } from '../../base/cast.js';
import { invalidInput } from '../../base/errors.js';
import { parseLong } from '../../base/long.js';
import { show } from '../../base/schema.js';
import { arrayOf, type ColumnType, elementOf, isNumeric, parseColumnType, type Value } from '../../base/types.js';
import { type Expr, literal, longLiteral } from '../expr.js';
import type { Token } from './tokens.js';

export function parseLongLiteral(text: string): Expr {
  const value = parseLong(text);
  if (value === null) throw invalidInput('', `${show(text)} does not fit in a long; add ".0" to make it a double`);
  return longLiteral(value);
}

/** `prefix` is the type written before the brackets, as in `<LONG>[1]` or `ARRAY<LONG>[1]`. */
export function arrayLiteral(prefix: string | undefined, elements: readonly Token[]): Expr {
  const given = elements.filter(({ kind }) => kind !== 'null');
  const type = prefix === undefined ? impliedElementType(given) : declaredElementType(prefix);
  const takesText = type === 'STRING' ? prefix !== undefined : prefix?.startsWith('ARRAY');
  if (!takesText && given.some(({ kind }) => (kind === 'string') !== (type === 'STRING'))) {
    throw invalidInput('', 'this array mixes strings with numbers; write <STRING>[...] to make them all strings');
  }
  return literal(
    arrayOf(type),
    elements.map((element) => elementValue(element, type)),
  );
}

function impliedElementType(elements: readonly Token[]): ColumnType {
  if (elements.length === 0 || elements[0].kind === 'string') return 'STRING';
  return elements.every(({ kind }) => kind === 'long') ? 'LONG' : 'DOUBLE';
}

function declaredElementType(prefix: string): ColumnType {
  const type = parseColumnType(prefix.startsWith('<') ? `ARRAY${prefix}` : prefix);
  if (!type) throw invalidInput('', `${prefix} is no type; check its angle brackets`);
  return elementOf(type);
}

function elementValue({ kind, text }: Token, type: ColumnType): Value {
  if (kind === 'null') return null;
  if (type === 'STRING') return text;
  const value = isNumeric(type) ? castValue(text, 'STRING', type) : null;
  if (value === null) throw invalidInput('', `${show(text)} cannot be an element of type ${type}; use array(...)`);
  return value;
}

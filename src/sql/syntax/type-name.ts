/** Type names, as CAST, RETURNING and EXTEND take them. */
import type { Cursor } from './cursor.js';
import type { TypeName } from './tree.js';

/** Each other spelling of a type, longest first. */
const SYNONYMS: readonly (readonly [words: string[], name: string])[] = [
  [['DOUBLE', 'PRECISION'], 'DOUBLE'],
  [['CHARACTER', 'VARYING'], 'VARCHAR'],
  [['CHAR', 'VARYING'], 'VARCHAR'],
  [['CHARACTER'], 'CHAR'],
  [['INT'], 'INTEGER'],
  [['DEC'], 'DECIMAL'],
  [['NUMERIC'], 'DECIMAL'],
];

export function parseTypeName(cursor: Cursor): TypeName {
  const { at, kind } = cursor.peek();
  if (cursor.accept('TYPE')) {
    return { at, name: 'TYPE', arrayDepth: 0, nativeType: cursor.parenthesized(() => cursor.expectString()) };
  }
  if (kind !== 'word' && kind !== 'quotedName') throw cursor.unexpected('expected a type, such as VARCHAR or BIGINT');
  const name = SYNONYMS.find(([words]) => cursor.accept(...words))?.[1] ?? cursor.next().text.toUpperCase();
  const [length] = parsePrecision(cursor);
  if (name === 'TIMESTAMP') cursor.accept('WITHOUT', 'TIME', 'ZONE');
  if (cursor.accept('CHARACTER', 'SET')) cursor.name();
  let arrayDepth = 0;
  while (cursor.accept('ARRAY')) {
    arrayDepth++;
    cursor.grow();
  }
  return { at, name, length, arrayDepth };
}

/** Druid neither cuts nor rounds a value to its type's length, precision or scale. */
export function parsePrecision(cursor: Cursor): number[] {
  if (!cursor.accept('(')) return [];
  const numbers = cursor.list(() => {
    if (cursor.peek().kind !== 'number') throw cursor.unexpected('expected a number');
    return Number(cursor.next().text);
  });
  cursor.expect(')');
  return numbers;
}

/** The type of an entry of JSON text. A plain list shows its type in its bytes, which spares parsing it. */
import { typeOfJson } from '../base/cast.js';
import type { Json } from '../base/json.js';
import type { ColumnType } from '../base/types.js';
import { ByteDictionary, type Dictionary, NULL_CODE } from '../segment/dictionary.js';
import { BACKSLASH, COMMA, MINUS, NINE, OPEN_BRACKET, QUOTE, ZERO } from './read/ascii.js';

/** Any number with so few digits is a long. */
const MOST_DIGITS = 18;

export function typeOfEntry(dictionary: Dictionary, code: number): ColumnType | undefined {
  return typeOfPlainList(dictionary, code) ?? typeOfJson(dictionary.get(code) as Json);
}

/** Whether every entry is a plain list of this type, or an empty one. */
export function hasOnlyPlainLists(dictionary: Dictionary, type: ColumnType): boolean {
  if (!(dictionary instanceof ByteDictionary)) return false;
  const { offsets, size } = dictionary;
  for (let code = NULL_CODE + 1; code < size; code++) {
    const found = typeOfPlainList(dictionary, code);
    const isEmpty = found !== undefined && offsets[code + 1] - offsets[code] === '[]'.length;
    if (found !== type && !isEmpty) return false;
  }
  return true;
}

/** For a list of nothing but longs, or nothing but strings. */
function typeOfPlainList(dictionary: Dictionary, code: number): ColumnType | undefined {
  if (!(dictionary instanceof ByteDictionary) || code === NULL_CODE) return undefined;
  const { bytes, offsets } = dictionary;
  if (bytes[offsets[code]] !== OPEN_BRACKET) return undefined;
  const [start, end] = [offsets[code] + 1, offsets[code + 1] - 1];
  if (areLongs(bytes, start, end)) return 'ARRAY<LONG>';
  return areStrings(bytes, start, end) ? 'ARRAY<STRING>' : undefined;
}

function areLongs(bytes: Uint8Array, start: number, end: number): boolean {
  let digits = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte === COMMA || byte === MINUS) digits = 0;
    else if (byte < ZERO || byte > NINE || ++digits > MOST_DIGITS) return false;
  }
  return true;
}

function areStrings(bytes: Uint8Array, start: number, end: number): boolean {
  // Each step passes a closing quote and the comma after it.
  for (let at = start; at < end; at += 2) {
    if (bytes[at] !== QUOTE) return false;
    for (at++; bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
  }
  return true;
}

/** Recognizes lists and objects that are spelled just as `stringifyJson` would spell them, and so need no parsing. */
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  NINE,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  ZERO,
} from '../read/ascii.js';
import { PlainNumber } from '../read/plain-number.js';

const OTHER = -1;
const MOST_DEPTH = 16;
/** Each key is compared with all that came before it. */
const MOST_OPEN_KEYS = 64;
const LITERALS = ['null', 'true', 'false'].map((literal) => Buffer.from(literal));

const number = new PlainNumber();
/** The keys of the objects that are open, each as its start and its end. */
const openKeys = new Int32Array(2 * MOST_OPEN_KEYS);

/** Gives -1 for anything else, valid or not. A line feed must follow somewhere. */
export function endOfCompactJson(bytes: Uint8Array, start: number, depth = 0, firstKey = 0): number {
  const first = bytes[start];
  if (first === QUOTE) return endOfPlainString(bytes, start);
  if (first !== OPEN_BRACE && first !== OPEN_BRACKET) return endOfBareValue(bytes, start);
  if (depth === MOST_DEPTH) return OTHER;
  const closer = first === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
  if (bytes[start + 1] === closer) return start + 2;
  let at = start;
  let nextKey = firstKey;
  do {
    at++;
    if (first === OPEN_BRACE) {
      at = endOfNewKey(bytes, at, firstKey, nextKey);
      if (at === OTHER) return OTHER;
      nextKey += 2;
    }
    at = endOfCompactJson(bytes, at, depth + 1, nextKey);
    if (at === OTHER) return OTHER;
  } while (bytes[at] === COMMA);
  return bytes[at] === closer ? at + 1 : OTHER;
}

/** Parsing drops a repeated key, and moves a key that is a number to the front. */
function endOfNewKey(bytes: Uint8Array, start: number, firstKey: number, nextKey: number): number {
  const end = bytes[start] === QUOTE ? endOfPlainString(bytes, start) : OTHER;
  if (end === OTHER || bytes[end] !== COLON || nextKey === openKeys.length) return OTHER;
  if (bytes[start + 1] >= ZERO && bytes[start + 1] <= NINE) return OTHER;
  for (let key = firstKey; key < nextKey; key += 2) {
    if (isAt(bytes, start, bytes, openKeys[key], openKeys[key + 1])) return OTHER;
  }
  openKeys[nextKey] = start;
  openKeys[nextKey + 1] = end;
  return end + 1;
}

function endOfPlainString(bytes: Uint8Array, quote: number): number {
  for (let at = quote + 1; bytes[at] >= SPACE && bytes[at] !== BACKSLASH; at++) {
    if (bytes[at] === QUOTE) return at + 1;
  }
  return OTHER;
}

function endOfBareValue(bytes: Uint8Array, start: number): number {
  const end = number.read(bytes, start);
  if (end >= 0) return number.isDouble && !isShortestDouble(number.value, bytes[end - 1]) ? OTHER : end;
  for (const literal of LITERALS) if (isAt(bytes, start, literal, 0, literal.length)) return start + literal.length;
  return OTHER;
}

/** Java writes an exponent outside this range. A plain number has so few digits that none but a last zero is spare. */
function isShortestDouble(value: number, lastDigit: number): boolean {
  return Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7 && lastDigit !== ZERO;
}

function isAt(bytes: Uint8Array, start: number, wanted: Uint8Array, from: number, to: number): boolean {
  for (let i = from; i < to; i++) if (bytes[start + i - from] !== wanted[i]) return false;
  return true;
}

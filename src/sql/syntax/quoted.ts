/** Reads quoted text: `'it''s'`, `"a name"`, `U&'\00e9'` and `E'a\n'`. */
import { sqlError } from './place.js';

interface Quoted {
  readonly value: string;
  /** The offset after the token. */
  readonly end: number;
}

const ESCAPE_CLAUSE = /\s*UESCAPE\s*'([^'])'/iy;
const BACKSLASH_ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{1,2}|[0-7]{1,3}|.)|''/gs;
const CONTROL_CHARACTERS: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** `opening` is the quote at offset `at`, with its prefix. */
export function readQuoted(text: string, at: number, opening: string): Quoted {
  const quote = opening[opening.length - 1];
  const prefix = opening.slice(0, -1).toUpperCase();
  const start = at + opening.length;
  let close = start;
  while (text[close] !== quote || text[close + 1] === quote) {
    if (close >= text.length) {
      throw sqlError(text, at, `The quote ${quote} is never closed; to put one inside quotes, write it twice`);
    }
    const isEscape = text[close] === quote || (prefix === 'E' && text[close] === '\\');
    close += isEscape ? 2 : 1;
  }
  const body = text.slice(start, close);
  if (prefix === 'E') return { value: body.replace(BACKSLASH_ESCAPE, characterOf), end: close + 1 };
  const plain = { value: body.replaceAll(quote + quote, quote), end: close + 1 };
  return prefix === 'U&' ? decodeUnicode(text, at, plain) : plain;
}

function characterOf(sequence: string): string {
  const letter = sequence[1];
  if (/[0-7]/.test(letter)) return String.fromCharCode(Number.parseInt(sequence.slice(1), 8));
  if (sequence.length > 2) return String.fromCharCode(Number.parseInt(sequence.slice(2), 16));
  return CONTROL_CHARACTERS[letter] ?? letter;
}

function decodeUnicode(text: string, at: number, { value, end }: Quoted): Quoted {
  ESCAPE_CLAUSE.lastIndex = end;
  const [clause, marker] = ESCAPE_CLAUSE.exec(text) ?? ['', '\\'];
  const markerPattern = `\\u${marker.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const escapes = new RegExp(`${markerPattern}(${markerPattern}|[\\da-fA-F]{4})?`, 'g');
  const decoded = value.replace(escapes, (_, code: string | undefined) => {
    if (code === undefined) {
      throw sqlError(text, at, `A Unicode escape is ${marker} and four hex digits, such as ${marker}00E9`);
    }
    return code === marker ? marker : String.fromCharCode(Number.parseInt(code, 16));
  });
  return { value: decoded, end: end + clause.length };
}

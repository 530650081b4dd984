/** Splits SQL text into tokens. */
import { limitExceeded } from '../../base/errors.js';
import { MOST_TOKENS } from '../../base/limits.js';
import { sqlError } from './place.js';
import { readQuoted } from './quoted.js';

export interface Token {
  readonly kind: 'word' | 'quotedName' | 'string' | 'number' | 'symbol' | 'end';
  /** Without quotes and escapes. */
  readonly text: string;
  /** What the grammar matches: a word in upper case, or a symbol. It is empty for any other token. */
  readonly key: string;
  readonly at: number;
  readonly end: number;
}

const SPACE_OR_COMMENT = /[ \t\r\n\f]+|(?:--|\/\/)[^\r\n]*|\/\*.*?\*\//sy;
const OPENING_QUOTE = /(?:U&)?["']|(?:[EN]|_UTF-?(?:8|16)|_LATIN1)'/iy;
const NUMBER = /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
const WORD = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/uy;
const SYMBOL = /<>|[<>!]=|=>|\|\||[-+*/=<>()[\]{},.;:?]/y;

const CURES: readonly (readonly [characters: string, cure: string])[] = [
  ['`', 'put a name in double quotes, not backticks'],
  ['%', 'write MOD(a, b) for a remainder'],
  ['‘’“”', `use straight quotes: ' around text, and " around a name`],
  ['&!', 'write AND and NOT as words'],
  ['|', 'write || to join text, and OR as a word'],
  ['^', 'write POWER(a, b)'],
  ['#', 'start a comment with --'],
];

/** The last token is of the kind `end`. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < text.length) {
    const skipped = matchAt(SPACE_OR_COMMENT, text, at);
    if (skipped) {
      at += skipped.length;
      continue;
    }
    const token = readToken(text, at);
    if (tokens.push(token) > MOST_TOKENS) {
      throw limitExceeded(`The statement has more than ${MOST_TOKENS} tokens; put a long list in a table or a lookup`);
    }
    at = token.end;
  }
  tokens.push({ kind: 'end', text: '', key: '', at, end: at });
  return tokens;
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function readToken(text: string, at: number): Token {
  const number = matchAt(NUMBER, text, at);
  if (number) return { kind: 'number', text: number, key: '', at, end: at + number.length };
  const opening = matchAt(OPENING_QUOTE, text, at);
  if (opening) {
    const { value, end } = readQuoted(text, at, opening);
    return { kind: opening.endsWith('"') ? 'quotedName' : 'string', text: value, key: '', at, end };
  }
  const word = matchAt(WORD, text, at);
  if (word) return { kind: 'word', text: word, key: word.toUpperCase(), at, end: at + word.length };
  if (text.startsWith('/*', at)) throw sqlError(text, at, 'This comment is never closed; end it with */');
  const symbol = matchAt(SYMBOL, text, at);
  if (symbol) return { kind: 'symbol', text: symbol, key: symbol, at, end: at + symbol.length };
  throw sqlError(text, at, describeStrayCharacter(text.codePointAt(at) ?? 0));
}

function describeStrayCharacter(codePoint: number): string {
  const character = String.fromCodePoint(codePoint);
  if (/[\p{C}\p{Z}]/u.test(character)) {
    const name = `U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}`;
    return `Received the invisible character ${name}; delete it, or type a plain space`;
  }
  const cure = CURES.find(([characters]) => characters.includes(character))?.[1];
  return `Received an unexpected character [${character}]; ${cure ?? 'put text in single quotes, and an unusual name in double quotes'}`;
}

/** Splits the text of an expression into tokens. */

import { type DruidError, invalidInput, limitExceeded } from '../../base/errors.js';
import { MOST_TOKENS } from '../../base/limits.js';
import { show } from '../../base/schema.js';

export interface Token {
  readonly kind: keyof typeof PATTERNS | 'string' | 'end';
  /** Without quotes and escapes. */
  readonly text: string;
  readonly offset: number;
}

/** The first that matches wins. An array type such as `<LONG>` is one token, so it is not read as comparisons. */
const PATTERNS = {
  arrayType: /<(?:LONG|DOUBLE|STRING)>|(?:ARRAY<)+(?:LONG|DOUBLE|STRING|COMPLEX<[\w$]+>)>+/y,
  double: /\d+(?:\.\d*)?[eE]-?\d+|\d+\.\d*|(?:NaN|Infinity)(?![\w$])/y,
  long: /\d+/y,
  null: /null(?![\w$])/y,
  name: /[A-Za-z_$][\w$]*/y,
  symbol: /->|[<>=!]=|&&|\|\||[-+*/%^<>!()[\],]/y,
} as const;

const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|['"\\/bfnrt])/y;
const CURES: Readonly<Record<string, string>> = {
  '=': 'write == to compare',
  '&': 'write && for "and"',
  '|': 'write || for "or"',
  '.': 'start a number with a digit, and put a name that has a dot in double quotes',
};

export function syntaxError(source: string, offset: number, problem: string): DruidError {
  return invalidInput('', `Failed to parse expression ${show(source)} at character ${offset + 1}: ${problem}`);
}

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let offset = 0;
  while (offset < source.length) {
    if (' \t\r\n'.includes(source[offset])) {
      offset++;
      continue;
    }
    const { kind, text, end } = `'"`.includes(source[offset]) ? readQuoted(source, offset) : readBare(source, offset);
    if (tokens.push({ kind, text, offset }) > MOST_TOKENS) {
      throw limitExceeded(`The expression has more than ${MOST_TOKENS} tokens; put a long list in a lookup`);
    }
    offset = end;
  }
  tokens.push({ kind: 'end', text: '', offset });
  return tokens;
}

/** Leaves alone what only contains the name: a function, a string or a longer name. */
export function renameColumn(source: string, from: string, to: string): string {
  if (from === to) return source;
  const isBare = /^[A-Za-z_$][\w$]*$/.test(to) && tokenize(to)[0].kind === 'name';
  const spelled = isBare ? to : JSON.stringify(to);
  const tokens = tokenize(source);
  const pieces = tokens.map(({ kind, text, offset }, index) => {
    const next = tokens.at(index + 1);
    const piece = source.slice(offset, next?.offset);
    const isCall = next?.kind === 'symbol' && next.text === '(';
    return kind === 'name' && text === from && !isCall ? spelled + piece.slice(piece.trimEnd().length) : piece;
  });
  return pieces.join('');
}

function matchAt(pattern: RegExp, source: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(source)?.[0];
}

function readBare(source: string, offset: number) {
  for (const kind of KINDS) {
    const text = matchAt(PATTERNS[kind], source, offset);
    if (text !== undefined) return { kind, text, end: offset + text.length };
  }
  const cure = CURES[source[offset]] ?? 'put a string in single quotes, and an unusual name in double quotes';
  throw syntaxError(source, offset, `unexpected ${show(source[offset])}; ${cure}`);
}

/** Single quotes make a string, and double quotes a name. */
function readQuoted(source: string, start: number) {
  const quote = source[start];
  let text = '';
  let offset = start + 1;
  while (source[offset] !== quote) {
    if (offset >= source.length) throw syntaxError(source, start, `the quote ${quote} is never closed`);
    if (source[offset] !== '\\') {
      text += source[offset++];
      continue;
    }
    const sequence = matchAt(ESCAPE, source, offset);
    if (!sequence) throw syntaxError(source, offset, 'this is no escape sequence; write \\\\ for a backslash');
    text += characterOf(sequence);
    offset += sequence.length;
  }
  return { kind: quote === '"' ? 'name' : 'string', text, end: offset + 1 } as const;
}

function characterOf(sequence: string): string {
  const letter = sequence[1];
  return letter === 'u' ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16)) : (ESCAPES[letter] ?? letter);
}

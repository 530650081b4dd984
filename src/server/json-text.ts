/** JSON as bytes and text, for the server and the CLI alike. */
import { DruidError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { type Limits, overLimit } from '../base/limits.js';
import { parseJson } from '../base/parse-json.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });
const STRING_OR_PUNCTUATION = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],:]/g;

/** A byte order mark is skipped, as Druid skips it. */
export function decodeUtf8(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new DruidError('INVALID_INPUT', 'This is not UTF-8 text; save it as UTF-8', 'jsonParse');
  }
}

export function parseJsonBytes(bytes: Uint8Array): Json {
  return parseJson(decodeUtf8(bytes));
}

export function parseJsonBody(bytes: Uint8Array, limits: Limits): Json {
  const refusal = () => overLimit(limits, 'maxBodyValues', 'The request body has too many values');
  return parseJson(decodeUtf8(bytes), { most: limits.maxBodyValues, refusal });
}

/**
 * Lays out compact JSON as Druid's `?pretty` does: a line per field, and arrays on one line. Only white space is
 * added, so key order and the spelling of numbers stay. `text` may also be several elements of an array.
 */
export function indentJson(text: string): string {
  const separators = [', '];
  let lineStart = '\n';
  return text.replace(STRING_OR_PUNCTUATION, (token) => {
    switch (token) {
      case '{':
        lineStart += '  ';
        separators.push(`,${lineStart}`);
        return `{${lineStart}`;
      case '}':
        lineStart = lineStart.slice(0, -2);
        separators.pop();
        return `${lineStart}}`;
      case '[':
        separators.push(', ');
        return '[ ';
      case ']':
        separators.pop();
        return ' ]';
      case ',':
        return separators[separators.length - 1];
      case ':':
        return ' : ';
      case '{}':
        return '{ }';
      case '[]':
        return '[ ]';
      default:
        return token;
    }
  });
}

/** The text of a JSON array, from pieces that each hold some of its elements. A failure leaves the array unclosed. */
export async function* arrayText(pieces: AsyncIterable<string>, isPretty: boolean): AsyncGenerator<string, void> {
  const space = isPretty ? ' ' : '';
  let isFirst = true;
  for await (const piece of pieces) {
    yield (isFirst ? '[' : ',') + space + (isPretty ? indentJson(piece) : piece);
    isFirst = false;
  }
  yield `${isFirst ? '[' : ''}${space}]`;
}

/** Spells the characters that `pattern` matches as JSON's `\u` escapes. */
export function escapeAsJson(text: string, pattern: RegExp): string {
  return text.replace(pattern, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Users' text with its control characters spelled out, so that it cannot drive a terminal or forge a line of a log. */
export function printable(text: string): string {
  return escapeAsJson(text, /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu);
}

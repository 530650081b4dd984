/** JSON with the liberties that a `featureSpec` allows. Each is rewritten as strict JSON, for the exact reader. */
import { DruidError } from '../../base/errors.js';
import { isJsonObject, type Json } from '../../base/json.js';
import type { JsonFeature } from '../spec/spec.js';
import { parseLine } from './json-lines.js';

/** A string, a comment, a bare word or a single character. What is left open runs to the end of the line. */
const TOKEN = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\/\*.*?(?:\*\/|$)|\/\/.*|#.*|[^\s"'#/,:[\]{}]+|\S/gs;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these characters inside a string.
const SPECIAL_IN_STRING = /\\.|["\u0000-\u001f]/gs;
const STRICT_ESCAPE = /^\\["\\/bfnrtu]$/;
const INFINITY = /^\+?(-?)(?:Infinity|INF)$/;
/** JSON has no way to write NaN, so this string stands in for it. */
const NAN_MARK = '\uFDD0NaN';

/** Gives nothing for a line of comments. */
export function parseLenientLine(line: string, features: readonly JsonFeature[]): Json | DruidError | undefined {
  const allows = (feature: JsonFeature) => features.includes(feature);
  const isComment = (token: string) =>
    (allows('ALLOW_COMMENTS') && /^\/[/*]/.test(token)) || (allows('ALLOW_YAML_COMMENTS') && token.startsWith('#'));
  const tokens = (line.match(TOKEN) ?? []).filter((token) => !isComment(token));
  if (tokens.length === 0) return undefined;

  const strict = tokens.map((token, index) => {
    const next = tokens.at(index + 1);
    const isString = token.startsWith('"') || (token.startsWith("'") && allows('ALLOW_SINGLE_QUOTES'));
    if (isString) return strictString(token, allows);
    if (token === ',' && (next === '}' || next === ']') && allows('ALLOW_TRAILING_COMMA')) return '';
    const isBareName = next === ':' && !token.startsWith("'") && allows('ALLOW_UNQUOTED_FIELD_NAMES');
    return isBareName ? JSON.stringify(token) : strictNumber(token, allows);
  });
  const record = parseLine(strict.join(' '));
  return record instanceof DruidError || !tokens.includes('NaN') ? record : withNaNs(record);
}

function strictString(token: string, allows: (feature: JsonFeature) => boolean): string {
  const [quote] = token;
  if (token.length < 2 || !token.endsWith(quote)) return token;
  const escaped = (character: string) => JSON.stringify(character).slice(1, -1);
  const content = token.slice(1, -1).replace(SPECIAL_IN_STRING, (special) => {
    if (special.length === 1)
      return special === '"' || allows('ALLOW_UNQUOTED_CONTROL_CHARS') ? escaped(special) : special;
    if (STRICT_ESCAPE.test(special)) return special;
    return special[1] === quote || allows('ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER') ? escaped(special[1]) : special;
  });
  return `"${content}"`;
}

function strictNumber(token: string, allows: (feature: JsonFeature) => boolean): string {
  if (allows('ALLOW_NON_NUMERIC_NUMBERS')) {
    if (token === 'NaN') return `"${NAN_MARK}"`;
    if (INFINITY.test(token)) return token.replace(INFINITY, '$11e999');
  }
  return allows('ALLOW_NUMERIC_LEADING_ZEROS') ? token.replace(/^(-?)0+(?=\d)/, '$1') : token;
}

function withNaNs(value: Json): Json {
  if (Array.isArray(value)) return value.map(withNaNs);
  if (!isJsonObject(value)) return value === NAN_MARK ? Number.NaN : value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withNaNs(field)]));
}

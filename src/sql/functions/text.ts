/** Functions of strings. SQL counts characters from 1, where the native functions count from 0. */
import { invalidInput } from '../../base/errors.js';
import { call, cast, type Expr, longLiteral, stringLiteral } from '../../expression/expr.js';
import { UNKNOWN } from '../../expression/filter/outcomes.js';
import { like } from '../../expression/functions/matching.js';
import { parseLike } from '../../expression/like.js';
import { isSqlChar, lengthOfChar, type SqlType, sqlCharOf } from '../types.js';
import { literalValue } from './constants.js';
import { direct, FIRST_TYPE, giving, type Lowering, operator, routine, summaryOf, withAliases } from './define.js';
import type { SqlFunction } from './definition.js';
import { ANY, AS_TEXT, either, INTEGER, literalOf, orNull, TEXT } from './operands.js';

const ONE = longLiteral(1);
const TO_THE_END = longLiteral(-1);
const TRIMS_BY_SIDE: Readonly<Record<string, string>> = { BOTH: 'trim', LEADING: 'ltrim', TRAILING: 'rtrim' };

const LITERAL_TEXT = literalOf(TEXT);
const ADDRESS = orNull(either(TEXT, INTEGER));

const indexOf = (position: Expr) => call('-', [position, ONE]);
const positionOf = (text: Expr, sought: Expr, from: Expr = ONE) =>
  call('+', [call('strpos', [text, sought, indexOf(from)]), ONE]);

const concatenate: Lowering = (args) => call('concat', args);
const concatenatedType = ([a, b]: readonly SqlType[]) =>
  isSqlChar(a) && isSqlChar(b) ? sqlCharOf(lengthOfChar(a) + lengthOfChar(b)) : 'VARCHAR';

const substring: Lowering = ([text, start, length = TO_THE_END]) => call('substring', [text, indexOf(start), length]);

const trim: Lowering = ([, characters, text], { args: [side] }) =>
  call(TRIMS_BY_SIDE[String(literalValue(side))], [text, characters]);

const isLike: Lowering = ([text], { args }) => {
  const [pattern, escapeCharacter = null] = args.slice(1).map(literalValue) as (string | null)[];
  return pattern === null ? UNKNOWN : like(cast(text, 'STRING'), parseLike(pattern, escapeCharacter));
};

function padding(native: 'lpad' | 'rpad'): SqlFunction {
  const lower: Lowering = ([text, length, pad = stringLiteral(' ')]) => call(native, [text, length, pad]);
  const usage = `${native.toUpperCase()}(text, length[, pad])`;
  return routine(usage, summaryOf(native), [TEXT, INTEGER, TEXT], giving('VARCHAR', lower));
}

export const TEXTS: readonly SqlFunction[] = [
  operator('||', [2, 2], [AS_TEXT], giving(concatenatedType, concatenate)),
  operator('LIKE', [2, 3], [AS_TEXT, literalOf(AS_TEXT)], giving('BOOLEAN', isLike)),
  operator('SIMILAR TO', [2, 3], [ANY], () => {
    throw invalidInput('', 'Druid has no such operator; use LIKE or REGEXP_LIKE');
  }),
  direct('CONCAT(a, ...)', [ANY], 'VARCHAR'),
  direct('TEXTCAT(a, b)', [TEXT], 'VARCHAR', 'concat'),
  direct('STRING_FORMAT(pattern, ...)', [TEXT, ANY], 'VARCHAR', 'format'),
  ...withAliases(direct('LENGTH(text)', [AS_TEXT], 'INTEGER', 'strlen'), 'CHAR_LENGTH', 'CHARACTER_LENGTH', 'STRLEN'),
  direct('LOWER(text)', [AS_TEXT], FIRST_TYPE),
  direct('UPPER(text)', [AS_TEXT], FIRST_TYPE),
  direct('REVERSE(text)', [TEXT], 'VARCHAR'),
  direct('REPEAT(text, count)', [TEXT, INTEGER], 'VARCHAR'),
  direct('REPLACE(text, target, replacement)', [AS_TEXT], 'VARCHAR'),
  direct('LEFT(text, length)', [TEXT, INTEGER], 'VARCHAR'),
  direct('RIGHT(text, length)', [TEXT, INTEGER], 'VARCHAR'),
  ...withAliases(
    routine(
      'SUBSTRING(text, start[, length])',
      'The characters from `start`, counting from 1.',
      [TEXT, INTEGER],
      giving(FIRST_TYPE, substring),
    ),
    'SUBSTR',
  ),
  padding('lpad'),
  padding('rpad'),
  direct('BTRIM(text[, characters])', [TEXT], 'VARCHAR', 'trim'),
  direct('LTRIM(text[, characters])', [TEXT], 'VARCHAR'),
  direct('RTRIM(text[, characters])', [TEXT], 'VARCHAR'),
  {
    ...routine(
      'TRIM([BOTH | LEADING | TRAILING] [characters FROM] text)',
      'Removes the characters, or spaces, from the ends.',
      [AS_TEXT],
      giving('VARCHAR', trim),
    ),
    arity: [3, 3],
  },
  {
    ...routine(
      'POSITION(needle IN text[ FROM start])',
      'Where `needle` first occurs, counting from 1, or 0.',
      [AS_TEXT, AS_TEXT, INTEGER],
      giving('INTEGER', ([needle, text, start]) => positionOf(text, needle, start)),
    ),
    arity: [2, 3],
  },
  routine(
    'STRPOS(text, needle)',
    'Where `needle` first occurs, counting from 1, or 0.',
    [TEXT],
    giving('INTEGER', ([text, needle]) => positionOf(text, needle)),
  ),
  direct('CONTAINS_STRING(text, substring)', [TEXT, LITERAL_TEXT], 'BOOLEAN'),
  direct('ICONTAINS_STRING(text, substring)', [TEXT, LITERAL_TEXT], 'BOOLEAN'),
  direct('REGEXP_LIKE(text, pattern)', [TEXT, LITERAL_TEXT], 'BOOLEAN'),
  direct('REGEXP_EXTRACT(text, pattern[, group])', [TEXT, LITERAL_TEXT, literalOf(INTEGER)], 'VARCHAR'),
  direct('REGEXP_REPLACE(text, pattern, replacement)', [orNull(TEXT)], 'VARCHAR'),
  direct('LOOKUP(key, name[, replacement])', [TEXT, LITERAL_TEXT], 'VARCHAR'),
  direct('PARSE_LONG(text[, radix])', [TEXT, INTEGER], 'BIGINT'),
  direct('DECODE_BASE64_UTF8(text)', [TEXT], 'VARCHAR'),
  direct('IPV4_PARSE(address)', [ADDRESS], 'BIGINT'),
  direct('IPV4_STRINGIFY(address)', [ADDRESS], sqlCharOf(1)),
  direct('IPV4_MATCH(address, subnet)', [ADDRESS, LITERAL_TEXT], 'BOOLEAN'),
  direct('IPV6_MATCH(address, subnet)', [orNull(TEXT), LITERAL_TEXT], 'BOOLEAN'),
];

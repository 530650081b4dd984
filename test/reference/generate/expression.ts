/** Random expressions. In a template, `$long` stands for an expression of that type, and `$zone` for a literal. */
import { type Draft, ZONES } from './draft.js';
import type { ColumnKind } from './feature.js';
import { Expression } from './request.js';

export type ExpressionType = 'string' | 'long' | 'double' | 'boolean' | 'time' | 'strings' | 'longs';

const calls = (names: string, parameters: string) => names.split(' ').map((name) => `${name}(${parameters})`);
const operators = (symbols: string, left: string, right: string) =>
  symbols.split(' ').map((symbol) => `(${left} ${symbol} ${right})`);
const choices = (type: string) => [
  `if($boolean, ${type}, ${type})`,
  ...calls('nvl coalesce greatest least', `${type}, ${type}`),
  `case_searched($boolean, ${type}, $boolean, ${type})`,
  `case_simple($string, 'a', ${type}, ${type})`,
];

const TEMPLATES: Record<ExpressionType, string[]> = {
  string: [
    ...choices('$string'),
    ...calls('lower upper reverse trim ltrim rtrim', '$string'),
    ...calls('left right repeat', '$string, $count'),
    ...calls('lpad rpad', "$string, $count, 'xy'"),
    '($string + $string)',
    'concat($string, $any)',
    "cast($any, 'STRING')",
    'substring($string, $count, $count)',
    "replace($string, 'a', $string)",
    "trim($string, 'ab')",
    "format('%s:%d', $string, $long)",
    'regexp_extract($string, $pattern)',
    "regexp_replace($string, $pattern, '-')",
    "timestamp_format($time, 'yyyy-MM-dd HH:mm', $zone)",
    'timestamp_format($time)',
    "array_to_string($strings, ',')",
    ...calls('array_offset array_ordinal', '$strings, $count'),
    ...calls('human_readable_binary_byte_format human_readable_decimal_format', '$long'),
  ],
  long: [
    ...choices('$long'),
    ...operators('+ - *', '$long', '$long'),
    ...operators('/ %', '$long', '$divisor'),
    ...calls('abs - round bitwiseComplement', '$long'),
    ...calls('bitwiseAnd bitwiseOr bitwiseXor max min safe_divide', '$long, $long'),
    ...calls('bitwiseShiftLeft bitwiseShiftRight', '$long, $count'),
    ...calls('strlen parse_long', '$string'),
    ...calls('array_offset_of array_ordinal_of', '$strings, $string'),
    'div($long, $divisor)',
    "cast($any, 'LONG')",
    'strpos($string, $string)',
    'timestamp_extract($time, $unit, $zone)',
    'array_length($strings)',
    'fold((x, sum) -> x + sum, $longs, 0)',
    '$boolean',
    '$time',
  ],
  double: [
    ...choices('$double'),
    ...operators('+ - * / %', '$double', '$number'),
    ...calls('abs - ceil floor rint round signum sqrt ulp nextUp toDegrees', '$double'),
    ...calls('exp log log10 sin atan cbrt', '$number'),
    ...calls('max min copySign remainder', '$double, $double'),
    'pow($number, $count)',
    'round($double, $count)',
    "cast($any, 'DOUBLE')",
  ],
  boolean: [
    ...operators('== != < <= > >=', '$number', '$number'),
    ...operators('== != < >=', '$string', '$string'),
    ...operators('== <', '$any', '$any'),
    ...operators('&& ||', '$boolean', '$boolean'),
    ...calls('! istrue isfalse nottrue notfalse', '$boolean'),
    ...calls('isnull notnull', '$any'),
    ...calls('isdistinctfrom notdistinctfrom', '$string, $string'),
    ...calls('contains_string icontains_string', "$string, 'a'"),
    ...calls('array_contains array_overlap', '$strings, $strings'),
    "like($string, 'a%')",
    'regexp_like($string, $pattern)',
    'scalar_in_array($long, $longs)',
    'any((x) -> x > $long, $longs)',
    "all((x) -> x != 'a', $strings)",
  ],
  time: [
    'timestamp_floor($time, $period, null, $zone)',
    'timestamp_ceil($time, $period, null, $zone)',
    'timestamp_shift($time, $period, $divisor, $zone)',
    'timestamp_parse(timestamp_format($time))',
  ],
  strings: [
    'array($string, $string)',
    "string_to_array($string, ' ')",
    'array_append($strings, $string)',
    'array_prepend($string, $strings)',
    ...calls('array_concat array_set_add_all', '$strings, $strings'),
    'array_slice($strings, 0, $count)',
    "map((x) -> concat(x, '!'), $strings)",
    "filter((x) -> x != 'a', $strings)",
  ],
  longs: ['array($long, $long)', 'map((x) -> x * 2, $longs)', 'cartesian_map((x, y) -> x + y, $longs, $longs)'],
};

const LITERALS = {
  string: ["'a'", "''", "'ab'", "'2'", "'é'", 'null'],
  long: ['0', '1', '2', '7', '(-3)', '9007199254740993'],
  double: ['0.0', '0.5', '2.5', '(-1.5)', '1e10'],
  boolean: ['1', '0', '(small > 1)', "(color == 'red')"],
  time: ['__time'],
  strings: ['mv_to_array(tags)', 'mv_to_array(tags)', "['a', 'b']", "['a', null]"],
  longs: ['[1, 2, 3]', '[0, null]', 'array(small, 2)'],
  count: ['0', '1', '2', '3'],
  divisor: ['1', '2', '3', '(-2)'],
  pattern: ["'a'", "'^.'", "'[0-9]+'", "''"],
  period: ["'PT1H'", "'P1D'", "'P1W'", "'P1M'"],
  unit: 'EPOCH SECOND HOUR DAY DOW ISODOW DOY WEEK MONTH QUARTER YEAR ISOYEAR'.split(' ').map((unit) => `'${unit}'`),
  zone: ZONES.map((zone) => `'${zone}'`),
};

const COLUMN_KINDS: Record<string, ColumnKind[]> = { string: ['string'], long: ['long'], double: ['double', 'float'] };
const UNIONS = { number: ['long', 'double'], any: ['string', 'long', 'double'] };

export function makeExpression(draft: Draft, wanted: string, depth = draft.integer(1, 3)): Expression {
  const type = wanted in UNIONS ? draft.pick(UNIONS[wanted]) : wanted;
  if (depth === 0 || !(type in TEMPLATES)) {
    const isColumn = type in COLUMN_KINDS && draft.chance(0.75);
    return new Expression([isColumn ? `"${draft.name(COLUMN_KINDS[type])}"` : draft.pick(LITERALS[type])]);
  }
  const parts = draft.pick<string>(TEMPLATES[type]).split(/\$([a-z]+)/);
  // Splitting leaves text at the even places, and the placeholders' names at the odd ones.
  return new Expression(
    parts.map((part, at) => (at % 2 === 0 ? part : makeExpression(draft, part, draft.integer(0, depth - 1)))),
  );
}

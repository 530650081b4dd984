/**
 * Typed expressions, as a grammar. In a production, `$name` is an expression of that type or a word from that list,
 * and `{a|b}` is a choice. Each feature group adds its productions to those of the core.
 */
import { ZONES } from '../draft.js';

export type Grammar = Record<string, string[]>;

/** Splits at semicolons, which no production contains. */
export const productions = (text: string) => text.split(';').map((production) => production.trim());

export const WORDS: Grammar = {
  textLiteral: productions(`''; 'a'; 'a'; 'b'; 'ab'; 'red'; 'blue'; 'é'; '1'; '10'; '2.5'; 'a b'; 'it''s'; '日本'`),
  longLiteral: productions('0; 1; 1; 2; 2; 3; 10; 100; -3; -1; 3000000000'),
  doubleLiteral: productions('0.0; 0.25; 0.1; 1.0; 2.5; -2.5; 10.5; 1e7; 2e0'),
  timeLiteral: productions(`
    TIMESTAMP '1970-01-01 00:00:00'; TIMESTAMP '2000-02-29 00:00:00'; TIMESTAMP '2015-03-08 10:00:00.5';
    TIMESTAMP '2021-01-01 00:00:00'; TIMESTAMP '2017-10-14 23:30:00'`),
  count: productions('0; 1; 1; 2; 3; 5'),
  comparator: productions('=; =; <>; <; <=; >; >='),
  pattern: productions(`'a'; '^a'; 'b$'; '[a-c]+'; '(\\d)(\\d)?'; '.'; ''; '(?i)A'`),
  zone: ZONES.map((zone) => `'${zone}'`),
  period: productions(`'PT1H'; 'P1D'; 'P1W'; 'P1M'; 'P3M'; 'P1Y'`),
  unit: productions('HOUR; DAY; WEEK; MONTH; QUARTER; YEAR'),
  field: productions(`EPOCH; MILLISECOND; SECOND; MINUTE; HOUR; DAY; DOW; ISODOW; DOY; WEEK; MONTH; QUARTER; YEAR;
    ISOYEAR; DECADE; CENTURY; MILLENNIUM`),
  interval: productions(`INTERVAL '1' DAY; INTERVAL '90' MINUTE; INTERVAL '-2' HOUR; INTERVAL '1' MONTH;
    INTERVAL '1-2' YEAR TO MONTH; INTERVAL '1 02:03' DAY TO MINUTE; INTERVAL '1.5' SECOND`),
  path: productions(`'$.x'; '$.y'; '$.inner.z'; '$.list[0]'; '$.list[1].x'; '$.list'; '$.nothing'`),
};

/** The forms that every type has. */
const choosing = (type: string) =>
  productions(`CASE WHEN $condition THEN $${type} ELSE $${type} END; CASE WHEN $condition THEN $${type} END;
    CASE $text WHEN $textLiteral THEN $${type} WHEN $textLiteral THEN $${type} ELSE $${type} END;
    {COALESCE|NVL}($${type}, $${type}); NULLIF($${type}, $${type})`);

const comparing = (type: string) =>
  productions(`$${type} $comparator $${type}Literal; $${type} $comparator $${type}; $${type} IS {|NOT }NULL;
    $${type} {|NOT }IN ($${type}Literal, $${type}Literal{||, $${type}Literal|, NULL});
    $${type} {|NOT }BETWEEN $${type}Literal AND $${type}; $${type} IS {|NOT }DISTINCT FROM $${type}`);

export const CORE: Grammar = {
  text: [...choosing('text'), ...productions('CAST({$long|$double} AS VARCHAR); ($text || $text)')],
  long: [
    ...choosing('long'),
    ...productions(`($long {+|-|*} $long); ($long {+|-|*} $long); ($long / {2|-3|10}); (- $long);
      CAST({$text|$double} AS {BIGINT|INTEGER})`),
  ],
  double: [
    ...choosing('double'),
    ...productions(`($double {+|-|*} {$double|$long}); ($long {+|*} $double); ($double / {2|0.5|-3});
      CAST({$text|$long|$double} AS {DOUBLE|DOUBLE|FLOAT|DECIMAL})`),
  ],
  time: choosing('time'),
  condition: [
    ...['text', 'long', 'double', 'time'].flatMap(comparing),
    ...productions(`$condition AND $condition; $condition OR $condition; $condition {AND|OR} $condition;
      NOT $condition; NOT $condition; $condition IS {|NOT }{TRUE|FALSE}; $long $comparator $double;
      $long $comparator {'1'|'10'}; $text $comparator $longLiteral; $text {|NOT }LIKE {'a%'|'%b'|'_'|'%'|'r_d'|''};
      $text LIKE 'a!%%' ESCAPE '!'`),
  ].map((condition) => `(${condition})`),
};

export const MATH: Grammar = {
  long: productions(`ABS($long); MOD($long, {2|-3|7}); DIV($long, {2|-3}); SAFE_DIVIDE($long, $long);
    {ROUND|TRUNCATE}($long{|, -1|, 1}); {FLOOR|CEIL}($long); {GREATEST|LEAST}($long, $long);
    BITWISE_{AND|OR|XOR}($long, $long); BITWISE_COMPLEMENT($long); BITWISE_SHIFT_{LEFT|RIGHT}($long, $count);
    BITWISE_CONVERT_DOUBLE_TO_LONG_BITS($double)`),
  double: productions(`ABS($double); {FLOOR|CEIL}($double); {ROUND|TRUNCATE}($double{|, -1|, 1|, 2});
    SAFE_DIVIDE($double, $double); {GREATEST|LEAST}($double, {$double|$long}); MOD($double, 2); POWER($double, {2|3});
    {SQRT|LN|LOG10}(ABS($double) + 1); {SIN|COS|TAN|ATAN|DEGREES|RADIANS}($double); ATAN2($double, $long);
    {ASIN|ACOS|EXP}(COS($double)); ($double * PI)`),
  text: productions('HUMAN_READABLE_{BINARY_BYTE|DECIMAL_BYTE|DECIMAL}_FORMAT($long{|, 0|, 3})'),
};

export const STRINGS: Grammar = {
  text: productions(`{UPPER|LOWER|REVERSE}($text); CONCAT($text, {$text|$long}{|, $text}); TEXTCAT($text, $text);
    {LEFT|RIGHT|REPEAT}($text, $count); SUBSTRING($text, {1|2|3}{|, $count}); SUBSTRING($text FROM 2 FOR $count);
    REPLACE($text, $textLiteral, $text); {LPAD|RPAD}($text, $count{|, 'xy'}); {BTRIM|LTRIM|RTRIM}($text{|, 'ab'});
    TRIM({BOTH|LEADING|TRAILING} 'a' FROM $text); REGEXP_EXTRACT($text, $pattern{|, 0});
    REGEXP_REPLACE($text, $pattern, $textLiteral); STRING_FORMAT('%s-%s', $text, {$long|$double});
    STRING_FORMAT('%,5d', $long); {GREATEST|LEAST}($text, $text); IPV4_STRINGIFY($long)`),
  long: productions(`{LENGTH|CHAR_LENGTH|STRLEN}($text); STRPOS($text, $text);
    POSITION($textLiteral IN $text{| FROM 2}); PARSE_LONG($text{|, 16}); IPV4_PARSE($text)`),
  condition: productions(`{CONTAINS_STRING|ICONTAINS_STRING}($text, $textLiteral); REGEXP_LIKE($text, $pattern);
    IPV4_MATCH($long, '0.0.0.0/29')`),
};

/**
 * Druid turns a floor of `__time` itself into a granularity, and then walks every bucket: for minutes on end with a
 * short period, and forever with an uneven one before 1970. So those periods are given a shifted time.
 */
const SHIFTED = `TIME_SHIFT($time, 'PT1S', 1)`;

export const TIME: Grammar = {
  time: productions(`TIME_{FLOOR|CEIL}($time, $period{|, NULL, $zone}); {FLOOR|CEIL}($time TO $unit);
    TIME_{FLOOR|CEIL}(${SHIFTED}, {'PT1S'|'PT15M'|'PT6H'|'P2D'|$period}{|, $timeLiteral});
    FLOOR(${SHIFTED} TO {SECOND|MINUTE}); DATE_TRUNC({'hour'|'day'|'week'|'month'|'quarter'|'year'}, $time);
    TIME_SHIFT($time, $period, {1|-2|$count}{|, $zone}); ($time {+|-} $interval); TIMESTAMPADD($unit, {1|-2}, $time);
    MILLIS_TO_TIMESTAMP(MOD($long, 1000) * 3600000); TIME_PARSE(TIME_FORMAT($time, 'yyyy-MM-dd HH'), 'yyyy-MM-dd HH');
    TIME_PARSE(TIME_FORMAT($time){|, NULL, $zone}); CAST(CAST($time AS {DATE|VARCHAR}) AS TIMESTAMP)`),
  long: productions(`EXTRACT($field FROM $time); TIME_EXTRACT($time, '$field'{|, $zone}); TIMESTAMP_TO_MILLIS($time);
    TIMESTAMPDIFF({SECOND|MINUTE|$unit}, $time, $time); CAST($time AS BIGINT)`),
  text: productions(`TIME_FORMAT($time{|, 'yyyy-MM-dd'|, 'EEE d MMM, h:mm a'|, 'xxxx-ww HH ZZ', $zone});
    CAST($time AS VARCHAR); CAST(CAST($time AS DATE) AS VARCHAR)`),
  condition: productions(`TIME_IN_INTERVAL($time, {'2000/2018'|'1970-01-01/P1D'|'2015-03-08T02/P1Y'});
    ($time $comparator {'2000-02-29'|'2015-03-08 10:00:00'|DATE '2021-01-01'});
    (CAST($time AS DATE) $comparator DATE '{2000-02-29|2015-03-08|1970-01-01}')`),
  shown: ['CAST($time AS DATE)'],
};

export const ARRAYS: Grammar = {
  texts: productions(`ARRAY[$text, $text]; ARRAY_APPEND($texts, $text); ARRAY_PREPEND($text, $texts);
    ARRAY_CONCAT($texts, $texts); ARRAY_SLICE($texts, {0|1}{|, 2}); STRING_TO_ARRAY($text, {' '|'a'})`),
  longs: productions('ARRAY[$long, $long]; ARRAY_APPEND($longs, $long); ARRAY_CONCAT($longs, $longs)'),
  text: productions(`ARRAY_TO_STRING({$texts|$longs}, '-'); ARRAY_{OFFSET|ORDINAL}($texts, $count)`),
  long: productions(`ARRAY_LENGTH({$texts|$longs}); ARRAY_{OFFSET|ORDINAL}($longs, $count);
    ARRAY_{OFFSET|ORDINAL}_OF($texts, $text)`),
  condition: productions(`ARRAY_CONTAINS($texts, {$textLiteral|$texts}); ARRAY_OVERLAP($longs, $longs);
    ARRAY_CONTAINS($longs, $longLiteral); SCALAR_IN_ARRAY($text, $texts); ($longs = ARRAY[2, 1]); ($texts IS NULL)`),
  shown: ['$texts', '$longs'],
};

export const MULTI_VALUE: Grammar = {
  multi: productions(`MV_APPEND($multi, $textLiteral); MV_PREPEND($textLiteral, $multi); MV_SLICE($multi, 0, 1);
    MV_FILTER_{ONLY|NONE}($multi, ARRAY['a', 'c']); STRING_TO_MV($text, ' ')`),
  text: productions(`MV_TO_STRING($multi, '-'); MV_{OFFSET|ORDINAL}($multi, $count)`),
  long: productions('MV_LENGTH($multi); MV_{OFFSET|ORDINAL}_OF($multi, $textLiteral)'),
  condition: productions(`($multi {=|<>|>} $textLiteral); ($multi IN ('a', 'c')); ($multi LIKE 'a%');
    MV_CONTAINS($multi, $textLiteral); MV_OVERLAP($multi, ARRAY['b', 'c'])`),
  shown: productions(`$multi; UPPER($multi); ($multi || 'x')`),
};

export const JSON_FUNCTIONS: Grammar = {
  json: productions(`JSON_QUERY($json, {'$'|'$.inner'|'$.list'}); JSON_OBJECT(KEY 'x' VALUE {$text|$long|$double});
    TRY_PARSE_JSON(TO_JSON_STRING($json))`),
  text: productions('JSON_VALUE($json, $path{| RETURNING VARCHAR}); TO_JSON_STRING($json)'),
  long: ['JSON_VALUE($json, $path RETURNING BIGINT)'],
  double: ['JSON_VALUE($json, $path RETURNING DOUBLE)'],
  texts: [`JSON_KEYS($json, '$')`],
};

export const LOOKUPS: Grammar = {
  text: [`LOOKUP($text, 'renames'{||, 'other'})`],
  condition: [`(LOOKUP($text, 'renames'{|, 'first'}) {= 'first'|<> 'warm'|IN ('one', 'warm')|IS NULL})`],
};

/** By the type of the result. A sum of doubles reads `$addend`, which loses only its last digits in any order. */
export const AGGREGATES: Grammar = {
  long: productions(`COUNT(*); COUNT(*); COUNT({$text|$long|$double}); SUM($long); SUM($long); {MIN|MAX}($long);
    COUNT(DISTINCT {$text|$long}); APPROX_COUNT_DISTINCT{|_DS_HLL|_DS_THETA}({$text|$long}); BIT_{AND|OR|XOR}($long);
    AVG($long); ARRAY_LENGTH(ARRAY_AGG({|DISTINCT }{$text|$long}))`),
  double: productions('{SUM|AVG}($addend); {MIN|MAX}($double); APPROX_QUANTILE_DS($double, {0.1|0.5|0.9})'),
  time: ['{MIN|MAX}($time)'],
  text: [`{STRING_AGG|LISTAGG}(DISTINCT $text, '-')`],
};

/** These have one right answer only where no two rows have the same time. */
export const TIMED_AGGREGATES: Grammar = Object.fromEntries(
  ['text', 'long', 'double'].map((type) => [
    type,
    [`{EARLIEST|LATEST}($${type})`, `{EARLIEST|LATEST}_BY($${type}, $clock)`],
  ]),
);

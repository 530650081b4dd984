/**
 * Faults of Druid's that one part of a statement brings on. A fault excuses only that part: with a plain column in its
 * place, or with its clause left out, the two systems must agree. docs/compatibility.md lists them.
 */
import type { Symptoms } from './explained.js';

export interface Fault extends Symptoms {
  /** For a crash that has none, the part is searched for, from the smallest up. */
  part?: Pick<RegExp, 'test'>;
}

const COMPUTED_LIST = '(MV_APPEND|MV_PREPEND|MV_SLICE|STRING_TO_MV)\\(';
const LIST_COMPARISON = new RegExp(`^\\(${COMPUTED_LIST}.* (=|<>|>|IN|LIKE) `);
const LIST_FIELD = /^JSON_VALUE\(.*doc.*, '\$\.list'/;
const ORDER_BY_FIXED_TIME =
  /((__time|(NVL|COALESCE)\(__time, [^()]*\)) (=|IN|IS NOT DISTINCT) |( =|IS NOT DISTINCT FROM) __time\)).*ORDER BY __time/;
const CUT_TEXT = /^(SUBSTRING|LEFT|RIGHT|[LR]PAD|(REGEXP_)?REPLACE)\(/;

/** In a select list or a CASE. */
const outsideFilter = (pattern: string) =>
  new RegExp(`(SELECT (?:(?! FROM the_table).)*|WHEN \\(*(NOT \\(*)?)${pattern}`);

/** The upper bound may be a function of its literal. */
function hasReversedTimes(text: string): boolean {
  const [, low, high] = /NOT BETWEEN TIMESTAMP '([^']*)' AND (?:\w+\(|\()*TIMESTAMP '([^']*)'/.exec(text) ?? [];
  return low > high;
}

const CRASHES: Record<string, Fault> = {
  'the planner crashes on a constant that it typed as never null': {
    crash: /Calcite assertion violated: \[(Cannot add expression of different|Conversion to relational algebra failed)/,
  },
  'the planner crashes on each element that a constant array lacks': {
    crash: /Cannot add expression of different/,
    part: /^ARRAY_(OFFSET|ORDINAL)\(ARRAY\[/,
  },
  'a first or last value crashes beside its cast to a wider number': {
    crash: /has conflicting types/,
    part: /^CAST\((EARLIEST|LATEST)/,
  },
  'the planner crashes on a constant time that is null': { crash: /(timestamp|date)String.* is null/ },
  'the planner crashes on a null time in VALUES': {
    crash: /(timestamp|date)String.* is null|period type family\[NULL/,
    part: /^NULL$|^CASE .* THEN v\.moment END$/,
  },
  'a window crashes on the result of a correlated subquery': {
    crash: /not found: \$SCALAR_QUERY/,
    part: /found.* OVER | OVER .*found/,
  },
  // The second opinion that shifts the table's times is of no use here: a correlated subquery crashes on that table.
  'a window beside a correlated subquery crashes on a __time within 25 days of 1970': {
    crash: /toFrameRowsAndColumns/,
    within: / OVER .* AS found/,
    part: / OVER /,
  },
  'JSON_VALUE of an array crashes what wants one value': {
    crash: /cut short|ArrayList\] to type|cannot cast \[ARRAY/,
    part: LIST_FIELD,
  },
  'a window function of a constant crashes': {
    crash: /out of bounds for length|must be less than size/,
    part: /(LAG|LEAD|_VALUE)\((SUM\(1|COUNT\(\*|'|-?\d|CAST\(\?|[srtv]\d*\.)/,
  },
  'a window function of a column that the filter fixes crashes': {
    crash: /out of bounds for length|must be less than size/,
    within: /(?:LAG|LEAD|_VALUE)\(([\w.]+)[,)].* WHERE .*\b\1( END)? (IS NULL|=|IN|IS NOT DISTINCT)/,
    part: /(LAG|LEAD|_VALUE)\(/,
  },
  'SUBSTRING of length 0 crashes': { crash: /length must be strictly positive/, part: /^SUBSTRING.*(,|FOR) 0\)$/ },
  'ARRAY_OVERLAP crashes if a literal comes first': { crash: /while applying rule/, part: /ARRAY_OVERLAP\(ARRAY\[/ },
  'ordering by __time crashes a scan of a subquery': {
    crash: /Time-ordering on scan/,
    within: /^(?!.* OVER ).*\(SELECT /,
    part: /^ ORDER BY __time/,
  },
  'the planner loses an order by a constant, or after an exact distinct count': {
    crash: /requires ordering a table by non-time column/,
    within: new RegExp(`${ORDER_BY_FIXED_TIME.source}|COUNT\\(DISTINCT.*ORDER BY`),
    part: /^ ORDER BY /,
  },
  'REPLACE crashes on a null replacement in a row that is not returned': {
    crash: /Function\[replace\]/,
    part: /^REPLACE\(/,
  },
  'a grouped subquery crashes if it is ordered by a first, last or approximate value': {
    crash: /cannot be cast to class/,
    within: /\(SELECT .* ORDER BY a\d/,
    part: /EARLIEST|LATEST|COUNT\(DISTINCT|APPROX_/,
  },
  'the planner crashes on a list of times in a CASE': { crash: /while converting CASE/, part: /IN \((TIMESTAMP|CAST)/ },
  "the planner puts a filter's literal into MV_TO_ARRAY": { crash: /should be an identifier/, part: /tags (=|IN)/ },
  'the planner crashes on a FILTER that is always null': { crash: /BOOLEAN NOT NULL/, part: /FILTER \(WHERE/ },
  'the planner crashes on arithmetic with a constant time that is cast to a number': {
    crash: /as class java.math.BigDecimal/,
    part: /^CAST\((TIMESTAMP '|CAST\(\? AS TIMESTAMP)/,
  },
  'a DECIMAL overflows in the planner': { crash: /to DECIMAL.* due to overflow/ },
  'STRING_AGG crashes an order or an aggregate that reads it': {
    crash: /ArrayList cannot be cast|Cannot find strategy for type|cannot cast \[ARRAY<STRING>\] to \[STRING/,
    part: /STRING_AGG|LISTAGG/,
  },
  'a selected test of a multi-value string crashes': { crash: /ArrayList\] to type \[BOOLEAN/, within: /tags|_MV\(/ },
  'a selected test of a filtered multi-value string breaks the response': {
    crash: /cut short/,
    within: outsideFilter('\\(MV_FILTER_'),
    part: /^\(MV_FILTER_\w+\(.* (=|<>|>|IN|LIKE) /,
  },
  'half of a surrogate pair breaks the response': {
    crash: /cut short|Invalid type marker|Needed to read|Invalid UTF-8|Unexpected end-of-input/,
    part: CUT_TEXT,
  },
  'another part brings on an internal error of the planner or of Java': {
    crash:
      /applying rule|Unhandled Query Planning|NullPointerException|Cannot invoke|cannot be cast to class|types.size/,
  },
};

const WRONG_ANSWERS: Record<string, Fault> = {
  'an outer query reads STRING_AGG before it is joined into text': {
    within: /\(SELECT .*(STRING_AGG|LISTAGG)\(/,
    part: /STRING_AGG|LISTAGG/,
  },
  'a key or a filter skips the inner of two casts of a column': {
    part: /CAST\(CAST\([\w.]+ AS (BIGINT|INTEGER|DOUBLE|FLOAT|DECIMAL)\) AS/,
  },
  'a filter on an MV_ function matches nothing above an UNNEST, a subquery or VALUES, or of a literal': {
    within: /(UNNEST|\(SELECT |\(VALUES ).* WHERE |STRING_TO_MV\(('|CAST\(\?)/,
    part: LIST_COMPARISON,
  },
  'outside a filter, comparing the result of an MV_ function gives null or false': {
    within: outsideFilter(`\\(${COMPUTED_LIST}`),
    part: LIST_COMPARISON,
  },
  'a function of a computed and filtered list reads it as one string in brackets': {
    answers: /"\[[^"\\]*, /,
    part: new RegExp(`\\(MV_FILTER_\\w+\\(${COMPUTED_LIST}`),
  },
  'half of a surrogate pair becomes a question mark': { answers: /\\ud[89a-f]|\uFFFD/, part: CUT_TEXT },
  'a stored empty array of strings loses its type, so text added to it becomes null': {
    part: /^ARRAY_(APPEND|CONCAT)\((\w\.)?labels|^ARRAY_PREPEND\(.*labels/,
  },
  'the planner takes a function of a literal for never null': {
    part: /^(\(|COUNT\(|COALESCE\(|NVL\()(ARRAY_\w+\(ARRAY\[|(CAST|PARSE_LONG|IPV4_PARSE)\(('|CAST\(\?))/,
    within: /NULL|COUNT|COALESCE|NVL|DISTINCT FROM/,
  },
  'a key skips SUBSTRING, REGEXP_EXTRACT or LOOKUP of an unnested value or a JSON field': {
    part: /^(SUBSTRING|REGEXP_EXTRACT|LOOKUP)\((item|JSON_VALUE)/,
  },
  'ARRAY_CONTAINS looks for a null array as for a null element': {
    part: /^ARRAY_CONTAINS\(.*, (STRING_TO_ARRAY|ARRAY_|JSON_KEYS|(\w\.)?labels)/,
  },
  'an order by a time that the filter fixes loses the filter': {
    within: ORDER_BY_FIXED_TIME,
    part: /^ ORDER BY __time/,
  },
  'a theta estimate, a century or a millennium is a double inside an expression': {
    within: /CONCAT|FORMAT|VARCHAR|IPV4|JSON|\//,
    part: /_DS_THETA|CENTURY|MILLENNIUM/,
  },
  'TIMESTAMPDIFF in months reads null as 1970': {
    part: /^TIMESTAMPDIFF\((MONTH|QUARTER|YEAR), .*(MILLIS_TO|CASE|NULLIF|moment|\.[cka]\d)/,
  },
  'TIME_CEIL from an origin at the end of a month rounds up to a day that starts no bucket': {
    part: /^TIME_CEIL\(.*'P(1Y|\dM)', (TIMESTAMP '2000-02-29|CAST\(\?)/,
  },
  'a constant time in whole seconds loses the fraction of a second that is added to it': {
    part: /^\((v\.moment|TIMESTAMP '[^.']*') [+-] INTERVAL '1.5' SECOND/,
  },
  'NOT BETWEEN two constant times in reverse order is true for a null time': {
    part: { test: hasReversedTimes },
  },
  'a bucket that follows a skipped midnight starts an hour late for some rows, and so makes two groups': {
    within: /GROUP BY|DISTINCT/,
    answers: /1508122800000|2017-10-16T03:00/,
    part: /^TIME_CEIL\(.*Sao_Paulo/,
  },
  'IPV4_MATCH reads an unnested number as an address, although its type is a string': {
    within: /UNNEST\((\w\.)?scores/,
    part: /IPV4_MATCH\(item/,
  },
  'an OR above an UNNEST loses the rows that pass only a negated test of the unnested value': {
    within: /UNNEST.* WHERE /,
    part: /^\((?=.* OR ).*(item (<>|NOT |IS NOT |IS DISTINCT)|NOT \(+item)/,
  },
  'a time before 1970 is put in a six-hour bucket that does not hold it': { answers: /19[56]\d-/, part: /'PT6H'/ },
  'a constant string is padded to the length of the one that it is cut from or put beside': {
    answers: / \\?"/,
    part: /^SUBSTRING\(('|CAST\(\?|v\.label)|^ARRAY_(APPEND|PREPEND|CONCAT)\(.*ARRAY\['|^(LEAST|GREATEST)\(/,
  },
  "an integer's FLOOR or CEIL is still a double outside its subquery": {
    within: /\(SELECT .*(FLOOR|CEIL)\(/,
    answers: /\d\.0\D/,
    part: /^(FLOOR|CEIL)\((?!.* TO )/,
  },
  'JSON_VALUE of an array is null in a group or an expression, but not in a scan or a filter': {
    part: LIST_FIELD,
  },
  'an aggregate of a cast column or JSON field reads it without the cast': {
    part: /(AVG|BIT_\w+|(EARLIEST|LATEST)\w*|_DS_\w+)\(CAST\([\w.]+ AS|AVG\(JSON_VALUE\(.* RETURNING BIGINT/,
  },
  'the planner replaces a multi-value column with the value that a filter asks of it': {
    within: /tags.* WHERE .*tags = /,
    part: /tags = /,
  },
  'ARRAY_CONTAINS takes a value below all others for a null element': {
    part: /ARRAY_CONTAINS\((\w\.)?scores, (-\d|0|CAST\(\?)/,
  },
};

export const FAULTS: Record<string, Fault> = {
  ...Object.fromEntries(
    Object.entries({ ...CRASHES, ...WRONG_ANSWERS }).map(([name, fault]) => [`Druid's fault: ${name}`, fault]),
  ),
  'changed after 33: MV_CONTAINS and MV_OVERLAP as values treat null otherwise (MvOverlapFunction)': {
    within: outsideFilter('MV_(CONTAINS|OVERLAP)'),
    part: /^MV_(CONTAINS|OVERLAP)\(/,
  },
  'undetermined: a cast in a subquery spells a float as a key does if the planner moves it into a grouping': {
    within: /\(SELECT .*CAST\((ratio|cost) AS VARCHAR/,
    part: /^CAST\((ratio|cost) AS VARCHAR/,
  },
  'undetermined: ordered groups convert a cast key as a value if the planner moves it into their subquery': {
    within: /^(?=.*(DISTINCT|GROUP BY.*GROUP BY)).*GROUP BY.* ORDER BY /,
    part: /^CAST\(s\d+\.k\d+ AS (VARCHAR|INTEGER|BIGINT)\)$/,
  },
  'undetermined: a filter on a cast key reads it without the cast, unless the planner moves it below the grouping': {
    within: /GROUP BY.* WHERE /,
    part: /^\(CAST\(s\d+\.k\d+ AS VARCHAR\) (=|<|>|IN|NOT|BETWEEN)/,
  },
  'undetermined: Druid holds each segment to maxSizeBytes, and not always the whole': {
    answers: /pass a larger maxSizeBytes/,
    part: /ARRAY_AGG|STRING_AGG|LISTAGG/,
  },
  'undetermined: the last digit of SIN, EXP and the like shows in their bits, their text or their inverse': {
    part: /^(BITWISE_CONVERT|ASIN|ACOS|STRING_FORMAT|CAST(?=.* AS VARCHAR\)$)).*\b(A?SIN|A?COS|A?TAN2?|EXP|LN|LOG10|POWER)\(/,
  },
};

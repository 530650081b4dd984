/**
 * The differences from Druid's SQL that are known and kept. Each rule is named for its cause, and docs/compatibility.md
 * lists them. A difference that no rule covers is a fault.
 */
import { type Answer, answerText } from '../answer.js';
import type { Mismatch } from '../difference.js';
import type { SqlReply } from './ask.js';

export interface SqlComparison {
  sql: string;
  request;
  /** Druid's reply. */
  expected: SqlReply;
  actual: SqlReply;
}

type Rule = (comparison: SqlComparison) => boolean;

/** The statement without whatever stands in parentheses. */
function outerClauses(sql: string): string {
  const inner = sql.replace(/\([^()]*\)/g, '');
  return inner === sql ? sql : outerClauses(inner);
}

/** Under these, the rows must still be the same. Groups are not among them: they come in the order of their keys. */
export const OPEN_ORDERS: Record<string, Rule> = {
  'undetermined: the order of rows that are neither grouped nor ordered': ({ sql }) =>
    !/GROUP BY|ORDER BY|SELECT DISTINCT/.test(outerClauses(sql)),

  'undetermined: the order of groups that the planner may merge with a subquery, an UNNEST, a window or a join': ({
    sql,
  }) =>
    !outerClauses(sql).includes('ORDER BY') && /(FROM|JOIN) \(SELECT|UNNEST| OVER |JOIN .*(CUBE|ROLLUP|SETS)/.test(sql),
};

/** CSV has numbers as text. */
const digitsOf = (answer: Answer) => answerText(answer).replaceAll('"', '');

function isWithin(error: number, { expected, actual }: Mismatch): boolean {
  const [a, b] = [expected, actual].map(digitsOf);
  return a.includes('.') && b.includes('.') && Math.abs(Number(a) - Number(b)) <= error * Math.abs(Number(a));
}

const HOUR = 3_600_000;
const FLOAT_DIGITS = '-1.23456789'.length;

function isSameFloat({ expected, actual }: Mismatch): boolean {
  const [a, b] = [expected, actual].map((answer) => Number.parseFloat(digitsOf(answer)));
  return a === b || ((`${a}${b}`.includes('.') || digitsOf(actual).includes('E')) && Math.fround(a) === Math.fround(b));
}

/** Each of these excuses single values, and the rest must still agree. */
export const DETAILS: Record<string, (mismatch: Mismatch, comparison: SqlComparison) => boolean> = {
  'undetermined: Java before 19 prints a digit more than a number needs': (mismatch) =>
    /E/.test(digitsOf(mismatch.actual)) &&
    digitsOf(mismatch.expected).length > digitsOf(mismatch.actual).length &&
    (isWithin(0, mismatch) || (digitsOf(mismatch.expected).indexOf('E') <= FLOAT_DIGITS && isSameFloat(mismatch))),

  "Druid's fault: a time in an hour that the clock repeats is shown with the later offset": (mismatch, { request }) => {
    const [a, b] = [mismatch.expected, mismatch.actual].map(String);
    const isSameClock = a.slice(0, -'+01:00'.length) === b.slice(0, -'+01:00'.length);
    return Boolean(request.context?.sqlTimeZone) && isSameClock && Date.parse(a) - Date.parse(b) === HOUR;
  },

  "Druid's fault: a week or a month that has a skipped midnight starts an hour late": (mismatch, { sql, request }) =>
    `${sql}${request.context?.sqlTimeZone}`.includes('Sao_Paulo') &&
    /FLOOR|CEIL|DATE_TRUNC/.test(sql) &&
    String(mismatch.expected).includes('T01:00:00.000-0') &&
    Date.parse(String(mismatch.expected)) - Date.parse(String(mismatch.actual)) === HOUR,

  "Druid's fault: UNION ALL leaves a number in the type of its part, whatever the header says": (mismatch, { sql }) =>
    outerClauses(sql).includes('UNION ALL') && isSameFloat(mismatch),

  'undetermined: the last digits of a sum depend on the order of the rows': (mismatch, { sql }) =>
    /SUM\((t\.)?wide\)|AVG\(/.test(sql) && isWithin(1e-14, mismatch),

  'undetermined: Java leaves the last digit of SIN, EXP and the like to the processor': (mismatch, { sql }) =>
    /\b(A?SIN|A?COS|A?TAN2?|EXP|LN|LOG10|POWER)\(/.test(sql) && isWithin(1e-14, mismatch),
};

/** Sorted, as the order of rows may be open too. */
const withoutPadding = ({ text }: SqlReply) =>
  text
    .replace(/ +"/g, '"')
    .split(/[[\]{}]/)
    .sort()
    .join();

/** Druid fails with this message, on a statement of this form, and we answer. */
const crash =
  (message: RegExp, form: RegExp): Rule =>
  ({ sql, expected, actual }) =>
    expected.status !== 200 && actual.status === 200 && message.test(expected.text) && form.test(sql);

/** Both answer a statement of this form. */
const wrongAnswer =
  (form: RegExp): Rule =>
  ({ sql, expected, actual }) =>
    expected.status === 200 && actual.status === 200 && form.test(sql);

/** Each of these excuses a whole answer. */
export const WHOLE_ANSWERS: Record<string, Rule> = {
  "portability: Druid's planner refuses, and we answer with a warning": ({ expected, actual }) =>
    expected.status === 400 && actual.warnings !== undefined,

  "Druid's fault: a mistake in an expression is reported as a server error": ({ expected, actual }) =>
    expected.status === 500 &&
    actual.status === 400 &&
    /replace: |TIME_IN_INTERVAL: |one BOOLEAN is wanted|maxSizeBytes/.test(actual.text),

  "Druid's fault: the planner crashes on a constant that it typed as never null": crash(
    /Calcite assertion violated: \[(Cannot add expression of different type|Conversion to relational algebra failed)/,
    /./,
  ),
  "Druid's fault: ordering by __time crashes a window over rows": crash(
    /Time-ordering on scan/,
    / OVER .*ORDER BY __time/,
  ),
  "Druid's fault: a window function of a constant crashes": crash(
    /out of bounds for length|must be less than size/,
    /(LAG|LEAD|_VALUE)\((SUM\(1|COUNT\(\*|'|-?\d|CAST\(\?|s\d)/,
  ),
  "Druid's fault: SUBSTRING of length 0 crashes": crash(/length must be strictly positive/, /SUBSTRING.*(,|FOR) 0\)/),
  "Druid's fault: ARRAY_OVERLAP crashes if a literal comes first": crash(
    /while applying rule/,
    /ARRAY_OVERLAP\(ARRAY\[/,
  ),
  "Druid's fault: the planner crashes on a UNION ALL of one column twice": crash(
    /DruidQueryRule\((SELECT|AGGREGATE)_PROJECT/,
    /UNION ALL/,
  ),
  "Druid's fault: an aggregate of a constant time crashes on no rows": crash(
    /timestampString.* is null/,
    /(MIN|MAX)\(/,
  ),
  "Druid's fault: the planner crashes on an UNNEST under a filter that is never true": crash(
    /DruidLogicalValuesRule/,
    /UNNEST.* WHERE/,
  ),
  "Druid's fault: the planner loses an order by a constant, or after an exact distinct count": crash(
    /requires ordering a table by non-time column/,
    /(__time (=|IN|IS NOT DISTINCT) .*ORDER BY __time|COUNT\(DISTINCT.*ORDER BY)/,
  ),
  "Druid's fault: REPLACE crashes on a null replacement in a row that is not returned": crash(
    /Function\[replace\]/,
    /REPLACE/,
  ),
  "Druid's fault: a grouped subquery crashes if it is ordered by a first, last or approximate value": crash(
    /cannot be cast to class/,
    /\(SELECT .*(EARLIEST|LATEST|DISTINCT|APPROX_).* ORDER BY a\d.*\) s\d/,
  ),
  "Druid's fault: the planner crashes on a list of times in a CASE": crash(
    /while converting CASE/,
    /IN \((TIMESTAMP|CAST)/,
  ),
  "Druid's fault: the planner finds that two keys of GROUPING are one": crash(
    /same dimension more than once/,
    /GROUPING\(/,
  ),
  "Druid's fault: the planner puts a filter's literal into MV_TO_ARRAY": crash(
    /should be an identifier/,
    /WHERE .*tags (=|IN)/,
  ),
  "Druid's fault: the planner crashes on a FILTER that is always null": crash(/BOOLEAN NOT NULL/, /FILTER \(WHERE/),
  "Druid's fault: a window beside __time crashes on times near 1970": crash(
    /Integer cannot be cast to class java.lang.Long/,
    / OVER .*__time|__time.* OVER /,
  ),
  "Druid's fault: a DECIMAL overflows in the planner": crash(/to DECIMAL.* due to overflow/, /\d\.\d|\de\d/),
  "Druid's fault: STRING_AGG crashes an order or an aggregate that reads it": crash(
    /ArrayList cannot be cast|cannot cast \[ARRAY<STRING>\] to \[STRING/,
    /STRING_AGG|LISTAGG/,
  ),
  "Druid's fault: a selected test of a multi-value string crashes": crash(
    /ArrayList\] to type \[BOOLEAN/,
    /tags|_MV\(/,
  ),
  "Druid's fault: it cannot pass on half of a surrogate pair": ({ sql, expected, actual }) =>
    /SUBSTRING|LEFT\(|RIGHT\(|PAD\(|REGEXP_REPLACE|REPLACE\(.*''/.test(sql) &&
    (/cut short|Invalid type marker|Needed to read|Invalid UTF-8/.test(expected.text) ||
      /\\ud[89a-f]|\uFFFD/.test(actual.text)),

  "Druid's fault: a function reads the result of an MV_ function as Java's text for an array": wrongAnswer(
    /UPPER\((MV_APPEND|MV_PREPEND|MV_SLICE|STRING_TO_MV)\(|(MV_APPEND|MV_PREPEND|MV_SLICE|STRING_TO_MV)\(.*\) \|\| 'x'/,
  ),
  "Druid's fault: an outer query reads STRING_AGG before it is joined into text": wrongAnswer(
    /\(SELECT .*(STRING_AGG|LISTAGG)\(.*? AS (a\d+).*\) s\d+(?:.*\.\2\b|(?<=\.\2\b.*))/,
  ),
  "Druid's fault: a key or a filter skips the inner of two casts of a column": wrongAnswer(
    /CAST\(CAST\([\w.]+ AS (BIGINT|INTEGER|DOUBLE|FLOAT|DECIMAL)\) AS/,
  ),
  "Druid's fault: a filter on an MV_ function matches nothing above an UNNEST or a subquery": wrongAnswer(
    /(UNNEST|\(SELECT ).* WHERE .*(?<!\w)\((MV_APPEND|MV_PREPEND|MV_SLICE|STRING_TO_MV)\(/,
  ),
  "Druid's fault: a part of a constant string is padded to the length of the whole": ({ sql, expected, actual }) =>
    /SUBSTRING\(('|CAST\(\?)/.test(sql) && withoutPadding(expected) === withoutPadding(actual),
  "Druid's fault: outside a filter, comparing the result of an MV_ function gives null or false": ({ sql, expected }) =>
    expected.status === 200 &&
    /(^(?:(?! WHERE ).)*|WHEN \(*(NOT \(*)?)\((MV_APPEND|MV_PREPEND|MV_SLICE|STRING_TO_MV)\(/.test(sql),
  "Druid's fault: a stored empty array of strings loses its type, so text added to it becomes null": wrongAnswer(
    /ARRAY_(APPEND|CONCAT)\((t\.)?labels|ARRAY_PREPEND\(.*labels/,
  ),
  "Druid's fault: JSON_VALUE of an array is null in a group or an expression, but not in a scan or a filter": ({
    sql,
    expected,
  }) => /JSON_VALUE\(.*doc.*, '\$\.list'/.test(sql) && expected.status !== 400,
  "Druid's fault: an aggregate of a cast column or JSON field reads it without the cast": wrongAnswer(
    /(AVG|BIT_\w+|(EARLIEST|LATEST)\w*|_DS_\w+)\(CAST\([\w.]+ AS|AVG\(JSON_VALUE\(.* RETURNING BIGINT/,
  ),
  "Druid's fault: a century or a millennium is a double inside an expression": wrongAnswer(
    /(CONCAT|FORMAT|CAST|\()\(.*(CENTURY|MILLENNIUM)/,
  ),
  "Druid's fault: the planner replaces a multi-value column with the value that a filter asks of it": ({
    sql,
    expected,
  }) => expected.status === 200 && /tags.* WHERE .*tags = /.test(sql),
  "Druid's fault: the planner counts a constant whose cast fails as if it were not null": wrongAnswer(
    /COUNT\(CAST\(('|CAST\(\? AS VARCHAR)/,
  ),
  "Druid's fault: a constant on the right of a LEFT JOIN is not null for an unmatched row": wrongAnswer(
    /LEFT JOIN \(SELECT (?:(?! FROM ).)*?(?<=SELECT |, )('[^,]*'|-?\d+|CAST\((\?|-?\d[\d.e]*) AS \w+\)) AS c/,
  ),
  "Druid's fault: above a LEFT JOIN, a filter finds two nulls distinct": wrongAnswer(
    /LEFT JOIN .* WHERE .*(\b[lr]\.\w+\W* IS DISTINCT FROM|IS DISTINCT FROM [lr]\.)/,
  ),
  "Druid's fault: a constant time loses the fraction of a second that is added to it": wrongAnswer(
    /(TIMESTAMP '[^']*'|AS TIMESTAMP\)) [+-] INTERVAL '1\.5'/,
  ),
  "Druid's fault: TIMESTAMPDIFF in months reads null as 1970": wrongAnswer(
    /TIMESTAMPDIFF\((MONTH|QUARTER|YEAR), .*(CASE|NULLIF|MILLIS_TO)/,
  ),
  'changed after 33: MV_CONTAINS and MV_OVERLAP as values treat null otherwise (MvOverlapFunction)': wrongAnswer(
    /(^(?:(?! WHERE ).)*|WHEN \(*)MV_(CONTAINS|OVERLAP)\(/,
  ),
  "Druid's fault: a time before 1970 is put in a six-hour bucket that does not hold it": (comparison) =>
    wrongAnswer(/'PT6H'/)(comparison) && /"19[56]\d-/.test(comparison.expected.text),
  "Druid's fault: ARRAY_CONTAINS takes a value below all others for a null element": wrongAnswer(
    /ARRAY_CONTAINS\((t\.)?scores, (-\d|0|CAST\(\?)/,
  ),
};

/** A request that avoids one cause. If Druid then agrees with us, that cause explains the difference. */
export interface Rewrite {
  query?: string;
  context?: object;
  /** The rewritten statement means something else, so we are asked again too. */
  changesAnswer?: boolean;
}

export const SECOND_OPINIONS: Record<string, (sql: string) => Rewrite | false> = {
  "Druid's fault: an OFFSET without a LIMIT crashes a grouping, or is lost in a subquery": (sql) => ({
    query: sql.replace(/(?<!LIMIT \d+) OFFSET/g, ' LIMIT 200000 OFFSET'),
  }),

  "Druid's fault: RIGHT and FULL joins look for unmatched rows in each segment, and after filtering": (sql) => ({
    context: { enableJoinFilterPushDown: false },
    query: sql.replace(/(\w+) t (RIGHT|FULL)/, '(SELECT * FROM $1 LIMIT 1000) t $2'),
    changesAnswer: true,
  }),

  "Druid's fault: a small hyperUnique misses the empty string": (sql) => ({
    query: sql.replace(/COUNT\(DISTINCT |APPROX_COUNT_DISTINCT\(/g, "$&'x' || "),
    changesAnswer: true,
  }),

  "Druid's fault: a window sorts characters beyond ASCII before all others": (sql) =>
    / OVER /.test(sql) && {
      query: sql
        .replace(/\bword\b/g, 'numeral')
        .replace(/(?<!u \()\bitem\b/g, 'color')
        .replace(/(t\.)?labels/g, 'ARRAY[color]')
        .replace(/(?<!= )l\.k/g, 'l.v'),
      changesAnswer: true,
    },

  "Druid's fault: a reversed LOOKUP loses the replacement for a null key": (sql) =>
    /LOOKUP\(.*'renames', '/.test(sql) && { context: { sqlReverseLookup: false } },

  'changed after 33: an order by the only key is no longer a topN (PlannerConfig)': (sql) =>
    /(GROUP BY|DISTINCT).* LIMIT/.test(sql) && { context: { useLexicographicTopN: true }, changesAnswer: true },

  "undetermined: Druid's vectorized engine disagrees with its plain one": () => ({ context: { vectorize: false } }),
};

/** For what no second opinion settles. Druid's manual says of these joins that "results are not always correct". */
export const LAST_RESORTS: Record<string, Rule> = {
  "Druid's fault: RIGHT and FULL joins compute null for any expression on an unmatched row":
    wrongAnswer(/(RIGHT|FULL) JOIN/),
};

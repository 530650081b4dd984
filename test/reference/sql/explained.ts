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

/** What a comparison must show for a cause to be suspected. */
export interface Symptoms {
  /** In the statement. */
  within?: RegExp;
  /** In the message that Druid fails with. */
  crash?: RegExp;
  /** In either system's reply. */
  answers?: RegExp;
}

type Rule = (comparison: SqlComparison) => boolean;

/** The statement with blanks for whatever stands in parentheses. */
export function outerClauses(sql: string): string {
  const inner = sql.replace(/\([^()]*\)/g, (text) => ' '.repeat(text.length));
  return inner === sql ? sql : outerClauses(inner);
}

/** Under these, the rows must still be the same. Groups are not among them: they come in the order of their keys. */
export const OPEN_ORDERS: Record<string, Rule> = {
  'undetermined: the order of rows that are neither grouped nor ordered': ({ sql }) =>
    !/GROUP BY|ORDER BY|SELECT DISTINCT/.test(outerClauses(sql)),

  'undetermined: the order of groups that the planner may merge with a subquery, VALUES, an UNNEST, a window or a join':
    ({ sql }) =>
      !outerClauses(sql).includes('ORDER BY') &&
      /^WITH|(FROM|JOIN) \((SELECT|VALUES)|UNNEST| OVER |JOIN .*(CUBE|ROLLUP|SETS)/.test(sql),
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

/** An INTEGER is shown as the low 32 bits of its value. */
function isSameInteger({ expected, actual }: Mismatch): boolean {
  const digits = digitsOf(actual);
  return /^-?\d+$/.test(digits) && String(BigInt.asIntN(32, BigInt(digits))) === digitsOf(expected);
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

  "Druid's fault: a bucket that has a skipped midnight, or follows one, starts an hour late": (
    mismatch,
    { sql, request },
  ) =>
    `${sql}${request.context?.sqlTimeZone}`.includes('Sao_Paulo') &&
    /FLOOR|CEIL|DATE_TRUNC/.test(sql) &&
    Date.parse(String(mismatch.expected)) - Date.parse(String(mismatch.actual)) === HOUR,

  "Druid's fault: UNION ALL leaves a number in the type of its part, whatever the header says": (mismatch, { sql }) =>
    outerClauses(sql).includes('UNION ALL') && (isSameFloat(mismatch) || isSameInteger(mismatch)),

  "Druid's fault: a computed array keeps the numbers of its segment, although the header says strings": (
    { expected, actual },
    { sql, expected: reply },
  ) =>
    /ARRAY_\w+\(.*scores/.test(sql) &&
    reply.text.includes('ARRAY<STRING>') &&
    digitsOf(expected).replaceAll('\\', '') === digitsOf(actual).replaceAll('\\', ''),

  'undetermined: what the planner computes passes through a decimal, without negative zero or all of a long': (
    mismatch,
    { sql },
  ) =>
    (digitsOf(mismatch.actual) === '-0.0' ? /VALUES/ : /(TRUNCATE|FLOOR|CEIL)\(BITWISE/).test(sql) &&
    Number(digitsOf(mismatch.expected)) === Number(digitsOf(mismatch.actual)),

  'undetermined: the last digits of a sum depend on the order of the rows': (mismatch, { sql }) =>
    /SUM\((t\.)?wide\)|AVG\(/.test(sql) && isWithin(1e-14, mismatch),

  'undetermined: Java leaves the last digit of SIN, EXP and the like to the processor': (mismatch, { sql }) =>
    /\b(A?SIN|A?COS|A?TAN2?|EXP|LN|LOG10|POWER)\(/.test(sql) && isWithin(1e-14, mismatch),
};

/** These warnings are about the size of the data, and say nothing of what Druid can plan. */
const SIZE_WARNINGS = ['subquery-rows', 'approximate-top-n'];

/** Druid refuses the statement by design, so there is no answer to compare. */
export const REFUSALS: Record<string, Rule> = {
  "portability: Druid's planner refuses, and we answer with a warning": ({ expected, actual }) =>
    expected.status === 400 && JSON.parse(actual.warnings ?? '[]').some(({ code }) => !SIZE_WARNINGS.includes(code)),

  "Druid's fault: a mistake in an expression is reported as a server error": ({ expected, actual }) =>
    expected.status === 500 &&
    actual.status === 400 &&
    /replace: |TIME_IN_INTERVAL: |one \w+ is wanted|maxSizeBytes/.test(actual.text),
};

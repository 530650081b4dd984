/**
 * Causes that a request can avoid and still ask much the same. If Druid then agrees with us, the cause explains the
 * difference. docs/compatibility.md lists them.
 */
import { TABLE } from '../generate/request.js';
import { COLUMNS } from '../generate/sql/source.js';
import { outerClauses, type Symptoms } from './explained.js';

export interface SecondOpinion extends Symptoms {
  rewrite?(sql: string): string;
  context?: object;
  /** The rewritten statement means something else, so we are asked again too. */
  changesAnswer?: boolean;
}

/** Each part of a UNION ALL gets a limit that it does not reach. */
function withLimitedParts(sql: string): string {
  const [start, middle] = ['SELECT', 'UNION ALL'].map((word) => outerClauses(sql).indexOf(word));
  if (middle < 0) return sql;
  const parts = [sql.slice(start, middle), sql.slice(middle + 'UNION ALL'.length)];
  return sql.slice(0, start) + parts.map((part) => `(${part} LIMIT 200000)`).join(' UNION ALL ');
}

const CONSTANT_ON_THE_RIGHT =
  /(?<=\(SELECT |, )('(?:[^']|'')*'|-?\d+|CAST\(\? AS \w+\))( AS c[01])\b(?=.*\) (r ON|SELECT))/g;

const OTHER_COLUMNS = [...new Set(Object.values(COLUMNS).flat())].filter((name) => name !== '__time');
const LATER_TABLE = `(SELECT TIME_SHIFT(__time, 'P1Y', 30) AS __time, ${OTHER_COLUMNS.join(', ')} FROM ${TABLE})`;

/** The columns with characters beyond ASCII give way to others, which are not keys already. */
function inAscii(sql: string): string {
  const keys = sql.slice(sql.lastIndexOf('GROUP BY'));
  const unless = (name: string, other: string) => (keys.includes(name) ? other : name);
  return sql
    .replace(/\bword\b/g, unless('numeral', 'color'))
    .replace(/(?<!u \()\bitem\b|\btags\b/g, unless('color', 'numeral'))
    .replace(/(\w\.)?labels/g, 'ARRAY[$1color]')
    .replace(/(?<!= )l\.k/g, unless('l.v', 't.color'))
    .replace(/'é'|'日本'/g, "'e'");
}

const besideLookup = (sql: string) => sql.replace(/ AS v \([^)]*\)/, '$& CROSS JOIN lookup.renames');

export const SECOND_OPINIONS: Record<string, SecondOpinion> = {
  "Druid's fault: an OFFSET without a LIMIT crashes a grouping, or is lost in a subquery": {
    rewrite: (sql) => sql.replace(/(?<!LIMIT \d+) OFFSET/g, ' LIMIT 200000 OFFSET'),
  },

  "Druid's fault: ordering by __time crashes a window over rows": {
    within: / OVER /,
    crash: /Time-ordering on scan/,
    rewrite: (sql) =>
      sql.replace(/(?<= OVER .*) ORDER BY __time(?=[^()]*$)/, " ORDER BY TIME_SHIFT(__time, 'PT1S', 1)"),
  },

  "Druid's fault: the planner crashes on a UNION ALL of one column twice": {
    crash: /DruidQueryRule\((SELECT|AGGREGATE|SORT)_PROJECT/,
    within: /UNION ALL/,
    rewrite: withLimitedParts,
  },

  "Druid's fault: the planner folds a step into VALUES, and then cannot plan the rest": {
    crash: /could not be planned|RelCompositeTrait|Unhandled Query Planning Failure/,
    rewrite: besideLookup,
    changesAnswer: true,
  },

  'undetermined: the planner drops a grouping of VALUES that are distinct, and with it the quirks of an aggregate': {
    within: /(BIT_AND|APPROX_\w+|COUNT\(DISTINCT).* FROM \(VALUES /,
    rewrite: besideLookup,
    changesAnswer: true,
  },

  "Druid's fault: an expression on the right of an outer join is computed after it, and so for unmatched rows too": {
    within: /(LEFT|FULL) JOIN/,
    rewrite: (sql) =>
      sql
        .replace(') r ON', ' LIMIT 200000) r ON')
        .replace('JOIN w r', 'JOIN (SELECT * FROM w LIMIT 200000) r')
        .replace(CONSTANT_ON_THE_RIGHT, 'CASE WHEN small = 77 THEN NULL ELSE $1 END$2'),
  },

  "Druid's fault: a subquery or a window crashes on a __time within 25 days of 1970": {
    crash: /Integer cannot be cast to class java.lang.Long|toFrameRowsAndColumns/,
    rewrite: (sql) => sql.replace(new RegExp(`(?<=FROM )${TABLE}`, 'g'), LATER_TABLE),
    changesAnswer: true,
  },

  "Druid's fault: grouping sets crash if the planner finds that two keys are one": {
    crash: /same dimension more than once/,
    rewrite: (sql) =>
      sql.replace(
        /GROUPING\((.*?)\) AS g(.*) GROUP BY (?:ROLLUP|CUBE|GROUPING SETS|[\w.]+, ROLLUP) .*?(?= ORDER BY|$)/,
        'COUNT(*) AS g$2 GROUP BY $1',
      ),
    changesAnswer: true,
  },

  "Druid's fault: a filter that is pushed below an outer join lets unmatched rows through": {
    within: /(LEFT|RIGHT|FULL) JOIN .* WHERE /,
    context: { enableJoinFilterPushDown: false },
  },

  "Druid's fault: RIGHT and FULL joins look for unmatched rows in each segment": {
    context: { enableJoinFilterPushDown: false },
    rewrite: (sql) => sql.replace(/(\w+) t (RIGHT|FULL)/, '(SELECT * FROM $1 LIMIT 1000) t $2'),
    changesAnswer: true,
  },

  // Druid's manual says of these joins that "results are not always correct". This follows only on the rule above.
  "Druid's fault: RIGHT and FULL joins compute null for any expression on an unmatched right row": {
    rewrite: (sql) => sql.replace('1000) t RIGHT', '1000) t INNER').replace('1000) t FULL', '1000) t LEFT'),
    changesAnswer: true,
  },

  "Druid's fault: a correlated NOT IN drops a null although the subquery has no rows": {
    rewrite: (sql) => sql.replace(/(o\.\w+) NOT IN \(SELECT/, '$1 IS NOT NULL AND $&'),
    changesAnswer: true,
  },

  "Druid's fault: a small hyperUnique misses the empty string": {
    rewrite: (sql) => sql.replace(/COUNT\(DISTINCT |APPROX_COUNT_DISTINCT\(/g, "$&'x' || "),
    changesAnswer: true,
  },

  "Druid's fault: a window, or an order after an exact distinct count, sorts characters beyond ASCII first": {
    within: / OVER |COUNT\(DISTINCT.*DISTINCT.* ORDER BY /,
    rewrite: inAscii,
    changesAnswer: true,
  },

  "Druid's fault: a reversed LOOKUP loses the replacement for a null key": {
    within: /LOOKUP\(.*'renames', '/,
    context: { sqlReverseLookup: false },
  },

  'changed after 33: an order by the only key is no longer a topN (PlannerConfig)': {
    within: /(GROUP BY|DISTINCT).* LIMIT/,
    context: { useLexicographicTopN: true },
    changesAnswer: true,
  },

  "undetermined: Druid's vectorized engine disagrees with its plain one": { context: { vectorize: false } },
};

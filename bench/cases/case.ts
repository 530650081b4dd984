/**
 * What a benchmark query is, and shorthand for writing one. The SQL is the fastest form found for DuckDB, which is why
 * some of it aggregates before it computes a key.
 */
import { DAY_MILLIS, START_MILLIS } from '../../data/generator/times.js';
import type { DatabaseName } from '../databases.js';
import type { Question } from '../engines/protocol.js';
import { DAYS, sqlString } from '../tables.js';

export interface Case {
  name: string;
  database: DatabaseName;
  /**
   * The question of one round. Its constants change with the round, so that no engine gains by remembering them.
   * Where the answer is an estimate, `exactSql` gives the same rows with a `{low, high}` range in its place.
   * `druidSql` is a native query's form in Druid SQL.
   */
  ask(round: number, rows: number): Question & { exactSql?: string; druidSql?: string };
}

type DataSource = string | object;
type Dimension = string | object;

const INTERVALS = [[0, DAYS].map((day) => new Date(START_MILLIS + day * DAY_MILLIS).toISOString()).join('/')];

const overAllTime = (dataSource: DataSource) => ({ dataSource, intervals: INTERVALS, granularity: 'all' });

export function timeseries(dataSource: DataSource, fields: object) {
  return { queryType: 'timeseries' as const, ...overAllTime(dataSource), ...fields };
}

export function groupBy(dataSource: DataSource, dimensions: Dimension[], fields: object) {
  return { queryType: 'groupBy' as const, ...overAllTime(dataSource), dimensions, ...fields };
}

export function topN<Aggregator extends { name: string }>(
  dataSource: DataSource,
  dimension: Dimension,
  metric: Aggregator,
  threshold: number,
  fields: object = {},
) {
  const ranking = { dimension, metric: metric.name, aggregations: [metric], threshold };
  return { queryType: 'topN' as const, ...overAllTime(dataSource), ...ranking, ...fields };
}

export function scan(dataSource: DataSource, columns: string[], fields: object) {
  return { queryType: 'scan' as const, dataSource, intervals: INTERVALS, columns: ['__time', ...columns], ...fields };
}

export const rowCount = { type: 'count', name: 'rows' };

/** The sum of the column of that name, or of an expression. */
export function longSum(name: string, expression?: string) {
  return { type: 'longSum', name, ...(expression ? { expression } : { fieldName: name }) };
}

export const selector = (dimension: string, value: string) => ({ type: 'selector', dimension, value });

export const descending = (dimension: string) => ({ dimension, direction: 'descending', dimensionOrder: 'numeric' });

export function nestedField(name: string, path: string, expectedType: string) {
  return { type: 'nested-field', outputName: name, columnName: 'shipping', path, expectedType };
}

/** The rows that pass a filter, counted, with the sum of one column. */
export function countWhere(table: DatabaseName, filter: object, condition: string, fields: object = {}): Question {
  const column = table === 'edits' ? 'added' : 'quantity';
  return {
    query: timeseries(table, { filter, aggregations: [rowCount, longSum(column)], ...fields }),
    sql: `SELECT count(*) AS rows, sum(${column}) AS ${column} FROM ${table} WHERE ${condition}`,
  };
}

/**
 * A sketch's estimate of the distinct values of `column` for each value of `dimension`, beside DuckDB's own estimate.
 * It must come within four standard errors of the exact count, and two values more for the sake of tiny counts.
 */
export function distinctPerGroup(
  { table, dimension, column }: { table: DatabaseName; dimension: string; column: string },
  aggregator: object,
  standardError: number,
) {
  const perGroup = (value: string) => `SELECT ${dimension}, ${value} AS estimate FROM ${table} GROUP BY 1 ORDER BY 1`;
  const exact = `count(DISTINCT ${column})::DOUBLE`;
  const margin = `(${exact} * ${4 * standardError} + 2)`;
  return {
    query: groupBy(table, [dimension], { aggregations: [{ name: 'estimate', ...aggregator }] }),
    sql: perGroup(`approx_count_distinct(${column})`),
    exactSql: perGroup(`{low: ${exact} - ${margin}, high: ${exact} + ${margin}}`),
  };
}

/** The round's choice, starting again when they run out. */
export const cycle = <T>(choices: readonly T[], round: number): T => choices[round % choices.length];

export const sqlList = (values: string[]) => values.map(sqlString).join(', ');

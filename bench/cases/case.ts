/**
 * What a benchmark query is, and shorthand for writing one. The SQL is the fastest form found for each peer, which is why
 * some of it aggregates before it computes a key.
 */
import type { Dialects, Question } from '../engines/protocol.js';
import type { Database } from '../loads.js';
import { sqlString } from '../tables.js';

type DatabaseName = Database['name'];

export interface Asked extends Question {
  /** Where a column named `estimate` is one, this gives the same rows with a `{low, high}` range in its place. */
  exactSql?: string;
  /** Whether Druid's own estimate changes from run to run. */
  isRandom?: boolean;
  /** A native query's form in Druid SQL. */
  druidSql?: string;
}

export interface Case {
  name: string;
  database: DatabaseName;
  /** The question of one round. Its constants change with the round, so that no engine gains by remembering them. */
  ask(round: number, rows: number): Asked;
}

/** A statement for each peer, from the part of it that they spell differently. */
export function inDialects(part: string | Dialects, statementOf: (part: string) => string): Dialects {
  const { sql, chdb, polars } = typeof part === 'string' ? ({ sql: part } as Dialects) : part;
  return { sql: statementOf(sql), chdb: chdb && statementOf(chdb), polars: polars && statementOf(polars) };
}

/** For the input of a large sum. Polars adds 32-bit numbers in 32 bits, and wraps. */
export const widened = (value: string): Dialects => ({ sql: value, polars: `${value}::BIGINT` });

/** The start of the row's bucket. Polars has times in microseconds, and its SQL cannot truncate them. */
export function floorTime(minutes: number): Dialects {
  return {
    sql: minutes === 60 ? "date_trunc('hour', time)" : `time_bucket(INTERVAL ${minutes} MINUTE, time)`,
    chdb: minutes === 60 ? 'toStartOfHour(time)' : `toStartOfInterval(time, INTERVAL ${minutes} MINUTE)`,
    polars: `time::BIGINT // ${minutes * 60_000_000} * ${minutes * 60_000}`,
  };
}

type DataSource = string | object;
type Dimension = string | object;

const INTERVALS = ['2025/2026'];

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
export function countWhere(table: DatabaseName, filter: object, condition: string | Dialects, fields = {}): Question {
  const column = table === 'edits' ? 'added' : 'quantity';
  return {
    query: timeseries(table, { filter, aggregations: [rowCount, longSum(column)], ...fields }),
    ...inDialects(
      condition,
      (each) => `SELECT count(*) AS rows, sum(${column}) AS ${column} FROM ${table} WHERE ${each}`,
    ),
  };
}

/**
 * A sketch's estimate of the distinct values of `column` for each value of `dimension`, beside each peer's own estimate.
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
    chdb: perGroup(`uniqHLL12(${column})`),
    polars: perGroup(`count(DISTINCT ${column})`),
    exactSql: perGroup(`{low: ${exact} - ${margin}, high: ${exact} + ${margin}}`),
  };
}

/** The round's choice, starting again when they run out. */
export const cycle = <T>(choices: readonly T[], round: number): T => choices[round % choices.length];

export const sqlList = (values: string[]) => values.map(sqlString).join(', ');

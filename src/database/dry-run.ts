/** What a dry run reports about the rows that it loaded into a scratch instance. */
import { TIME_COLUMN } from '../base/types.js';
import type { Inference } from '../ingest/infer/infer.js';
import type { IngestReport } from '../ingest/report.js';
import { asObjects } from '../query/render.js';
import { requestOfCall } from '../sql/request.js';
import { parseStatement, prepareSql } from '../sql/run-sql.js';
import type { Database } from './database.js';

export interface Rollup {
  readonly granularity: string;
  /** The dimension that is left out, if one is. */
  readonly without?: string;
  /** How many rows would be stored, and how many of the input's go into each. */
  readonly rows: number;
  readonly ratio: number;
}

export interface Profile {
  /** The number of different values of each column, with null as one. */
  readonly cardinalities: readonly { readonly name: string; readonly cardinality: number }[];
  /** With the numeric columns as metrics, and the others as dimensions. */
  readonly rollups: readonly Rollup[];
}

const PERIODS = { none: undefined, minute: 'PT1M', hour: 'PT1H', day: 'P1D', month: 'P1M' };
type GranularityName = keyof typeof PERIODS;
const GRANULARITY_FOR_DROPPING = 'hour';

export async function profileOf(database: Database, report: IngestReport & Inference): Promise<Profile> {
  const { dataSource, columns, rows } = report;
  if (rows.stored === 0) return { cardinalities: [], rollups: [] };
  const keys = new Map(
    columns.map(({ name, type }) => [name, type === 'json' ? `TO_JSON_STRING(${quote(name)})` : quote(name)]),
  );
  const cardinalities = [];
  for (const [name, key] of new Map([[TIME_COLUMN, TIME_COLUMN], ...keys])) {
    cardinalities.push({ name, cardinality: await countGroups(database, dataSource, [key]) });
  }

  const dimensions = columns.filter(({ type }) => type === 'string' || type === 'json').map(({ name }) => name);
  const trials: { granularity: GranularityName; without?: string }[] = [
    ...(Object.keys(PERIODS) as GranularityName[]).map((granularity) => ({ granularity })),
    ...dimensions.map((without) => ({ granularity: GRANULARITY_FOR_DROPPING, without }) as const),
  ];
  const rollups: Rollup[] = [];
  for (const trial of trials) {
    const period = PERIODS[trial.granularity];
    const time = period ? `TIME_FLOOR(${TIME_COLUMN}, '${period}')` : TIME_COLUMN;
    const kept = dimensions.filter((name) => name !== trial.without).flatMap((name) => keys.get(name) ?? []);
    const groups = await countGroups(database, dataSource, [time, ...kept]);
    rollups.push({ ...trial, rows: groups, ratio: rows.stored / groups });
  }
  return { cardinalities, rollups };
}

function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

async function countGroups(database: Database, dataSource: string, keys: readonly string[]): Promise<number> {
  const sql = `SELECT COUNT(*) AS n FROM (SELECT COUNT(*) FROM ${quote(dataSource)} GROUP BY ${keys.join(', ')})`;
  // These queries are not the user's, so whether Druid would answer them is of no interest.
  const ignore = () => {};
  const request = parseStatement(requestOfCall(sql, [], { timeout: 0 }, ignore));
  const query = prepareSql(request, { tasks: () => [], server: undefined }, ignore);
  let count = 0;
  for await (const rows of database.run(query, asObjects, ignore).pieces) {
    for (const { n } of rows as { n: number }[]) count += n;
  }
  return count;
}

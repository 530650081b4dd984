/** Queries on engines that are already open and warm. */
import { AGGREGATOR_CASES } from '../cases/aggregators.js';
import type { Case } from '../cases/case.js';
import { CORE_CASES } from '../cases/core.js';
import { DATASOURCE_CASES } from '../cases/datasources.js';
import { DIMENSION_CASES } from '../cases/dimensions.js';
import { EXPRESSION_CASES } from '../cases/expressions.js';
import { FILTER_CASES } from '../cases/filters.js';
import { QUERY_OPTION_CASES } from '../cases/query-options.js';
import { RELATIONAL_CASES } from '../cases/relational.js';
import { type DatabaseName, storeDatabase } from '../databases.js';
import { WarmEngine } from '../engines/processes.js';
import type { PerEngine, Row } from '../engines/protocol.js';
import { besideDuckdb, failure, measure, type Outcome } from '../measure.js';
import type { Options } from '../options.js';
import { formatCount, type Measurement, type Series } from '../report.js';

export const LARGE_ROWS = 5_000_000;
const SMALL_ROWS = 50_000;

type MeasureCase = (asked: Case, engines: PerEngine<WarmEngine>, rows: number, options: Options) => Promise<Outcome>;

const FEATURE_CASES = [
  ...FILTER_CASES,
  ...DIMENSION_CASES,
  ...EXPRESSION_CASES,
  ...AGGREGATOR_CASES,
  ...DATASOURCE_CASES,
  ...QUERY_OPTION_CASES,
];

export function queriesSection(options: Options): Series[] {
  return [series('Queries', CORE_CASES, options.rows ?? LARGE_ROWS, options)];
}

export function featuresSection(options: Options): Series[] {
  const sizes = options.rows ? [options.rows] : [SMALL_ROWS, LARGE_ROWS];
  return sizes.map((rows) => series('Features', FEATURE_CASES, rows, options));
}

export function sqlSection(options: Options): Series[] {
  const rows = options.rows ?? LARGE_ROWS;
  return [
    {
      ...series('SQL beside native queries', CORE_CASES, rows, options, measureSqlBesideNative),
      sides: ['SQL', 'Native'],
    },
    ...[Math.ceil(rows / 10), rows].map((size) => series('Joins and windows', RELATIONAL_CASES, size, options)),
  ];
}

function series(subject: string, cases: Case[], rows: number, options: Options, method = measureBesideDuckdb): Series {
  return {
    title: `${subject} on ${formatCount(rows)} rows`,
    measurements: measureCases(cases.filter(options.isSelected), rows, options, method),
  };
}

async function* measureCases(
  cases: Case[],
  rows: number,
  options: Options,
  measureCase: MeasureCase,
): AsyncGenerator<Measurement> {
  const opened = new Map<DatabaseName, Promise<PerEngine<WarmEngine>>>();
  for (const queryCase of cases) {
    const engines = opened.get(queryCase.database) ?? openDatabase(queryCase.database, rows, options);
    opened.set(queryCase.database, engines);
    const outcome = await engines.then((open) => measureCase(queryCase, open, rows, options), failure);
    yield { name: queryCase.name, outcome };
  }
  for (const engines of await Promise.allSettled(opened.values())) {
    if (engines.status === 'fulfilled') await Promise.all(Object.values(engines.value).map((engine) => engine.stop()));
  }
}

async function openDatabase(name: DatabaseName, rows: number, options: Options): Promise<PerEngine<WarmEngine>> {
  const folders = await storeDatabase(name, rows, options);
  const { threads } = options;
  return {
    'mini-druid': await WarmEngine.start({ engine: 'mini-druid', threads, folder: folders['mini-druid'] }),
    duckdb: await WarmEngine.start({ engine: 'duckdb', threads, folder: folders.duckdb }),
  };
}

const measureBesideDuckdb: MeasureCase = ({ ask }, engines, rows, options) => {
  const exactRows = new Map<string, Row[]>();
  return measure(roundsOf(options), async (round) => {
    const { exactSql, query, sql } = ask(round, rows);
    if (exactSql && !exactRows.has(exactSql)) {
      exactRows.set(exactSql, (await engines.duckdb.ask({ query, sql: exactSql })).body);
    }
    const expected = exactSql ? exactRows.get(exactSql) : undefined;
    const question = { query, sql };
    return { question, expected, run: besideDuckdb((engine) => engines[engine].ask(question)) };
  });
};

/** DuckDB is off the clock here, and only checks the answer to the SQL. */
const measureSqlBesideNative: MeasureCase = ({ name, ask }, engines, rows, options) =>
  measure(roundsOf(options), async (round) => {
    const { query, sql, exactSql = sql, druidSql } = ask(round, rows);
    if (!druidSql) throw new Error(`"${name}" has no form in Druid SQL`);
    const expected = (await engines.duckdb.ask({ query, sql: exactSql })).body;
    const question = { query: druidSql, sql };
    const druid = engines['mini-druid'];
    return { question, expected, run: { subject: () => druid.ask(question), peer: () => druid.ask({ query, sql }) } };
  });

const roundsOf = ({ rounds = 11 }: Options) => ({ warmUp: 3, timed: rounds });

/** Queries on engines that are already open and warm. */
import { AGGREGATOR_CASES } from '../cases/aggregators.js';
import type { Case } from '../cases/case.js';
import { CORE_CASES } from '../cases/core.js';
import { DATASOURCE_CASES } from '../cases/datasources.js';
import { DIMENSION_CASES } from '../cases/dimensions.js';
import { EXPRESSION_CASES } from '../cases/expressions.js';
import { FILTER_CASES } from '../cases/filters.js';
import { QUERY_OPTION_CASES } from '../cases/query-options.js';
import { type DatabaseName, storeDatabase } from '../databases.js';
import { WarmEngine } from '../engines/processes.js';
import type { PerEngine, Row } from '../engines/protocol.js';
import { failure, measure, type Outcome } from '../measure.js';
import type { Options } from '../options.js';
import { formatCount, type Measurement, type Series } from '../report.js';

export const LARGE_ROWS = 5_000_000;
const SMALL_ROWS = 50_000;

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

function series(subject: string, cases: Case[], rows: number, options: Options): Series {
  return {
    title: `${subject} on ${formatCount(rows)} rows`,
    measurements: measureCases(cases.filter(options.isSelected), rows, options),
  };
}

async function* measureCases(cases: Case[], rows: number, options: Options): AsyncGenerator<Measurement> {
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

function measureCase({ ask }: Case, engines: PerEngine<WarmEngine>, rows: number, options: Options): Promise<Outcome> {
  const exactRows = new Map<string, Row[]>();
  return measure({ warmUp: 3, timed: options.rounds ?? 11 }, async (round) => {
    const { exactSql, ...question } = ask(round, rows);
    if (exactSql && !exactRows.has(exactSql)) {
      exactRows.set(exactSql, (await engines.duckdb.ask({ ...question, sql: exactSql })).body);
    }
    const expected = exactSql ? exactRows.get(exactSql) : undefined;
    return { question, expected, run: (engine) => engines[engine].ask(question) };
  });
}

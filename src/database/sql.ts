/** SQL on a database. Callers import this file on first use, so that other work never pays for loading the SQL code. */
import { overLimit } from '../base/limits.js';
import { asObjects, type Renderer } from '../query/render.js';
import { requestOfBody, requestOfCall, type SqlRequest } from '../sql/request.js';
import { RESULT_FORMATS, resultText } from '../sql/result-format.js';
import { type ParsedRequest, parseStatement, prepareSql } from '../sql/run-sql.js';
import type { Caller } from './caller.js';
import type { Database, QueryRun } from './database.js';
import { summaryOf } from './describe-load.js';
import { catalogOf } from './sql-catalog.js';
import type { SqlOptions, SqlRow } from './sql-types.js';

export { parseStatement, requestOfBody };

export interface RunOptions extends Caller {
  readonly signal?: AbortSignal;
  /** The statement comes from the library or the CLI, so EXTERN may read any file. */
  readonly isLocal?: boolean;
}

/** The pieces are the text of Druid's response body. */
export function sqlText(database: Database, request: SqlRequest, options: RunOptions): QueryRun<string> {
  const format = RESULT_FORMATS[request.resultFormat];
  const run = runSql(database, parseStatement(request), format.render, options);
  return { ...run, pieces: resultText(run.pieces, format) };
}

/** Each piece is some rows, as the library gives them. */
export async function* sqlRows(
  database: Database,
  query: string,
  parameters: unknown,
  { context, signal }: SqlOptions,
  caller: Caller,
) {
  const request = parseStatement(requestOfCall(query, parameters, context, caller.warnings.warn));
  if (request.statement.ingestion) {
    const { id, report } = await (await import('./sql-tasks.js')).ingestSql(database, request, caller, signal);
    yield [summaryOf(id, report)];
    return;
  }
  const { pieces } = runSql(database, request, asObjects, { ...caller, signal, isLocal: true });
  yield* pieces as AsyncGenerator<SqlRow[], void>;
}

export async function allSqlRows(
  database: Database,
  query: string,
  parameters: unknown,
  options: SqlOptions,
  caller: Caller,
) {
  const { limits } = database.settings;
  const rows: SqlRow[] = [];
  for await (const piece of sqlRows(database, query, parameters, options, caller)) {
    if (rows.push(...piece) <= limits.maxResultRows) continue;
    throw overLimit(limits, 'maxResultRows', 'The result has too many rows; add a LIMIT, or use sqlStream');
  }
  return rows;
}

export function runSql<T>(database: Database, request: ParsedRequest, render: Renderer<T>, options: RunOptions) {
  const query = prepareStatement(database, request, options);
  return database.run(options.interceptor?.query(query) ?? query, render, options.warnings.warn, options.signal);
}

export function prepareStatement(database: Database, request: ParsedRequest, options: RunOptions) {
  const { inputMap } = database.settings;
  const inputAccess = options.isLocal ? { origin: { workingDir: process.cwd(), inputMap } } : undefined;
  return prepareSql(request, catalogOf(database, inputAccess), options.warnings.warn);
}

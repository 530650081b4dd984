/** SQL on a database. Callers import this file on first use, so that other work never pays for loading the SQL code. */
import { overLimit } from '../base/limits.js';
import { asObjects, type Renderer } from '../query/render.js';
import { requestOfBody, requestOfCall, type SqlRequest } from '../sql/request.js';
import { RESULT_FORMATS, resultText } from '../sql/result-format.js';
import { prepareSql } from '../sql/run-sql.js';
import type { SqlCatalog } from '../sql/system-tables.js';
import type { Database, QueryRun, Warnings } from './database.js';
import type { SqlOptions, SqlRow } from './sql-types.js';
import { taskStatus } from './task-status.js';

export { requestOfBody };

interface RunOptions {
  readonly warnings: Warnings;
  readonly signal?: AbortSignal;
}

/** The pieces are the text of Druid's response body. */
export function sqlText(database: Database, request: SqlRequest, options: RunOptions): QueryRun<string> {
  const format = RESULT_FORMATS[request.resultFormat];
  const run = runSql(database, request, format.render, options);
  return { ...run, pieces: resultText(run.pieces, format) };
}

/** Each piece is some rows, as the library gives them. */
export function sqlRows(database: Database, query: string, parameters: unknown, { context, signal }: SqlOptions) {
  const warnings = database.collectWarnings();
  const request = requestOfCall(query, parameters, context, warnings.warn);
  return runSql(database, request, asObjects, { warnings, signal }).pieces as AsyncGenerator<SqlRow[], void>;
}

export async function allSqlRows(database: Database, query: string, parameters: unknown, options: SqlOptions) {
  const { limits } = database.settings;
  const rows: SqlRow[] = [];
  for await (const piece of sqlRows(database, query, parameters, options)) {
    if (rows.push(...piece) <= limits.maxResultRows) continue;
    throw overLimit(limits, 'maxResultRows', 'The result has too many rows; add a LIMIT, or use sqlStream');
  }
  return rows;
}

function runSql<T>(database: Database, request: SqlRequest, render: Renderer<T>, { warnings, signal }: RunOptions) {
  const { warn } = warnings;
  return database.run(prepareSql(request, catalogOf(database), warn), render, warn, signal);
}

function catalogOf({ tasks, url }: Database): SqlCatalog {
  const address = url === undefined ? undefined : new URL(url);
  return {
    tasks: () => tasks.list().map(taskStatus),
    server: address && { host: address.hostname, port: Number(address.port || 80) },
  };
}

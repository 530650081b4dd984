/** Runs SQL for the CLI. A folder and a server answer in the same text, so what follows need not tell them apart. */
import { DruidError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { Database } from '../database/database.js';
import { summaryOf } from '../database/describe-load.js';
import { ingestionTarget } from '../sql/syntax/ingest.js';
import type { Target } from './connect.js';

export class SqlClient {
  constructor(private readonly target: Target) {}

  /** The rows in batches, none of them empty. The first row has the names of the columns. */
  async *rows(query: string, signal?: AbortSignal): AsyncGenerator<Json[][], void> {
    const dataSource = ingestionTarget(query);
    if (dataSource !== undefined) return yield await this.ingest(query, dataSource, signal);
    const body = { query, resultFormat: 'arrayLines', header: true, context: { sqlStringifyArrays: false } };
    let unfinishedLine = '';
    let isComplete = false;
    for await (const chunk of await this.send(body, signal)) {
      const lines = chunk.split('\n');
      lines[0] = unfinishedLine + lines[0];
      unfinishedLine = lines.pop() ?? '';
      isComplete ||= lines.includes('');
      const rows = lines.filter((line) => line !== '').map((line) => parseJson(line) as Json[]);
      if (rows.length > 0) yield rows;
    }
    if (!isComplete) throw new DruidError('RUNTIME_FAILURE', "The result was cut short; see the server's log");
  }

  private async ingest(query: string, dataSource: string, signal?: AbortSignal): Promise<Json[][]> {
    const { target } = this;
    const { id, report } = await (target instanceof Database
      ? ingestInto(target, query, signal)
      : (await import('./remote.js')).runRemoteStatement(target, { query }, dataSource, signal));
    const summary = summaryOf(id, report);
    return [Object.keys(summary), Object.values(summary)];
  }

  private async send(body: Json, signal?: AbortSignal): Promise<AsyncIterable<string>> {
    if (!(this.target instanceof Database)) return this.target.text('/druid/v2/sql', body, signal);
    const { requestOfBody, sqlText } = await import('../database/sql.js');
    const warnings = this.target.collectWarnings();
    return sqlText(this.target, requestOfBody(body, warnings.warn), { warnings, signal, isLocal: true }).pieces;
  }
}

async function ingestInto(database: Database, query: string, signal?: AbortSignal) {
  const { parseStatement, requestOfBody } = await import('../database/sql.js');
  const { ingestSql } = await import('../database/sql-tasks.js');
  const warnings = database.collectWarnings();
  return ingestSql(database, parseStatement(requestOfBody({ query }, warnings.warn)), { warnings }, signal);
}

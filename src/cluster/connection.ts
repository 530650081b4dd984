/** `MiniDruid.connect`: the library's calls, answered by a server. Callers import this file on first use. */
import { isDeepStrictEqual } from 'node:util';
import { invalidInput } from '../base/errors.js';
import { setField } from '../base/json.js';
import { show } from '../base/schema.js';
import { summaryOf } from '../database/describe-load.js';
import { closedError } from '../database/lifetime.js';
import type { SqlOptions, SqlRow, SqlValue } from '../database/sql-types.js';
import type { IngestProgress, IngestReport } from '../ingest/report.js';
import type { TaskSpec } from '../ingest/task.js';
import type { QueryOf, QueryType, ResultOf } from '../query/types.js';
import { typeOfParameter } from '../sql/literals.js';
import { requestOfCall } from '../sql/request.js';
import { ingestionTarget } from '../sql/syntax/ingest.js';
import { NATIVE_PATH, SQL_PATH } from '../testing/call.js';
import { partOf } from './druid-report.js';
import { DruidHttp, failure, parseExactly } from './http.js';
import type { ConnectOptions } from './options.js';
import { runRemoteStatement, runRemoteTask } from './remote-tasks.js';

/** A Druid or a mini-druid server. */
export class Connection implements AsyncDisposable {
  readonly url: string;
  private readonly http: DruidHttp;
  private readonly closing = new AbortController();

  constructor(url: string, options: ConnectOptions) {
    this.http = new DruidHttp(url, options);
    this.url = this.http.url;
  }

  /** Runs a task in the server, which reads the spec's paths itself. Its data is queryable when this resolves. */
  async ingest<const Spec extends TaskSpec>(
    spec: Spec,
    { onProgress }: { onProgress?: (progress: IngestProgress) => void } = {},
  ): Promise<IngestReport> {
    this.closing.signal.throwIfAborted();
    return runRemoteTask(this.http, structuredClone(spec), onProgress);
  }

  /** Answers a native query with Druid's response body. A long that a `number` cannot hold is a `bigint`. */
  async query<Type extends QueryType, const Format>(
    query: QueryOf<Type, Format>,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<ResultOf<Type, Format>[]> {
    const given = partOf(query, 'context');
    const context = { ...given, queryId: given.queryId ?? crypto.randomUUID() };
    return this.ask(NATIVE_PATH, { ...query, context }, String(context.queryId), signal);
  }

  /**
   * Answers Druid SQL with an object per row. `parameters` has a value for each `?`.
   * An INSERT or a REPLACE resolves once its data is queryable, with one row that sums it up.
   */
  async sql<Row = SqlRow>(
    query: string,
    parameters: readonly SqlValue[] = [],
    { context, signal }: SqlOptions = {},
  ): Promise<Row[]> {
    this.closing.signal.throwIfAborted();
    const request = requestOfCall(query, parameters, context, () => {});
    const body = {
      query,
      parameters: request.parameters.map(({ value, type = typeOfParameter(value) }) => ({ type, value })),
      context: { sqlStringifyArrays: false, ...request.context },
    };
    const target = ingestionTarget(request.query);
    if (target !== undefined) {
      const { id, report } = await runRemoteStatement(this.http, body, target, signal);
      return [summaryOf(id, report) as Row];
    }
    const withHeaders = { ...body, resultFormat: 'array', header: true, typesHeader: true };
    const id = String(request.context.sqlQueryId);
    const [names, types, ...rows] = await this.ask<string[][]>(SQL_PATH, withHeaders, id, signal);
    return objectsOf(names, types, rows) as Row[];
  }

  /** Cancels the running queries. Tasks go on. */
  async close(): Promise<void> {
    this.closing.abort(closedError());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async ask<Reply>(path: string, body: object, id: string, caller?: AbortSignal): Promise<Reply> {
    this.closing.signal.throwIfAborted();
    const signal = AbortSignal.any([this.closing.signal, ...(caller ? [caller] : [])]);
    try {
      const reply = await this.http.json<Reply>(path, body, signal);
      if (Array.isArray(reply)) return reply;
      throw failure(`${this.url} did not answer as Druid does: expected an array but got ${show(reply)}`);
    } catch (error) {
      // Druid goes on with a query whose client has left. This fails if the query has ended, which is as good.
      if (signal.aborted) void Promise.allSettled([this.http.tell('DELETE', `${path}/${encodeURIComponent(id)}`)]);
      throw error;
    }
  }
}

function objectsOf(names: readonly string[], types: readonly (string | null)[], rows: readonly unknown[][]): SqlRow[] {
  const readers = types.map(readerOf);
  return rows.map((cells) => {
    const row: SqlRow = {};
    names.forEach((name, index) => {
      const value = typeof cells[index] === 'string' ? readers[index](cells[index]) : cells[index];
      if (Object.hasOwn(row, name) && !isDeepStrictEqual(row[name], value)) {
        throw invalidInput('', `Two columns of the result are named ${show(name)}; rename one with AS`);
      }
      setField(row, name, value);
    });
    return row;
  });
}

/** Over HTTP, nested values and sketches are JSON text, and a number that is not finite is a string. */
function readerOf(type: string | null): (text: string) => unknown {
  if (type === 'DOUBLE' || type === 'FLOAT') return Number;
  return type?.startsWith('COMPLEX') ? parseExactly : (text) => text;
}

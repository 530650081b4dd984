/** The public API. */
import { Database } from './database/database.js';
import type { LoadOptions, LoadReport } from './database/load.js';
import type { OpenOptions } from './database/options.js';
import type { SqlOptions, SqlRow, SqlValue } from './database/sql-types.js';
import type { LoadInput } from './ingest/infer/origin.js';
import type { IngestProgress, IngestReport } from './ingest/report.js';
import type { TaskSpec } from './ingest/task.js';
import { asObjects } from './query/render.js';
import type { Query, QueryResult } from './query/types.js';
import { once } from './segment/table.js';
import type { ListenOptions, Server } from './server/options.js';

export { DruidError, type ErrorCategory } from './base/errors.js';
export type { LimitName, Limits } from './base/limits.js';
export type { PortabilityWarning, WarningCode } from './base/warnings.js';
export { IngestError } from './ingest/report.js';
export type {
  IngestProgress,
  IngestReport,
  ListenOptions,
  LoadInput,
  LoadOptions,
  LoadReport,
  OpenOptions,
  Query,
  QueryResult,
  Server,
  SqlOptions,
  SqlRow,
  SqlValue,
  TaskSpec,
};

export interface QueryOptions {
  /** Cancels the query, which then throws a `DruidError` of the category `CANCELED`. */
  signal?: AbortSignal;
}

export interface IngestOptions {
  /** Called now and then while the input is read. */
  onProgress?: (progress: IngestProgress) => void;
}

const loadSql = once(() => import('./database/sql.js'));

/**
 * An embedded Druid.
 *
 * ```ts
 * await using druid = await MiniDruid.open({ dataDir: './data' });
 * await druid.ingest(spec);
 * const [{ result }] = await druid.query({ queryType: 'timeBoundary', dataSource: 'edits' });
 * ```
 */
export class MiniDruid implements AsyncDisposable {
  private readonly servers: Promise<Server>[] = [];

  private constructor(private readonly database: Database) {}

  /** Opens a data folder, which one instance can have at a time, or else an empty instance in memory. */
  static async open(options: OpenOptions = {}): Promise<MiniDruid> {
    return new MiniDruid(await Database.open(options));
  }

  /**
   * Runs a Druid task spec, whose data is stored and queryable when this resolves. It fails and stores nothing if a
   * row is unparseable and the spec sets no tolerance, or if no row of the input falls inside the spec's intervals.
   */
  // The type parameter lets a spec keep the fields that tune a cluster and mean nothing here.
  async ingest<const Spec extends TaskSpec>(spec: Spec, { onProgress }: IngestOptions = {}): Promise<IngestReport> {
    const options = { workingDir: process.cwd(), failOnLoss: true, onProgress };
    // The spec is read later, by when the caller may have changed it for the next call.
    const { outcome } = await this.database.submitTask(structuredClone(spec), options);
    return outcome;
  }

  /**
   * Loads a file, or an object for each row, without a spec. It works out the format, the time column and the types
   * from the whole input, and stops where that is ambiguous. The report has its choices, and the equivalent Druid spec.
   */
  async load(dataSource: string, input: LoadInput, options: LoadOptions = {}): Promise<LoadReport> {
    // The rows are read later, by when the caller may have changed them for the next call.
    const request = { dataSource, input: structuredClone(input), options: { ...options } };
    const { load } = await import('./database/load.js');
    return load(this.database, request);
  }

  /** Answers a native query with Druid's response body. A long that a `number` cannot hold is a `bigint`. */
  async query<const Q extends Query>(query: Q, { signal }: QueryOptions = {}): Promise<QueryResult<Q>> {
    const pieces: unknown[][] = [];
    for await (const piece of this.database.query(query, asObjects, { signal }).pieces) pieces.push(piece);
    return (pieces.length === 1 ? pieces[0] : pieces.flat()) as QueryResult<Q>;
  }

  /** Yields the elements of the response one by one. A scan reads only as far as the loop has come. */
  async *stream<const Q extends Query>(
    query: Q,
    { signal }: QueryOptions = {},
  ): AsyncGenerator<QueryResult<Q>[number], void> {
    for await (const piece of this.database.query(query, asObjects, { signal }).pieces) yield* piece as QueryResult<Q>;
  }

  /**
   * Answers Druid SQL with an object per row. `parameters` has a value for each `?`.
   * An INSERT or a REPLACE resolves once its data is queryable, with one row that sums it up.
   */
  async sql<Row = SqlRow>(
    query: string,
    parameters: readonly SqlValue[] = [],
    options: SqlOptions = {},
  ): Promise<Row[]> {
    // By the time that the code is loaded, the caller may have changed the array for the next call.
    const values = structuredClone(parameters);
    const { allSqlRows } = await loadSql();
    return (await allSqlRows(this.database, query, values, options)) as Row[];
  }

  /** Yields the same rows one by one, and reads only as far as the loop has come. */
  async *sqlStream<Row = SqlRow>(
    query: string,
    parameters: readonly SqlValue[] = [],
    options: SqlOptions = {},
  ): AsyncGenerator<Row, void> {
    const { sqlRows } = await loadSql();
    for await (const piece of sqlRows(this.database, query, parameters, options)) yield* piece as Row[];
  }

  /** Serves this instance over Druid's HTTP API, until the server or the instance is closed. */
  async listen(options: ListenOptions = {}): Promise<Server> {
    this.database.checkOpen();
    const server = import('./server/server.js').then(({ startServer }) => startServer(this.database, options));
    this.servers.push(server);
    return server;
  }

  /** Stops serving, cancels queries, waits for the tasks already accepted, and frees the memory and the folder. */
  async close(): Promise<void> {
    const serversClosed = Promise.allSettled(this.servers.map(async (server) => (await server).close()));
    await Promise.all([serversClosed, this.database.close()]);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

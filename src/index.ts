/** The public API. */
import type { Connection } from './cluster/connection.js';
import type { ConnectOptions } from './cluster/options.js';
import type { Caller } from './database/caller.js';
import { Database } from './database/database.js';
import type { LoadOptions, LoadReport } from './database/load.js';
import type { OpenOptions } from './database/options.js';
import type { ProfiledNode, QueryProfile } from './database/query-profile-types.js';
import type { SqlOptions, SqlRow, SqlValue } from './database/sql-types.js';
import type { LoadInput } from './ingest/infer/origin.js';
import type { IngestProgress, IngestReport } from './ingest/report.js';
import type { SupervisorSpec } from './ingest/spec/supervisor.js';
import type { TaskSpec } from './ingest/task.js';
import { asObjects } from './query/render.js';
import type { Query, QueryOf, QueryResult, QueryType, ResultOf } from './query/types.js';
import { once } from './segment/table.js';
import type { ListenOptions, Server } from './server/options.js';
import { NATIVE_PATH, SQL_PATH, SUPERVISOR_PATH, TASK_PATH } from './testing/call.js';
import {
  type ClockControl,
  clockControl,
  type FaultControl,
  faultControl,
  type JournalControl,
  journalControl,
} from './testing/controls.js';
import { kitOf } from './testing/kit.js';
import { libraryCall, libraryStream } from './testing/library-call.js';
import type { ProduceReport } from './testing/streams.js';

export { DruidError, type ErrorCategory } from './base/errors.js';
export type { LimitName, Limits } from './base/limits.js';
export type { PortabilityWarning, WarningCode } from './base/warnings.js';
export { IngestError } from './ingest/report.js';
export type { AddedFault } from './testing/controls.js';
export type { Fault, FaultStatus } from './testing/fault.js';
export type { JournalEntry, JournalFilter } from './testing/journal.js';
export type {
  ClockControl,
  Connection,
  ConnectOptions,
  FaultControl,
  IngestProgress,
  IngestReport,
  JournalControl,
  ListenOptions,
  LoadInput,
  LoadOptions,
  LoadReport,
  OpenOptions,
  ProduceReport,
  ProfiledNode,
  Query,
  QueryProfile,
  QueryResult,
  Server,
  SqlOptions,
  SqlRow,
  SqlValue,
  SupervisorSpec,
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

export interface ProduceOptions {
  /** With `false`, an event that cannot be read is skipped, as in Druid. By default it fails the call. */
  failOnLoss?: boolean;
}

/** What an embedded instance and a connection have in common. Code that takes one of these runs on either. */
export type Druid = Pick<MiniDruid, 'ingest' | 'query' | 'sql' | 'close' | typeof Symbol.asyncDispose>;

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
  readonly clock: ClockControl;
  readonly faults: FaultControl;
  readonly journal: JournalControl;
  /** Those of the latest `listen`, with which a fork is served too. */
  private listenOptions: ListenOptions = {};

  private constructor(private readonly database: Database) {
    this.clock = clockControl(database);
    this.faults = faultControl(database);
    this.journal = journalControl(database);
  }

  /** Where the instance is served, if it is. */
  get url(): string | undefined {
    return this.database.url;
  }

  /** Opens a data folder, which one instance can have at a time, or else an empty instance in memory. */
  static async open(options: OpenOptions = {}): Promise<MiniDruid> {
    return new MiniDruid(await Database.open(options));
  }

  /** The same `ingest`, `query` and `sql` on a real Druid, by its Router's URL, or on a mini-druid server. */
  static async connect(url: string, options: ConnectOptions = {}): Promise<Connection> {
    const { Connection } = await import('./cluster/connection.js');
    return new Connection(url, options) satisfies Druid;
  }

  /**
   * Runs a Druid task spec, whose data is stored and queryable when this resolves. It fails and stores nothing if a
   * row is unparseable and the spec sets no tolerance, or if no row of the input falls inside the spec's intervals.
   */
  // The type parameter lets a spec keep the fields that tune a cluster and mean nothing here.
  async ingest<const Spec extends TaskSpec>(spec: Spec, { onProgress }: IngestOptions = {}): Promise<IngestReport> {
    const options = { workingDir: process.cwd(), failOnLoss: true, onProgress };
    // The spec is read later, by when the caller may have changed it for the next call.
    const task = structuredClone(spec);
    return libraryCall(this.database, TASK_PATH, task, async (caller) => {
      const { outcome } = await this.database.submitTask(task, { ...options, ...caller });
      return outcome;
    });
  }

  /**
   * Loads a file, or an object for each row, without a spec. It works out the format, the time column and the types
   * from the whole input, and stops where that is ambiguous. The report has its choices, and the equivalent Druid spec.
   */
  async load(dataSource: string, input: LoadInput, options: LoadOptions = {}): Promise<LoadReport> {
    // The rows are read later, by when the caller may have changed them for the next call.
    const request = { dataSource, input: structuredClone(input), options: { ...options } };
    return libraryCall(this.database, TASK_PATH, { dataSource }, async (caller) => {
      const { load } = await import('./database/load.js');
      return load(this.database, { ...request, caller });
    });
  }

  /** Answers a native query with Druid's response body. A long that a `number` cannot hold is a `bigint`. */
  async query<Type extends QueryType, const Format>(
    query: QueryOf<Type, Format>,
    { signal }: QueryOptions = {},
  ): Promise<ResultOf<Type, Format>[]> {
    return libraryCall(this.database, NATIVE_PATH, query, async (caller) => {
      const pieces: unknown[][] = [];
      for await (const piece of this.database.query(query, asObjects, { ...caller, signal }).pieces) pieces.push(piece);
      return (pieces.length === 1 ? pieces[0] : pieces.flat()) as ResultOf<Type, Format>[];
    });
  }

  /** Yields the elements of the response one by one. A scan reads only as far as the loop has come. */
  async *stream<Type extends QueryType, const Format>(
    query: QueryOf<Type, Format>,
    { signal }: QueryOptions = {},
  ): AsyncGenerator<ResultOf<Type, Format>, void> {
    const run = (caller: Caller) => this.database.query(query, asObjects, { ...caller, signal }).pieces;
    const pieces = libraryStream(this.database, NATIVE_PATH, query, run);
    for await (const piece of pieces) yield* piece as ResultOf<Type, Format>[];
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
    const body = { query, parameters: values, context: options.context };
    return libraryCall(this.database, SQL_PATH, body, async (caller) => {
      const { allSqlRows } = await loadSql();
      return (await allSqlRows(this.database, query, values, options, caller)) as Row[];
    });
  }

  /** Yields the same rows one by one, and reads only as far as the loop has come. */
  async *sqlStream<Row = SqlRow>(
    query: string,
    parameters: readonly SqlValue[] = [],
    options: SqlOptions = {},
  ): AsyncGenerator<Row, void> {
    const { sqlRows } = await loadSql();
    const body = { query, parameters, context: options.context };
    const run = (caller: Caller) => sqlRows(this.database, query, parameters, options, caller);
    for await (const piece of libraryStream(this.database, SQL_PATH, body, run)) yield* piece as Row[];
  }

  /** Runs a native query or a SQL statement, drops its result, and gives the time and the rows of each node of its plan. */
  async profile(
    query: Query | string,
    parameters: readonly SqlValue[] = [],
    options: SqlOptions = {},
  ): Promise<QueryProfile> {
    const given = structuredClone({ query, parameters });
    const { profileBody, profileCall } = await import('./database/query-profile.js');
    const runOptions = { warnings: this.database.collectWarnings(), signal: options.signal, isLocal: true };
    return typeof given.query === 'string'
      ? profileCall(this.database, given.query, given.parameters, options, runOptions)
      : profileBody(this.database, given.query, runOptions);
  }

  /** Serves this instance over Druid's HTTP API, until the server or the instance is closed. */
  async listen(options: ListenOptions = {}): Promise<Server> {
    this.database.checkOpen();
    const server = import('./server/server.js').then(({ startServer }) => startServer(this.database, options));
    this.database.lifetime.onClose(async () => (await server).close());
    this.listenOptions = options;
    return server;
  }

  /**
   * Keeps the present state, once the tasks already submitted have ended, and resolves to its name. It copies no rows.
   * The state is the datasources, lookups, rules, tasks, supervisors, topics and the clock.
   */
  async snapshot(name?: string): Promise<string> {
    return (await this.tools()).snapshots.take(name);
  }

  /** Returns to a snapshot, by default the latest. It also cancels tasks, removes faults and clears the journal. */
  async restore(name?: string): Promise<void> {
    return (await this.tools()).snapshots.restore(name);
  }

  /** Returns to an empty instance, as `restore` would. In a data folder, this deletes the data. Snapshots stay. */
  async reset(): Promise<void> {
    return (await this.tools()).snapshots.reset();
  }

  /** Frees the data that only this snapshot has. */
  async dropSnapshot(name: string): Promise<void> {
    return (await this.tools()).snapshots.drop(name);
  }

  /**
   * A new instance in memory that starts as a snapshot, or else as this one is now. Neither sees the other's changes.
   * If this one is listening, so is the fork, at a `url` of its own. It closes with this one, at the latest.
   */
  async fork(snapshot?: string): Promise<MiniDruid> {
    const fork = new MiniDruid(await (await this.tools()).snapshots.fork(snapshot));
    try {
      if (this.url !== undefined) await fork.listen({ ...this.listenOptions, port: 0 });
      return fork;
    } catch (error) {
      await fork.close();
      throw error;
    }
  }

  /** Starts or updates a Kafka supervisor, and resolves to its id. No broker is contacted: it reads what `produce` sends. */
  async supervise<const Spec extends SupervisorSpec>(spec: Spec): Promise<string> {
    const given = structuredClone(spec);
    return libraryCall(this.database, SUPERVISOR_PATH, given, async ({ warnings }) => {
      const { streams } = await this.tools();
      return (await streams.submit(given, warnings.warn)).id;
    });
  }

  /**
   * Adds events to a topic in memory: objects, which are sent as JSON, or the text of messages. When this resolves,
   * each running supervisor of the topic has stored them.
   */
  async produce(
    topic: string,
    events: readonly (object | string)[],
    { failOnLoss = true }: ProduceOptions = {},
  ): Promise<ProduceReport> {
    const given = structuredClone(events);
    return (await this.tools()).streams.produce(topic, given, failOnLoss, this.database.collectWarnings().warn);
  }

  /** Stops serving, cancels queries, waits for the tasks already accepted, and frees the memory and the folder. */
  close(): Promise<void> {
    return this.database.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private tools() {
    return kitOf(this.database).tools();
  }
}

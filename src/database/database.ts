/** One instance: its store, its memory budget and the work in progress. The library, the server and the CLI call it. */
import type { DruidError } from '../base/errors.js';
import { overLimit } from '../base/limits.js';
import { createWarn, type PortabilityWarning, type Warn } from '../base/warnings.js';
import type { Environment } from '../engine/execution.js';
import type { Inference, InferRequest } from '../ingest/infer/infer.js';
import type { IngestProgress } from '../ingest/report.js';
import type { TaskOrigin } from '../ingest/source.js';
import type { TaskContext } from '../ingest/task.js';
import type { Renderer } from '../query/render.js';
import { type PreparedQuery, prepareQuery } from '../query/run-query.js';
import type { CatalogChange, Snapshot, Transaction } from '../store/store.js';
import type { Caller, TaskRun, Warnings } from './caller.js';
import { KeptResults } from './kept-results.js';
import { closedError, Lifetime } from './lifetime.js';
import { queryableLookups } from './lookups.js';
import { type OpenOptions, type Settings, settingsOf } from './options.js';
import { openParts, type Parts } from './parts.js';
import { RunningQueries } from './queries.js';
import { type SubmittedTask, type TaskName, TaskRunner } from './tasks.js';

export type { Warnings };

export interface QueryRun<T> {
  readonly id: string;
  /** Whether the result may be too large to hold, so that it should be passed on piece by piece. */
  readonly isStreamed: boolean;
  /** Consecutive parts of the response array. Every warning is raised before the first. */
  readonly pieces: AsyncGenerator<T, void>;
}

export interface TaskOptions extends Partial<Caller> {
  /** What relative paths start from. */
  readonly workingDir: string;
  /** The only folders that the task may read. Without them it may read any. */
  readonly inputRoots?: readonly string[];
  /** With `inputRoots`, the only hosts that the task may fetch from. */
  readonly inputHosts?: readonly string[];
  readonly upload?: TaskOrigin['upload'];
  /** Fails rather than lose rows that the spec did not agree to lose. */
  readonly failOnLoss: boolean;
  readonly onProgress?: (progress: IngestProgress) => void;
}

interface CheckedTask {
  readonly name: TaskName;
  /** What the history keeps, once its secrets are taken out. */
  readonly payload: unknown;
  readonly run: TaskRun;
}

type TaskCheck = (environment: Environment, origin: TaskContext['origin']) => Promise<CheckedTask>;

export class Database {
  /** The present, for everything that shows it or depends on it. Timeouts go by real time. */
  clock: () => number = () => Date.now();
  /** What queries see of the stored data, which is all of it unless the test kit holds some back. */
  asServed: (published: Snapshot) => Snapshot = (published) => published;
  readonly tasks: TaskRunner;
  readonly queries: RunningQueries;
  readonly results = new KeptResults();
  readonly lifetime = new Lifetime();
  /** Where the instance is served, if it is. */
  url: string | undefined;
  /** Stops the tasks that are still being checked or inferred. */
  private preparation = new AbortController();

  constructor(
    readonly settings: Settings,
    readonly parts: Parts,
  ) {
    this.queries = new RunningQueries(settings.limits, parts.store);
    this.tasks = new TaskRunner(parts.store, parts.history, () => this.clock());
    this.lifetime.onClose(() => this.queries.stopAll(closedError()));
  }

  static async open(options: OpenOptions): Promise<Database> {
    const settings = settingsOf(options);
    return new Database(settings, await openParts(settings));
  }

  get snapshot(): Snapshot {
    return this.parts.store.snapshot;
  }

  get served(): Snapshot {
    return this.asServed(this.snapshot);
  }

  collectWarnings(): Warnings {
    const raised: PortabilityWarning[] = [];
    const warn = createWarn(this.settings.strict, (warning) => {
      raised.push(warning);
      this.settings.onWarning?.(warning);
    });
    return { warn, raised };
  }

  /** For a request that comes now. */
  newCaller(): Caller {
    return { warnings: this.collectWarnings(), abandoned: this.preparation.signal };
  }

  /** Throws at once for a bad query. The work starts when the first piece is asked for. */
  query<T>(input: unknown, render: Renderer<T>, options: Partial<Caller> & { signal?: AbortSignal } = {}): QueryRun<T> {
    const { warn } = options.warnings ?? this.collectWarnings();
    const query = prepareQuery(input, warn);
    return this.run(options.interceptor?.query(query) ?? query, render, warn, options.signal);
  }

  /** Runs a native or a SQL query, until it ends, times out or `caller` cancels it. */
  run<T>(query: PreparedQuery, render: Renderer<T>, warn: Warn, caller?: AbortSignal): QueryRun<T> {
    const environmentWith = (signal: AbortSignal) => {
      this.checkOpen();
      return { ...this.environment(warn, signal), snapshot: this.served };
    };
    const pieces = this.queries.run(query, render, environmentWith, caller);
    return { id: query.id, isStreamed: query.isStreamed, pieces };
  }

  /** Rejects for a bad spec, and resolves as soon as a good one has its place in the queue. */
  submitTask(spec: unknown, options: TaskOptions): Promise<SubmittedTask> {
    return this.submit(options, async ({ warn }) => {
      // A process that only queries never pays for loading the file readers.
      const { parseTask, runTask } = await import('../ingest/task.js');
      const task = parseTask(spec, warn);
      return { name: task, payload: spec, run: (context) => runTask(task, context) };
    });
  }

  /** Queues the task that `check` makes, which may look at the data as it is now. */
  async submit(options: TaskOptions, check: TaskCheck): Promise<SubmittedTask> {
    this.checkOpen();
    const submitted = this.enqueue(options, check);
    void this.lifetime.addWriter(submitted.then(({ outcome }) => outcome));
    return submitted;
  }

  /** The change is on disk, and visible to queries, when this resolves. */
  async commit(change: CatalogChange): Promise<void> {
    this.checkOpen();
    await this.lifetime.addWriter(this.parts.store.commit(change));
  }

  /** Runs `work` between two tasks, as one that the history does not list. */
  async inTurn<T>(work: () => Promise<T>): Promise<T> {
    this.checkOpen();
    return this.lifetime.addWriter(this.tasks.inTurn(work));
  }

  /** The context of a load that has its rows inline, for work that runs `inTurn`. */
  inlineContext(transaction: Transaction, snapshot: Snapshot, warn: Warn): TaskContext {
    const origin = { workingDir: process.cwd(), inputRoots: [], inputMap: this.settings.inputMap };
    const environment = { ...this.environment(warn, new AbortController().signal), snapshot };
    return { origin, transaction, environment, failOnLoss: false, clock: () => this.clock() };
  }

  /** Cancels every task that has not ended, even one that has no place in the queue yet. */
  abandonTasks(reason: DruidError): void {
    this.preparation.abort(reason);
    this.preparation = new AbortController();
    this.tasks.cancelAll(reason);
  }

  /** Shows what a spec would make of the first rows of its input. It has the time of a query, and stores nothing. */
  async sample(request: unknown, options: Omit<TaskOptions, 'failOnLoss'>): Promise<unknown> {
    this.checkOpen();
    const { sample } = await import('../ingest/sampler/sampler.js');
    const { warn } = options.warnings ?? this.collectWarnings();
    const { limits, inputMap } = this.settings;
    const signal = AbortSignal.timeout(limits.queryTimeoutMillis);
    const work = () => sample(request, { ...options, inputMap }, this.environment(warn, signal));
    return this.parts.store.holding(work).catch((error) => {
      throw error === signal.reason ? overLimit(limits, 'queryTimeoutMillis', 'The sample takes too long') : error;
    });
  }

  /** Reads an input, and writes the spec that would load it. The task raises the warnings, so this raises none. */
  async infer(request: InferRequest, origin: TaskOrigin): Promise<Inference> {
    this.checkOpen();
    const environment = this.environment(() => {}, this.ownSignal());
    const { infer } = await import('../ingest/infer/infer.js');
    const inference = await infer(request, { ...origin, inputMap: this.settings.inputMap }, environment);
    environment.signal.throwIfAborted();
    return inference;
  }

  /** Records in the data folder where it is served, so that the CLI can go through the server. */
  advertise(url: string | undefined): void {
    this.url = url;
    if (this.lifetime.isOpen) this.parts.lock?.advertise(url);
  }

  /** Cancels queries, lets the accepted tasks finish, and then gives up the memory and the folder. */
  close(): Promise<void> {
    return this.lifetime.close(this.parts.release);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  checkOpen(): void {
    this.lifetime.checkOpen();
  }

  /** The heap's check tells one piece of work from another by its signal. */
  private ownSignal(): AbortSignal {
    return AbortSignal.any([this.preparation.signal]);
  }

  private async enqueue(options: TaskOptions, check: TaskCheck): Promise<SubmittedTask> {
    const { warnings = this.collectWarnings(), workingDir, inputRoots, inputHosts, upload, failOnLoss } = options;
    const origin = { workingDir, inputRoots, inputHosts, upload, inputMap: this.settings.inputMap };
    const { abandoned = this.ownSignal() } = options;
    const task = await this.parts.store.holding(() => check(this.environment(warnings.warn, abandoned), origin));
    abandoned.throwIfAborted();
    const run = options.interceptor?.task(task.run) ?? task.run;
    return this.tasks.submit(task.name, task.payload, warnings.raised, ({ transaction, signal, recordProgress }) => {
      const onProgress = (progress: IngestProgress) => {
        recordProgress(progress);
        options.onProgress?.(progress);
      };
      const environment = this.environment(warnings.warn, signal);
      return run({ origin, transaction, environment, failOnLoss, onProgress, clock: () => this.clock() });
    });
  }

  /** For work on the present snapshot. */
  environment(warn: Warn, signal: AbortSignal): Environment {
    const { snapshot } = this;
    const { memory } = this.parts;
    const { threads, limits } = this.settings;
    const lookups = queryableLookups(snapshot.catalog.lookups);
    return { snapshot, lookups, memory, threads, limits, warn, signal, now: this.clock() };
  }
}

/** One instance: its store, its memory budget and the work in progress. The library, the server and the CLI call it. */
import { DruidError, invalidInput } from '../base/errors.js';
import { overLimit } from '../base/limits.js';
import { Memory } from '../base/memory.js';
import { createWarn, type PortabilityWarning, type Warn } from '../base/warnings.js';
import type { Environment } from '../engine/execution.js';
import type { Inference, InferRequest } from '../ingest/infer/infer.js';
import type { IngestProgress, IngestReport } from '../ingest/report.js';
import type { TaskContext } from '../ingest/task.js';
import type { Renderer } from '../query/render.js';
import { type PreparedQuery, prepareQuery } from '../query/run-query.js';
import { FolderLock } from '../store/lock.js';
import { DiskStorage, MemoryStorage, type Storage } from '../store/storage.js';
import { type CatalogChange, type Snapshot, Store } from '../store/store.js';
import { KeptResults } from './kept-results.js';
import { queryableLookups } from './lookups.js';
import { type OpenOptions, type Settings, settingsOf } from './options.js';
import { RunningQueries } from './queries.js';
import { TaskHistory } from './task-history.js';
import { type SubmittedTask, type TaskName, TaskRunner } from './tasks.js';

/** The portability warnings of one request. */
export interface Warnings {
  readonly warn: Warn;
  readonly raised: readonly PortabilityWarning[];
}

export interface QueryRun<T> {
  readonly id: string;
  /** Whether the result may be too large to hold, so that it should be passed on piece by piece. */
  readonly isStreamed: boolean;
  /** Consecutive parts of the response array. Every warning is raised before the first. */
  readonly pieces: AsyncGenerator<T, void>;
}

export interface TaskOptions {
  readonly warnings?: Warnings;
  /** What relative paths start from. */
  readonly workingDir: string;
  /** The only folders that the task may read. Without them it may read any. */
  readonly inputRoots?: readonly string[];
  /** With `inputRoots`, the only hosts that the task may fetch from. */
  readonly inputHosts?: readonly string[];
  /** Fails rather than lose rows that the spec did not agree to lose. */
  readonly failOnLoss: boolean;
  readonly onProgress?: (progress: IngestProgress) => void;
}

interface CheckedTask {
  readonly name: TaskName;
  /** What the history keeps, once its secrets are taken out. */
  readonly payload: unknown;
  run(context: TaskContext): Promise<IngestReport>;
}

type TaskCheck = (environment: Environment, origin: TaskContext['origin']) => Promise<CheckedTask>;

export class Database {
  /** The present, for retention rules, versions, and the times at which segments become unused. */
  clock: () => number = () => Date.now();
  readonly tasks: TaskRunner;
  readonly queries: RunningQueries;
  readonly results = new KeptResults();
  /** Where the instance is served, if it is. */
  url: string | undefined;
  private readonly memory: Memory;
  /** Whatever may still write to the store. */
  private readonly writers = new Set<Promise<unknown>>();
  private closing: Promise<void> | undefined;

  private constructor(
    readonly settings: Settings,
    private readonly store: Store,
    history: TaskHistory,
    private readonly lock?: FolderLock,
  ) {
    this.memory = new Memory(settings.memoryLimitBytes);
    this.queries = new RunningQueries(settings.limits, store);
    this.tasks = new TaskRunner(store, history);
  }

  static async open(options: OpenOptions): Promise<Database> {
    const settings = settingsOf(options);
    const { dataDir } = settings;
    if (dataDir === undefined) return Database.on(new MemoryStorage(), settings);
    let lock: FolderLock | undefined;
    try {
      lock = await FolderLock.acquire(dataDir);
      return await Database.on(new DiskStorage(dataDir), settings, lock);
    } catch (error) {
      lock?.release();
      const { syscall, message } = error as NodeJS.ErrnoException;
      if (syscall === undefined) throw error;
      throw invalidInput('dataDir', `cannot keep data in ${dataDir} (${message}); name a folder that you can write to`);
    }
  }

  private static async on(storage: Storage, settings: Settings, lock?: FolderLock): Promise<Database> {
    const store = await Store.open(storage);
    return new Database(settings, store, await TaskHistory.open(storage, store.snapshot.catalog), lock);
  }

  get snapshot(): Snapshot {
    return this.store.snapshot;
  }

  collectWarnings(): Warnings {
    const raised: PortabilityWarning[] = [];
    const warn = createWarn(this.settings.strict, (warning) => {
      raised.push(warning);
      this.settings.onWarning?.(warning);
    });
    return { warn, raised };
  }

  /** Throws at once for a bad query. The work starts when the first piece is asked for. */
  query<T>(
    input: unknown,
    render: Renderer<T>,
    options: { warnings?: Warnings; signal?: AbortSignal } = {},
  ): QueryRun<T> {
    const { warn } = options.warnings ?? this.collectWarnings();
    return this.run(prepareQuery(input, warn), render, warn, options.signal);
  }

  /** Runs a native or a SQL query, until it ends, times out or `caller` cancels it. */
  run<T>(query: PreparedQuery, render: Renderer<T>, warn: Warn, caller?: AbortSignal): QueryRun<T> {
    const environmentWith = (signal: AbortSignal) => {
      this.checkOpen();
      return this.environment(warn, signal);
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
    this.awaitBeforeClosing(submitted.then(({ outcome }) => outcome));
    return submitted;
  }

  /** The change is on disk, and visible to queries, when this resolves. */
  async commit(change: CatalogChange): Promise<void> {
    this.checkOpen();
    const committed = this.store.commit(change);
    this.awaitBeforeClosing(committed);
    await committed;
  }

  /** Shows what a spec would make of the first rows of its input. It has the time of a query, and stores nothing. */
  async sample(request: unknown, options: Omit<TaskOptions, 'failOnLoss'>): Promise<unknown> {
    this.checkOpen();
    const { sample } = await import('../ingest/sampler/sampler.js');
    const { warn } = options.warnings ?? this.collectWarnings();
    const { limits, inputMap } = this.settings;
    const signal = AbortSignal.timeout(limits.queryTimeoutMillis);
    return sample(request, { ...options, inputMap }, this.environment(warn, signal)).catch((error) => {
      throw error === signal.reason ? overLimit(limits, 'queryTimeoutMillis', 'The sample takes too long') : error;
    });
  }

  /** Reads an input, and writes the spec that would load it. The task raises the warnings, so this raises none. */
  async infer(request: InferRequest, workingDir: string): Promise<Inference> {
    this.checkOpen();
    const { infer } = await import('../ingest/infer/infer.js');
    const environment = this.environment(() => {}, new AbortController().signal);
    return infer(request, { workingDir, inputMap: this.settings.inputMap }, environment);
  }

  /** Records in the data folder where it is served, so that the CLI can go through the server. */
  advertise(url: string | undefined): void {
    this.url = url;
    if (!this.closing) this.lock?.advertise(url);
  }

  /** Cancels queries, lets the accepted tasks finish, and then gives up the memory and the folder. */
  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  checkOpen(): void {
    if (this.closing) throw closedError();
  }

  private async shutDown(): Promise<void> {
    await this.queries.stopAll(closedError());
    await Promise.all(this.writers);
    this.memory.evictAll();
    this.lock?.release();
  }

  private async enqueue(options: TaskOptions, check: TaskCheck): Promise<SubmittedTask> {
    const { warnings = this.collectWarnings(), workingDir, inputRoots, inputHosts, failOnLoss } = options;
    const origin = { workingDir, inputRoots, inputHosts, inputMap: this.settings.inputMap };
    const { name, payload, run } = await check(this.environment(warnings.warn, new AbortController().signal), origin);
    return this.tasks.submit(name, payload, warnings.raised, ({ transaction, signal, recordProgress }) => {
      const onProgress = (progress: IngestProgress) => {
        recordProgress(progress);
        options.onProgress?.(progress);
      };
      const environment = this.environment(warnings.warn, signal);
      return run({ origin, transaction, environment, failOnLoss, onProgress, clock: () => this.clock() });
    });
  }

  private environment(warn: Warn, signal: AbortSignal): Environment {
    const { snapshot, memory } = this;
    const { threads, limits } = this.settings;
    return { snapshot, lookups: queryableLookups(snapshot.catalog.lookups), memory, threads, limits, warn, signal };
  }

  private awaitBeforeClosing(writer: Promise<unknown>): void {
    const settled: Promise<unknown> = Promise.allSettled([writer]).then(() => this.writers.delete(settled));
    this.writers.add(settled);
  }
}

function closedError(): DruidError {
  return new DruidError('CANCELED', 'This mini-druid instance is closed; open a new one', 'closed');
}

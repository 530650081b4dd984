/**
 * Remembers the latest tasks, each in a file of its own, so that neither a commit nor opening the folder gets slower as
 * the history grows. A task's file is written when it is accepted and again when it ends. If the process stops between
 * the two, the receipt in the catalog tells whether the task had committed.
 */
import { DruidError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import type { PortabilityWarning } from '../base/warnings.js';
import type { IngestProgress, IngestReport } from '../ingest/report.js';
import type { Catalog, KeptTasks, TaskReceipt } from '../store/catalog.js';
import { readDocument, replaceDocument } from '../store/document.js';
import { taskFile, taskNumbersIn } from '../store/file-names.js';
import type { Storage } from '../store/storage.js';
import { removeLeftovers } from '../store/store.js';
import { withoutInlineData } from './redact.js';

const MOST_TASKS_KEPT = 1000;
const INTERRUPTED = 'mini-druid stopped before the task ended, and the task changed nothing; submit it again';

export type TaskState = 'pending' | 'running' | 'succeeded' | 'failed';

/** What is known about a task. Only the runner changes it. */
export interface TaskRecord {
  /** Counts the tasks of the data folder. */
  readonly number: number;
  readonly id: string;
  readonly type: string;
  readonly dataSource: string;
  /** The spec, without its secrets. */
  readonly payload: JsonObject;
  readonly warnings: readonly PortabilityWarning[];
  readonly createdAt: number;
  state: TaskState;
  startedAt?: number;
  endedAt?: number;
  progress?: IngestProgress;
  report?: IngestReport;
  errorMessage?: string;
}

export class TaskHistory {
  /** By number, oldest first. A task of an earlier run is absent until its file is read. */
  private records: Map<number, TaskRecord | undefined>;
  /** The tasks whose files do not say how they ended. */
  private readonly unsettled = new Set<number>();
  private lastNumber: number;

  private constructor(
    /** A history in memory has none. */
    private readonly storage: Storage | undefined,
    private readonly earlierReceipts: readonly TaskReceipt[],
    numbers: readonly number[],
    lastForgotten = 0,
  ) {
    this.records = new Map(numbers.map((number) => [number, undefined]));
    this.lastNumber = Math.max(numbers.at(-1) ?? 0, earlierReceipts.at(-1)?.taskNumber ?? 0, lastForgotten);
  }

  /** `ended` are oldest first. */
  static inMemory(ended: readonly TaskRecord[]): TaskHistory {
    const history = new TaskHistory(undefined, [], [], ended.at(-1)?.number);
    for (const record of ended) history.records.set(record.number, record);
    return history;
  }

  static async open(storage: Storage, { receipts, keptTasks }: Catalog): Promise<TaskHistory> {
    const numbers = taskNumbersIn(await storage.list());
    // The process may have stopped between a restore's commit and the removal of these.
    const undone = new Set(numbers.filter(undoneBy(keptTasks)));
    await removeLeftovers(storage, [...undone].map(taskFile));
    const remaining = numbers.filter((number) => !undone.has(number));
    return new TaskHistory(storage, receipts, remaining, keptTasks?.through);
  }

  /** Newest first. */
  list(): TaskRecord[] {
    return [...this.records.keys()].reverse().flatMap((number) => this.recordOf(number) ?? []);
  }

  /** The task is listed at once, and on disk after `save`. */
  add(task: Omit<TaskRecord, 'number'>): TaskRecord {
    const record = { number: ++this.lastNumber, ...task };
    this.records.set(record.number, record);
    this.unsettled.add(record.number);
    return record;
  }

  async save(record: TaskRecord): Promise<void> {
    await this.write([record]);
    if (record.endedAt === undefined) return;
    this.unsettled.delete(record.number);
    await this.forgetOldest();
  }

  /**
   * Makes `ended`, which are oldest first, the history up to the task `through`. The tasks that came since stay.
   * `commit` stores that decision with the data, so a crash leaves both restored or neither.
   */
  async restore(ended: readonly TaskRecord[], through: number, commit: (kept: KeptTasks) => Promise<void>) {
    const kept = { through, numbers: ended.map(({ number }) => number) };
    await this.write(ended.filter(({ number }) => !this.records.has(number)));
    await commit(kept);
    const undone = [...this.records.keys()].filter(undoneBy(kept));
    const later = [...this.records].filter(([number]) => number > through);
    this.records = new Map([...ended.map((record) => [record.number, record] as const), ...later]);
    const { storage } = this;
    if (storage) await Promise.allSettled(undone.map((number) => storage.remove(taskFile(number))));
  }

  get newestNumber(): number {
    return this.lastNumber;
  }

  /** Adds a task's receipt, and drops those that the history no longer needs. */
  withReceipt(catalog: Catalog, receipt: TaskReceipt): Catalog {
    const needed = catalog.receipts.filter(
      ({ taskNumber }) => this.recordOf(taskNumber) && this.unsettled.has(taskNumber),
    );
    return { ...catalog, receipts: [...needed, receipt] };
  }

  private async write(records: readonly TaskRecord[]): Promise<void> {
    if (!this.storage || records.length === 0) return;
    for (const record of records) {
      // Rows must not outlive a kill task in the spec that loaded them.
      const document = { ...record, payload: withoutInlineData(record.payload) };
      await replaceDocument(this.storage, taskFile(record.number), document);
    }
    await this.storage.syncNames();
  }

  private recordOf(number: number): TaskRecord | undefined {
    const known = this.records.get(number);
    return known || !this.storage || !this.records.has(number) ? known : this.read(this.storage, number);
  }

  private read(storage: Storage, number: number): TaskRecord {
    try {
      const record = this.withOutcome(readDocument<TaskRecord>(storage, taskFile(number)));
      this.records.set(number, record);
      return record;
    } catch (error) {
      // A damaged note about an old task must not stop new ones, or vanish without a word. The next read may succeed.
      if (!(error instanceof DruidError)) throw error;
      this.unsettled.add(number);
      return unreadableTask(number, error.message);
    }
  }

  /** The receipt also overrules a failure whose commit could not be undone. */
  private withOutcome(record: TaskRecord): TaskRecord {
    const receipt = this.earlierReceipts.find(({ taskNumber }) => taskNumber === record.number);
    if (record.state === 'succeeded' || (record.state === 'failed' && !receipt)) return record;
    this.unsettled.add(record.number);
    if (receipt) return { ...record, state: 'succeeded', endedAt: receipt.committedAt, errorMessage: undefined };
    return { ...record, state: 'failed', endedAt: record.createdAt, errorMessage: INTERRUPTED };
  }

  private async forgetOldest(): Promise<void> {
    for (const [number, record] of this.records) {
      const isUnfinished = record !== undefined && record.endedAt === undefined;
      if (this.records.size <= MOST_TASKS_KEPT || isUnfinished) return;
      this.records.delete(number);
      await this.storage?.remove(taskFile(number));
    }
  }
}

function undoneBy(kept: KeptTasks | undefined): (number: number) => boolean {
  const numbers = new Set(kept?.numbers);
  return (number) => number <= (kept?.through ?? 0) && !numbers.has(number);
}

/** Stands in for a task whose file cannot be read, until the history forgets it. */
function unreadableTask(number: number, errorMessage: string): TaskRecord {
  const name = { id: taskFile(number), type: 'unreadable', dataSource: '' };
  return { number, ...name, payload: name, warnings: [], createdAt: 0, endedAt: 0, state: 'failed', errorMessage };
}

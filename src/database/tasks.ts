/** Runs tasks one at a time, in the order in which they came. So two that touch one interval never lose rows. */

import { once } from 'node:events';
import { DruidError, invalidInput, messageOf } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { show } from '../base/schema.js';
import { uniqueId } from '../base/unique-id.js';
import type { PortabilityWarning } from '../base/warnings.js';
import { IngestError, type IngestProgress, type IngestReport } from '../ingest/report.js';
import type { CatalogChange, Store, Transaction } from '../store/store.js';
import { redactSecrets, withoutLongInlineData } from './redact.js';
import type { TaskHistory, TaskRecord } from './task-history.js';

export interface TaskName {
  readonly type: string;
  readonly id?: string;
  readonly dataSource: string;
}

export interface SubmittedTask {
  readonly id: string;
  /** Resolves once the data is stored and visible. */
  readonly outcome: Promise<IngestReport>;
}

export interface TaskTools {
  readonly transaction: Transaction;
  readonly signal: AbortSignal;
  readonly recordProgress: (progress: IngestProgress) => void;
}

type TaskWork = (tools: TaskTools) => Promise<IngestReport>;

export class TaskRunner {
  private readonly unfinished = new Map<string, AbortController>();
  private queueDrained = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly history: TaskHistory,
    private readonly clock: () => number,
  ) {}

  /** The task takes its place in the queue at once, and is in the stored history when this resolves. */
  async submit(
    { type, id: givenId, dataSource }: TaskName,
    spec: unknown,
    warnings: readonly PortabilityWarning[],
    work: TaskWork,
  ): Promise<SubmittedTask> {
    if (givenId !== undefined && this.find(givenId)) {
      throw invalidInput('id', `Task ${show(givenId)} already exists; give another id, or none`);
    }
    const createdAt = this.clock();
    const id = givenId ?? `${type}_${dataSource}_${randomLetters()}_${new Date(createdAt).toISOString()}`;
    const shown = withoutLongInlineData(redactSecrets(spec) as JsonObject);
    const payload = { ...shown, type, id, groupId: id, dataSource };
    const record = this.history.add({ id, type, dataSource, payload, warnings, createdAt, state: 'pending' });
    const controller = new AbortController();
    this.unfinished.set(id, controller);

    const accepted = this.history.save(record);
    // A cancelled task need not wait for its turn to fail.
    const turn = Promise.race([this.queueDrained, once(controller.signal, 'abort')]);
    const outcome = Promise.allSettled([accepted, turn]).then(() =>
      this.run(record, accepted, work, controller.signal),
    );
    this.queueDrained = Promise.allSettled([this.queueDrained, outcome]).then(() => {});
    await accepted;
    return { id, outcome };
  }

  /** Runs `work` after the tasks that are queued now, and before any that come later. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queueDrained.then(work);
    this.queueDrained = Promise.allSettled([done]).then(() => {});
    return done;
  }

  find(id: string): TaskRecord | undefined {
    return this.history.list().find((record) => record.id === id);
  }

  /** Newest first. */
  list(): TaskRecord[] {
    return this.history.list();
  }

  get unfinishedCount(): number {
    return this.unfinished.size;
  }

  /** The task fails and stores nothing, unless it has already begun to commit. */
  cancel(id: string): void {
    this.unfinished.get(id)?.abort(new DruidError('CANCELED', 'Shutdown request from user', 'canceled'));
  }

  cancelAll(reason: DruidError): void {
    for (const controller of this.unfinished.values()) controller.abort(reason);
  }

  private async run(record: TaskRecord, accepted: Promise<void>, work: TaskWork, signal: AbortSignal) {
    record.state = 'running';
    record.startedAt = this.clock();
    const recordProgress = (progress: IngestProgress) => {
      record.progress = progress;
    };
    try {
      // Nothing is stored for a task that the history could not take.
      await accepted;
      signal.throwIfAborted();
      record.report = await this.store.transact((transaction) =>
        work({ transaction: this.givingReceipt(transaction, record, signal), signal, recordProgress }),
      );
      // A task that had nothing to commit has no receipt, so only its file can keep its success.
      const hasReceipt = this.store.snapshot.catalog.receipts.some(({ taskNumber }) => taskNumber === record.number);
      if (!hasReceipt) await this.history.save({ ...record, state: 'succeeded', endedAt: this.endOf(record) });
      record.state = 'succeeded';
      return record.report;
    } catch (error) {
      record.state = 'failed';
      record.errorMessage = messageOf(error);
      if (error instanceof IngestError) record.report = error.report;
      throw error;
    } finally {
      record.endedAt = this.endOf(record);
      this.unfinished.delete(record.id);
      // If this fails, the receipt or its absence still tells the outcome.
      await Promise.allSettled([this.history.save(record)]);
    }
  }

  /** The clock may have been set back since the start. */
  private endOf({ startedAt = 0 }: TaskRecord): number {
    return Math.max(startedAt, this.clock());
  }

  private givingReceipt(transaction: Transaction, record: TaskRecord, signal: AbortSignal): Transaction {
    const commitWithReceipt = (change: CatalogChange) =>
      transaction.commit((catalog) => {
        signal.throwIfAborted();
        return this.history.withReceipt(change(catalog), { taskNumber: record.number, committedAt: this.clock() });
      });
    return { ...transaction, commit: commitWithReceipt };
  }
}

/** Druid puts eight letters from a to p in the ids that it makes. */
function randomLetters(): string {
  return uniqueId()
    .slice(-8)
    .replace(/./g, (digit) => 'abcdefghijklmnop'[Number.parseInt(digit, 16)]);
}

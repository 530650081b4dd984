/** Runs tasks one at a time, in the order in which they came, and remembers the latest ones. */
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { DruidError, invalidInput, messageOf } from '../base/errors.js';
import { type JsonObject, stringifyJson } from '../base/json.js';
import { show } from '../base/schema.js';
import type { PortabilityWarning } from '../base/warnings.js';
import { IngestError, type IngestProgress, type IngestReport } from '../ingest/report.js';
import type { IngestTask } from '../ingest/task.js';
import { redactSecrets } from './redact.js';

const MOST_TASKS_KEPT = 1000;
/** Specs can hold their data inline, so a count alone would not bound the history. */
const MOST_PAYLOAD_CHARACTERS_KEPT = 64 * 2 ** 20;

export type TaskState = 'pending' | 'running' | 'succeeded' | 'failed';

/** What is known about a task. Only the runner changes it. */
export interface TaskRecord {
  readonly id: string;
  readonly type: string;
  readonly dataSource: string;
  /** The spec as JSON text, without its secrets. */
  readonly payload: string;
  readonly warnings: readonly PortabilityWarning[];
  readonly createdAt: number;
  state: TaskState;
  startedAt?: number;
  endedAt?: number;
  progress?: IngestProgress;
  report?: IngestReport;
  errorMessage?: string;
}

export interface SubmittedTask {
  readonly id: string;
  /** Resolves once the data is stored and visible. */
  readonly outcome: Promise<IngestReport>;
}

type TaskWork = (signal: AbortSignal, onProgress: (progress: IngestProgress) => void) => Promise<IngestReport>;

export class TaskRunner {
  /** Oldest first. */
  private readonly records = new Map<string, TaskRecord>();
  private readonly unfinished = new Map<string, AbortController>();
  private payloadCharacters = 0;
  private queueDrained = Promise.resolve();

  submit(task: IngestTask, spec: unknown, warnings: readonly PortabilityWarning[], work: TaskWork): SubmittedTask {
    const { type, dataSource } = task;
    const createdAt = Date.now();
    const id = task.id ?? `${type}_${dataSource}_${randomLetters()}_${new Date(createdAt).toISOString()}`;
    if (this.records.has(id)) throw invalidInput('id', `Task ${show(id)} already exists; give another id, or none`);

    const payload = stringifyJson({ ...(redactSecrets(spec) as JsonObject), type, id, groupId: id, dataSource });
    const record: TaskRecord = { id, type, dataSource, payload, warnings, createdAt, state: 'pending' };
    const controller = new AbortController();
    this.forgetOldest();
    this.records.set(id, record);
    this.payloadCharacters += payload.length;
    this.unfinished.set(id, controller);

    // A cancelled task need not wait for its turn to fail.
    const turn = Promise.race([this.queueDrained, once(controller.signal, 'abort')]);
    const outcome = turn.then(() => this.run(record, work, controller.signal));
    this.queueDrained = Promise.allSettled([this.queueDrained, outcome]).then(() => {});
    return { id, outcome };
  }

  find(id: string): TaskRecord | undefined {
    return this.records.get(id);
  }

  /** Newest first. */
  list(): TaskRecord[] {
    return [...this.records.values()].reverse();
  }

  get unfinishedCount(): number {
    return this.unfinished.size;
  }

  /** The task fails and stores nothing, unless it has already begun to commit. */
  cancel(id: string): void {
    this.unfinished.get(id)?.abort(new DruidError('CANCELED', 'Shutdown request from user', 'canceled'));
  }

  private async run(record: TaskRecord, work: TaskWork, signal: AbortSignal): Promise<IngestReport> {
    record.state = 'running';
    record.startedAt = Date.now();
    try {
      signal.throwIfAborted();
      record.report = await work(signal, (progress) => {
        record.progress = progress;
      });
      record.state = 'succeeded';
      return record.report;
    } catch (error) {
      record.state = 'failed';
      record.errorMessage = messageOf(error);
      if (error instanceof IngestError) record.report = error.report;
      throw error;
    } finally {
      record.endedAt = Date.now();
      this.unfinished.delete(record.id);
    }
  }

  private forgetOldest(): void {
    for (const { id, payload } of this.records.values()) {
      const hasRoom = this.records.size < MOST_TASKS_KEPT && this.payloadCharacters <= MOST_PAYLOAD_CHARACTERS_KEPT;
      if (hasRoom || this.unfinished.has(id)) return;
      this.records.delete(id);
      this.payloadCharacters -= payload.length;
    }
  }
}

/** Druid puts eight letters from a to p in the ids that it makes. */
function randomLetters(): string {
  return Array.from({ length: 8 }, () => 'abcdefghijklmnop'[randomInt(16)]).join('');
}

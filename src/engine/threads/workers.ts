/** The process's one set of worker threads. They start when they are needed, and never keep the process alive when idle. */
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../base/errors.js';
import type { JobMessage, LaneMessage } from './job.js';

export interface JobListener {
  readonly message: JobMessage;
  /** How many workers may help. */
  readonly helpers: number;
  onLane(message: LaneMessage): void;
  onWorkerDeath(thread: number, cause: string): void;
}

const workers: Worker[] = [];
const openJobs = new Map<number, JobListener>();
let source: Promise<string> | undefined;

/** Offers a job to the workers that there are, and to any that start while it is open. */
export function openJob(listener: JobListener): void {
  openJobs.set(listener.message.job, listener);
  for (const worker of workers.slice(0, listener.helpers)) offer(worker, listener);
}

/** Starts any that are missing, without waiting for them. */
export function ensureWorkers(count: number): void {
  if (workers.length >= count) return;
  source ??= import('../worker-source.js').then(({ workerSource }) => workerSource());
  source.then((text) => startWorkers(text, count)).catch((error) => warnOfDeath(messageOf(error)));
}

export function closeJob(job: number): void {
  openJobs.delete(job);
  if (openJobs.size === 0) for (const worker of workers) worker.unref();
}

function offer(worker: Worker, { message }: JobListener): void {
  worker.ref();
  worker.postMessage(message);
}

function startWorkers(text: string, count: number): void {
  while (workers.length < count) {
    // The host's flags, such as a loader or --input-type, are not meant for this script.
    const worker = new Worker(text, { eval: true, execArgv: [] });
    const thread = worker.threadId;
    let cause = 'it exited';
    worker.on('message', (message: LaneMessage) => openJobs.get(message.job)?.onLane(message));
    worker.on('error', (error) => {
      cause = messageOf(error);
    });
    // Nothing tells which lane's result was lost, so the worker's lanes all fail.
    worker.on('messageerror', (error) => {
      cause = messageOf(error);
      void worker.terminate();
    });
    worker.on('exit', () => {
      workers.splice(workers.indexOf(worker), 1);
      warnOfDeath(cause);
      for (const listener of openJobs.values()) listener.onWorkerDeath(thread, cause);
    });
    worker.unref();
    workers.push(worker);
    for (const listener of openJobs.values()) if (workers.length <= listener.helpers) offer(worker, listener);
  }
}

function warnOfDeath(cause: string): void {
  process.emitWarning(`A mini-druid worker thread stopped: ${cause}`);
}

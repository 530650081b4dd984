/** Runs the lanes of a job on this thread and on whichever workers are free. */

import { arenaBuffers } from '../base/arena.js';
import { DruidError } from '../base/errors.js';
import { checkHeap } from '../base/heap.js';
import type { Portable, Recipe } from '../base/portable.js';
import { checkpoint } from './checkpoint.js';
import type { Environment } from './execution.js';
import {
  type Checkpoint,
  claimLanes,
  createBoard,
  fromErrorRecord,
  type JobMessage,
  type LaneMessage,
  type LaneTask,
  MAIN_THREAD,
  ownerOfLane,
  stopJob,
  throwIfStopped,
} from './threads/job.js';
import { closeJob, ensureWorkers, type JobListener, openJob } from './threads/workers.js';

export type { Checkpoint, LaneTask };

type Threads = Pick<Environment, 'threads' | 'signal'>;

/** A process may have just one job. Starting a worker, and stopping it at exit, costs more than it gains on a short one. */
const MILLIS_OF_FIRST_JOB_ALONE = 150;
let jobCount = 0;

function helpersFor(laneCount: number, { threads }: Threads): number {
  return Math.min(threads, laneCount) - 1;
}

/** For a job that is known to be long, whose workers should not wait for it to prove that. */
export function startWorkersFor(laneCount: number, environment: Threads): void {
  ensureWorkers(helpersFor(laneCount, environment));
}

/** The result of each lane. When this settles, no thread is touching the job's memory any more. */
export async function runLanes<R>(task: Portable<LaneTask<R>>, laneCount: number, environment: Threads): Promise<R[]> {
  const helpers = helpersFor(laneCount, environment);
  if (helpers > 0 && task.recipe) return new SharedJob<R>(task.recipe, laneCount, helpers).run(task.value, environment);
  const results: R[] = [];
  for (let lane = 0; lane < laneCount; lane++) results.push(await task.value(lane, () => checkpoint(environment)));
  return results;
}

class SharedJob<Result> implements JobListener {
  readonly message: JobMessage;
  private readonly results: Result[] = [];
  private readonly unfinished: Set<number>;
  private failure?: { readonly error: unknown };
  private readonly finished = Promise.withResolvers<void>();

  constructor(
    task: Recipe,
    laneCount: number,
    readonly helpers: number,
  ) {
    this.message = { job: jobCount++, task, board: createBoard(laneCount), arenas: arenaBuffers() };
    this.unfinished = new Set(Array(laneCount).keys());
  }

  async run(task: LaneTask<Result>, environment: Threads): Promise<Result[]> {
    const { job, board } = this.message;
    const onAbort = () => this.fail(environment.signal.reason);
    const startedAt = performance.now();
    let hasAskedForHelp = false;
    const pause = async () => {
      // Just once, or a worker that cannot start would be tried again, with a warning, at every pause.
      if (!hasAskedForHelp && (job > 0 || performance.now() - startedAt > MILLIS_OF_FIRST_JOB_ALONE)) {
        hasAskedForHelp = true;
        ensureWorkers(this.helpers);
      }
      await checkpoint(environment);
      throwIfStopped(board);
    };
    environment.signal.addEventListener('abort', onAbort);
    openJob(this);
    for (const lane of claimLanes(board, MAIN_THREAD)) {
      try {
        if (!this.failure) this.results[lane] = await task(lane, pause);
      } catch (error) {
        this.fail(error);
      }
      this.finishLane(lane);
    }
    await this.finished.promise;
    closeJob(job);
    environment.signal.removeEventListener('abort', onAbort);
    if (this.failure) throw this.failure.error;
    return this.results;
  }

  onLane({ lane, result, error }: LaneMessage): void {
    if (error) this.fail(fromErrorRecord(error));
    else this.results[lane] = result as Result;
    // This thread may have no lane of its own, and so no checkpoint, while the results come in.
    try {
      checkHeap(this);
    } catch (full) {
      this.fail(full);
    }
    this.finishLane(lane);
  }

  onWorkerDeath(thread: number, cause: string): void {
    for (const lane of this.unfinished) {
      if (ownerOfLane(this.message.board, lane) !== thread) continue;
      this.fail(new DruidError('RUNTIME_FAILURE', `A worker thread stopped: ${cause}`));
      this.finishLane(lane);
    }
  }

  private fail(error: unknown): void {
    this.failure ??= { error };
    stopJob(this.message.board);
  }

  private finishLane(lane: number): void {
    this.unfinished.delete(lane);
    if (this.unfinished.size === 0) this.finished.resolve();
  }
}

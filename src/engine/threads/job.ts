/** What the main thread and the workers say to each other. */
import { DruidError, type ErrorCategory, messageOf } from '../../base/errors.js';
import type { Recipe } from '../../base/portable.js';

/** Awaited between morsels. It lets other work run, and throws when the job is to stop. */
export type Checkpoint = () => Promise<void>;

/**
 * A job is split into lanes before it starts, and whichever thread is free takes the next. What a lane computes
 * depends only on its number, so an answer never depends on thread timing.
 */
export type LaneTask<Result> = (lane: number, checkpoint: Checkpoint) => Promise<Result>;

export interface JobMessage {
  readonly job: number;
  readonly task: Recipe;
  readonly board: Int32Array;
  readonly arenas: readonly SharedArrayBuffer[];
}

export interface LaneMessage {
  readonly job: number;
  readonly lane: number;
  readonly result?: unknown;
  readonly error?: ErrorRecord;
}

/** A board is shared memory: a flag that stops the job, and then the thread that has taken each lane. */
const STOP_FLAG = 0;
const FIRST_LANE = 1;
const UNCLAIMED = 0;
export const MAIN_THREAD = -1;

export function createBoard(laneCount: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer((FIRST_LANE + laneCount) * Int32Array.BYTES_PER_ELEMENT));
}

/** Takes free lanes for `thread`, one each time the caller asks. */
export function* claimLanes(board: Int32Array, thread: number): Generator<number> {
  for (let at = FIRST_LANE; at < board.length; at++) {
    if (Atomics.compareExchange(board, at, UNCLAIMED, thread) === UNCLAIMED) yield at - FIRST_LANE;
  }
}

export function ownerOfLane(board: Int32Array, lane: number): number {
  return Atomics.load(board, FIRST_LANE + lane);
}

export function stopJob(board: Int32Array): void {
  Atomics.store(board, STOP_FLAG, 1);
}

export function throwIfStopped(board: Int32Array): void {
  if (Atomics.load(board, STOP_FLAG) !== 0) throw new DruidError('CANCELED', 'The work was stopped');
}

export interface ErrorRecord {
  readonly message: string;
  readonly stack?: string;
  /** Present for a `DruidError`. */
  readonly kind?: { readonly category: ErrorCategory; readonly code: string };
}

export function toErrorRecord(error: unknown): ErrorRecord {
  const kind = error instanceof DruidError ? { category: error.category, code: error.code } : undefined;
  return { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined, kind };
}

export function fromErrorRecord({ message, stack, kind }: ErrorRecord): Error {
  return Object.assign(kind ? new DruidError(kind.category, message, kind.code) : new Error(message), { stack });
}

/** Where long work on this thread lets other work in, and finds out that it is to stop. */
import { checkHeap } from '../base/heap.js';
import type { Steps } from '../base/steps.js';
import { nextTurn } from '../base/timer.js';
import type { Environment } from './execution.js';

const MILLIS_BETWEEN_YIELDS = 10;
let lastYield = 0;
let lastInLine = Promise.resolve();

/** Keeps a long query from stalling the event loop, and is where a timeout or a cancellation takes effect. */
export async function checkpoint({ signal }: Pick<Environment, 'signal'>): Promise<void> {
  if (performance.now() - lastYield > MILLIS_BETWEEN_YIELDS) {
    checkHeap(signal);
    // Each turn resumes one piece of work, so a request waits no longer behind many queries than behind one.
    lastInLine = lastInLine.then(() => nextTurn());
    await lastInLine;
    lastYield = performance.now();
  }
  signal.throwIfAborted();
}

/** Does long work on this thread, with a checkpoint after each step. */
export async function inTurns<Result>(steps: Steps<Result>, environment: Pick<Environment, 'signal'>): Promise<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await checkpoint(environment);
  }
}

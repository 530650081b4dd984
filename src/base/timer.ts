/** Real time. These are taken at the start, so that a user's test which later fakes the timers does not stall us. */
import timers from 'node:timers';
import waits from 'node:timers/promises';

const { setTimeout } = timers;
export const { setImmediate: nextTurn, setTimeout: sleep } = waits;

/** A timer that is set for longer fires at once. */
export const LONGEST_TIMER_MILLIS = 2 ** 31 - 1;

/** The timer of a timeout, of which 0 means that there is none. It does not keep the process alive, and `close` ends it. */
export function timerFor(millis: number, timeOut: () => void): NodeJS.Timeout | undefined {
  return millis === 0 || millis > LONGEST_TIMER_MILLIS ? undefined : setTimeout(timeOut, millis).unref();
}

/** Resolves after `millis`, or as soon as one of `signals` is aborted. */
export async function pause(millis: number, signals: AbortSignal[], { keepsProcessAlive = true } = {}): Promise<void> {
  const options = { signal: AbortSignal.any(signals), ref: keepsProcessAlive };
  await Promise.allSettled([sleep(Math.min(millis, LONGEST_TIMER_MILLIS), undefined, options)]);
}

/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MILLIS = 2 ** 31 - 1;

/** The timer of a timeout, of which 0 means that there is none. It does not keep the process alive. */
export function timerFor(millis: number, timeOut: () => void): NodeJS.Timeout | undefined {
  return millis === 0 || millis > LONGEST_TIMER_MILLIS ? undefined : setTimeout(timeOut, millis).unref();
}

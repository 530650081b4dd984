/** Stops work that a user's pattern, program or file could keep going for ever. */
import { createContext, Script } from 'node:vm';

/** Only a script can be given a timeout. This one is fixed, and calls whatever `work` is at the time. */
let stoppable: { readonly script: Script; readonly context: { work?: () => unknown } } | undefined;

/** Throws if `work` takes longer than `millis`. Each call costs about as much as starting a thread. */
export function withinMillis<T>(millis: number, work: () => T): T {
  stoppable ??= { script: new Script('work()'), context: createContext() };
  const { script, context } = stoppable;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: Math.ceil(millis) });
  } finally {
    context.work = undefined;
  }
}

export function isTimeout(error: unknown): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
}

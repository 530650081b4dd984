export function pause(millis: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

/** Repeats `step` with a pause between, until it returns false or `signal` aborts. A hidden page asks nothing. */
export async function poll(step: () => Promise<boolean>, pauseMillis: number, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await step())) {
    await pause(pauseMillis);
    if (!document.hidden) continue;
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

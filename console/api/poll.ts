/** Repeats `step` with a pause between, until it returns false or `signal` aborts. A hidden page asks nothing. */
export async function poll(step: () => Promise<boolean>, pauseMillis: number, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await step())) {
    await new Promise((resolve) => setTimeout(resolve, pauseMillis));
    if (!document.hidden) continue;
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

/** A command that is stopped from outside runs no `finally` block, and would leave its unfinished files behind. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Until the result is disposed, a signal that ends the process calls `cleanUp` first. */
export function beforeInterruption(cleanUp: () => void): Disposable {
  const stopListening = () => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals) => {
    cleanUp();
    stopListening();
    process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return { [Symbol.dispose]: stopListening };
}

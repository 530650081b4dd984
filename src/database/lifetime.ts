/** Whether an instance is open, and what has to end before it is closed. */
import { DruidError } from '../base/errors.js';

export class Lifetime {
  /** Whatever may still write to the store. */
  private readonly writers = new Set<Promise<unknown>>();
  private readonly dependents = new Set<() => unknown>();
  private closing: Promise<void> | undefined;

  get isOpen(): boolean {
    return this.closing === undefined;
  }

  checkOpen(): void {
    if (this.closing) throw closedError();
  }

  addWriter<T>(writer: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = Promise.allSettled([writer]).then(() => this.writers.delete(settled));
    this.writers.add(settled);
    return writer;
  }

  /** Resolves once the writes that are under way now have ended, well or badly. */
  async writesEnded(): Promise<void> {
    await Promise.all(this.writers);
  }

  /** `close` is called, and waited for, when the instance closes, unless the function that this returns is called. */
  onClose(close: () => unknown): () => void {
    this.dependents.add(close);
    return () => this.dependents.delete(close);
  }

  /** `release` comes last, and only once. */
  close(release: () => Promise<void>): Promise<void> {
    this.closing ??= Promise.resolve().then(async () => {
      await Promise.allSettled([...this.dependents].map(async (close) => close()));
      await this.writesEnded();
      await release();
    });
    return this.closing;
  }
}

export function closedError(): DruidError {
  return new DruidError('CANCELED', 'This mini-druid instance is closed; open a new one', 'closed');
}

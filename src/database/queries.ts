/** The queries in progress, and the ways in which they stop early: a timeout, a cancellation, a caller who left. */
import { DruidError } from '../base/errors.js';
import type { Limits } from '../base/limits.js';
import { show } from '../base/schema.js';
import { timerFor } from '../base/timer.js';
import type { Environment } from '../engine/execution.js';
import type { Renderer } from '../query/render.js';
import type { PreparedQuery } from '../query/run-query.js';
import type { Store } from '../store/store.js';

interface RunningQuery {
  readonly id: string;
  /** Resolves once the engine has let go of the query's memory. */
  stop(reason: DruidError): Promise<unknown>;
}

export class RunningQueries {
  private readonly running = new Set<RunningQuery>();

  constructor(
    private readonly limits: Limits,
    private readonly store: Store,
  ) {}

  /** The query starts when its first piece is asked for. `caller` cancels it. */
  async *run<T>(
    query: PreparedQuery,
    render: Renderer<T>,
    environmentWith: (signal: AbortSignal) => Environment,
    caller?: AbortSignal,
  ): AsyncGenerator<T, void> {
    if (caller?.aborted) throw canceled(query.id);
    const controller = new AbortController();
    const pieces = query.run(environmentWith(controller.signal), render);
    const releaseFiles = this.store.hold();

    const finish = () => {
      timer?.close();
      caller?.removeEventListener('abort', cancel);
      return pieces
        .return(undefined)
        .finally(releaseFiles)
        .finally(() => this.running.delete(entry));
    };
    // A reader who has paused may never ask again, so stopping also ends the engine's generator.
    const stop = (reason: DruidError) => {
      controller.abort(reason);
      return Promise.allSettled([finish()]);
    };
    const cancel = () => stop(canceled(query.id));
    const entry = { id: query.id, stop };
    const timer = this.startTimer(query, stop);
    caller?.addEventListener('abort', cancel);
    this.running.add(entry);

    try {
      yield* pieces;
      // A generator that was ended from outside looks complete, and part of a result must never pass for all of it.
      controller.signal.throwIfAborted();
    } finally {
      await finish();
    }
  }

  /** Clients choose ids, so several queries may share one. Tells whether there was any. */
  cancel(id: string): boolean {
    const queries = [...this.running].filter((query) => query.id === id);
    for (const query of queries) void query.stop(canceled(id));
    return queries.length > 0;
  }

  async stopAll(reason: DruidError): Promise<void> {
    await Promise.all([...this.running].map((query) => query.stop(reason)));
  }

  private startTimer({ id, timeoutMillis }: PreparedQuery, stop: RunningQuery['stop']): NodeJS.Timeout | undefined {
    const millis = timeoutMillis ?? this.limits.queryTimeoutMillis;
    const timeOut = () => {
      const cure =
        timeoutMillis === undefined ? 'set context.timeout, or raise queryTimeoutMillis' : 'raise context.timeout';
      void stop(new DruidError('TIMEOUT', `Query ${show(id)} timed out after ${millis} ms; ${cure}`, 'timeout'));
    };
    return timerFor(millis, timeOut);
  }
}

function canceled(id: string): DruidError {
  return new DruidError('CANCELED', `Query ${show(id)} was cancelled`, 'canceled');
}

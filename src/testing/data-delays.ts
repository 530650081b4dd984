/**
 * The gap between a task's success and its data. In Druid a task ends when its segments are published, and queries see
 * them only once a Historical has loaded them. Until then they see whatever the new segments replace.
 */
import { pause } from '../base/timer.js';
import type { TaskRun } from '../database/caller.js';
import { type Catalog, idsOf, isUsed, segmentId } from '../store/catalog.js';
import type { CatalogChange, Snapshot } from '../store/store.js';

interface Delay {
  /** Without it, the delay lasts until it is lifted. */
  readonly millis: number | undefined;
  readonly lifted: AbortSignal;
  /** The longest that the task itself waits for the delay to end. */
  readonly awaitedMillis: number;
}

/** What one commit did to the timeline, as ids of segments. */
interface Handoff {
  readonly added: readonly string[];
  readonly retired: readonly string[];
}

export class DataDelays {
  private readonly pending = new Set<Handoff>();
  private latest: { published: Snapshot; served: Snapshot } | undefined;

  served(published: Snapshot): Snapshot {
    if (this.pending.size === 0) return published;
    if (this.latest?.published !== published) this.latest = { published, served: this.withoutPending(published) };
    return this.latest.served;
  }

  delaying(run: TaskRun, { millis = Infinity, lifted, awaitedMillis }: Delay): TaskRun {
    return async (context) => {
      let handoff: Handoff | undefined;
      const commit = (change: CatalogChange) =>
        context.transaction.commit((catalog) => {
          const changed = change(catalog);
          // It is pending before the commit is visible, so that no query slips in between.
          handoff = handoffOf(catalog, changed);
          this.setPending(handoff, true);
          return changed;
        });
      const loaded = new AbortController();
      const load = () => {
        if (handoff) this.setPending(handoff, false);
        lifted.removeEventListener('abort', load);
        loaded.abort();
      };
      const report = await run({ ...context, transaction: { ...context.transaction, commit } }).catch((error) => {
        load();
        throw error;
      });
      lifted.addEventListener('abort', load);
      if (lifted.aborted || !handoff || millis === 0) load();
      else void pause(millis, [loaded.signal], { keepsProcessAlive: false }).then(load);
      if (awaitedMillis > 0) await pause(awaitedMillis, [loaded.signal, context.environment.signal]);
      return report;
    };
  }

  private setPending(handoff: Handoff, isPending: boolean): void {
    if (isPending) this.pending.add(handoff);
    else this.pending.delete(handoff);
    this.latest = undefined;
  }

  private withoutPending(published: Snapshot): Snapshot {
    const added = new Set([...this.pending].flatMap((handoff) => handoff.added));
    const retired = new Set([...this.pending].flatMap((handoff) => handoff.retired));
    const { catalog } = published;
    const loading = new Set(catalog.segments.filter((entry) => added.has(segmentId(entry))));
    const segments = catalog.segments
      .filter((entry) => !loading.has(entry))
      .map((entry) => (retired.has(segmentId(entry)) ? { ...entry, unusedSince: undefined } : entry));
    return published.with({ ...catalog, segments }, { published, loading });
  }
}

function handoffOf(before: Catalog, after: Catalog): Handoff {
  const wereUsed = new Set(idsOf(before.segments.filter(isUsed)));
  const areUsed = new Set(idsOf(after.segments.filter(isUsed)));
  return { added: [...areUsed.difference(wereUsed)], retired: [...wereUsed.difference(areUsed)] };
}

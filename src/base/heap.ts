/** Computed strings and the states of some aggregators are JavaScript values, which `memoryLimit` does not count. */
import { getHeapStatistics } from 'node:v8';
import { limitExceeded } from './errors.js';

/** V8's limit includes this space for new objects, which cannot hold what lasts. */
const YOUNG_BYTES = 96 * 2 ** 20;
const NEARLY_FULL = 0.8;
/** Less growth than this is not what filled the heap. That may be the host program, or garbage of refused work. */
const LEAST_GUILTY_SHARE = 0.1;

const leastUsedDuring = new WeakMap<object, number>();

/** A full heap ends the process. So this throws if it is nearly full, and has grown since an earlier call for `work`. */
export function checkHeap(work: object): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  const room = Math.max(limit - YOUNG_BYTES, limit / 2);
  const leastUsed = Math.min(used, leastUsedDuring.get(work) ?? used);
  leastUsedDuring.set(work, leastUsed);
  if (used < NEARLY_FULL * room || used - leastUsed < LEAST_GUILTY_SHARE * room) return;
  const heap = `JavaScript's heap of ${Math.round(room / 2 ** 20)} MiB`;
  throw limitExceeded(`This needs more memory than ${heap}; narrow it, or raise Node's --max-old-space-size`);
}

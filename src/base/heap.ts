/** Computed strings and the states of some aggregators are JavaScript values, which `memoryLimit` does not count. */
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { limitExceeded } from './errors.js';

/** V8's limit includes this space for new objects, which cannot hold what lasts. */
const YOUNG_BYTES = 96 * 2 ** 20;
const NEARLY_FULL = 0.8;
/** Less growth than this is not what filled the heap. That may be the host program, or garbage of refused work. */
const LEAST_GUILTY_SHARE = 0.1;

const leastUsedDuring = new WeakMap<object, number>();

/** A full heap ends the process. So this throws if it is nearly full, and has grown since an earlier call for `work`. */
export function checkHeap(work: object): void {
  if (!isFilledBy(work)) return;
  // What is used includes garbage, which is no reason to refuse.
  collectGarbage();
  if (!isFilledBy(work)) return;
  const heap = `JavaScript's heap of ${Math.round(measureHeap().room / 2 ** 20)} MiB`;
  throw limitExceeded(`This needs more memory than ${heap}; narrow it, or raise Node's --max-old-space-size`);
}

function measureHeap() {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  return { used, room: Math.max(limit - YOUNG_BYTES, limit / 2) };
}

function isFilledBy(work: object): boolean {
  const { used, room } = measureHeap();
  const leastUsed = Math.min(used, leastUsedDuring.get(work) ?? used);
  leastUsedDuring.set(work, leastUsed);
  return used >= NEARLY_FULL * room && used - leastUsed >= LEAST_GUILTY_SHARE * room;
}

/** Only a context that is made while the flag is set has `gc`, so the host program's globals stay as they are. */
function collectGarbage(): void {
  if (globalThis.gc) return void globalThis.gc();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  setFlagsFromString('--no-expose-gc');
}

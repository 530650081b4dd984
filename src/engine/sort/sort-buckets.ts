/**
 * Sorts all the rows, and tells where they tie. Reading each key in sorted order would miss the cache on every row, so the
 * keys are first scattered by their leading bits into buckets. Each is then sorted within the cache, on any thread.
 */
import { fillAscending } from '../../base/collections.js';
import type { Scope } from '../../base/memory.js';
import { defineMaker, portable } from '../../base/portable.js';
import { radixSort } from '../../base/radix-sort.js';
import type { Execution } from '../execution.js';
import { type LaneTask, runLanes } from '../pool.js';
import { dealSpans, laneCountFor, type Span } from '../spans.js';
import type { Level } from './sort-words.js';

export interface SortedWithTies {
  readonly rows: Int32Array;
  /** For each place, how many leading levels its row has in common with the row before. The first has 0. */
  readonly tiedLevels: Int32Array;
}

interface Buckets extends SortedWithTies {
  /** The word of each level at each place, in ascending order of rank. */
  readonly words: readonly Uint32Array[];
  readonly lanes: readonly (readonly Span[])[];
}

const ROWS_PER_BUCKET = 256;
/** Scattering to more places than this at once misses the cache too. */
const MOST_BUCKET_BITS = 10;

/** The sort is stable. */
export async function sortWithTies(levels: readonly Level[], rowCount: number, execution: Execution) {
  const { scope } = execution;
  const rows = scope.allocate(Int32Array, rowCount);
  const tiedLevels = scope.zeros(Int32Array, rowCount);
  if (levels.length === 0) return { rows: fillAscending(rows), tiedLevels };

  const scratch = scope.child();
  const { places, spans } = placesInBuckets(levels[0], scratch);
  for (let row = 0; row < rowCount; row++) rows[places[row]] = row;
  const words = levels.map((level) => scatter(level, places, scratch));
  const lanes = dealSpans(spans, laneCountFor(rowCount, execution));
  await runLanes(portable(bucketSorter, { rows, tiedLevels, words, lanes }), lanes.length, execution);
  scratch.close();
  return { rows, tiedLevels } satisfies SortedWithTies;
}

function placesInBuckets({ words, flip }: Level, scope: Scope): { places: Uint32Array; spans: Span[] } {
  // Each word is replaced by its bucket, and then by its row's place.
  const places = scope.allocate(Uint32Array, words.length);
  places.set(words);
  const bits = Math.min(MOST_BUCKET_BITS, 32 - Math.clz32(places.length / ROWS_PER_BUCKET));
  const cursors = toBuckets(places, flip, Math.max(1, bits));
  const spans: Span[] = [];
  for (let bucket = 0, from = 0; bucket < cursors.length; bucket++) {
    const to = from + cursors[bucket];
    if (to > from) spans.push({ from, to });
    cursors[bucket] = from;
    from = to;
  }
  for (let row = 0; row < places.length; row++) places[row] = cursors[places[row]]++;
  return { places, spans };
}

/** Keeps the highest of the bits in which the words differ, and gives the size of each bucket. */
function toBuckets(words: Uint32Array, flip: number, bits: number): Int32Array {
  let varying = 0;
  for (let row = 1; row < words.length; row++) varying |= words[row] ^ words[0];
  const shift = Math.max(0, 32 - Math.clz32(varying) - bits);
  const mask = (1 << bits) - 1;
  const sizes = new Int32Array(1 << bits);
  for (let row = 0; row < words.length; row++) {
    const bucket = ((words[row] ^ flip) >>> shift) & mask;
    words[row] = bucket;
    sizes[bucket]++;
  }
  return sizes;
}

function scatter({ words, flip }: Level, places: Uint32Array, scope: Scope): Uint32Array {
  const target = scope.allocate(Uint32Array, words.length);
  for (let row = 0; row < places.length; row++) target[places[row]] = words[row] ^ flip;
  return target;
}

export const bucketSorter = defineMaker(
  'bucketSorter',
  (buckets: Buckets): LaneTask<void> =>
    async (lane, checkpoint) => {
      for (const bucket of buckets.lanes[lane]) {
        await checkpoint();
        sortBucket(buckets, bucket);
      }
    },
);

function sortBucket({ rows, tiedLevels, words }: Buckets, { from, to }: Span): void {
  const places = fillAscending(new Int32Array(to - from), from);
  radixSort(places, (items, target, start, end, depth) => {
    // The sort asks for a level only where rows tie in all those before it.
    for (let at = from + start + 1; at < from + end; at++) tiedLevels[at] = depth;
    if (depth === words.length) return false;
    const level = words[depth];
    for (let at = start; at < end; at++) target[at] = level[items[at]];
    return true;
  });
  for (let at = 0; at < places.length; at++) places[at] = rows[places[at]];
  rows.set(places, from);
}

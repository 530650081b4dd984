/** Decides which time chunk each row goes to. The segments of a chunk share its interval and its version. */
import { invalidInput, notSupported } from '../base/errors.js';
import { rangeOf } from '../segment/range.js';
import { gatherInto } from '../segment/take.js';
import type { Segment } from '../store/catalog.js';
import type { Timeline } from '../store/timeline.js';
import { bucketsOf, GRANULARITY_NAMES, type Granularity, isFinerThan, namedGranularity } from '../time/granularity.js';
import { ETERNITY, formatInterval, type Interval, intersect } from '../time/interval.js';
import { formatIso } from '../time/iso.js';
import type { IngestSpec } from './spec/spec.js';

export interface TimeChunk {
  readonly interval: Interval;
  /** A segment of the chunk that an append adds to. */
  readonly existing?: Segment;
}

export interface Chunking {
  /** In order of time. */
  readonly chunks: readonly TimeChunk[];
  readonly chunkOfRow: Int32Array;
}

/** Times that all go to one chunk. A chunk that newer data hides in part has several. */
interface Span extends Interval {
  readonly chunk: number;
}

/** Input is mostly in order of time, so this many neighbours are mostly in one chunk. */
const ROWS_AT_ONCE = 1024;

export function assignChunks(times: Float64Array, spec: IngestSpec, timeline: Timeline): Chunking {
  const chunks: TimeChunk[] = [];
  const chunkNumbers = new Map<string, number>();
  const newSpan = (time: number, taken: readonly Span[]): Span => {
    const { span, chunk } = spec.append
      ? placeAppended(time, spec, timeline, taken)
      : placeAt(time, spec.segmentGranularity);
    const key = `${chunk.interval.start}/${chunk.interval.end}/${chunk.existing?.version}`;
    return { ...span, chunk: chunkNumbers.getOrInsertComputed(key, () => chunks.push(chunk) - 1) };
  };

  const buckets = bucketsOf(spec.segmentGranularity);
  const spansByBucket = new Map<number, Span[]>();
  const spanOf = (time: number): Span => {
    const spans = spansByBucket.getOrInsertComputed(buckets.start(time), () => []);
    return spans.find(({ start, end }) => time >= start && time < end) ?? spans[spans.push(newSpan(time, spans)) - 1];
  };
  const chunkOfRow = new Int32Array(times.length);
  let span: Span | undefined;
  const chunkAt = (time: number) => {
    if (span === undefined || time < span.start || time >= span.end) span = spanOf(time);
    return span.chunk;
  };
  for (let from = 0; from < times.length; from += ROWS_AT_ONCE) {
    const to = Math.min(times.length, from + ROWS_AT_ONCE);
    const { min, max } = rangeOf(times.subarray(from, to));
    const chunk = chunkAt(min);
    if (span && max < span.end) chunkOfRow.fill(chunk, from, to);
    else for (let row = from; row < to; row++) chunkOfRow[row] = chunkAt(times[row]);
  }
  return inTimeOrder(chunks, chunkOfRow);
}

function inTimeOrder(found: readonly TimeChunk[], chunkOfRow: Int32Array): Chunking {
  const order = [...found.keys()].sort((a, b) => found[a].interval.start - found[b].interval.start);
  if (order.every((chunk, place) => chunk === place)) return { chunks: found, chunkOfRow };
  const places = new Int32Array(found.length);
  order.forEach((chunk, place) => {
    places[chunk] = place;
  });
  return { chunks: order.map((chunk) => found[chunk]), chunkOfRow: gatherInto(places, chunkOfRow, chunkOfRow) };
}

interface Placement {
  readonly span: Interval;
  readonly chunk: TimeChunk;
}

function placeAt(time: number, granularity: Granularity): Placement {
  const buckets = bucketsOf(granularity);
  const start = buckets.start(time);
  const interval = { start, end: buckets.next(start) };
  return { span: interval, chunk: { interval } };
}

/**
 * An append joins the chunk that is there. Where there is none, it takes the widest bucket that overlaps nothing.
 * `taken` is what earlier rows of the load got within the same bucket of `segmentGranularity`.
 */
function placeAppended(
  time: number,
  { dataSource, segmentGranularity }: IngestSpec,
  timeline: Timeline,
  taken: readonly Interval[],
): Placement {
  const wanted = placeAt(time, segmentGranularity);
  const neighbours = timeline.slices(dataSource, [wanted.span]);
  if (neighbours.length === 0) return wanted;
  const covering = neighbours.find(({ interval }) => time >= interval.start && time < interval.end);
  if (covering) {
    return { span: covering.interval, chunk: { interval: covering.segment.interval, existing: covering.segment } };
  }
  // Weeks straddle months, so Druid never falls back to them.
  const finer = GRANULARITY_NAMES.filter((name) => name !== 'none' && name !== 'week')
    .map(namedGranularity)
    .filter((granularity) => isFinerThan(granularity, segmentGranularity));
  const free = finer
    .map((granularity) => placeAt(time, granularity))
    // Buckets of six and eight hours straddle each other, so one could reach into another new chunk.
    .filter(({ span }) => span.start >= wanted.span.start && span.end <= wanted.span.end)
    .filter(({ span }) => !taken.some((other) => intersect(span, other)))
    .findLast(({ span }) => timeline.slices(dataSource, [span]).length === 0);
  if (free) return free;
  const problem = `no segment for ${formatIso(time)} fits beside ${formatInterval(neighbours[0].interval)}`;
  throw invalidInput('segmentGranularity', `${problem}; use the granularity of the existing segments`);
}

/** The time that is stored: the start of the row's `queryGranularity` bucket, but never before its chunk. */
export function truncateTimes(times: Float64Array, granularity: Granularity, { chunks, chunkOfRow }: Chunking) {
  if (granularity.type === 'none') return times;
  if (granularity.type === 'all' && chunks.some(({ interval }) => interval.start === ETERNITY.start)) {
    throw notSupported('A queryGranularity of "all" in a segment that spans all time');
  }
  const { start } = bucketsOf(granularity);
  return times.map((time, row) => Math.max(start(time), chunks[chunkOfRow[row]].interval.start));
}

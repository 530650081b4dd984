/** Which segments a query sees. A newer version hides older ones over just the time that it covers. */
import { getOrCreate, groupItems } from '../base/collections.js';
import { compareScalars } from '../base/compare.js';
import { firstIndex } from '../base/search.js';
import { condense, ETERNITY, type Interval, intersect, subtract } from '../time/interval.js';
import type { Catalog, Segment } from './catalog.js';

/** The rows of a segment that lie in an interval. */
export interface Slice {
  readonly segment: Segment;
  readonly interval: Interval;
}

export class Timeline {
  private readonly segmentsByDataSource: Map<string, Segment[]>;
  private readonly visibleByDataSource = new Map<string, Slice[]>();

  constructor(catalog: Catalog) {
    this.segmentsByDataSource = groupItems(catalog.segments, (segment) => segment.dataSource);
  }

  dataSources(): string[] {
    return [...this.segmentsByDataSource.keys()].sort();
  }

  /** What is visible within `intervals`, ordered by time and then by partition. */
  slices(dataSource: string, intervals: readonly Interval[] = [ETERNITY]): Slice[] {
    const segments = this.segmentsByDataSource.get(dataSource);
    if (!segments) return [];
    const visible = getOrCreate(this.visibleByDataSource, dataSource, () => visibleSlices(segments));
    return condense(intervals).flatMap((wanted) =>
      overlapping(visible, wanted, (slice) => slice.interval).flatMap(({ segment, interval }) => {
        const shared = intersect(interval, wanted);
        return shared ? [{ segment, interval: shared }] : [];
      }),
    );
  }

  /** The segments of which some part is visible within `intervals`. */
  segments(dataSource: string, intervals?: readonly Interval[]): Segment[] {
    return [...new Set(this.slices(dataSource, intervals).map((slice) => slice.segment))];
  }
}

function visibleSlices(segments: readonly Segment[]): Slice[] {
  const newestFirst = [...groupItems(segments, (segment) => segment.version)].sort(([a], [b]) => compareScalars(b, a));
  const slices: Slice[] = [];
  let hidden: Interval[] = [];
  for (const [, ofOneVersion] of newestFirst) {
    for (const segment of ofOneVersion) {
      const covers = overlapping(hidden, segment.interval, (interval) => interval);
      for (const interval of subtract(segment.interval, covers)) slices.push({ segment, interval });
    }
    hidden = condense([...hidden, ...ofOneVersion.map((segment) => segment.interval)]);
  }
  return slices.sort((a, b) => a.interval.start - b.interval.start || a.segment.partition - b.segment.partition);
}

/** `items` must be in time order, with intervals that are equal or apart. */
function overlapping<Item>(items: readonly Item[], wanted: Interval, intervalOf: (item: Item) => Interval): Item[] {
  const from = firstIndex(0, items.length, (index) => intervalOf(items[index]).end > wanted.start);
  const to = firstIndex(from, items.length, (index) => intervalOf(items[index]).start >= wanted.end);
  return items.slice(from, to);
}

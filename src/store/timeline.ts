/** Which segments a query sees. A newer version hides older ones over just the time that it covers. */
import { compareScalars } from '../base/compare.js';
import { firstIndex } from '../base/search.js';
import { condense, ETERNITY, type Interval, intersect, subtract } from '../time/interval.js';
import { hasRows, isUsed, type Segment, type SegmentEntry } from './catalog.js';

/** The rows of a segment that lie in an interval. */
export interface Slice<Entry = Segment> {
  readonly segment: Entry;
  readonly interval: Interval;
}

export class Timeline {
  private readonly usedByDataSource: Map<string, SegmentEntry[]>;
  private readonly visibleByDataSource = new Map<string, Slice[]>();

  constructor(entries: readonly SegmentEntry[]) {
    this.usedByDataSource = Map.groupBy(entries.filter(isUsed), (entry) => entry.dataSource);
  }

  /** Those that can be queried. */
  dataSources(): string[] {
    return this.usedDataSources().filter((name) => this.usedByDataSource.get(name)?.some(hasRows));
  }

  /** Also those that have nothing but tombstones. */
  usedDataSources(): string[] {
    return [...this.usedByDataSource.keys()].sort();
  }

  /** Segments and tombstones, in order of time. No commit leaves one used that is wholly hidden. */
  usedEntries(dataSource: string): SegmentEntry[] {
    return (this.usedByDataSource.get(dataSource) ?? []).toSorted(inTimeOrder);
  }

  /** What is visible within `intervals`, ordered by time and then by partition. */
  slices(dataSource: string, intervals: readonly Interval[] = [ETERNITY]): Slice[] {
    const entries = this.usedByDataSource.get(dataSource);
    if (!entries) return [];
    const visible = this.visibleByDataSource.getOrInsertComputed(dataSource, () =>
      visibleSlices(entries).filter((slice): slice is Slice => hasRows(slice.segment)),
    );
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

export function inTimeOrder(a: SegmentEntry, b: SegmentEntry): number {
  const byInterval = a.interval.start - b.interval.start || a.interval.end - b.interval.end;
  return byInterval || compareScalars(a.version, b.version) || a.partition - b.partition;
}

/** `entries` are of one datasource. */
export function visibleSlices(entries: readonly SegmentEntry[]): Slice<SegmentEntry>[] {
  const newestFirst = [...Map.groupBy(entries, (entry) => entry.version)].sort(([a], [b]) => compareScalars(b, a));
  const slices: Slice<SegmentEntry>[] = [];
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

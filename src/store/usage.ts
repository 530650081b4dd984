/** Takes segments out of the timeline and puts them back. Nothing here deletes a row. */
import { contains, type Interval } from '../time/interval.js';
import { type Catalog, entriesOf, isUsed, type SegmentEntry, segmentId } from './catalog.js';
import { visibleSlices } from './timeline.js';

/** The entries of a datasource that meet each condition that is given. */
export interface SegmentSelector {
  readonly dataSource: string;
  /** An entry must lie wholly inside it. */
  readonly interval?: Interval | null;
  readonly versions?: readonly string[] | null;
  readonly segmentIds?: readonly string[] | null;
}

export function selectEntries(catalog: Catalog, selector: SegmentSelector): SegmentEntry[] {
  const { dataSource, interval, versions, segmentIds } = selector;
  const ids = segmentIds && new Set(segmentIds);
  return entriesOf(catalog, dataSource)
    .filter((entry) => !interval || contains(interval, entry.interval))
    .filter((entry) => !versions || versions.includes(entry.version))
    .filter((entry) => !ids || ids.has(segmentId(entry)));
}

export function markUnused(catalog: Catalog, entries: readonly SegmentEntry[], now: number): Catalog {
  return withUnusedSince(catalog, entries.filter(isUsed), now);
}

export function markUsed(catalog: Catalog, entries: readonly SegmentEntry[], now: number): Catalog {
  if (entries.length === 0) return catalog;
  return retireHidden(withUnusedSince(catalog, entries, undefined), entries[0].dataSource, now);
}

/** Those of the selected entries that are unused, and that queries would see if they were used again. */
export function restorableEntries(catalog: Catalog, selector: SegmentSelector): SegmentEntry[] {
  const unused = selectEntries(catalog, selector).filter((entry) => !isUsed(entry));
  const visible = visibleEntries([...entriesOf(catalog, selector.dataSource).filter(isUsed), ...unused]);
  return unused.filter((entry) => visible.has(entry));
}

/** Marks unused what newer versions wholly hide, as Druid's Coordinator does a while after a load. */
export function retireHidden(catalog: Catalog, dataSource: string, now: number): Catalog {
  const used = entriesOf(catalog, dataSource).filter(isUsed);
  const visible = visibleEntries(used);
  const hidden = used.filter((entry) => !visible.has(entry));
  return markUnused(catalog, hidden, now);
}

function visibleEntries(entries: readonly SegmentEntry[]): Set<SegmentEntry> {
  return new Set(visibleSlices(entries).map(({ segment }) => segment));
}

function withUnusedSince(catalog: Catalog, entries: readonly SegmentEntry[], unusedSince: number | undefined): Catalog {
  const chosen = new Set(entries);
  return { ...catalog, segments: catalog.segments.map((old) => (chosen.has(old) ? { ...old, unusedSince } : old)) };
}

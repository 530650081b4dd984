/** Segments and datasources in the forms that Druid's metadata routes give. */
import { sumOf } from '../base/collections.js';
import { hasRows, idsOf, type SegmentEntry, segmentId } from '../store/catalog.js';
import type { Snapshot } from '../store/store.js';
import { formatInterval } from '../time/interval.js';
import { formatIso } from '../time/iso.js';

export const TIER = '_default_tier';

export function columnsOf(snapshot: Snapshot, segments: readonly SegmentEntry[]) {
  const provenances = [...new Set(segments.filter(hasRows).map((segment) => snapshot.packOf(segment).provenance))];
  return {
    dimensions: [...new Set(provenances.flatMap(({ dimensions }) => dimensions))],
    metrics: [...new Set(provenances.flatMap(({ metrics }) => metrics.map(({ name }) => name)))],
  };
}

export function segmentView(snapshot: Snapshot, segment: SegmentEntry) {
  const { dimensions, metrics } = columnsOf(snapshot, [segment]);
  return {
    dataSource: segment.dataSource,
    interval: formatInterval(segment.interval),
    version: segment.version,
    loadSpec: hasRows(segment) ? { type: 'local', path: segment.pack } : { path: null, type: 'tombstone' },
    dimensions: dimensions.join(','),
    metrics: metrics.join(','),
    shardSpec: segment.shardSpec,
    binaryVersion: hasRows(segment) ? 9 : null,
    size: segment.bytes,
    identifier: segmentId(segment),
  };
}

export function segmentList(snapshot: Snapshot, segments: readonly SegmentEntry[], isFull: boolean) {
  return isFull ? segments.map((segment) => segmentView(snapshot, segment)) : idsOf(segments);
}

export function dataSourceView(snapshot: Snapshot, name: string) {
  return { name, properties: {}, segments: segmentList(snapshot, snapshot.timeline.usedEntries(name), true) };
}

export function sizeAndCount(segments: readonly SegmentEntry[]) {
  return { size: sumOf(segments, (segment) => segment.bytes), count: segments.length };
}

/** `segments` must not be empty. */
export function dataSourceSummary(segments: readonly SegmentEntry[]) {
  const { size } = sizeAndCount(segments);
  const minTime = formatIso(segments.reduce((least, { interval }) => Math.min(least, interval.start), Infinity));
  const maxTime = formatIso(segments.reduce((most, { interval }) => Math.max(most, interval.end), -Infinity));
  return {
    tiers: { [TIER]: { size, replicatedSize: size, segmentCount: segments.length } },
    segments: { maxTime, size, minTime, count: segments.length, replicatedSize: size },
  };
}

/** The latest interval comes first. */
export function groupByInterval(segments: readonly SegmentEntry[]): Map<string, SegmentEntry[]> {
  const sorted = segments.toSorted((a, b) => b.interval.start - a.interval.start || b.interval.end - a.interval.end);
  return Map.groupBy(sorted, (segment) => formatInterval(segment.interval));
}

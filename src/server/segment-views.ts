/** Segments and datasources in the forms that Druid's metadata routes give. */
import { groupItems, sumOf } from '../base/collections.js';
import { type Segment, segmentId } from '../store/catalog.js';
import type { Snapshot } from '../store/store.js';
import { formatInterval } from '../time/interval.js';
import { formatIso } from '../time/iso.js';

const TIER = '_default_tier';

export function idsOf(segments: readonly Segment[]): string[] {
  return segments.map((segment) => segmentId(segment));
}

export function columnsOf(snapshot: Snapshot, segments: readonly Segment[]) {
  const provenances = [...new Set(segments.map((segment) => snapshot.packOf(segment).provenance))];
  return {
    dimensions: [...new Set(provenances.flatMap(({ dimensions }) => dimensions))],
    metrics: [...new Set(provenances.flatMap(({ metrics }) => metrics.map(({ name }) => name)))],
  };
}

export function segmentView(snapshot: Snapshot, segment: Segment) {
  const { dimensions, metrics } = columnsOf(snapshot, [segment]);
  return {
    dataSource: segment.dataSource,
    interval: formatInterval(segment.interval),
    version: segment.version,
    loadSpec: { type: 'local', path: segment.pack },
    dimensions: dimensions.join(','),
    metrics: metrics.join(','),
    shardSpec: segment.shardSpec,
    binaryVersion: 9,
    size: segment.bytes,
    identifier: segmentId(segment),
  };
}

export function dataSourceView(snapshot: Snapshot, name: string) {
  const segments = snapshot.timeline.segments(name).map((segment) => segmentView(snapshot, segment));
  return { name, properties: {}, segments };
}

export function sizeOf(segments: readonly Segment[]): number {
  return sumOf(segments, (segment) => segment.bytes);
}

/** `segments` must not be empty. */
export function dataSourceSummary(segments: readonly Segment[]) {
  const size = sizeOf(segments);
  const minTime = formatIso(segments.reduce((least, { interval }) => Math.min(least, interval.start), Infinity));
  const maxTime = formatIso(segments.reduce((most, { interval }) => Math.max(most, interval.end), -Infinity));
  return {
    tiers: { [TIER]: { size, replicatedSize: size, segmentCount: segments.length } },
    segments: { maxTime, size, minTime, count: segments.length, replicatedSize: size },
  };
}

/** The latest interval comes first. */
export function groupByInterval(segments: readonly Segment[]): Map<string, Segment[]> {
  const sorted = segments.toSorted((a, b) => b.interval.start - a.interval.start || b.interval.end - a.interval.end);
  return groupItems(sorted, (segment) => formatInterval(segment.interval));
}

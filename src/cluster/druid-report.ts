/** The report of a load, put together from what a real Druid tells of a task and of its segments. */
import { isJsonObject, type Json, type JsonObject } from '../base/json.js';
import { emptyReport, type IngestReport, type ReplacedData } from '../ingest/report.js';
import { type SegmentEntry, segmentId } from '../store/catalog.js';
import { visibleSlices } from '../store/timeline.js';
import { condense, formatInterval, intersect } from '../time/interval.js';
import { isTombstone } from './descriptor.js';

interface RowStats {
  readonly processed?: number;
  readonly processedBytes?: number;
  readonly processedWithError?: number;
  readonly thrownAway?: number;
  readonly unparseable?: number;
}

/** The object at `path`, or an empty one. */
export function partOf(value: unknown, ...path: string[]): JsonObject {
  const part = path.reduce((outer, key) => (isJsonObject(outer) ? outer[key] : undefined), value as Json | undefined);
  return isJsonObject(part) ? part : {};
}

/** A task that fails before it builds segments has counted its rows in an earlier phase. Subtasks give totals. */
export function rowStatsOf(rowStats: unknown): RowStats {
  const phases = partOf(rowStats).totals ?? rowStats;
  const built: RowStats = partOf(phases, 'buildSegments');
  const hasRead = built.processed || built.processedWithError || built.thrownAway || built.unparseable;
  return hasRead ? built : { ...built, ...partOf(phases, 'determinePartitions') };
}

/** Druid counts filtered rows and those outside the intervals as one, so the `task` has to say which they can be. */
export function reportOf(dataSource: string, stats: RowStats, stored: number, task?: unknown): IngestReport {
  const { processed = stored, processedBytes = 0, processedWithError = 0, thrownAway = 0, unparseable = 0 } = stats;
  const filtered = partOf(task, 'spec', 'dataSchema', 'transformSpec').filter ? thrownAway : 0;
  const kept = processed + processedWithError;
  const rows = {
    read: kept + thrownAway + unparseable,
    stored,
    rolledUp: stored > 0 ? Math.max(0, kept - stored) : 0,
    filtered,
    outsideIntervals: thrownAway - filtered,
    unparseable,
    processedWithError,
  };
  return { ...emptyReport(dataSource), rows, bytesRead: processedBytes };
}

/** The parts of the segments `before` that were visible, and that `added` hide. */
export function replacedBy(added: readonly SegmentEntry[], before: readonly SegmentEntry[]): ReplacedData[] {
  const visible = visibleSlices(before).filter(({ segment }) => !isTombstone(segment));
  const versions = [...Map.groupBy(added, ({ version }) => version)].map(([version, entries]) => ({
    version,
    intervals: condense(entries.map(({ interval }) => interval)),
  }));
  return visible.flatMap(({ segment, interval }) => {
    const covers = versions.filter(({ version }) => version > segment.version).flatMap(({ intervals }) => intervals);
    return condense(covers)
      .flatMap((cover) => intersect(cover, interval) ?? [])
      .map((hidden) => ({ segment: segmentId(segment), interval: formatInterval(hidden) }));
  });
}

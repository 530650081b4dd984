/** Makes the segments of a task visible: gives them a version, hides what they replace, and applies the rules. */
import { DruidError, invalidInput } from '../base/errors.js';
import { overLimit } from '../base/limits.js';
import type { Environment } from '../engine/execution.js';
import { type Catalog, entriesOf, idsOf, type Segment, type SegmentEntry, segmentId } from '../store/catalog.js';
import { droppedByRules } from '../store/rules.js';
import type { Transaction } from '../store/store.js';
import { type Slice, Timeline } from '../store/timeline.js';
import { markUnused, retireHidden } from '../store/usage.js';
import { bucketsOf } from '../time/granularity.js';
import { condense, ETERNITY, formatInterval, type Interval, overlaps, subtract } from '../time/interval.js';
import { formatIso, parseIso } from '../time/iso.js';
import type { IngestReport } from './report.js';
import { widenedIntervals } from './select.js';
import { leavesOf } from './spec/input.js';
import type { IngestSpec } from './spec/spec.js';

const TOMBSTONE = { partition: 0, shardSpec: { type: 'tombstone', partitionNum: 0, partitions: 0 }, bytes: 1 };

/** The time of the load, or just after the newest version if the clock is not past it. */
export function chooseVersion({ dataSource, version }: IngestSpec, catalog: Catalog, now: number): string {
  const times = entriesOf(catalog, dataSource).map((entry) => (parseIso(entry.version) ?? 0) + 1);
  const present = formatIso(times.reduce((latest, time) => Math.max(latest, time), now));
  if (version === undefined || version < present) return version ?? present;
  throw invalidInput('tuningConfig.version', `"${version}" must sort before the present time, ${present}`);
}

/** With `dropExisting`, one for each chunk of the intervals that has old rows and got no new ones. */
export function tombstonesFor(
  spec: IngestSpec,
  written: readonly Segment[],
  version: string,
  { snapshot, limits }: Environment,
): SegmentEntry[] {
  if (!spec.dropsExisting) return [];
  const { dataSource } = spec;
  const buckets = bucketsOf(spec.segmentGranularity);
  const covered = new Set(written.map(({ interval }) => interval.start));
  const oldSlices = snapshot.timeline.slices(dataSource, widenedIntervals(spec));
  const tombstones: SegmentEntry[] = [];
  for (const old of condense(oldSlices.map(({ interval }) => interval))) {
    // The chunk of an ALL granularity has no end of buckets, so what is left of it is emptied in whole stretches.
    if (old.start === ETERNITY.start || old.end === ETERNITY.end) {
      const filled = written.map(({ interval }) => interval);
      const gaps = subtract(old, filled);
      tombstones.push(...gaps.map((interval) => ({ dataSource, interval, version, ...TOMBSTONE })));
      continue;
    }
    for (let start = buckets.start(old.start); start < old.end; start = buckets.next(start)) {
      if (covered.has(start)) continue;
      covered.add(start);
      tombstones.push({ dataSource, interval: { start, end: buckets.next(start) }, version, ...TOMBSTONE });
      if (tombstones.length > limits.maxBuckets) {
        const cure = 'use a coarser segmentGranularity or shorter intervals';
        throw overLimit(limits, 'maxBuckets', `dropExisting would empty too many time chunks; ${cure}`);
      }
    }
  }
  return tombstones;
}

export interface Delivery {
  /** The loads of one task, which share a datasource and either all append or all replace. */
  readonly specs: readonly IngestSpec[];
  readonly version: string;
  readonly entries: readonly SegmentEntry[];
}

export async function commitEntries(
  { specs, version, entries }: Delivery,
  transaction: Transaction,
  { snapshot }: Environment,
  clock: () => number,
): Promise<Pick<IngestReport, 'segments' | 'replaced' | 'droppedByRules'>> {
  const [{ dataSource, append }] = specs;
  const intervals = condense(entries.map(({ interval }) => interval));
  // Loading again under an explicit version would otherwise store the rows twice.
  const isRewritten = (old: SegmentEntry) =>
    old.dataSource === dataSource && old.version === version && intervals.some((span) => overlaps(span, old.interval));
  let hidden: Slice[] = [];
  let dropped: SegmentEntry[] = [];

  await transaction.commit((catalog) => {
    // Tasks run one at a time, but segments may have been marked used or unused meanwhile.
    const isUnchanged = catalog.segments === snapshot.catalog.segments;
    const timeline = isUnchanged ? snapshot.timeline : new Timeline(catalog.segments);
    if (!isUnchanged) checkStoredInput(specs, snapshot.timeline, timeline);
    hidden = append ? [] : timeline.slices(dataSource, intervals);
    checkVersionIsNewest(version, hidden);
    const now = clock();
    const added = { ...catalog, segments: [...catalog.segments.filter((old) => !isRewritten(old)), ...entries] };
    const settled = retireHidden(added, dataSource, now);
    dropped = droppedByRules(settled, dataSource, now);
    return markUnused(settled, dropped, now);
  });
  return {
    segments: idsOf(entries),
    replaced: hidden.map(({ segment, interval }) => ({
      segment: segmentId(segment),
      interval: formatInterval(interval),
    })),
    ...(dropped.length > 0 && { droppedByRules: idsOf(dropped) }),
  };
}

function checkVersionIsNewest(version: string, hidden: readonly Slice[]): void {
  const newer = hidden.find(({ segment }) => segment.version > version);
  if (!newer) return;
  const problem = `"${version}" is older than the segment ${segmentId(newer.segment)}, which would hide the new rows`;
  throw invalidInput('tuningConfig.version', `${problem}; remove useExplicitVersion`);
}

/** A task that rewrites its own datasource must not bring back rows that were dropped, or hide rows that came back. */
function checkStoredInput(specs: readonly IngestSpec[], before: Timeline, after: Timeline): void {
  const [{ dataSource }] = specs;
  const read: Interval[] = specs
    .flatMap(({ source }) => leavesOf(source))
    .flatMap((source) => (source.type === 'druid' && source.dataSource === dataSource ? [source.interval] : []));
  const visibleIn = (timeline: Timeline) =>
    timeline.slices(dataSource, read).map(({ segment, interval }) => segmentId(segment, interval));
  if (visibleIn(before).join() === visibleIn(after).join()) return;
  const problem = `Segments of ${dataSource} were marked used or unused while the task read them`;
  throw new DruidError('CONFLICT', `${problem}, so nothing was stored; run it again`);
}

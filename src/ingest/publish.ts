/** Writes the rows of a load as one pack, and commits its segments. */
import { invalidInput } from '../base/errors.js';
import type { Execution } from '../engine/execution.js';
import { encodePack, type Provenance } from '../segment/pack.js';
import { type Segment, segmentId } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import { granularityToJson } from '../time/granularity.js';
import { formatInterval, overlaps } from '../time/interval.js';
import { formatIso, parseIso } from '../time/iso.js';
import type { IngestReport } from './report.js';
import { cutSegments, type Layout } from './segments.js';
import type { IngestSpec } from './spec/spec.js';

export async function publish(
  layout: Layout,
  dimensions: readonly string[],
  spec: IngestSpec,
  store: Store,
  { scope, signal }: Execution,
): Promise<Pick<IngestReport, 'segments' | 'replaced'>> {
  const { catalog, timeline } = store.snapshot;
  const existing = catalog.segments.filter(({ dataSource }) => dataSource === spec.dataSource);
  const intervals = layout.chunks.map(({ interval }) => interval);
  const hidden = spec.append ? [] : timeline.slices(spec.dataSource, intervals);
  const version = chooseVersion(
    spec,
    existing,
    hidden.map(({ segment }) => segment),
  );
  const pack = encodePack(layout.table, provenanceOf(spec, dimensions), scope);
  const segments = cutSegments(layout, pack, spec, version, existing);
  // Loading again under an explicit version would otherwise store the rows twice.
  const isRewritten = (segment: Segment) =>
    segment.dataSource === spec.dataSource &&
    segment.version === version &&
    intervals.some((interval) => overlaps(interval, segment.interval));

  signal.throwIfAborted();
  await store.commit(
    (current) => ({ ...current, segments: [...current.segments.filter((old) => !isRewritten(old)), ...segments] }),
    [pack],
  );
  return {
    segments: segments.map((segment) => segmentId(segment)),
    replaced: hidden.map(({ segment, interval }) => ({
      segment: segmentId(segment),
      interval: formatInterval(interval),
    })),
  };
}

/** The time of the load, or just after the newest version if the clock is not past it. */
function chooseVersion({ version }: IngestSpec, existing: readonly Segment[], replaced: readonly Segment[]): string {
  const now = existing.reduce((time, segment) => Math.max(time, (parseIso(segment.version) ?? 0) + 1), Date.now());
  if (version === undefined) return formatIso(now);
  if (version >= formatIso(now)) {
    throw invalidInput('tuningConfig.version', `"${version}" must sort before the present time, ${formatIso(now)}`);
  }
  const newer = replaced.find((segment) => segment.version > version);
  if (!newer) return version;
  const problem = `"${version}" is older than the segment ${segmentId(newer)}, which would hide the new rows`;
  throw invalidInput('tuningConfig.version', `${problem}; remove useExplicitVersion`);
}

function provenanceOf(spec: IngestSpec, dimensions: readonly string[]): Provenance {
  const { column, format, missingValue } = spec.timestamp;
  const listed = new Map(spec.dimensions.map((dimension) => [dimension.name, dimension]));
  const isAutoTyped = (name: string) => {
    const dimension = listed.get(name);
    return dimension ? dimension.type === 'auto' && !dimension.castTo : spec.discovery?.type === 'auto';
  };
  return {
    dimensions,
    autoTyped: dimensions.filter(isAutoTyped),
    metrics: spec.metrics.map(({ name, combining }) => ({ name, aggregator: combining })),
    timestampSpec: { column, format, missingValue: missingValue === undefined ? null : formatIso(missingValue) },
    queryGranularity: granularityToJson(spec.queryGranularity),
    rollup: spec.rollup,
  };
}

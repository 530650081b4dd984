/** Turns a compact task into loads that read the datasource back into itself, with the schema that its segments have. */
import { metricSchema } from '../aggregate/index.js';
import { commonType } from '../base/cast.js';
import { invalidInput } from '../base/errors.js';
import { type JsonObject, stringifyJson } from '../base/json.js';
import { parseRequest, show } from '../base/schema.js';
import { isNumeric, JSON_TYPE, TIME_COLUMN } from '../base/types.js';
import type { Pack } from '../segment/pack.js';
import { entriesOf, idsOf, isUsed, segmentId } from '../store/catalog.js';
import type { Snapshot } from '../store/store.js';
import { bucketsOf, GRANULARITY_NAMES, type Granularity, isFinerThan, namedGranularity } from '../time/granularity.js';
import { formatInterval, type Interval } from '../time/interval.js';
import { granularitySchema } from '../time/schema.js';
import type { DimensionsSpec } from './spec/columns.js';
import type { CompactionSpec } from './spec/compact.js';
import { toSchema } from './spec/data-schema.js';
import { STORED_FORMAT } from './spec/input.js';
import type { Dimension, IngestSpec, Schema } from './spec/spec.js';

/** Time that is rewritten by one load. */
export interface Stretch {
  readonly interval: Interval;
  readonly segmentGranularity: Granularity;
}

const NAMED_GRANULARITIES = GRANULARITY_NAMES.map(namedGranularity);
const ignoreWarnings = () => {};

export function planCompaction(compaction: CompactionSpec, snapshot: Snapshot): IngestSpec[] {
  const { dataSource, segmentGranularity, dropsExisting, tuning } = compaction;
  const interval = intervalToCompact(compaction, snapshot);
  if (snapshot.timeline.slices(dataSource, [interval]).length === 0) {
    const cure = `check the dataSource ${show(dataSource)} and the interval ${formatInterval(interval)}`;
    throw invalidInput('', `No segments found for compaction; ${cure}`);
  }
  if (segmentGranularity && !compaction.allowsUnaligned) checkAligned(interval, segmentGranularity);
  const stretches = segmentGranularity
    ? [{ interval, segmentGranularity }]
    : keptChunks(dataSource, interval, snapshot);
  return stretches.map((stretch) => ({
    type: 'index_parallel',
    ...schemaOf(compaction, stretch, packsIn(dataSource, stretch.interval, snapshot)),
    source: { type: 'druid', dataSource, interval: stretch.interval },
    format: STORED_FORMAT,
    append: false,
    dropsExisting,
    partitioning: tuning.partitioning,
    maxBadRows: tuning.maxBadRows,
    usesSubTasks: tuning.subTasks > 1,
  }));
}

/** A list of segments stands for the time that they span, and must leave out no segment of it. */
function intervalToCompact({ dataSource, input }: CompactionSpec, { catalog, timeline }: Snapshot): Interval {
  if ('interval' in input) return input.interval;
  const listed = new Set(input.segmentIds);
  const found = entriesOf(catalog, dataSource).filter((entry) => isUsed(entry) && listed.has(segmentId(entry)));
  const foundIds = new Set(idsOf(found));
  const unknown = input.segmentIds.find((id) => !foundIds.has(id));
  if (unknown !== undefined) throw invalidInput('segments', `${unknown} is not a used segment of ${dataSource}`);
  const interval = found.map((entry) => entry.interval).reduce(umbrella);
  const left = idsOf(timeline.segments(dataSource, [interval])).find((id) => !listed.has(id));
  if (left !== undefined) throw invalidInput('segments', `${left} lies among them and is not listed; add it`);
  return interval;
}

function umbrella(a: Interval, b: Interval): Interval {
  return { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}

function checkAligned(interval: Interval, granularity: Granularity): void {
  const { start, next } = bucketsOf(granularity);
  const whole = { start: start(interval.start), end: next(start(interval.end - 1)) };
  if (whole.start === interval.start && whole.end === interval.end) return;
  const problem = `${formatInterval(interval)} is not aligned with the segmentGranularity, so the new segments would hide`;
  throw invalidInput('interval', `${problem} rows outside it; use ${formatInterval(whole)}`);
}

/** Each chunk keeps its interval and its schema. Neighbours that are alike in both share a load, and so a pack. */
function keptChunks(dataSource: string, wanted: Interval, snapshot: Snapshot): Stretch[] {
  const intervals = snapshot.timeline.segments(dataSource, [wanted]).map(({ interval }) => interval);
  return stretchesOf(intervals, (chunk) =>
    [...new Set(packsIn(dataSource, chunk, snapshot).map(describeSchema))].join(),
  );
}

/** Joins the segments' `intervals` that overlap into chunks, and then the neighbours of one granularity and schema. */
export function stretchesOf(intervals: readonly Interval[], schemaOfChunk: (chunk: Interval) => string): Stretch[] {
  const chunks: Interval[] = [];
  for (const interval of intervals.toSorted((a, b) => a.start - b.start)) {
    const last = chunks.at(-1);
    if (last && interval.start < last.end) chunks[chunks.length - 1] = umbrella(last, interval);
    else chunks.push(interval);
  }
  const stretches: (Stretch & { likeness: string })[] = [];
  for (const chunk of chunks) {
    const segmentGranularity = granularityOf(chunk);
    const likeness = stringifyJson([segmentGranularity, schemaOfChunk(chunk)]);
    const last = stretches.at(-1);
    if (last?.likeness !== likeness) stretches.push({ interval: chunk, segmentGranularity, likeness });
    else stretches[stretches.length - 1] = { ...last, interval: umbrella(last.interval, chunk) };
  }
  return stretches;
}

function describeSchema({ provenance, columns }: Pack): string {
  return stringifyJson([{ ...provenance, timestampSpec: null }, columns.map(({ type }) => type)]);
}

/** One that has `chunk` as a bucket. */
export function granularityOf(chunk: Interval): Granularity {
  const named = NAMED_GRANULARITIES.find((granularity) => {
    const { start, next } = bucketsOf(granularity);
    return start(chunk.start) === chunk.start && next(chunk.start) === chunk.end;
  });
  const duration = chunk.end - chunk.start;
  return named ?? { type: 'duration', duration, origin: chunk.start % duration };
}

/** Those of the latest segments come first. */
function packsIn(dataSource: string, interval: Interval, snapshot: Snapshot): Pack[] {
  const latestFirst = snapshot.timeline.segments(dataSource, [interval]).reverse();
  return [...new Set(latestFirst.map((segment) => snapshot.packOf(segment)))];
}

/** What the task leaves unsaid is chosen so that no row loses detail. */
function schemaOf(compaction: CompactionSpec, { interval, segmentGranularity }: Stretch, packs: Pack[]): Schema {
  const { dataSource, filter } = compaction;
  const finest = packs
    .map(({ provenance }) => parseRequest(granularitySchema, provenance.queryGranularity, 'pack', ignoreWarnings))
    .reduce((a, b) => (isFinerThan(b, a) ? b : a));
  const granularitySpec = {
    segmentGranularity,
    queryGranularity: compaction.queryGranularity ?? finest,
    rollup: compaction.rollup ?? packs.every(({ provenance }) => provenance.rollup),
    intervals: [interval],
  };
  const metricsSpec = compaction.metrics ?? storedMetrics(packs);
  const fields = { dataSource, metricsSpec, granularitySpec, transformSpec: { transforms: [], filter } };
  const schema = toSchema(
    fields,
    { column: TIME_COLUMN, format: 'millis' },
    compaction.dimensionsSpec ?? storedDimensions(packs),
  );
  return compaction.dimensionsSpec ? schema : { ...schema, discovery: undefined };
}

function storedDimensions(packs: readonly Pack[]): DimensionsSpec {
  const columns = packs.flatMap(({ columns, provenance }) =>
    columns
      .filter(({ name }) => provenance.dimensions.includes(name))
      .map(({ name, type }) => ({ name, type, isAutoTyped: provenance.autoTyped.includes(name) })),
  );
  const dimensions = [...Map.groupBy(columns, ({ name }) => name)].map(([name, versions]): Dimension => {
    const type = versions.map((version) => version.type).reduce(commonType);
    if (type === JSON_TYPE || versions[0].isAutoTyped) return { name, type: 'auto' };
    if (type === 'STRING') return { name, type, multiValueHandling: 'ARRAY' };
    return isNumeric(type) ? { name, type } : { name, type: 'auto', castTo: type };
  });
  return { dimensions, dimensionExclusions: [], includeAllDimensions: false, useSchemaDiscovery: false };
}

function storedMetrics(packs: readonly Pack[]) {
  const metrics = packs.flatMap(({ provenance }) => provenance.metrics);
  return [...Map.groupBy(metrics, ({ name }) => name)].map(([name, versions]) => {
    const types = [...new Set(versions.map(({ aggregator }) => (aggregator as JsonObject).type))];
    if (types.length === 1) return parseRequest(metricSchema, versions[0].aggregator, 'pack', ignoreWarnings);
    throw invalidInput('metricsSpec', `the segments store ${show(name)} as ${types.join(' and ')}; say which to use`);
  });
}

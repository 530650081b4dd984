/**
 * Copies rows from a server: it reads the segments' schemas, scans their rows into temporary files, and loads those in
 * one task. Each time chunk keeps its interval, as far as that was asked for, so just that time is replaced here.
 */
import { createWriteStream, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { invalidInput, suggest } from '../base/errors.js';
import { getField, type Json, type JsonObject, stringifyJson } from '../base/json.js';
import { parseRequest, show } from '../base/schema.js';
import { type ColumnType, TIME_COLUMN } from '../base/types.js';
import type { Database } from '../database/database.js';
import { type Stretch, stretchesOf } from '../ingest/compaction.js';
import type { IngestProgress, IngestReport } from '../ingest/report.js';
import { idSchema } from '../ingest/spec/data-schema.js';
import type { IngestSpec } from '../ingest/spec/spec.js';
import { parseTask, runLoads } from '../ingest/task.js';
import { storedTypeOf } from '../sketch/formats.js';
import { NATIVE_PATH } from '../testing/call.js';
import { granularityToJson } from '../time/granularity.js';
import { formatInterval, type Interval, intersect, overlaps, parseInterval } from '../time/interval.js';
import { type DruidHttp, failure } from './http.js';
import { beforeInterruption } from './interrupt.js';
import { eventLines } from './scan-events.js';
import { dataSchemaFor, mergeSchemas, type StoredSchema } from './table-schema.js';

/** A segment's id ends in its interval, its version, and any partition number. */
const INTERVAL_IN_ID = /^_(-?\d+-[^_]+)_(-?\d+-[^_]+)_/;

export interface PullRequest {
  readonly dataSource: string;
  readonly interval: Interval;
  /** The datasource to store the rows in. */
  readonly name: string;
  readonly excludedColumns: readonly string[];
  readonly onProgress?: (progress: IngestProgress) => void;
}

/** An element of the answer to a segmentMetadata query. */
interface Analysis {
  readonly id: string;
  readonly columns: Record<string, { readonly typeSignature: ColumnType }>;
  readonly aggregators: Record<string, JsonObject | null> | null;
  readonly queryGranularity: Json;
  readonly rollup: boolean | null;
}

interface RemoteSegment {
  readonly interval: Interval;
  readonly schema: StoredSchema;
}

/** A failure stores nothing. */
export async function pull(http: DruidHttp, database: Database, request: PullRequest): Promise<IngestReport> {
  const { name, onProgress } = request;
  parseRequest(idSchema, name, 'datasource', () => {});
  const copies = planCopies(await remoteSegments(http, request));
  using folder = mkdtempDisposableSync(join(tmpdir(), 'mini-druid-pull-'));
  using _interruption = beforeInterruption(folder.remove);
  const specs: IngestSpec[] = [];
  for (const { interval, segmentGranularity, schema } of copies) {
    const file = join(folder.path, `${specs.length}.json`);
    const scan = {
      queryType: 'scan',
      dataSource: request.dataSource,
      intervals: [formatInterval(interval)],
      columns: [TIME_COLUMN, ...schema.columns.map((column) => column.name)],
    };
    await pipeline(eventLines(http.bytes(NATIVE_PATH, scan)), createWriteStream(file));
    const dataSchema = dataSchemaFor(name, schema, granularityToJson(segmentGranularity));
    const ioConfig = { inputSource: { type: 'local', files: [file] }, inputFormat: { type: 'json' } };
    const task = { type: 'index', spec: { dataSchema, ioConfig, tuningConfig: { maxParseExceptions: 0 } } };
    specs.push(parseTask(task, () => {}).spec as IngestSpec);
  }

  const payload = { type: 'pull', url: http.url, dataSource: request.dataSource };
  const { outcome } = await database.submit({ workingDir: folder.path, failOnLoss: true, onProgress }, async () => ({
    name: { type: 'pull', dataSource: name },
    payload: { ...payload, interval: formatInterval(request.interval) },
    run: (context) => runLoads(specs, context),
  }));
  return await outcome;
}

async function remoteSegments(http: DruidHttp, request: PullRequest): Promise<RemoteSegment[]> {
  const { dataSource, interval: wanted, excludedColumns } = request;
  const analysisTypes = ['aggregators', 'queryGranularity', 'rollup'];
  const query = { queryType: 'segmentMetadata', dataSource, intervals: [formatInterval(wanted)], analysisTypes };
  const analyses = await http.json<Analysis[]>(NATIVE_PATH, query);
  if (analyses.length === 0) {
    const names = await http.json<string[]>(`${NATIVE_PATH}/datasources`);
    const problem = names.includes(dataSource)
      ? `no rows of ${show(dataSource)} in ${formatInterval(wanted)}`
      : `no datasource ${show(dataSource)}; ${suggest(dataSource, names)}`;
    throw invalidInput('', `${http.url} has ${problem}`);
  }
  const known = [...new Set(analyses.flatMap(({ columns }) => Object.keys(columns)))].filter(
    (name) => name !== TIME_COLUMN,
  );
  const unknown = excludedColumns.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw invalidInput('', `There is no column ${show(unknown)} to exclude; ${suggest(unknown, known)}`);

  return analyses.flatMap(({ id, columns, aggregators, queryGranularity, rollup }) => {
    const [, start, end] = INTERVAL_IN_ID.exec(id.slice(dataSource.length)) ?? [];
    if (end === undefined) throw failure(`${http.url} has a segment whose id names no interval: ${show(id)}`);
    const copied = Object.entries(columns)
      .filter(([name]) => name !== TIME_COLUMN && !excludedColumns.includes(name))
      .map(([name, { typeSignature }]) => {
        const aggregator = getField(aggregators ?? {}, name) ?? undefined;
        return { name, type: storedTypeOf(typeSignature), aggregator };
      });
    const interval = intersect(parseInterval(`${start}/${end}`), wanted);
    // Rollup would merge the rows that only an excluded dimension tells apart, and change a count of rows.
    const lacksDimension = excludedColumns.some(
      (name) => getField(columns, name) && !getField(aggregators ?? {}, name),
    );
    const schema = { columns: copied, queryGranularity, rollup: rollup === true && !lacksDimension };
    return interval ? [{ interval, schema }] : [];
  });
}

/** Neighbouring chunks of one schema share a scan and a load. */
function planCopies(segments: readonly RemoteSegment[]): (Stretch & { schema: StoredSchema })[] {
  const within = (interval: Interval) => segments.filter((segment) => overlaps(segment.interval, interval));
  const schemaIn = (interval: Interval): StoredSchema => {
    const found = within(interval);
    const schema = mergeSchemas(
      found.map((segment) => segment.schema),
      'leave it out with --exclude',
    );
    // Rollup would merge the equal rows of a chunk's segments, and change a count of rows.
    return { ...schema, rollup: schema.rollup && areApart(found.map((segment) => segment.interval)) };
  };
  const stretches = stretchesOf(
    segments.map(({ interval }) => interval),
    (chunk) => stringifyJson(schemaIn(chunk)),
  );
  return stretches.map((stretch) => ({ ...stretch, schema: schemaIn(stretch.interval) }));
}

function areApart(intervals: readonly Interval[]): boolean {
  const sorted = intervals.toSorted((a, b) => a.start - b.start);
  return sorted.every(({ start }, index) => index === 0 || sorted[index - 1].end <= start);
}

/** A Druid task ends when its segments are published. Queries see them only later, once a Historical has loaded them. */
import { setTimeout as sleep } from 'node:timers/promises';
import { DruidError } from '../base/errors.js';
import { type SegmentEntry, segmentId } from '../store/catalog.js';
import { SQL_PATH } from '../testing/call.js';
import { ETERNITY, formatInterval } from '../time/interval.js';
import { type Descriptor, entryOf, isTombstone } from './descriptor.js';
import { cancelled, type DruidHttp } from './http.js';

const COORDINATOR = '/druid/coordinator/v1';
const MOST_MINUTES_TO_LOAD = 15;
const LONGEST_PAUSE_MILLIS = 1000;

const SERVED_SEGMENTS = `SELECT segment_id, is_available, num_rows, replication_factor
  FROM sys.segments WHERE datasource = ?`;
const TABLE = "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = 'druid' AND TABLE_NAME = ?";

interface ServedSegment {
  readonly segment_id: string;
  readonly is_available: number;
  readonly num_rows: number;
  readonly replication_factor: number;
}

/** Waits for longer each time, so that a quick task is noticed soon and a slow one costs few requests. */
export function pauses(): () => Promise<void> {
  let millis = 4;
  return () => {
    millis = Math.min(1.5 * millis, LONGEST_PAUSE_MILLIS);
    return sleep(millis);
  };
}

/** Unlike the GET of this route, which answers from the Coordinator's last poll, the POST reads the metadata store. */
export async function publishedSegments(http: DruidHttp, dataSource: string): Promise<SegmentEntry[]> {
  const path = `${COORDINATOR}/metadata/datasources/${encodeURIComponent(dataSource)}/segments?full`;
  return (await http.json<Descriptor[]>(path, [formatInterval(ETERNITY)])).map(entryOf);
}

/** Waits for those of the segments `ids` that stay published and that a rule has loaded. Gives the rows that they have. */
export async function untilQueryable(
  http: DruidHttp,
  dataSource: string,
  ids: ReadonlySet<string>,
  signal?: AbortSignal,
): Promise<number> {
  const ask = <Row>(query: string) =>
    http.json<Row[]>(SQL_PATH, { query, parameters: [{ type: 'VARCHAR', value: dataSource }] });
  // The refresh saves waiting for the Coordinator's next poll, which is up to a minute away.
  const loadStatus = `${COORDINATOR}/datasources/${encodeURIComponent(dataSource)}/loadstatus`;
  await http.tell('GET', `${loadStatus}?forceMetadataRefresh=true`);

  const deadline = performance.now() + MOST_MINUTES_TO_LOAD * 60_000;
  for (const pause = pauses(); performance.now() < deadline; await pause()) {
    if (signal?.aborted) throw cancelled();
    const awaited = (await publishedSegments(http, dataSource)).filter((entry) => ids.has(segmentId(entry)));
    const served = new Map((await ask<ServedSegment>(SERVED_SEGMENTS)).map((row) => [row.segment_id, row]));
    if (!awaited.every((entry) => isSettled(entry, served.get(segmentId(entry))))) continue;
    const rowCount = awaited.reduce((total, entry) => total + (served.get(segmentId(entry))?.num_rows ?? 0), 0);
    const hasLoadedRows = awaited.some((entry) => !isTombstone(entry) && served.get(segmentId(entry))?.is_available);
    if (!hasLoadedRows || (await ask(TABLE)).length > 0) return rowCount;
  }
  const problem = `The task succeeded, but ${http.url} has not loaded its segments in ${MOST_MINUTES_TO_LOAD} minutes`;
  throw new DruidError('TIMEOUT', `${problem}; check that its Historicals have room`);
}

function isSettled(entry: SegmentEntry, served: ServedSegment | undefined): boolean {
  if (served?.replication_factor === 0) return true;
  // The Broker learns a segment's row count and its columns, which SQL needs, from the same query.
  return served?.is_available === 1 && (served.num_rows > 0 || isTombstone(entry));
}

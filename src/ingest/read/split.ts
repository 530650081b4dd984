/** Chooses the lanes of a wave, and cuts a large text or Parquet file into several so that as many threads can read it. */

import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync } from 'node:zlib';
import type { FieldSelection } from '../fields.js';
import { DelimitedReader } from '../format/delimited.js';
import { jsonLayoutOf } from '../format/json-documents.js';
import type { Format } from '../spec/spec.js';
import { LINE_FEED } from './ascii.js';
import type { Lane } from './lane.js';
import { RowCollector } from './row-collector.js';
import { endsLinesWithReturn, PADDING, withoutMark } from './text.js';

/** A smaller lane would be read before a worker has started. */
const LEAST_LANE_BYTES = 4 * 2 ** 20;
const SAMPLE_BYTES = 2 ** 16;
/** A lane of a gzip file must first inflate all that comes before it, so each gets less to parse than the last. */
const GZIP_SHARE_RATIO = 0.75;
const MOST_GZIP_LANES = 4;

/** How much larger than its file the text of a compressed input is taken to be. */
const USUAL_COMPRESSION = 6;
/** The same for the CSV that a Parquet file would make. */
const PARQUET_COMPRESSION = 4;

/** The lanes to read next, which have about `mostBytes` of text unless there is just one, and those that remain. */
export async function nextWave(unread: readonly Lane[], mostBytes: number, threads: number, selection: FieldSelection) {
  let count = 0;
  let total = 0;
  while (count < unread.length && total + textBytesOf(unread[count]) <= mostBytes) {
    total += textBytesOf(unread[count++]);
  }
  if (count > 0) {
    const split = (lane: Lane) => splitLane(lane, Math.round((threads * textBytesOf(lane)) / (total || 1)), selection);
    return { lanes: (await Promise.all(unread.slice(0, count).map(split))).flat(), later: unread.slice(count) };
  }
  const [first, ...later] = unread;
  const end = (first.range?.after ?? 0) + Math.floor(mostBytes / compressionOf(first));
  const start = { ...first, range: { after: first.range?.after, through: end } };
  const lanes = first.input.kind === 'plain' ? await splitLane(start, threads, selection) : [];
  if (lanes.length < 2) return { lanes: [first], later };
  return { lanes, later: [{ ...lanes[1], range: { after: end } }, ...later] };
}

/** How much of its file a lane stands for. The last lane of a compressed file stands for all of it. */
export function storedBytesOf({ input, range }: Lane): number {
  if (input.kind === 'plain') return (range?.through ?? input.size) - (range?.after ?? 0);
  return range?.through === undefined ? input.size : 0;
}

export function textBytesOf(lane: Lane): number {
  return storedBytesOf(lane) * compressionOf(lane);
}

function compressionOf({ input, format }: Lane): number {
  if (!['plain', 'inline'].includes(input.kind) || format.type === 'avro') return USUAL_COMPRESSION;
  return format.type === 'parquet' ? PARQUET_COMPRESSION : 1;
}

async function splitLane(whole: Lane, threads: number, selection: FieldSelection): Promise<Lane[]> {
  const { input, format, range = {} } = whole;
  if (format.type === 'parquet') return splitParquet(whole, threads);
  const isGzip = input.kind === 'gzip';
  // A gzip lane keeps two threads busy, as zlib inflates on one of its own.
  const mostLanes = isGzip ? Math.min(Math.floor(threads / 2), MOST_GZIP_LANES) : threads;
  const count = Math.min(mostLanes, Math.floor(storedBytesOf(whole) / LEAST_LANE_BYTES));
  if ((input.kind !== 'plain' && input.kind !== 'gzip') || count < 2) return [whole];

  // Whatever goes wrong with the sample happens again to the whole file, which reports it with its line.
  const head = await readSample(input.path, isGzip).catch(() => undefined);
  if (!head) return [whole];
  const laterFormat =
    range.after === undefined ? await formatAfterHead(withoutMark(head), format, selection).catch(() => {}) : format;
  if (!laterFormat) return [whole];

  const estimatedSize = (storedBytesOf(whole) * head.length) / SAMPLE_BYTES;
  const shareBefore = (lane: number) =>
    isGzip ? (1 - GZIP_SHARE_RATIO ** lane) / (1 - GZIP_SHARE_RATIO ** count) : lane / count;
  return cutLane(whole, count, laterFormat, (lane) => estimatedSize * shareBefore(lane));
}

/** The reader of each lane finds its rows from the footer. */
function splitParquet(whole: Lane, threads: number): Lane[] {
  const count = Math.min(threads, Math.floor(textBytesOf(whole) / LEAST_LANE_BYTES));
  if (whole.input.kind !== 'plain' || count < 2) return [whole];
  return cutLane(whole, count, whole.format, (lane) => (storedBytesOf(whole) * lane) / count);
}

function cutLane(whole: Lane, count: number, laterFormat: Format, bytesBefore: (lane: number) => number): Lane[] {
  const { input, format, range = {} } = whole;
  const cutBefore = (lane: number) => {
    if (lane === 0) return range.after;
    return lane === count ? range.through : (range.after ?? 0) + Math.floor(bytesBefore(lane));
  };
  return Array.from({ length: count }, (_, lane) => ({
    input,
    format: lane === 0 ? format : laterFormat,
    range: { after: cutBefore(lane), through: cutBefore(lane + 1) },
  }));
}

async function readSample(path: string, isGzip: boolean): Promise<Buffer> {
  const sample = await buffer(createReadStream(path, { end: SAMPLE_BYTES - 1 }));
  return isGzip ? gunzipSync(sample, { finishFlush: constants.Z_SYNC_FLUSH }) : sample;
}

/** The format of the lines that follow `head`, if they can be read without it. */
async function formatAfterHead(head: Buffer, format: Format, selection: FieldSelection): Promise<Format | undefined> {
  const lines = head.subarray(0, head.lastIndexOf(LINE_FEED, SAMPLE_BYTES) + 1);
  if (format.type === 'parquet' || format.type === 'avro' || lines.length === 0) return undefined;
  if (endsLinesWithReturn(head)) return undefined;
  if (format.type === 'lines' || format.type === 'regex') return format;
  if (format.type === 'json') return jsonLayoutOf(head) === 'lines' ? format : undefined;
  const rows = new RowCollector(selection);
  const reader = new DelimitedReader(format, rows);
  await reader.read(Buffer.concat([lines], lines.length + PADDING).subarray(0, lines.length), false);
  return rows.rowsRead > 0 ? { ...format, columns: reader.columns, skipHeaderRows: 0 } : undefined;
}

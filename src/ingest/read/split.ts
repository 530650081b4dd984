/** Cuts a large text file into lanes, so that several threads can read it. */

import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync } from 'node:zlib';
import type { FieldSelection } from '../fields.js';
import { DelimitedReader } from '../format/delimited.js';
import { jsonLayoutOf } from '../format/json-documents.js';
import type { Input } from '../source.js';
import type { Format } from '../spec/spec.js';
import { LINE_FEED } from './ascii.js';
import type { Lane } from './lane.js';
import { RowCollector } from './row-collector.js';
import { PADDING, withoutMark } from './text.js';

/** A smaller lane would be read before a worker has started. */
const LEAST_LANE_BYTES = 4 * 2 ** 20;
const SAMPLE_BYTES = 2 ** 16;
/** A lane of a gzip file must first inflate all that comes before it, so each gets less to parse than the last. */
const GZIP_SHARE_RATIO = 0.75;
const MOST_GZIP_LANES = 4;

export async function splitInput(input: Input, format: Format, selection: FieldSelection, threads: number) {
  const whole: Lane[] = [{ input, format }];
  const isGzip = input.kind === 'gzip';
  // A gzip lane keeps two threads busy, as zlib inflates on one of its own.
  const mostLanes = isGzip ? Math.min(Math.floor(threads / 2), MOST_GZIP_LANES) : threads;
  const count = Math.min(mostLanes, Math.floor(input.size / LEAST_LANE_BYTES));
  if ((input.kind !== 'plain' && input.kind !== 'gzip') || count < 2) return whole;
  // Whatever goes wrong with the sample happens again to the whole file, which reports it with its line.
  const head = await readSample(input.path, isGzip).catch(() => undefined);
  const laterFormat = head && (await formatAfterHead(withoutMark(head), format, selection).catch(() => undefined));
  if (!head || !laterFormat) return whole;

  const estimatedSize = (input.size * head.length) / SAMPLE_BYTES;
  const shareBefore = (lane: number) =>
    isGzip ? (1 - GZIP_SHARE_RATIO ** lane) / (1 - GZIP_SHARE_RATIO ** count) : lane / count;
  const cutBefore = (lane: number) =>
    lane > 0 && lane < count ? Math.floor(estimatedSize * shareBefore(lane)) : undefined;
  return Array.from({ length: count }, (_, lane): Lane => {
    const range = { after: cutBefore(lane), through: cutBefore(lane + 1) };
    return { input, format: lane === 0 ? format : laterFormat, range };
  });
}

async function readSample(path: string, isGzip: boolean): Promise<Buffer> {
  const sample = await buffer(createReadStream(path, { end: SAMPLE_BYTES - 1 }));
  return isGzip ? gunzipSync(sample, { finishFlush: constants.Z_SYNC_FLUSH }) : sample;
}

/** The format of the lines that follow `head`, if they can be read without it. */
async function formatAfterHead(head: Buffer, format: Format, selection: FieldSelection): Promise<Format | undefined> {
  const lines = head.subarray(0, head.lastIndexOf(LINE_FEED, SAMPLE_BYTES) + 1);
  if (format.type === 'parquet' || format.type === 'avro' || lines.length === 0) return undefined;
  if (format.type === 'lines' || format.type === 'regex') return format;
  if (format.type === 'json') return jsonLayoutOf(head) === 'lines' ? format : undefined;
  const rows = new RowCollector(selection);
  const reader = new DelimitedReader(format, rows);
  await reader.read(Buffer.concat([lines], lines.length + PADDING).subarray(0, lines.length), false);
  return rows.rowsRead > 0 ? { ...format, columns: reader.columns, skipHeaderRows: 0 } : undefined;
}

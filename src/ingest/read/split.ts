/** Cuts a large plain file into lanes at the ends of lines, so that several threads can read it. */
import { buffer } from 'node:stream/consumers';
import { DruidError } from '../../base/errors.js';
import type { FieldSelection } from '../fields.js';
import { DelimitedReader } from '../format/delimited.js';
import { jsonLayoutOf } from '../format/json-documents.js';
import type { Input } from '../source.js';
import type { Format } from '../spec/spec.js';
import { LINE_FEED } from './ascii.js';
import { chunksOf } from './bytes.js';
import type { Lane } from './lane.js';
import { RowCollector } from './row-collector.js';
import { withoutMark } from './text.js';

/** A smaller lane would be read before a worker has started. */
const LEAST_LANE_BYTES = 4 * 2 ** 20;
const SAMPLE_BYTES = 2 ** 16;

export async function splitInput(input: Input, format: Format, selection: FieldSelection, mostLanes: number) {
  const whole: Lane[] = [{ input, format }];
  const count = Math.min(mostLanes, Math.floor(input.size / LEAST_LANE_BYTES));
  if (input.kind !== 'plain' || count < 2) return whole;
  const sampleAt = (start: number) => buffer(chunksOf(input, { start, end: start + SAMPLE_BYTES }));
  const laterFormat = await formatAfterHead(withoutMark(await sampleAt(0)), format, selection);
  if (!laterFormat) return whole;

  const starts = [0];
  for (let lane = 1; lane < count; lane++) {
    const near = Math.floor((input.size * lane) / count);
    const lineEnd = (await sampleAt(near)).indexOf(LINE_FEED);
    if (lineEnd >= 0) starts.push(near + lineEnd + 1);
  }
  return starts.map((start, lane): Lane => {
    const range = { start, end: starts[lane + 1] ?? input.size };
    return { input, format: lane === 0 ? format : laterFormat, range };
  });
}

/** The format of the lines that follow `head`, if they can be read without it. */
async function formatAfterHead(head: Buffer, format: Format, selection: FieldSelection): Promise<Format | undefined> {
  if (format.type === 'parquet') return undefined;
  if (format.type === 'json') return jsonLayoutOf(head) === 'lines' ? format : undefined;
  const rows = new RowCollector(selection);
  try {
    const reader = new DelimitedReader(format, rows);
    await reader.read(head.subarray(0, head.lastIndexOf(LINE_FEED) + 1), false);
    return rows.rowsRead > 0 ? { ...format, columns: reader.columns, skipHeaderRows: 0 } : undefined;
  } catch (error) {
    // Reading the whole file meets the same mistake, and reports it with its line.
    if (error instanceof DruidError) return undefined;
    throw error;
  }
}

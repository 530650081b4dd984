/** Chooses the reader for a format, and feeds it the bytes of one input. */
import type { Limits } from '../../base/limits.js';
import type { FieldSelection } from '../fields.js';
import { type ChunkOptions, type Chunks, chunksOf } from '../read/bytes.js';
import type { RowCollector } from '../read/row-collector.js';
import { openText, readLines } from '../read/text.js';
import type { Input } from '../source/input.js';
import { type Format, flatteningOf } from '../spec/spec.js';
import { readAvro } from './avro.js';
import { DelimitedReader } from './delimited.js';
import { jsonLayoutOf, readJsonDocuments } from './json-documents.js';
import { JsonLineReader } from './json-lines.js';
import { jsonLines, lineReader, regexLines, wholeLines } from './line-records.js';
import { readParquet } from './parquet/read.js';
import { RecordWriter } from './records.js';

export interface Decoding extends ChunkOptions {
  readonly input: Input;
  readonly format: Format;
  readonly selection: FieldSelection;
  readonly limits: Limits;
  readonly checkpoint: () => Promise<void>;
}

/** Gives false if a range ends inside a row. */
export async function decodeRows(rows: RowCollector, decoding: Decoding): Promise<boolean> {
  const records = await RecordWriter.open(rows, decoding.selection, flatteningOf(decoding.format)?.fields);
  try {
    return await readFormat(records, decoding);
  } finally {
    // After an error too, which is placed by the collector's line.
    records.flush();
  }
}

async function* bytesOf({ input, checkpoint, ...options }: Decoding): Chunks {
  for await (const chunk of chunksOf(input, options)) {
    yield chunk;
    await checkpoint();
  }
}

async function readFormat(records: RecordWriter, decoding: Decoding): Promise<boolean> {
  const { format, range, limits, checkpoint } = decoding;
  const { rows } = records;
  if (format.type === 'parquet' || format.type === 'avro') {
    if (format.type === 'parquet') await readParquet(decoding, format.binaryAsString, records);
    else await readAvro(bytesOf(decoding), format, records, limits, checkpoint);
    return true;
  }
  const { head, chunks } = await openText(bytesOf(decoding), rows);
  switch (format.type) {
    case 'delimited':
      return readLines(chunks, new DelimitedReader(format, rows), limits, range?.through !== undefined);
    case 'lines':
      return readLines(chunks, lineReader(wholeLines, records), limits);
    case 'regex':
      return readLines(chunks, lineReader(regexLines(format), records), limits);
    case 'json': {
      const isStrict = !format.features?.length;
      const layout = range ? 'lines' : jsonLayoutOf(head);
      if (layout === 'lines') {
        const isPlain = isStrict && !records.flattens;
        return readLines(
          chunks,
          isPlain ? new JsonLineReader(rows) : lineReader(jsonLines(format.features), records),
          limits,
        );
      }
      rows.findings.add(layout);
      await readJsonDocuments(chunks, records, format.features ?? [], limits);
      return true;
    }
  }
}

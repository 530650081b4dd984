import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';

const CHUNK_LENGTH = 1 << 20;

/** Writes rows in the format that the path names: `.csv` with a header, else JSON lines; gzipped if it ends in `.gz`. */
export async function writeRows(path: string, rows: Iterable<object>): Promise<void> {
  const text = chunks(/\.csv(\.gz)?$/.test(path) ? csvLines(rows) : jsonLines(rows));
  const file = createWriteStream(path);
  await (path.endsWith('.gz') ? pipeline(text, createGzip({ chunkSize: CHUNK_LENGTH }), file) : pipeline(text, file));
}

function* jsonLines(rows: Iterable<object>): Generator<string> {
  for (const row of rows) yield JSON.stringify(row);
}

function* csvLines(rows: Iterable<object>): Generator<string> {
  let needsHeader = true;
  for (const row of rows) {
    if (needsHeader) yield Object.keys(row).map(csvField).join(',');
    needsHeader = false;
    yield Object.values(row).map(csvField).join(',');
  }
}

function csvField(value: unknown): string {
  const text = String(value ?? '');
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A stream pays for each item that it passes on, so lines travel in bulk. */
function* chunks(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length >= CHUNK_LENGTH) {
      yield chunk;
      chunk = '';
    }
  }
  yield chunk;
}

/** The bytes of an input, decompressed, in chunks. */
import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { DruidError, invalidInput, messageOf } from '../../base/errors.js';
import { decompress } from '../codec/decompress.js';
import type { FileKind, Input } from '../source/input.js';
import { LINE_FEED } from './ascii.js';

/**
 * The lines after the one that holds byte `after`, through the one that holds byte `through`. Both count decompressed
 * bytes. Without one, the range goes to that end of the input. Of a Parquet file it has a like share of the rows.
 */
export interface LineRange {
  readonly after?: number;
  readonly through?: number;
}

export interface ChunkOptions {
  /** Which lines of the input to read, if not all. */
  readonly range?: LineRange;
  /** The largest buffer that a gzip file may be inflated into. A few are alive at once. */
  readonly mostBufferBytes?: number;
  /** Hears how many bytes of the file have gone into the range so far. */
  readonly onRead?: (bytes: number) => void;
}

/** A chunk may be written over as soon as the next is asked for. */
export type Chunks = AsyncIterable<Buffer>;

/** At zlib's default of 16 kB, handing chunks between threads takes three times as long as inflating them. */
const CHUNK_BYTES = 2 ** 20;

/** A gzip file is inflated from its start, whatever the range. */
export async function* chunksOf(
  input: Input,
  { range = {}, mostBufferBytes = CHUNK_BYTES, onRead }: ChunkOptions = {},
): Chunks {
  if (input.kind === 'inline') {
    yield* inChunks(Buffer.from(input.data));
    return;
  }
  const start = input.kind === 'plain' ? (range.after ?? 0) : 0;
  let bytesRead = 0;
  let bytesSkipped: number | undefined;
  const count = (bytes: number) => {
    bytesRead = bytes;
  };
  const chunks = fileChunks(input.path, input.kind, start, mostBufferBytes, count);
  try {
    for await (const chunk of within(range, chunks, start)) {
      bytesSkipped ??= range.after === undefined ? 0 : bytesRead;
      onRead?.(bytesRead - bytesSkipped);
      yield chunk;
    }
  } catch (error) {
    const isDamaged =
      input.kind !== 'plain' && !(error instanceof DruidError) && !(error as NodeJS.ErrnoException).syscall;
    const cause = isDamaged ? `it is cut short, damaged, or not ${input.kind}: ` : '';
    throw invalidInput('', `cannot read ${input.name}: ${cause}${messageOf(error)}`);
  }
}

function fileChunks(
  path: string,
  kind: FileKind,
  start: number,
  mostBufferBytes: number,
  onRead: (bytes: number) => void,
): Chunks {
  if (kind === 'plain') return plainChunks(path, start, onRead);
  return kind === 'gzip' ? inflatedChunks(path, mostBufferBytes, onRead) : decompress(path, kind, onRead);
}

/** `start` is the position of the first chunk. */
async function* within({ after, through }: LineRange, chunks: Chunks, start: number): Chunks {
  let position = start;
  let hasBegun = after === undefined;
  for await (const chunk of chunks) {
    const endOfLineAt = (byte = Number.POSITIVE_INFINITY) =>
      byte - position < chunk.length ? chunk.indexOf(LINE_FEED, Math.max(0, byte - position)) + 1 : 0;
    const from: number = hasBegun ? 0 : endOfLineAt(after);
    const to = endOfLineAt(through);
    hasBegun ||= from > 0;
    if (hasBegun) yield chunk.subarray(from, to || chunk.length);
    if (to > 0) return;
    position += chunk.length;
  }
}

/** Two buffers take turns to be filled and parsed. A new one for each chunk would keep the garbage collector busy. */
async function* plainChunks(path: string, start: number, onRead: (bytes: number) => void): Chunks {
  const file = await open(path);
  const buffers = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];
  let position = start;
  const readAhead = () => {
    // A pipe has no positions, and is only ever read from its start.
    const reading = file.read(buffers.reverse()[0], 0, CHUNK_BYTES, start === 0 ? null : position);
    // A failure is reported when its chunk is asked for.
    reading.catch(() => {});
    return reading;
  };
  try {
    for (let next = readAhead(); ;) {
      const { buffer, bytesRead } = await next;
      if (bytesRead === 0) return;
      position += bytesRead;
      next = readAhead();
      onRead(position - start);
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

/** zlib inflates the next piece of the file on another thread while the last is parsed, as long as it has room. */
async function* inflatedChunks(path: string, mostBufferBytes: number, onRead: (bytes: number) => void): Chunks {
  // Every few new buffers set off a full garbage collection, so a large file is inflated into few large ones.
  const chunkSize = Math.max(CHUNK_BYTES, Math.min(mostBufferBytes, (await stat(path)).size));
  const file = createReadStream(path, { highWaterMark: 2 * CHUNK_BYTES });
  const options = { chunkSize, highWaterMark: 8 * CHUNK_BYTES };
  try {
    // An error reaches whoever iterates the last stream.
    for await (const inflated of pipeline(file, createGunzip(options), () => {})) {
      onRead(file.bytesRead);
      yield* inChunks(inflated);
    }
  } finally {
    file.destroy();
  }
}

function* inChunks(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

export async function wholeOf(chunks: Chunks): Promise<ArrayBuffer> {
  const copies: Buffer<ArrayBuffer>[] = [];
  for await (const chunk of chunks) copies.push(Buffer.from(chunk));
  return new Blob(copies).arrayBuffer();
}

const HEAD_BYTES = 2 ** 16;

/** The first bytes, for telling what kind of file this is, and the chunks that follow them. */
export async function splitHead(chunks: Chunks): Promise<{ head: Buffer; rest: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const { done, value } = await iterator.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  return { head, rest: { [Symbol.asyncIterator]: () => iterator } };
}

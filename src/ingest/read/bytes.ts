/** The bytes of an input, decompressed, in chunks. */
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { invalidInput, messageOf } from '../../base/errors.js';
import type { Input } from '../source.js';
import { LINE_FEED } from './ascii.js';

/**
 * The lines after the one that holds byte `after`, through the one that holds byte `through`. Both count decompressed
 * bytes. Without one, the range goes to that end of the input.
 */
export interface LineRange {
  readonly after?: number;
  readonly through?: number;
}

export type Chunks = AsyncIterable<Buffer>;

/** At zlib's default of 16 kB, handing chunks between threads takes three times as long as inflating them. */
const CHUNK_BYTES = 2 ** 20;

/** `onRead` hears how many bytes of the file have gone into the range so far. A gzip file is inflated from its start. */
export async function* chunksOf(input: Input, range: LineRange = {}, onRead?: (bytes: number) => void): Chunks {
  if (input.kind === 'inline') {
    yield Buffer.from(input.data);
    return;
  }
  const start = input.kind === 'plain' ? (range.after ?? 0) : 0;
  const file = createReadStream(input.path, { start, highWaterMark: CHUNK_BYTES });
  let bytesSkipped: number | undefined;
  try {
    for await (const chunk of within(range, input.kind === 'gzip' ? gunzip(file) : file, start)) {
      bytesSkipped ??= range.after === undefined ? 0 : file.bytesRead;
      onRead?.(file.bytesRead - bytesSkipped);
      yield chunk;
    }
  } catch (error) {
    const isDamaged = (error as NodeJS.ErrnoException).code?.startsWith('Z_');
    const cause = isDamaged ? 'it is cut short, damaged, or not gzip: ' : '';
    throw invalidInput('', `cannot read ${input.name}: ${cause}${messageOf(error)}`);
  } finally {
    file.destroy();
  }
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

/** zlib inflates the next chunk on another thread while the last is parsed, as long as its buffer has room. */
function gunzip(file: NodeJS.ReadableStream): Chunks {
  const options = { chunkSize: CHUNK_BYTES, highWaterMark: 4 * CHUNK_BYTES };
  // An error reaches whoever iterates the last stream.
  return pipeline(file, createGunzip(options), () => {});
}

const HEAD_BYTES = 2 ** 16;

/** The first bytes, for telling what kind of file this is, and the chunks that follow them. */
export async function splitHead(chunks: Chunks): Promise<{ head: Buffer; rest: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const { done, value } = await iterator.next();
    if (done) break;
    head = head.length === 0 ? value : Buffer.concat([head, value]);
  }
  return { head, rest: { [Symbol.asyncIterator]: () => iterator } };
}

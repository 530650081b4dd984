/** The bytes of an input, decompressed, in chunks. */
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { invalidInput, messageOf } from '../../base/errors.js';
import type { Input } from '../source.js';

/** From `start` up to `end` of a plain file. Both are at the start of a line. */
export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

export type Chunks = AsyncIterable<Buffer>;

/** At zlib's default of 16 kB, handing chunks between threads takes three times as long as inflating them. */
const CHUNK_BYTES = 2 ** 20;

/** `onRead` hears how many bytes of the file have been taken so far. */
export async function* chunksOf(input: Input, range?: ByteRange, onRead?: (bytes: number) => void): Chunks {
  if (input.kind === 'inline') {
    yield Buffer.from(input.data);
    return;
  }
  const file = createReadStream(input.path, {
    start: range?.start,
    end: range && range.end - 1,
    highWaterMark: CHUNK_BYTES,
  });
  try {
    for await (const chunk of input.kind === 'gzip' ? gunzip(file) : file) {
      onRead?.(file.bytesRead);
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

/**
 * How an array is stored. Most lie in the file as they do in memory (little-endian), and are read straight into place. A
 * large one is made smaller where undoing that costs little beside the reading.
 */
import { promisify } from 'node:util';
import { constants, zstdCompress, zstdDecompressSync } from 'node:zlib';
import {
  ARRAY_KINDS,
  type ArrayKind,
  type ArrayKindName,
  bytesOf,
  type Scope,
  type TypedArray,
} from '../base/memory.js';
import { isPackable, type Packable, packNumbers, unpackNumbers } from './bit-packing.js';

/** Where some bytes are in a pack, and their CRC-32. */
export interface Extent {
  readonly offset: number;
  readonly length: number;
  readonly checksum: number;
}

export type Encoding =
  | { readonly type: 'plain' }
  | { readonly type: 'bits'; readonly decimals: number }
  /** With the stored length of each frame. */
  | { readonly type: 'zstd'; readonly frames: readonly number[] };

export interface Block extends Extent {
  readonly kind: ArrayKindName;
  /** The length of the array. */
  readonly count: number;
  readonly encoding: Encoding;
}

export interface Encoded {
  readonly bytes: Uint8Array;
  readonly encoding: Encoding;
}

/** A shorter array is done before the loops that would shrink it have been compiled. */
const SHORTEST_SHRUNK = 2 ** 16;
/** zlib cannot inflate into shared memory, and a frame of this size is copied there from the processor's cache. */
const FRAME_BYTES = 2 ** 19;

export function plain(array: TypedArray): Encoded {
  return { bytes: bytesOf(array), encoding: { type: 'plain' } };
}

export function inFewBits(array: TypedArray, scope: Scope): Encoded {
  const packed = array.length >= SHORTEST_SHRUNK && isPackable(array) ? packNumbers(array, scope) : undefined;
  return packed ? { bytes: packed.bytes, encoding: { type: 'bits', decimals: packed.decimals } } : plain(array);
}

export async function compressed(bytes: Uint8Array): Promise<Encoded> {
  if (bytes.length < SHORTEST_SHRUNK) return plain(bytes);
  const options = { params: { [constants.ZSTD_c_compressionLevel]: 1 }, chunkSize: FRAME_BYTES / 4 };
  const frames: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += FRAME_BYTES) {
    frames.push(await promisify(zstdCompress)(bytes.subarray(at, at + FRAME_BYTES), options));
  }
  const encoding = { type: 'zstd', frames: frames.map(({ length }) => length) } as const;
  const smaller = Buffer.concat(frames);
  return smaller.length < bytes.length / 2 ? { bytes: smaller, encoding } : plain(bytes);
}

function decompress(bytes: Uint8Array, frames: readonly number[], target: Uint8Array): void {
  let [start, filled] = [0, 0];
  for (const length of frames) {
    // With a byte to spare, zlib makes no second buffer.
    const frame = zstdDecompressSync(bytes.subarray(start, start + length), { chunkSize: FRAME_BYTES + 1 });
    target.set(frame, filled);
    start += length;
    filled += frame.length;
  }
}

export function bytesInMemory({ kind, count }: Block): number {
  return count * ARRAY_KINDS[kind].BYTES_PER_ELEMENT;
}

/** `read` fills its target with the block's stored bytes. */
export function decodeBlock(block: Block, read: (target: Uint8Array) => void, owner: Scope): TypedArray {
  const { encoding } = block;
  const array = owner.allocate(ARRAY_KINDS[block.kind] as ArrayKind, block.count);
  if (encoding.type === 'plain') {
    read(bytesOf(array));
    return array;
  }
  using scratch = owner.child();
  const bytes = scratch.allocate(Uint8Array, block.length);
  read(bytes);
  if (encoding.type === 'bits') unpackNumbers({ bytes, decimals: encoding.decimals }, array as Packable);
  else decompress(bytes, encoding.frames, bytesOf(array));
  return array;
}

/**
 * The two containers that the rest of a version 9 segment is made of. Their own numbers are big-endian.
 *
 * A list of byte strings, here null and "ab":
 *
 *     01 01  00000016  00000002  00000004 0000000a  ffffffff  00000000 6162
 *     |  |   |         count     where each ends    null      not null, and the bytes
 *     |  |   how many bytes follow
 *     |  whether the items are sorted, so that Druid may search them
 *     version
 */
import { zstdCompressSync } from 'node:zlib';
import { limitExceeded } from '../../base/errors.js';
import { bytesOf, type TypedArray } from '../../base/memory.js';

export const NULL_ITEM = -1;
/** Druid maps a file as one Java buffer. */
export const MOST_FILE_BYTES = 2 ** 31 - 1;

const LIST_VERSION = 1;
const LIST_HEADER_BYTES = 10;
const BYTES_BEFORE_COUNT = 6;
const BLOCKS_VERSION = 2;
const BLOCK_BYTES = 2 ** 16;
const ZSTD = 2;

export interface Items {
  /** In bytes, or `NULL_ITEM`. */
  readonly sizes: Int32Array;
  /** `target` is all zeros from `at` on. Its methods are several times as quick as a `Buffer`'s. */
  write(index: number, target: DataView, at: number): void;
}

export function indexedList({ sizes, write }: Items, { isSorted = false } = {}): Buffer {
  const start = LIST_HEADER_BYTES + 4 * sizes.length;
  let length = start;
  for (let index = 0; index < sizes.length; index++) length += 4 + Math.max(0, sizes[index]);
  checkFileSize(length);
  const list = new DataView(new ArrayBuffer(length));
  list.setUint8(0, LIST_VERSION);
  list.setUint8(1, Number(isSorted));
  list.setInt32(2, length - BYTES_BEFORE_COUNT);
  list.setInt32(BYTES_BEFORE_COUNT, sizes.length);
  for (let index = 0, at = start; index < sizes.length; index++) {
    if (sizes[index] === NULL_ITEM) list.setInt32(at, NULL_ITEM);
    else write(index, list, at + 4);
    at += 4 + Math.max(0, sizes[index]);
    list.setInt32(LIST_HEADER_BYTES + 4 * index, at - start);
  }
  return Buffer.from(list.buffer);
}

export function listOfBuffers(buffers: readonly (Buffer | null)[]): Buffer {
  return indexedList({
    sizes: Int32Array.from(buffers, (buffer) => buffer?.length ?? NULL_ITEM),
    write: (index, target, at) => buffers[index]?.copy(new Uint8Array(target.buffer), at),
  });
}

/**
 * Little-endian numbers in blocks of 64 KiB, which a query decompresses one at a time. Dictionary codes state their
 * width, while that of any other number follows from its column's type.
 */
export function compressedBlocks(values: TypedArray, { statesWidth = false } = {}): Buffer[] {
  const width = values.BYTES_PER_ELEMENT;
  const bytes = bytesOf(values);
  const blocks: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    blocks.push(zstdCompressSync(bytes.subarray(at, at + BLOCK_BYTES)));
  }
  return [
    statesWidth ? Buffer.of(BLOCKS_VERSION, width) : Buffer.of(BLOCKS_VERSION),
    int32(values.length),
    int32(BLOCK_BYTES / width),
    Buffer.of(ZSTD),
    listOfBuffers(blocks),
  ];
}

export function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

/** The parts, after their total length. */
export function withLength(...parts: Buffer[]): Buffer[] {
  return [int32(lengthOfParts(parts)), ...parts];
}

export function lengthOfParts(parts: readonly Buffer[]): number {
  return parts.reduce((total, part) => total + part.length, 0);
}

export function checkFileSize(bytes: number): void {
  if (bytes <= MOST_FILE_BYTES) return;
  throw limitExceeded("A segment would take more than 2 GiB in Druid's format; put fewer rows in each segment");
}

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
  readonly count: number;
  /** In bytes, or `NULL_ITEM`. */
  sizeOf(index: number): number;
  /** `target` is all zeros from `at` on. */
  write(index: number, target: Buffer, at: number): void;
}

export function indexedList(items: Items, { isSorted = false } = {}): Buffer {
  const sizes = new Int32Array(items.count).map((_, index) => items.sizeOf(index));
  const start = LIST_HEADER_BYTES + 4 * items.count;
  const length = sizes.reduce((total, size) => total + 4 + Math.max(0, size), start);
  checkFileSize(length);
  const list = Buffer.alloc(length);
  list.set([LIST_VERSION, Number(isSorted)]);
  list.writeInt32BE(length - BYTES_BEFORE_COUNT, 2);
  list.writeInt32BE(items.count, BYTES_BEFORE_COUNT);
  for (let index = 0, at = start; index < items.count; index++) {
    if (sizes[index] === NULL_ITEM) list.writeInt32BE(NULL_ITEM, at);
    else items.write(index, list, at + 4);
    at += 4 + Math.max(0, sizes[index]);
    list.writeInt32BE(at - start, LIST_HEADER_BYTES + 4 * index);
  }
  return list;
}

export function listOfBuffers(buffers: readonly (Buffer | null)[]): Buffer {
  return indexedList({
    count: buffers.length,
    sizeOf: (index) => buffers[index]?.length ?? NULL_ITEM,
    write: (index, target, at) => buffers[index]?.copy(target, at),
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

/**
 * Process-wide shared memory. Node does not reliably free a SharedArrayBuffer that a worker has seen, so a few large
 * ones are kept for ever and handed out in blocks. Pages cost nothing until they are touched.
 */
import { limitExceeded } from './errors.js';

export interface Block {
  readonly arena: number;
  offset: number;
  length: number;
}

/** Blocks start on a cache line, so that two threads never write to the same one. */
const ALIGNMENT = 64;
const FIRST_ARENA_BYTES = 2 ** 28;
/** Generated loops index an arena with 32-bit signed integers. */
const LARGEST_ARENA_BYTES = 2 ** 31 - ALIGNMENT;

const buffers: SharedArrayBuffer[] = [];
/** The free blocks of each arena, in address order. */
const freeLists: Block[][] = [];

export function arenaBuffers(): readonly SharedArrayBuffer[] {
  return buffers;
}

/** Lets a worker see the arenas that the main thread has made. Workers never allocate. */
export function adoptArenas(shared: readonly SharedArrayBuffer[]): void {
  buffers.push(...shared.slice(buffers.length));
}

export function alignedLength(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / ALIGNMENT)) * ALIGNMENT;
}

/** Takes the lowest block that fits, which keeps reusing the pages that are already resident. */
export function allocateBlock(bytes: number): Block {
  const length = alignedLength(bytes);
  if (length > LARGEST_ARENA_BYTES) throw limitExceeded('A single column or table would take more than 2 GiB');
  for (const freeList of freeLists) {
    const index = freeList.findIndex((free) => free.length >= length);
    if (index < 0) continue;
    const free = freeList[index];
    const block = { arena: free.arena, offset: free.offset, length };
    free.offset += length;
    free.length -= length;
    if (free.length === 0) freeList.splice(index, 1);
    return block;
  }
  addArena(length);
  return allocateBlock(length);
}

export function freeBlock(block: Block): void {
  const freeList = freeLists[block.arena];
  let index = freeList.findIndex((free) => free.offset > block.offset);
  if (index < 0) index = freeList.length;
  freeList.splice(index, 0, block);
  joinWithNext(freeList, index);
  if (index > 0) joinWithNext(freeList, index - 1);
}

function joinWithNext(freeList: Block[], index: number): void {
  const block = freeList[index];
  const next = freeList.at(index + 1);
  if (next?.offset !== block.offset + block.length) return;
  block.length += next.length;
  freeList.splice(index + 1, 1);
}

function addArena(leastBytes: number): void {
  const length = Math.min(LARGEST_ARENA_BYTES, Math.max(leastBytes, FIRST_ARENA_BYTES * 8 ** buffers.length));
  const buffer = new SharedArrayBuffer(length);
  freeLists.push([{ arena: buffers.length, offset: 0, length }]);
  buffers.push(buffer);
}

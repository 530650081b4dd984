/**
 * Sets of row numbers in the portable format of Roaring bitmaps, which is little-endian. The rows that share their upper
 * 16 bits form a container, which holds their lower 16 as a sorted array or, when that would be larger, as a bit each.
 *
 * A set is `rows` from `from` up to `to`, in ascending order, so a column's thousands of small sets allocate nothing.
 */
const COOKIE_WITHOUT_RUNS = 12346;
const HEADER_BYTES = 8;
/** Its key, its count and its offset. */
const BYTES_ABOUT_CONTAINER = 8;
const BITSET_BYTES = 2 ** 13;

export function roaringSize(rows: Int32Array, from: number, to: number): number {
  let size = HEADER_BYTES;
  for (let start = from, end = from; start < to; start = end) {
    end = containerEnd(rows, start, to);
    size += BYTES_ABOUT_CONTAINER + Math.min(BITSET_BYTES, 2 * (end - start));
  }
  return size;
}

/** `target` must be all zeros from `base` on. */
export function writeRoaring(rows: Int32Array, from: number, to: number, target: Buffer, base: number): void {
  let count = 0;
  for (let start = from; start < to; start = containerEnd(rows, start, to)) count++;
  target.writeUInt32LE(COOKIE_WITHOUT_RUNS, base);
  target.writeUInt32LE(count, base + 4);

  const keys = base + HEADER_BYTES;
  const offsets = keys + 4 * count;
  let at = offsets + 4 * count;
  for (let container = 0, start = from; container < count; container++) {
    const end = containerEnd(rows, start, to);
    target.writeUInt16LE(rows[start] >>> 16, keys + 4 * container);
    target.writeUInt16LE(end - start - 1, keys + 4 * container + 2);
    target.writeUInt32LE(at - base, offsets + 4 * container);
    if (2 * (end - start) <= BITSET_BYTES) {
      for (let i = start; i < end; i++) at = target.writeUInt16LE(rows[i] & 0xffff, at);
    } else {
      for (let i = start; i < end; i++) target[at + ((rows[i] & 0xffff) >> 3)] |= 1 << (rows[i] & 7);
      at += BITSET_BYTES;
    }
    start = end;
  }
}

function containerEnd(rows: Int32Array, start: number, to: number): number {
  let end = start + 1;
  while (end < to && rows[end] >>> 16 === rows[start] >>> 16) end++;
  return end;
}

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
export function writeRoaring(rows: Int32Array, from: number, to: number, target: DataView, base: number): void {
  let count = 0;
  for (let start = from; start < to; start = containerEnd(rows, start, to)) count++;
  target.setUint32(base, COOKIE_WITHOUT_RUNS, true);
  target.setUint32(base + 4, count, true);

  const keys = base + HEADER_BYTES;
  const offsets = keys + 4 * count;
  let at = offsets + 4 * count;
  for (let container = 0, start = from; container < count; container++) {
    const end = containerEnd(rows, start, to);
    target.setUint16(keys + 4 * container, rows[start] >>> 16, true);
    target.setUint16(keys + 4 * container + 2, end - start - 1, true);
    target.setUint32(offsets + 4 * container, at - base, true);
    if (2 * (end - start) <= BITSET_BYTES) {
      for (let i = start; i < end; i++, at += 2) target.setUint16(at, rows[i] & 0xffff, true);
    } else {
      const bits = new Uint8Array(target.buffer, target.byteOffset + at, BITSET_BYTES);
      for (let i = start; i < end; i++) bits[(rows[i] & 0xffff) >> 3] |= 1 << (rows[i] & 7);
      at += BITSET_BYTES;
    }
    start = end;
  }
}

function containerEnd(rows: Int32Array, start: number, to: number): number {
  if (rows[to - 1] >>> 16 === rows[start] >>> 16) return to;
  let end = start + 1;
  while (end < to && rows[end] >>> 16 === rows[start] >>> 16) end++;
  return end;
}

/** Finds the strings of a page, and leaves them where they lie. */
import { isUtf8 } from 'node:buffer';
import { check, type Library } from './file.js';
import { readerOf } from './runs.js';

export const LENGTH_BYTES = 4;
const OVERRUN = 'a string runs past its page';

export interface Spans {
  readonly bytes: Uint8Array;
  /** One more than there are strings. */
  readonly starts: Int32Array;
  /** How many bytes lie between a string and the next. */
  readonly gap: number;
}

/** Each string follows its length. */
export function plainSpans(bytes: Uint8Array, count: number): Spans {
  const { view } = readerOf(bytes);
  const starts = new Int32Array(count + 1);
  let at = 0;
  for (let i = 0; i < count; i++) {
    starts[i] = at + LENGTH_BYTES;
    at += LENGTH_BYTES + view.getUint32(at, true);
  }
  check(at <= bytes.length, OVERRUN);
  starts[count] = at + LENGTH_BYTES;
  return { bytes, starts, gap: LENGTH_BYTES };
}

/** All the lengths come first. */
export function deltaSpans(bytes: Uint8Array, count: number, library: Library): Spans {
  const reader = readerOf(bytes);
  const starts = new Int32Array(count + 1);
  library.deltaBinaryUnpack(reader, count, starts.subarray(1));
  starts[0] = reader.offset;
  for (let i = 1; i <= count; i++) {
    const end = starts[i - 1] + (starts[i] >>> 0);
    check(end <= bytes.length, OVERRUN);
    starts[i] = end;
  }
  return { bytes, starts, gap: 0 };
}

/** Checks all the strings in one call, for which it overwrites the lengths between them with zeros. */
export function areUtf8({ bytes, starts, gap }: Spans): boolean {
  const { view } = readerOf(bytes);
  const count = starts.length - 1;
  for (let i = 1; i < count; i++) {
    if (gap > 0) view.setUint32(starts[i] - gap, 0);
    // Without a gap, one string might end with the first half of a character and the next begin with the rest.
    else if (starts[i] < starts[count] && (bytes[starts[i]] & 0xc0) === 0x80) return false;
  }
  return isUtf8(bytes.subarray(starts[0], starts[count] - gap));
}

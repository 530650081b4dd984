import { DOT, MINUS, NINE, ZERO } from './ascii.js';

/** A double holds this many digits and their power of ten exactly, so one division rounds correctly. */
const MOST_DIGITS = 15;

/** Reads numbers such as `-12` and `0.5` from bytes, and allocates nothing. */
export class PlainNumber {
  value = 0.5;
  isDouble = false;

  /** Gives the end of the number, or -1 for a spelling that needs care: `007`, `-0`, `1.` or many digits. */
  read(bytes: Uint8Array, start: number): number {
    const first = bytes[start] === MINUS ? start + 1 : start;
    let at = first;
    let digits = 0;
    let scale = 1;
    for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) digits = digits * 10 + (bytes[at] - ZERO);
    if (at === first || (bytes[first] === ZERO && at > first + 1)) return -1;
    this.isDouble = bytes[at] === DOT;
    if (this.isDouble) {
      for (at++; bytes[at] >= ZERO && bytes[at] <= NINE; at++) {
        digits = digits * 10 + (bytes[at] - ZERO);
        scale *= 10;
      }
      if (scale === 1) return -1;
    }
    if (at - first > MOST_DIGITS || (first > start && digits === 0)) return -1;
    this.value = (first > start ? -digits : digits) / scale;
    return at;
  }
}

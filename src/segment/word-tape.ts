/**
 * Byte strings laid end to end on 32-bit words, so that they are copied, hashed and compared four bytes at a time.
 * A record is a word that starts as its hash, its length in bytes, and then its bytes, padded with zeros to a whole word.
 */
import { limitExceeded } from '../base/errors.js';

export const LENGTH = 1;
export const BODY = 2;
/** No record is at 0, which can so stand for none. */
export const FIRST_RECORD = 1;

const MOST_WORDS = 2 ** 29 - 32;
const LONGEST_COPY_BY_LOOP = 64;

/** 2^32 divided by the golden ratio. Multiplying by it stirs every bit into the high ones. */
const STIR = 0x9e3779b1 | 0;

function stir(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ word, STIR);
}

export function wordsIn(byteCount: number): number {
  return (byteCount + 3) >> 2;
}

export class WordTape {
  words = new Int32Array(256);
  bytes = Buffer.from(this.words.buffer);
  private view = new DataView(this.words.buffer);
  /** The word after the last record that was kept. Lowering it forgets records. */
  end = FIRST_RECORD;
  /** The bytes of the record that is being written are from `draftStart` up to here. */
  draftEnd = 0;
  /** A draft that was copied in one go is hashed on the way. This is its hash, if it ends at `hashedEnd`. */
  private draftHash = 0;
  private hashedEnd = 0;

  get draftStart(): number {
    return (this.end + BODY) << 2;
  }

  /** Starts a record of at most `mostBytes`, in place of any that was not kept. */
  begin(mostBytes: number): void {
    this.reserve(mostBytes);
    this.draftEnd = this.draftStart;
    this.hashedEnd = 0;
  }

  push(byte: number): void {
    this.bytes[this.draftEnd++] = byte;
  }

  /** Starts a record with these bytes. */
  write(source: Uint8Array, start = 0, end = source.length): void {
    this.begin(end - start);
    const { bytes, draftEnd } = this;
    if (end - start > LONGEST_COPY_BY_LOOP) bytes.set(source.subarray(start, end), draftEnd);
    else for (let from = start, to = draftEnd; from < end; from++, to++) bytes[to] = source[from];
    this.draftEnd += end - start;
  }

  /** Like `write`, but a word at a time, and hashed on the way. */
  copy(source: DataView, start: number, end: number): void {
    this.begin(end - start);
    const { words } = this;
    let to = this.end + BODY;
    let hash = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = source.getInt32(at, true);
      words[to++] = word;
      hash = stir(hash, word);
    }
    let rest = 0;
    if (at + 4 <= source.byteLength) rest = source.getInt32(at, true) & ((1 << ((end - at) << 3)) - 1);
    else for (let last = end - 1; last >= at; last--) rest = (rest << 8) | source.getUint8(last);
    words[to] = rest;
    this.draftHash = stir(hash, rest);
    this.hashedEnd = this.draftEnd += end - start;
  }

  /**
   * Copies up to the first byte that is a control character or one of two ASCII characters, and gives its position.
   * There must be such a byte in `source`, and three more after it.
   */
  copyUntil(source: DataView, start: number, stop: number, otherStop: number): number {
    const { view } = this;
    const stops = Math.imul(stop, 0x01010101);
    const otherStops = Math.imul(otherStop, 0x01010101);
    const shift = (this.draftEnd - start) | 0;
    let hash = 0;
    for (let at = start; ; at = (at + 4) | 0) {
      const word = source.getInt32(at, true);
      view.setInt32((at + shift) | 0, word, true);
      // Subtracting from all four bytes at once sets the top bit of an ASCII byte only if that one was too small.
      const borrows = ((word ^ stops) - 0x01010101) | ((word ^ otherStops) - 0x01010101) | (word - 0x20202020);
      const found = borrows & ~word & 0x80808080;
      if (found === 0) {
        hash = stir(hash, word);
        continue;
      }
      const bitsBeforeStop = (31 - Math.clz32(found & -found)) & ~7;
      const end = at + (bitsBeforeStop >> 3);
      this.draftHash = stir(hash, word & ((1 << bitsBeforeStop) - 1));
      this.hashedEnd = this.draftEnd === this.draftStart ? end + shift : 0;
      this.draftEnd = end + shift;
      return end;
    }
  }

  /** Completes the record and gives its position. The next `begin` writes over it. */
  close(): number {
    const record = this.end;
    this.view.setInt32(this.draftEnd, 0, true);
    this.words[record] = this.hashedEnd === this.draftEnd ? this.draftHash : this.hashOfDraft();
    this.words[record + LENGTH] = this.draftEnd - this.draftStart;
    return record;
  }

  /** Covers the word that holds the end, even if all of that is padding. */
  private hashOfDraft(): number {
    let hash = 0;
    for (let at = this.end + BODY; at <= this.draftEnd >> 2; at++) hash = stir(hash, this.words[at]);
    return hash;
  }

  /** Like `close`, but the record stays. */
  keep(): number {
    const record = this.close();
    this.end = wordsIn(this.draftEnd);
    return record;
  }

  /** Keeps a copy of a record of another tape, and gives its position. */
  keepCopy(source: Int32Array, record: number): number {
    const length = source[record + LENGTH];
    this.reserve(length);
    const { words, end } = this;
    const count = BODY + wordsIn(length);
    for (let i = LENGTH; i < count; i++) words[end + i] = source[record + i];
    this.end += count;
    return end;
  }

  private reserve(byteCount: number): void {
    // Writes run up to a word past the end of a record.
    const needed = this.end + BODY + (byteCount >>> 2) + 2;
    if (needed > this.words.length) this.grow(needed);
  }

  /** Pages that are never written cost nothing, so a long stride saves copying and wastes no memory. */
  private grow(needed: number): void {
    if (needed > MOST_WORDS) {
      throw limitExceeded('The distinct values of one column take more than 2 GiB; load the data in several tasks');
    }
    const words = new Int32Array(Math.min(MOST_WORDS, needed * 4));
    words.set(this.words.subarray(0, this.end));
    this.words = words;
    this.bytes = Buffer.from(words.buffer);
    this.view = new DataView(words.buffer);
  }
}

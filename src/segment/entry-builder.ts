/** Collects the distinct values of a column straight from bytes. This is the inner loop of every load. */
import { limitExceeded } from '../base/errors.js';
import { copyBytes, type Recoded, sortEntries } from './entry-order.js';

const MOST_BYTES = 2 ** 31 - 128;

/** FNV-1a, which a tokenizer can compute while it looks for the end of a value. */
export const HASH_START = 0x811c9dc5 | 0;

export function hashByte(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x01000193);
}

export class EntryBuilder {
  /** Counts the null entry. */
  size = 1;
  private offsets = new Int32Array(64);
  private bytes = new Uint8Array(1024);
  /** Open addressing. A slot is a hash and a code side by side, so a miss touches one cache line. */
  private slots = new Int32Array(2 * 64);

  add(source: Uint8Array, start = 0, end = source.length): number {
    let hash = HASH_START;
    for (let i = start; i < end; i++) hash = hashByte(hash, source[i]);
    return this.addHashed(source, start, end, hash);
  }

  /** The code of these bytes, in order of first appearance. */
  addHashed(source: Uint8Array, start: number, end: number, hash: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    for (let slot = firstSlot(hash) & mask; ; slot = (slot + 2) & mask) {
      const code = slots[slot + 1];
      if (code === 0) return this.append(source, start, end, hash, slot);
      if (slots[slot] === hash && this.matches(code, source, start, end)) return code;
    }
  }

  /** The entries in sorted order, and the final code of each code that `add` gave. */
  finish(): Recoded {
    const offsets = this.offsets.subarray(0, this.size + 1);
    return sortEntries({ offsets, bytes: this.bytes.subarray(0, offsets[this.size]) });
  }

  private matches(code: number, source: Uint8Array, start: number, end: number): boolean {
    const { bytes, offsets } = this;
    let at = offsets[code];
    if (offsets[code + 1] - at !== end - start) return false;
    for (let i = start; i < end; i++, at++) {
      if (bytes[at] !== source[i]) return false;
    }
    return true;
  }

  private append(source: Uint8Array, start: number, end: number, hash: number, slot: number): number {
    const code = this.size++;
    const at = this.offsets[code];
    if (at + end - start > this.bytes.length) this.growBytes(at + end - start);
    this.offsets[code + 1] = copyBytes(source, start, end, this.bytes, at);
    this.slots[slot] = hash;
    this.slots[slot + 1] = code;
    if (this.size * 4 > this.slots.length) this.growSlots();
    return code;
  }

  private growBytes(needed: number): void {
    if (needed > MOST_BYTES) {
      throw limitExceeded('The distinct values of one column take more than 2 GiB; load the data in several tasks');
    }
    const bytes = new Uint8Array(Math.min(MOST_BYTES, Math.max(needed, this.bytes.length * 2)));
    bytes.set(this.bytes);
    this.bytes = bytes;
  }

  private growSlots(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = firstSlot(old[from]) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
    const offsets = new Int32Array(slots.length / 4 + 4);
    offsets.set(this.offsets);
    this.offsets = offsets;
  }
}

/** The low bits of FNV depend only on the low bits of each byte, so the high ones are folded in. */
function firstSlot(hash: number): number {
  return (hash ^ (hash >>> 15)) << 1;
}

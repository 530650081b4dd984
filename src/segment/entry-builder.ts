/** Collects the distinct values of a column straight from bytes. This is the inner loop of every load. */
import { type Recoded, sortRecords } from './entry-order.js';
import { BODY, LENGTH, WordTape, wordsIn } from './word-tape.js';

const FIRST_SLOT_BITS = 6;
/** A table with more entries than this does not stay in the processor's cache. */
const MOST_CACHED_ENTRIES = 2 ** 11;

/** Few enough that the processor still knows their pages when it comes back to them. */
const LOOKUPS_AT_ONCE = 32;

const scratch = new WordTape();

export class EntryBuilder {
  /** Counts the null entry. */
  size = 1;
  /** The first word of each record is its code. */
  private readonly entries = new WordTape();
  /** Open addressing. A slot is a hash and the position of a record side by side, so a miss touches one cache line. */
  private slots = new Int32Array(2 << FIRST_SLOT_BITS);
  private hashShift = 32 - FIRST_SLOT_BITS;

  get byteLength(): number {
    return this.entries.end * Int32Array.BYTES_PER_ELEMENT;
  }

  /** The code of these bytes, in order of first appearance. */
  add(source: Uint8Array, start = 0, end = source.length): number {
    scratch.write(source, start, end);
    const record = scratch.close();
    return this.codeOf(scratch.words, record);
  }

  /** Replaces each of the first `count` positions of records in `words` with its code. */
  addAll(words: Int32Array, records: Int32Array, count: number): void {
    for (let from = 0; from < count; from += LOOKUPS_AT_ONCE) {
      const to = Math.min(count, from + LOOKUPS_AT_ONCE);
      if (this.size > MOST_CACHED_ENTRIES) this.prefetch(words, records, from, to);
      for (let i = from; i < to; i++) records[i] = this.codeOf(words, records[i]);
    }
  }

  /** The entries in sorted order, and the final code of each code that `add` gave. */
  finish(): Recoded {
    return sortRecords(this.entries, this.size);
  }

  /**
   * Reads what the lookups will read. A lookup waits for each of its cache misses in turn, while in a loop with no
   * branches the processor has many under way at once. The result goes to an unused word, or the loop would be dropped.
   */
  private prefetch(words: Int32Array, records: Int32Array, from: number, to: number): void {
    const { slots, hashShift } = this;
    const entries = this.entries.words;
    let seen = 0;
    for (let i = from; i < to; i++) seen ^= slots[(words[records[i]] >>> hashShift) << 1];
    for (let i = from; i < to; i++) {
      const hash = words[records[i]];
      const slot = (hash >>> hashShift) << 1;
      // A lookup reads the entry only if the hashes agree, which is when their difference has 32 leading zeros.
      const agrees = -(Math.clz32(slots[slot] ^ hash) >> 5);
      const entry = slots[slot + 1] & agrees;
      const lastWord = Math.min(entry + LENGTH + (wordsIn(words[records[i] + LENGTH]) & agrees), entries.length - 1);
      seen ^= entries[entry] ^ entries[lastWord];
    }
    entries[0] = seen;
  }

  private codeOf(words: Int32Array, record: number): number {
    const { slots } = this;
    const hash = words[record];
    const entries = this.entries.words;
    for (let slot = (hash >>> this.hashShift) << 1; ; slot = (slot + 2) & (slots.length - 1)) {
      const entry = slots[slot + 1];
      if (entry === 0) return this.append(words, record, hash, slot);
      if (slots[slot] === hash && areEqual(words, record, entries, entry)) return entries[entry];
    }
  }

  private append(words: Int32Array, record: number, hash: number, slot: number): number {
    const code = this.size++;
    const entry = this.entries.keepCopy(words, record);
    this.entries.words[entry] = code;
    this.slots[slot] = hash;
    this.slots[slot + 1] = entry;
    if (this.size * 4 > this.slots.length) this.growSlots();
    return code;
  }

  private growSlots(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    const hashShift = --this.hashShift;
    // A page that is read before it is written is faulted in twice.
    this.slots = slots.fill(0);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] >>> hashShift) << 1;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}

function areEqual(left: Int32Array, leftRecord: number, right: Int32Array, rightRecord: number): boolean {
  const count = BODY + wordsIn(left[leftRecord + LENGTH]);
  for (let i = LENGTH; i < count; i++) {
    if (left[leftRecord + i] !== right[rightRecord + i]) return false;
  }
  return true;
}

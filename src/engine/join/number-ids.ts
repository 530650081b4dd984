/** Gives numbers small ids. A `Map` would box each number, and holds only 16 million. */

export const NO_MATCH = -1;

export interface NumberIds {
  /** Every id is below this. */
  readonly count: number;
  add(value: number): number;
  /** It may give an id for a number that was never added, but never that of another number. */
  find(value: number): number;
}

/** A range this much wider than its rows still costs less than hashing them. */
const MOST_IDS_PER_ROW = 8;
const ALWAYS_DENSE_IDS = 2 ** 16;

/** For at most `capacity` numbers, which are whole and within `range` if there is one. */
export function numberIds(capacity: number, range?: { readonly min: number; readonly max: number }): NumberIds {
  const isDense = range && range.max - range.min < Math.max(ALWAYS_DENSE_IDS, capacity * MOST_IDS_PER_ROW);
  return isDense ? new DenseIds(range.min, range.max - range.min + 1) : new HashedIds(capacity);
}

class DenseIds implements NumberIds {
  constructor(
    private readonly least: number,
    readonly count: number,
  ) {}

  add(value: number): number {
    return value - this.least;
  }

  find(value: number): number {
    const id = value - this.least;
    return id >= 0 && id < this.count && Number.isInteger(value) ? id : NO_MATCH;
  }
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

class HashedIds implements NumberIds {
  count = 0;
  /** An id, or `NO_MATCH` when the slot is free. At most half are taken. */
  private readonly slots: Int32Array;
  private readonly values: Float64Array;

  constructor(capacity: number) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * capacity + 2))).fill(NO_MATCH);
    this.values = new Float64Array(capacity);
  }

  add(value: number): number {
    const slot = this.slotOf(value);
    if (this.slots[slot] === NO_MATCH) {
      this.values[this.count] = value;
      this.slots[slot] = this.count++;
    }
    return this.slots[slot];
  }

  find(value: number): number {
    return this.slots[this.slotOf(value)];
  }

  private slotOf(value: number): number {
    const { slots, values } = this;
    const mask = slots.length - 1;
    // Adding zero turns -0 into 0.
    double[0] = value + 0;
    const mixed = Math.imul(halves[0] ^ Math.imul(halves[1], 0x9e3779b1), 0x85ebca6b);
    let slot = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> Math.clz32(mask);
    for (; slots[slot] !== NO_MATCH; slot = (slot + 1) & mask) {
      const other = values[slots[slot]];
      if (other === value || (Number.isNaN(other) && Number.isNaN(value))) break;
    }
    return slot;
  }
}

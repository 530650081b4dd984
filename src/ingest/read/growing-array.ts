/** The values of a column so far, on the heap. They arrive a block at a time, and a later block may need a wider array. */
import { type ArrayKind, kindOf, type TypedArray } from '../../base/memory.js';

/** Pages that are never written cost nothing, so a long stride saves copying and wastes no memory. */
const GROWTH = 8;

export class GrowingArray<T extends TypedArray> {
  private array: T;
  private length = 0;

  /** `blank` is the value of the rows that no block covers. */
  constructor(
    kind: ArrayKind<T>,
    private readonly blank = 0,
  ) {
    this.array = onHeap(kind, 0);
  }

  get isEmpty(): boolean {
    return this.length === 0;
  }

  put(firstRow: number, block: TypedArray, kind: ArrayKind<T> = kindOf(this.array)): void {
    const end = firstRow + block.length;
    if (end > this.array.length || kind !== kindOf(this.array)) this.moveTo(onHeap(kind, end * GROWTH));
    this.blankUpTo(firstRow);
    (this.array as Float64Array).set(block as Float64Array, firstRow);
    this.length = end;
  }

  /** Leaves this empty. */
  take(rowCount: number): T {
    const kind = kindOf(this.array);
    if (rowCount > this.array.length) this.moveTo(onHeap(kind, rowCount));
    this.blankUpTo(rowCount);
    const values = this.array.subarray(0, rowCount) as T;
    this.array = onHeap(kind, 0);
    this.length = 0;
    return values;
  }

  private blankUpTo(row: number): void {
    if (this.blank !== 0) (this.array as Float64Array).fill(this.blank, this.length, row);
  }

  private moveTo(larger: T): void {
    (larger as Float64Array).set(this.array.subarray(0, this.length) as Float64Array);
    this.array = larger;
  }
}

function onHeap<T extends TypedArray>(kind: ArrayKind<T>, length: number): T {
  return new (kind as unknown as new (length: number) => T)(length);
}

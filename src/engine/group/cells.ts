/** The numeric state of an aggregation: for each lane and each slot, a few doubles side by side. */
import type { Scope } from '../../base/memory.js';
import { plus } from '../../expression/code.js';

/** Gives the text of one cell of a slot. */
export type CellText = (cell: number) => string;

/** The statement, for the rows whose weight is not 0. */
export function guarded(weight: string, statement: string): string {
  return weight === '1' ? statement : `if (${weight} !== 0) ${statement}`;
}

export class CellLayout {
  /** What each cell starts at. */
  readonly identities: number[] = [];
  private readonly cellsByKey = new Map<string, number>();
  /** Statements that add one row. */
  readonly updates: ((cell: CellText) => string)[] = [];
  /** Statements that add a later lane's cells. */
  readonly merges: ((cell: CellText, other: CellText) => string)[] = [];

  get width(): number {
    return this.identities.length;
  }

  add(identity: number): number {
    return this.identities.push(identity) - 1;
  }

  /** A cell that adds up `amount`. Folds that ask for the same amount share it. */
  total(amount: string): number {
    const shared = this.cellsByKey.get(amount);
    if (shared !== undefined) return shared;
    const index = this.add(0);
    this.cellsByKey.set(amount, index);
    this.updates.push((cell) => `${cell(index)} = ${plus(cell(index), amount)};`);
    this.merges.push((cell, other) => `${cell(index)} = ${plus(cell(index), other(index))};`);
    return index;
  }

  /** Whether every update adds to a total. */
  get hasOnlyTotals(): boolean {
    return this.updates.length === this.cellsByKey.size;
  }

  /** The updates of the totals, with each amount passed through `mask`. The amounts must fit 32 bits. */
  maskedUpdates(cell: CellText): string[] {
    return [...this.cellsByKey].map(([amount, index]) => `${cell(index)} = ${plus(cell(index), `${amount} & mask`)};`);
  }

  allocate(slotCount: number, scope: Scope): Float64Array {
    if (this.identities.every((identity) => Object.is(identity, 0)))
      return scope.zeros(Float64Array, slotCount * this.width);
    const cells = scope.allocate(Float64Array, slotCount * this.width);
    if (slotCount > 0) cells.set(this.identities);
    for (let filled = this.width; filled < cells.length; filled *= 2) cells.copyWithin(filled, 0, filled);
    return cells;
  }
}

/**
 * Adding to an integer in memory measured up to three times faster than adding to a double. So while a loop runs, a cell
 * that adds up small whole numbers is a tally of two 32-bit integers: what it has been given, and the 2^30s carried from that.
 */
import type { KernelBuilder } from '../../expression/kernel.js';
import type { Range } from '../../segment/vector.js';

const CARRY_BITS = 30;
const CARRY = 2 ** CARRY_BITS;

export interface Tally {
  readonly mayCarry: boolean;
}

/** For `count` amounts within the range. Nothing, when a single amount may be too large. */
export function tallyOf({ min, max }: Range, count: number): Tally | undefined {
  const magnitude = Math.max(-min, max);
  return magnitude < CARRY ? { mayCarry: magnitude * count >= CARRY } : undefined;
}

/** Gives the texts that read and write the cell at an index of `cells` as a tally. */
export function tallyAccess(cells: Float64Array, kernel: KernelBuilder) {
  const halves = new Int32Array(cells.buffer, cells.byteOffset, cells.length * 2);
  const low = (index: string) => kernel.array(halves)(`((${index}) << 1)`);
  const high = (index: string) => kernel.array(halves)(`((${index}) << 1) + 1`);
  return {
    /** The half that a loop loads, adds to and stores. */
    low,
    /** Must follow each addition to the variable that holds the low half. */
    carry: (index: string, variable: string) => `if (((${variable} + ${CARRY}) | 0) < 0) {
      ${high(index)} += ${variable} >> ${CARRY_BITS};
      ${variable} &= ${CARRY - 1};
    }`,
    total: (index: string) => `(${high(index)} * ${CARRY} + ${low(index)})`,
  };
}

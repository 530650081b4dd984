/** Marks which of a few numbers occur, for a reducer that needs to know no more. */
import type { ReducerDefinition } from './fold.js';

export interface BitSet {
  readonly words: Int32Array;
}

/** Its inputs are from 0 up to the given size. */
export const BIT_SET_REDUCER: ReducerDefinition<number, BitSet> = {
  name: 'bitSet',
  implement: (size) => ({
    type: 'COMPLEX<bitSet>',
    create: () => ({ words: new Int32Array(Math.ceil(size / 32)) }),
    merge: unite,
    adder: () => mark,
  }),
};

function mark(set: BitSet, member: number): BitSet {
  set.words[member >> 5] |= 1 << member;
  return set;
}

function unite(set: BitSet, other: BitSet): BitSet {
  for (let at = 0; at < set.words.length; at++) set.words[at] |= other.words[at];
  return set;
}

export function countMembers({ words }: BitSet): number {
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    // Adds up the bits in pairs, then in fours, and then the four bytes.
    const pairs = words[at] - ((words[at] >>> 1) & 0x55555555);
    const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    count += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** Writes the number of each member, unless it is NaN, to the start of `target`, and gives that part of it. */
export function numbersOfMembers({ words }: BitSet, numbers: Float64Array, target: Float64Array): Float64Array {
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    for (let word = words[at]; word !== 0; word &= word - 1) {
      const number = numbers[at * 32 + 31 - Math.clz32(word & -word)];
      if (!Number.isNaN(number)) target[count++] = number;
    }
  }
  return target.subarray(0, count);
}

/** A stream of uniform numbers in [0, 1) that its seed fixes, so that every machine generates the same data. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = scramble(seed);
  }

  /** The stream of one member of a population: page 17 draws the same title and channel wherever it appears. */
  static of(population: number, member: number): Random {
    return new Random(scramble(population) + member);
  }

  next(): number {
    this.#state = (this.#state + GOLDEN_RATIO) | 0;
    return scramble(this.#state) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  /** A rank below `count`, with odds of 1 / (rank + `flatness`): Zipf's law, its head flattened. */
  rank(count: number, flatness = 1): number {
    return Math.floor(flatness * (count / flatness + 1) ** this.next() - flatness);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  /** Like `pick`, but the earlier choices are the likelier ones. */
  favour<T>(choices: readonly T[], flatness = 1): T {
    return choices[this.rank(choices.length, flatness)];
  }
}

/** 2^32 divided by the golden ratio: adding it visits every 32-bit state before it repeats one. */
const GOLDEN_RATIO = 0x9e3779b9;

/** A 32-bit mix in which each input bit flips about half of the output bits. */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

import { createHash } from 'node:crypto';

/** Random choices that depend on nothing but the seed. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  /** In [0, 1). */
  fraction(): number {
    return (
      createHash('sha256')
        .update(`${this.seed}#${this.draws++}`)
        .digest()
        .readUIntBE(0, 6) /
      2 ** 48
    );
  }

  /** Both ends are included. */
  integer(min: number, max: number): number {
    return min + Math.floor(this.fraction() * (max - min + 1));
  }

  chance(probability = 0.5): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  /** Between `min` and `max` of the items, each at most once, in random order. */
  some<T>(items: readonly T[], min: number, max: number): T[] {
    const left = [...items];
    return this.list(min, Math.min(max, items.length), () => left.splice(this.integer(0, left.length - 1), 1)[0]);
  }

  list<T>(min: number, max: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.integer(min, max) }, (_, index) => make(index));
  }

  /** One of the items, or `undefined`, which leaves a field out of the request. */
  optional<T>(...items: T[]): T | undefined {
    return this.maybe(0.4, () => this.pick(items));
  }

  maybe<T>(probability: number, make: () => T): T | undefined {
    return this.chance(probability) ? make() : undefined;
  }
}

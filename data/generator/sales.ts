/** Invented sales, for the column types that the edits lack: doubles, null numbers, lists and nested objects. */
import { Random } from './random.js';
import { type Extent, times } from './times.js';
import { NAMES, WORDS } from './words.js';

export const STORES = NAMES.slice(0, 200);
export const CATEGORIES = WORDS.slice(200, 220);
export const TAGS = WORDS.slice(300, 360);
export const CARRIERS = NAMES.slice(400, 412).map((name) => `${name} Post`);

/** Up to `most` distinct values, in the order drawn. */
function distinct<T>(random: Random, most: number, draw: () => T): T[] {
  return [...new Set(Array.from({ length: random.between(1, most) }, draw))];
}

export function* generateSales(extent: Extent) {
  const random = new Random(2026);
  for (const time of times(random, extent)) {
    yield {
      time,
      store: random.favour(STORES, 10),
      category: random.favour(CATEGORIES, 3),
      customer: `C${random.rank(extent.rows / 10, 100)}`,
      quantity: 1 + random.rank(20),
      price: (99 + random.rank(50_000, 500)) / 100,
      discount: random.chance(0.3) ? random.between(1, 10) / 20 : null,
      tags: distinct(random, 4, () => random.favour(TAGS, 3)).sort(),
      sizes: distinct(random, 5, () => random.between(30, 49)),
      shipping: {
        carrier: random.favour(CARRIERS),
        days: 1 + random.rank(14),
        parcel: { grams: 50 + random.rank(20_000, 200) },
      },
    };
  }
}

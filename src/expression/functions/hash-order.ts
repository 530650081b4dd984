/** The order of a Java hash table, in which Druid lists the fields of a result, `json_object` and `json_paths`. */
import type { JsonPath } from '../syntax/json-path.js';

const FIRST_CAPACITY = 16;
const LOAD_FACTOR = 0.75;

const mix = (hash: number, part: number) => (Math.imul(31, hash) + part) | 0;

export function hashOfText(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

export function hashOfPath(path: JsonPath): number {
  return path.reduce<number>((hash, part) => mix(hash, mix(1, typeof part === 'number' ? part : hashOfText(part))), 1);
}

/** The number of buckets in the smallest table that holds `count` items. */
export function capacityFor(count: number): number {
  let capacity = 1;
  while (count > capacity * LOAD_FACTOR) capacity *= 2;
  return capacity;
}

/** `items` must be distinct. Those that share a bucket keep their order. */
export function inHashOrder<Item>(
  items: readonly Item[],
  hashOf: (item: Item) => number,
  capacity = Math.max(FIRST_CAPACITY, capacityFor(items.length)),
): Item[] {
  const placed = items.map((item) => {
    const hash = hashOf(item);
    return { item, bucket: (hash ^ (hash >>> 16)) & (capacity - 1) };
  });
  return placed.sort((a, b) => a.bucket - b.bucket).map(({ item }) => item);
}

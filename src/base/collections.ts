/** The items under each key, with keys in order of first appearance. */
export function groupItems<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** Splits `items` wherever the key changes. */
export function splitIntoRuns<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

export function getOrCreate<Key, Item>(map: Map<Key, Item>, key: Key, create: () => Item): Item {
  let item = map.get(key);
  if (item === undefined) {
    item = create();
    map.set(key, item);
  }
  return item;
}

export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/** Fills `array` with `first`, `first + 1` and so on. */
export function fillAscending<T extends Int32Array | Uint16Array | Uint8Array>(array: T, first = 0): T {
  for (let i = 0; i < array.length; i++) array[i] = first + i;
  return array;
}

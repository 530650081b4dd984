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

export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/** Fills `array` with `first`, `first + 1` and so on. */
export function fillAscending<T extends Int32Array | Uint16Array | Uint8Array>(array: T, first = 0): T {
  for (let i = 0; i < array.length; i++) array[i] = first + i;
  return array;
}

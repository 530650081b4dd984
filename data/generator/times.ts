import type { Random } from './random.js';

export const DAY_MILLIS = 86_400_000;

/** Midnight before the first row of every generated table. */
export const START_MILLIS = Date.UTC(2025, 0, 1);

/** How much to generate. */
export interface Extent {
  rows: number;
  days: number;
}

/** A time for each row, in ISO 8601. They ascend, each at a random point of its own share of the days. */
export function* times(random: Random, { rows, days }: Extent): Generator<string> {
  const span = days * DAY_MILLIS;
  for (let row = 0; row < rows; row++) {
    const start = Math.floor((row * span) / rows);
    const end = Math.floor(((row + 1) * span) / rows);
    yield new Date(START_MILLIS + random.between(start, end - 1)).toISOString();
  }
}

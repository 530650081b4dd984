/** The value that `fraction` of the values lie below, interpolated between its two neighbours. */
export function percentile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return below + (above - below) * (rank % 1);
}

export const median = (values: readonly number[]) => percentile(values, 0.5);

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Three digits, or all those before the point. */
export function formatFigure(value: number): string {
  return value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
}

export interface Burst {
  /** How long each request took. */
  readonly millis: number[];
  /** From the start of the first to the end of the last. */
  readonly totalMillis: number;
}

/** Each client takes the next request as soon as its last one is answered. A failure leaves the rest unsent. */
export async function timeRequests(requests: readonly (() => Promise<unknown>)[], clients: number): Promise<Burst> {
  const waiting = requests.toReversed();
  const millis: number[] = [];
  async function client(): Promise<void> {
    try {
      for (let request = waiting.pop(); request; request = waiting.pop()) {
        const sentAt = performance.now();
        await request();
        millis.push(performance.now() - sentAt);
      }
    } finally {
      waiting.length = 0;
    }
  }
  const start = performance.now();
  for (const outcome of await Promise.allSettled(Array.from({ length: clients }, client))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
  return { millis, totalMillis: performance.now() - start };
}

/** The keys of Druid's query context that keep its caches from answering. */
export const NO_CACHES = {
  useCache: false,
  populateCache: false,
  useResultLevelCache: false,
  populateResultLevelCache: false,
};

/** The queries that were run in this browser. */
import { mentionsSecret } from '../../src/database/redact.js';
import { storedSignal } from '../ui/stored.js';

export interface PastQuery {
  readonly text: string;
  readonly time: number;
  /** In words, such as "12 rows in 3 ms". */
  readonly outcome: string;
  readonly hasFailed: boolean;
}

const MOST_QUERIES = 100;
const LONGEST_TEXT_STORED = 20_000;

/** Any other text lasts only as long as the page. */
export function mayBeStored(text: string): boolean {
  return text.length <= LONGEST_TEXT_STORED && !mentionsSecret(text);
}

/** Newest first. */
export const pastQueries = storedSignal<PastQuery[]>('history', [], (all) =>
  all.filter(({ text }) => mayBeStored(text)),
);

export function remember(query: PastQuery): void {
  const others = pastQueries.value.filter(({ text }) => text !== query.text);
  pastQueries.value = [query, ...others].slice(0, MOST_QUERIES);
}

export function forgetAll(): void {
  pastQueries.value = [];
}

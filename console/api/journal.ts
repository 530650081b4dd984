/** The journal of the requests that applications have sent. */
import type { Json } from '../../src/base/json.js';
import type { PortabilityWarning } from '../../src/base/warnings.js';
import type { Call, Subject } from '../../src/testing/call.js';
import { getJson, send } from './http.js';

const JOURNAL_PATH = 'mini-druid/v1/journal';
/** As many as the server keeps. */
const MOST_ENTRIES = 1000;

export interface JournalEntry extends Call, Subject {
  readonly id: number;
  readonly time: string;
  readonly body: Json;
  readonly parameters: Readonly<Record<string, string | string[]>>;
  readonly status: number;
  readonly duration: number;
  readonly error: string | null;
  readonly warnings: readonly PortabilityWarning[];
  readonly faults: readonly string[];
}

/** Newest first. It asks only for what has come since the entries that are `known`. */
export async function readJournal(signal: AbortSignal, known: JournalEntry[] = []): Promise<JournalEntry[]> {
  const newest = known.at(0);
  const after = newest ? newest.id - 1 : 0;
  const entries = (await getJson<JournalEntry[]>(`${JOURNAL_PATH}?after=${after}`, signal)).reverse();
  if (!newest) return entries;
  // Asking for one entry again shows whether the journal was cleared, or the server restarted.
  const repeated = entries.pop();
  if (repeated?.id !== newest.id || repeated.time !== newest.time) return readJournal(signal);
  return entries.length === 0 ? known : [...entries, ...known].slice(0, MOST_ENTRIES);
}

export async function clearJournal(): Promise<void> {
  await send(JOURNAL_PATH, { method: 'DELETE' });
}

/**
 * The latest requests. Recording one only writes it down: what it is about is worked out, and its secrets are taken
 * out, when it is read (`read-journal.ts`).
 */
import { stringifyJson } from '../base/json.js';
import type { PortabilityWarning } from '../base/warnings.js';
import { abridge, shorten } from './abridge.js';
import type { Call, CallFilter, Subject } from './call.js';

const MOST_ENTRIES = 1000;
/** Of 2 bytes at most. */
const MOST_CHARACTERS = 2 ** 23;
const LONGEST_MESSAGE = 4096;
const MOST_WARNINGS = 20;

export interface JournalEntry extends Call, Subject {
  /** Rises in the order in which requests end, and is never used again. */
  readonly id: number;
  /** When the request came, by the instance's clock. */
  readonly time: string;
  /** Those of the query string. */
  readonly parameters: Readonly<Record<string, unknown>>;
  /** The HTTP status, or that which a library call would have had. It is 499 if the client left first. */
  readonly status: number;
  /** In milliseconds of real time. */
  readonly duration: number;
  readonly error: string | null;
  readonly warnings: readonly PortabilityWarning[];
  /** The types of the faults that the request met. */
  readonly faults: readonly string[];
}

export interface JournalFilter extends CallFilter {
  /** Only the entries with a greater `id`. */
  after?: number;
  status?: number;
  /** Only the latest so many of the entries that match. */
  limit?: number;
}

export type Written = Omit<JournalEntry, keyof Subject | 'time'> & { readonly time: number };

export type Outcome = Omit<Written, 'id' | 'time' | 'duration'>;

interface Line {
  readonly id: number;
  /** A `Written` as JSON. Unlike a slice of a string, it keeps nothing larger alive. */
  readonly text: string;
}

export class Journal {
  private lines: Line[] = [];
  private characters = 0;
  private lastId = 0;
  private clearCount = 0;

  constructor(private readonly clock: () => number) {}

  /** Notes that a request has come, and returns the function to call when it ends, with its body abridged. */
  begin(): (outcome: Outcome) => void {
    const { clearCount } = this;
    const time = this.clock();
    const startedAt = performance.now();
    return (outcome) => {
      // A request that one test left running must not show in the journal of the next.
      if (clearCount !== this.clearCount) return;
      const duration = Math.round((performance.now() - startedAt) * 100) / 100;
      this.write({ id: ++this.lastId, time, duration, ...outcome });
    };
  }

  /** Oldest first. */
  linesAfter(id: number): string[] {
    return this.lines.filter((line) => line.id > id).map(({ text }) => text);
  }

  clear(): void {
    this.lines = [];
    this.characters = 0;
    this.clearCount++;
  }

  private write(entry: Written): void {
    const text = stringifyJson({
      ...entry,
      parameters: abridge(entry.parameters),
      error: entry.error && shorten(entry.error, LONGEST_MESSAGE),
      warnings: entry.warnings
        .slice(0, MOST_WARNINGS)
        .map(({ code, message }) => ({ code, message: shorten(message, LONGEST_MESSAGE) })),
    });
    this.lines.push({ id: entry.id, text });
    this.characters += text.length;
    while (this.lines.length > MOST_ENTRIES || this.characters > MOST_CHARACTERS) {
      this.characters -= this.lines[0].text.length;
      this.lines.shift();
    }
  }
}

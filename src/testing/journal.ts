/**
 * The latest requests. Recording one only writes it down: what it is about is worked out, and its secrets are taken
 * out, when it is read (`read-journal.ts`).
 */
import { stringifyJson } from '../base/json.js';
import type { PortabilityWarning } from '../base/warnings.js';
import { type Abridged, abridge, shorten } from './abridge.js';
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

export type Outcome = Omit<Written, 'id' | 'time' | 'duration' | 'body'> & { readonly body: Abridged };

interface Ended extends Pick<Written, 'id' | 'time' | 'duration'> {
  readonly outcome: Outcome;
}

interface Line {
  readonly id: number;
  readonly characters: number;
  /** A `Written` as JSON, or what to make that from. */
  readonly entry: string | Ended;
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
      this.write({ id: ++this.lastId, time, duration, outcome });
    };
  }

  /** Oldest first. */
  linesAfter(id: number): string[] {
    return this.lines
      .filter((line) => line.id > id)
      .map(({ entry }) => (typeof entry === 'string' ? entry : textOf(entry)));
  }

  clear(): void {
    this.lines = [];
    this.characters = 0;
    this.clearCount++;
  }

  private write(ended: Ended): void {
    const line = lineOf(ended);
    this.lines.push(line);
    this.characters += line.characters;
    while (this.lines.length > MOST_ENTRIES || this.characters > MOST_CHARACTERS) {
      this.characters -= this.lines[0].characters;
      this.lines.shift();
    }
  }
}

/**
 * Strings that were parsed from a request are slices, which keep all of it alive, so its entry is made text at once. An
 * ordinary call of the library is spared that work until the journal is read, as most never are.
 */
function lineOf(ended: Ended): Line {
  const { source, body, error, warnings } = ended.outcome;
  if (source === 'library' && !body.hasSlices && error === null && warnings.length === 0) {
    return { id: ended.id, characters: body.characters, entry: ended };
  }
  const text = textOf(ended);
  return { id: ended.id, characters: text.length, entry: text };
}

function textOf({ outcome, ...timing }: Ended): string {
  return stringifyJson({
    ...timing,
    ...outcome,
    body: outcome.body.copy,
    parameters: abridge(outcome.parameters).copy,
    error: outcome.error && shorten(outcome.error, LONGEST_MESSAGE),
    warnings: outcome.warnings
      .slice(0, MOST_WARNINGS)
      .map(({ code, message }) => ({ code, message: shorten(message, LONGEST_MESSAGE) })),
  });
}

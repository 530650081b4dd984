/** The test kit of one instance. Only the journal's writer is loaded at the start, and each other part on first use. */
import type { Database } from '../database/database.js';
import { Journal, type JournalEntry } from './journal.js';

const kits = new WeakMap<Database, Kit>();

export function kitOf(database: Database): Kit {
  const kit = kits.get(database) ?? new Kit(database);
  kits.set(database, kit);
  return kit;
}

export class Kit {
  readonly journal = new Journal(() => this.database.clock());

  constructor(readonly database: Database) {}

  async readJournal(filter: unknown): Promise<JournalEntry[]> {
    return (await import('./read-journal.js')).readJournal(this.journal, filter);
  }
}

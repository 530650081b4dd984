/** The test kit of one instance. Only the journal's writer is loaded at the start, and the rest on first use. */
import type { Database } from '../database/database.js';
import { once } from '../segment/table.js';
import type { Call } from './call.js';
import type { Encounter } from './encounter.js';
import { Journal, type JournalEntry } from './journal.js';
import type { Tools } from './tools.js';

const kits = new WeakMap<Database, Kit>();
const loadTools = once(() => import('./tools.js'));

export function kitOf(database: Database): Kit {
  const kit = kits.get(database) ?? new Kit(database);
  kits.set(database, kit);
  return kit;
}

export class Kit {
  readonly journal = new Journal(() => this.database.clock());
  private loaded: Tools | undefined;

  constructor(private readonly database: Database) {}

  async tools(): Promise<Tools> {
    const { createTools } = await loadTools();
    this.database.checkOpen();
    this.loaded ??= createTools(this.database, this.journal);
    return this.loaded;
  }

  /** Nothing, unless there are faults that the call could meet. */
  encounter(call: () => Call): Encounter | undefined {
    return this.loaded?.faults.encounter(call);
  }

  async readJournal(filter: unknown): Promise<JournalEntry[]> {
    return (await import('./read-journal.js')).readJournal(this.journal, filter);
  }
}

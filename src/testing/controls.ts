/** The library's `druid.clock`, `druid.faults` and `druid.journal`. */
import { type Json, toPlainJson } from '../base/json.js';
import type { Database } from '../database/database.js';
import type { Fault, FaultStatus } from './fault.js';
import type { JournalEntry, JournalFilter } from './journal.js';
import { kitOf } from './kit.js';

/** The present, for `CURRENT_TIMESTAMP`, retention rules, versions and the times of tasks. */
export interface ClockControl {
  now(): Date;
  /** Stops the clock at `time`, and applies the retention rules. Text is ISO 8601, and a number is milliseconds. */
  set(time: Date | string | number): Promise<void>;
  /** Does the same at an ISO period such as `P1D`, or some milliseconds, from the clock's present. */
  advance(amount: string | number): Promise<void>;
  /** Follows real time again. */
  reset(): Promise<void>;
}

export interface AddedFault extends AsyncDisposable {
  readonly id: number;
  /** The requests and the data that the fault holds up go on. */
  remove(): Promise<void>;
}

export interface FaultControl {
  /** Has the requests that match fail, or wait, as they can in Druid. */
  add(fault: Fault): Promise<AddedFault>;
  /** Oldest first. */
  list(): Promise<FaultStatus[]>;
  clear(): Promise<void>;
}

export interface JournalControl {
  /** The latest requests and library calls that have ended, oldest first. */
  list(filter?: JournalFilter): Promise<JournalEntry[]>;
  clear(): Promise<void>;
}

export function clockControl(database: Database): ClockControl {
  const clock = async () => (await kitOf(database).tools()).clock;
  return {
    now: () => new Date(database.clock()),
    set: async (time) => (await clock()).set(time),
    advance: async (amount) => (await clock()).advance(amount),
    reset: async () => (await clock()).release(),
  };
}

export function faultControl(database: Database): FaultControl {
  const loadFaults = async () => (await kitOf(database).tools()).faults;
  return {
    async add(fault) {
      const faults = await loadFaults();
      const { id } = faults.add(fault);
      const remove = async () => void faults.remove(id);
      return { id, remove, [Symbol.asyncDispose]: remove };
    },
    list: async () => (await loadFaults()).list(),
    clear: async () => (await loadFaults()).clear(),
  };
}

export function journalControl(database: Database): JournalControl {
  const kit = kitOf(database);
  return {
    list: async (filter = {}) => toPlainJson((await kit.readJournal(filter)) as unknown as Json) as JournalEntry[],
    clear: async () => kit.journal.clear(),
  };
}

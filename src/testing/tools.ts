/** The parts of the test kit that an instance has only once it uses one of them. */
import type { Database } from '../database/database.js';
import { Clock } from './clock.js';
import { Faults } from './faults.js';
import type { Journal } from './journal.js';
import { Snapshots } from './snapshots.js';
import { Streams } from './streams.js';

export interface Tools {
  readonly clock: Clock;
  readonly faults: Faults;
  readonly streams: Streams;
  readonly snapshots: Snapshots;
}

export function createTools(database: Database, journal: Journal): Tools {
  const parts = { clock: new Clock(database), faults: new Faults(database), streams: new Streams(database) };
  return { ...parts, snapshots: new Snapshots(database, { ...parts, journal }) };
}

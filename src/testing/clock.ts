/** The instance's present. Once it is set it stands still, so a test's answers never depend on how long it took. */
import { isDate } from 'node:util/types';
import { atField, invalidInput } from '../base/errors.js';
import { parseRequest, show } from '../base/schema.js';
import type { Database } from '../database/database.js';
import { applyRules } from '../store/rules.js';
import { addPeriod, parsePeriod } from '../time/period.js';
import { instantSchema } from '../time/schema.js';
import { UTC } from '../time/zone.js';

/** Versions are times that sort as text, which holds only while a year has four digits. */
const FIRST_TIME = Date.parse('0001-01-01T00:00:00Z');
const END_OF_TIMES = Date.parse('9999-01-01T00:00:00Z');

export class Clock {
  /** Absent while the clock follows real time. */
  setting: number | undefined;

  constructor(private readonly database: Database) {
    database.clock = () => this.setting ?? Date.now();
  }

  /** `time` is a `Date`, ISO text or milliseconds. */
  async set(time: unknown): Promise<void> {
    const given = isDate(time) ? (time.toJSON() ?? String(time)) : time;
    return this.moveTo(parseRequest(instantSchema, given, 'time', () => {}));
  }

  /** `amount` is an ISO period or milliseconds. */
  async advance(amount: unknown): Promise<void> {
    const now = this.database.clock();
    if (Number.isSafeInteger(amount)) return this.moveTo(now + Number(amount));
    if (typeof amount !== 'string') {
      throw invalidInput('advance', `expected a period such as P1D, or whole milliseconds, but got ${show(amount)}`);
    }
    return this.moveTo(atField('advance', () => addPeriod(now, parsePeriod(amount), 1, UTC)));
  }

  /** No rules are applied: real time is usually far from a test's data, and they would drop all of it. */
  release(): void {
    this.setting = undefined;
  }

  /** Applies the retention rules, as Druid's Coordinator would soon after. */
  private async moveTo(time: number): Promise<void> {
    if (!(time >= FIRST_TIME && time < END_OF_TIMES)) {
      throw invalidInput('time', 'the clock must stay within the years 1 to 9998; a number is milliseconds');
    }
    this.setting = time;
    const { timeline, catalog } = this.database.snapshot;
    if (catalog.ruleChanges.length === 0) return;
    await this.database.commit((latest) => applyRules(latest, timeline.usedDataSources(), time));
  }
}

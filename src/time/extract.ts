/** The units of `timestamp_extract` and SQL's EXTRACT. */
import { invalidInput, suggest } from '../base/errors.js';
import { getField } from '../base/json.js';
import {
  dateOf,
  dayOf,
  dayOfWeek,
  dayOfYear,
  hourOf,
  millisecondOf,
  minuteOf,
  SECOND,
  secondOf,
  weekOf,
  yearOf,
} from './calendar.js';
import { utcToLocal } from './zone.js';

export interface TimeUnit {
  type: 'LONG' | 'DOUBLE';
  extract(millis: number, zone: string): number;
}

function ofTime(read: (local: number) => number): TimeUnit {
  return { type: 'LONG', extract: (millis, zone) => read(utcToLocal(zone, millis)) };
}

function ofDay(read: (day: number) => number, type: TimeUnit['type'] = 'LONG'): TimeUnit {
  return { type, extract: (millis, zone) => read(dayOf(utcToLocal(zone, millis))) };
}

/** Java's division, which rounds towards zero. Adding 0 turns -0 into 0. */
function quotient(dividend: number, divisor: number): number {
  return Math.trunc(dividend / divisor) + 0;
}

const TIME_UNITS: Record<string, TimeUnit> = {
  EPOCH: { type: 'LONG', extract: (millis) => quotient(millis, SECOND) },
  MILLISECOND: ofTime(millisecondOf),
  SECOND: ofTime(secondOf),
  MINUTE: ofTime(minuteOf),
  HOUR: ofTime(hourOf),
  DAY: ofDay((day) => dateOf(day).dayOfMonth),
  DOW: ofDay(dayOfWeek),
  ISODOW: ofDay(dayOfWeek),
  DOY: ofDay(dayOfYear),
  WEEK: ofDay(weekOf),
  MONTH: ofDay((day) => dateOf(day).month),
  QUARTER: ofDay((day) => Math.ceil(dateOf(day).month / 3)),
  YEAR: ofDay(yearOf),
  // Despite its name, Druid answers with the calendar year and not the year of the ISO week.
  ISOYEAR: ofDay(yearOf),
  DECADE: ofDay((day) => quotient(yearOf(day), 10)),
  CENTURY: ofDay((day) => Math.ceil(yearOf(day) / 100), 'DOUBLE'),
  MILLENNIUM: ofDay((day) => Math.ceil(yearOf(day) / 1000), 'DOUBLE'),
};

/** The unit with this name, in any case. */
export function timeUnit(name: string): TimeUnit {
  const unit = getField(TIME_UNITS, name.toUpperCase());
  if (unit) return unit;
  throw invalidInput('', `there is no time unit "${name}"; ${suggest(name, Object.keys(TIME_UNITS))}`);
}

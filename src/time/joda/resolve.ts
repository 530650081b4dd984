/** Turns the parts that a Joda pattern has read into one local time. */
import {
  addMonths,
  DAY,
  dateOf,
  dayOfDate,
  dayOfOrdinalDate,
  dayOfWeek,
  dayOfWeekDate,
  firstDayOfYear,
  isYear,
  mondayOf,
  timeOfDay,
  weekOf,
  weekYearOf,
  yearOf,
} from '../calendar.js';

type YearPart = 'era' | 'century' | 'yearOfEra' | 'year' | 'weekYear';
type DayPart = 'month' | 'week' | 'dayOfYear' | 'dayOfMonth' | 'weekday';
type HourPart = 'dayPeriod' | 'hour' | 'hourFromOne' | 'hourOfHalfDay' | 'hourOfHalfDayFromOne';
export type Part = YearPart | DayPart | HourPart | 'minute' | 'second' | 'millis';

export type Parts = { [P in Part]?: number } & { offset?: number; zone?: string };

/** A missing part takes its lowest value. Gives NaN if a part is out of range. */
export function localTimeOf(parts: Parts): number {
  const time = timeOfDay(resolveHour(parts), parts.minute ?? 0, parts.second ?? 0) + (parts.millis ?? 0);
  return resolveDay(parts) * DAY + time;
}

function within(value: number, least: number, most: number): number {
  return value >= least && value <= most ? value : Number.NaN;
}

function resolveHour({ dayPeriod = 0, hour, hourFromOne, hourOfHalfDay, hourOfHalfDayFromOne }: Parts): number {
  if (hour !== undefined) return hour;
  if (hourFromOne !== undefined) return within(hourFromOne, 1, 24) % 24;
  if (hourOfHalfDayFromOne !== undefined) return dayPeriod * 12 + (within(hourOfHalfDayFromOne, 1, 12) % 12);
  return dayPeriod * 12 + within(hourOfHalfDay ?? 0, 0, 11);
}

function resolveYear({ era, century, yearOfEra, year }: Parts): number | undefined {
  if (yearOfEra === undefined) return year ?? (century === undefined ? undefined : century * 100);
  if (yearOfEra === 0) return Number.NaN;
  return era === 0 ? 1 - yearOfEra : yearOfEra;
}

/** Joda's year for a date without one. It is a leap year, so that 29 February can be read. */
const DEFAULT_YEAR = 2000;

function resolveDay(parts: Parts): number {
  const { weekYear, month, week, dayOfYear, dayOfMonth, weekday } = parts;
  const hasDay = (month ?? week ?? dayOfYear ?? dayOfMonth ?? weekday) !== undefined;
  const year = resolveYear(parts) ?? (hasDay && weekYear === undefined ? DEFAULT_YEAR : undefined);
  if ((weekYear ?? week ?? dayOfYear ?? weekday) === undefined) {
    return dayOfDate(year ?? 1970, month ?? 1, dayOfMonth ?? 1);
  }
  return reconcile({ ...parts, year });
}

interface DateSetter {
  part: Part;
  /** The day that differs from `day` in this part alone, or NaN. */
  set(day: number, value: number): number;
  /** The first day of the year, month or week that holds `day`. */
  floor?(day: number): number;
}

/** From the largest part to the smallest. */
const DATE_SETTERS: DateSetter[] = [
  {
    part: 'weekYear',
    set: (day, weekYear) => {
      const lastWeek = weekOf(dayOfDate(weekYear, 12, 28));
      return dayOfWeekDate(weekYear, Math.min(weekOf(day), lastWeek), dayOfWeek(day));
    },
    floor: (day) => dayOfWeekDate(weekYearOf(day), 1, 1),
  },
  {
    part: 'year',
    set: (day, year) => (isYear(year) ? addMonths(day, (year - yearOf(day)) * 12) : Number.NaN),
    floor: (day) => firstDayOfYear(yearOf(day)),
  },
  {
    part: 'month',
    set: (day, month) => addMonths(day, within(month, 1, 12) - dateOf(day).month),
    floor: (day) => day - dateOf(day).dayOfMonth + 1,
  },
  { part: 'week', set: (day, week) => dayOfWeekDate(weekYearOf(day), week, dayOfWeek(day)), floor: mondayOf },
  { part: 'dayOfYear', set: (day, ordinal) => dayOfOrdinalDate(yearOf(day), ordinal) },
  { part: 'dayOfMonth', set: (day, dayOfMonth) => dayOfDate(yearOf(day), dateOf(day).month, dayOfMonth) },
  { part: 'weekday', set: (day, weekday) => mondayOf(day) + within(weekday, 1, 7) - 1 },
];

/**
 * Parts can disagree, as a weekday can with its date, and then the smaller wins. Setting one can also undo a larger
 * one, as a week of `yyyy-ww` can the year, so like Joda this goes through them twice.
 */
function reconcile(parts: Parts): number {
  const given = DATE_SETTERS.filter(({ part }) => parts[part] !== undefined);
  let day = 0;
  for (const { part, set, floor } of given) {
    day = set(day, parts[part] ?? 0);
    day = floor?.(day) ?? day;
  }
  for (const { part, set } of given) day = set(day, parts[part] ?? 0);
  return given.at(-1)?.floor?.(day) ?? day;
}

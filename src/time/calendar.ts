/**
 * The Gregorian calendar, extended in both directions and with a year 0. It knows nothing of zones: a "day" counts days
 * from 1970-01-01, and a "local" time counts milliseconds from that midnight on a clock that is never reset.
 * `Date` is of no use here, as it ends 600 times short of Druid's eternity.
 */
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

/** Dates and weekdays repeat every 400 years. */
export const DAYS_PER_CYCLE = 146_097;
export const AVERAGE_YEAR = (DAYS_PER_CYCLE * DAY) / 400;

/** Joda's years end where milliseconds overflow a long. */
const FIRST_YEAR = -292_275_054;
const LAST_YEAR = 292_278_993;

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const LEAP_DAYS_BEFORE_1970 = 477;

export interface CivilDate {
  year: number;
  /** 1 to 12. */
  month: number;
  dayOfMonth: number;
}

/** The greatest multiple of `step` that is not above `value`. `%` would round times before 1970 up. */
export function floorTo(value: number, step: number): number {
  return Math.floor(value / step) * step;
}

export function floorMod(value: number, step: number): number {
  return value - floorTo(value, step);
}

export function dayOf(local: number): number {
  return Math.floor(local / DAY);
}

export function isYear(year: number): boolean {
  return year >= FIRST_YEAR && year <= LAST_YEAR;
}

function isLeapYear(year: number): boolean {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

function daysBeforeMonth(year: number, month: number): number {
  return DAYS_BEFORE_MONTH[month - 1] + (month > 2 && isLeapYear(year) ? 1 : 0);
}

function daysInMonth(year: number, month: number): number {
  return daysBeforeMonth(year, month + 1) - daysBeforeMonth(year, month);
}

export function firstDayOfYear(year: number): number {
  const previous = year - 1;
  const leapDays = Math.floor(previous / 4) - Math.floor(previous / 100) + Math.floor(previous / 400);
  return (year - 1970) * 365 + leapDays - LEAP_DAYS_BEFORE_1970;
}

/** The day of a date, or NaN if there is no such date. */
export function dayOfDate(year: number, month: number, dayOfMonth: number): number {
  const exists = isYear(year) && month >= 1 && month <= 12 && dayOfMonth >= 1 && dayOfMonth <= daysInMonth(year, month);
  return exists ? firstDayOfYear(year) + daysBeforeMonth(year, month) + dayOfMonth - 1 : Number.NaN;
}

/** The day that is number `ordinal` in its year, or NaN if there is none. */
export function dayOfOrdinalDate(year: number, ordinal: number): number {
  const day = dayOfDate(year, 1, 1) + ordinal - 1;
  return yearOf(day) === year ? day : Number.NaN;
}

export function yearOf(day: number): number {
  const estimate = 1970 + Math.floor((day * 400) / DAYS_PER_CYCLE);
  if (day < firstDayOfYear(estimate)) return estimate - 1;
  return day < firstDayOfYear(estimate + 1) ? estimate : estimate + 1;
}

export function dateOf(day: number): CivilDate {
  const year = yearOf(day);
  const daysIntoYear = day - firstDayOfYear(year);
  // No month is longer than 31 days, so this is the month or the one before it.
  const estimate = Math.floor(daysIntoYear / 31) + 1;
  const month = daysIntoYear < daysBeforeMonth(year, estimate + 1) ? estimate : estimate + 1;
  return { year, month, dayOfMonth: daysIntoYear - daysBeforeMonth(year, month) + 1 };
}

/** 1 to 366. */
export function dayOfYear(day: number): number {
  return day - firstDayOfYear(yearOf(day)) + 1;
}

/** The same day of another month, or that month's last day if it is shorter. */
export function addMonths(day: number, months: number): number {
  const from = dateOf(day);
  const monthsIntoYear = from.month - 1 + months;
  const year = from.year + Math.floor(monthsIntoYear / 12);
  const month = floorMod(monthsIntoYear, 12) + 1;
  const dayOfMonth = Math.min(from.dayOfMonth, daysInMonth(year, month));
  return firstDayOfYear(year) + daysBeforeMonth(year, month) + dayOfMonth - 1;
}

/** 1 for Monday to 7 for Sunday. Day 0 was a Thursday. */
export function dayOfWeek(day: number): number {
  return floorMod(day + 3, 7) + 1;
}

export function mondayOf(day: number): number {
  return day - dayOfWeek(day) + 1;
}

/** An ISO week belongs to the year that holds its Thursday. */
export function weekYearOf(day: number): number {
  return yearOf(mondayOf(day) + 3);
}

/** 1 to 53. */
export function weekOf(day: number): number {
  return Math.ceil(dayOfYear(mondayOf(day) + 3) / 7);
}

/** The day of an ISO week date such as 2025-W01-1, or NaN if there is none. */
export function dayOfWeekDate(weekYear: number, week: number, weekday: number): number {
  const monday = mondayOf(dayOfDate(weekYear, 1, 4)) + (week - 1) * 7;
  return weekYearOf(monday) === weekYear && weekday >= 1 && weekday <= 7 ? monday + weekday - 1 : Number.NaN;
}

/** Milliseconds since midnight, or NaN if a clock never shows this time. No part may be negative. */
export function timeOfDay(hour: number, minute: number, second: number): number {
  return hour < 24 && minute < 60 && second < 60 ? hour * HOUR + minute * MINUTE + second * SECOND : Number.NaN;
}

/** Druid's eternity ends at 2^62 - 1, which a double rounds to this. */
export const END_OF_TIME = 2 ** 62;

/** Milliseconds since midnight. The end of time gets back the millisecond that rounding added to it. */
export function millisOfDay(local: number): number {
  return floorMod(local, DAY) - (local === END_OF_TIME ? 1 : 0);
}

export function hourOf(local: number): number {
  return Math.floor(millisOfDay(local) / HOUR);
}

export function minuteOf(local: number): number {
  return Math.floor(millisOfDay(local) / MINUTE) % 60;
}

export function secondOf(local: number): number {
  return Math.floor(millisOfDay(local) / SECOND) % 60;
}

export function millisecondOf(local: number): number {
  return millisOfDay(local) % SECOND;
}

/** ISO 8601 periods, such as `P1M2D` and `PT0.5S`. */
import { invalidInput } from '../base/errors.js';
import { AVERAGE_YEAR, addMonths, DAY, dateOf, dayOf, HOUR, MINUTE, SECOND, WEEK } from './calendar.js';
import { fractionToMillis, pad } from './digits.js';
import { localToUtc, utcToLocal } from './zone.js';

/** The parts stay as they were written: where clocks change, `P1D` is not `PT24H`. */
export interface Period {
  years: number;
  months: number;
  weeks: number;
  days: number;
  hours: number;
  minutes: number;
  seconds: number;
  millis: number;
}

const part = (letter: string) => String.raw`(?:([+-]?\d+)${letter})?`;
const SECONDS = String.raw`(?:([+-]?\d+|(?=[.,]\d))(?:[.,](\d*))?S)?`;
const PERIOD = new RegExp(
  `^P${part('Y')}${part('M')}${part('W')}${part('D')}(?:T(?!$)${part('H')}${part('M')}${SECONDS})?$`,
  'i',
);

/** Joda keeps each part in an int. */
const LARGEST_PART = 2 ** 31 - 1;

export function parsePeriod(text: string): Period {
  const match = PERIOD.exec(text);
  if (!match) throw invalidInput('', `"${text}" is not a period; write one such as PT15M, PT1H, P1D or P3M`);
  const parts = match.slice(1, 8).map((digits = '0') => Number(digits) + 0);
  if (parts.some((value) => Math.abs(value) > LARGEST_PART)) {
    throw invalidInput('', `the period "${text}" has a number above ${LARGEST_PART}; use a larger unit`);
  }
  const [years, months, weeks, days, hours, minutes, seconds] = parts;
  const fraction = fractionToMillis(match[8] ?? '', SECOND);
  const millis = match[7]?.startsWith('-') ? 0 - fraction : fraction;
  return { years, months, weeks, days, hours, minutes, seconds, millis };
}

export function formatPeriod(period: Period): string {
  const show = (value: number, letter: string) => (value === 0 ? '' : `${value}${letter}`);
  const date = show(period.years, 'Y') + show(period.months, 'M') + show(period.weeks, 'W') + show(period.days, 'D');
  const time = show(period.hours, 'H') + show(period.minutes, 'M') + formatSeconds(period);
  if (time !== '') return `P${date}T${time}`;
  return date === '' ? 'PT0S' : `P${date}`;
}

function formatSeconds({ seconds, millis }: Period): string {
  if (millis === 0) return seconds === 0 ? '' : `${seconds}S`;
  return `${millis < 0 ? '-' : ''}${Math.abs(seconds)}.${pad(Math.abs(millis), 3)}S`;
}

/** The length of the hours and smaller parts, which no calendar or zone changes. */
function timeLength({ hours, minutes, seconds, millis }: Period): number {
  return hours * HOUR + minutes * MINUTE + seconds * SECOND + millis;
}

/** The period's length in milliseconds: exact unless it has years or months, or has days in which clocks change. */
export function averageLength(period: Period): number {
  const months = period.years * 12 + period.months;
  return months * (AVERAGE_YEAR / 12) + period.weeks * WEEK + period.days * DAY + timeLength(period);
}

/**
 * Adds a period `times` times over, one part after another and the largest first. Days and larger parts move the date
 * and keep the time on the zone's clock. Hours and smaller parts are elapsed time.
 */
export function addPeriod(millis: number, period: Period, times: number, zone: string): number {
  let result = shiftMonths(millis, period.years * 12 * times, zone);
  result = shiftMonths(result, period.months * times, zone);
  result = shiftDays(result, period.weeks * 7 * times, zone);
  result = shiftDays(result, period.days * times, zone);
  return result + timeLength(period) * times;
}

function shiftDays(millis: number, days: number, zone: string): number {
  return days === 0 ? millis : localToUtc(zone, utcToLocal(zone, millis) + days * DAY);
}

function shiftMonths(millis: number, months: number, zone: string): number {
  if (months === 0) return millis;
  const day = dayOf(utcToLocal(zone, millis));
  return shiftDays(millis, addMonths(day, months) - day, zone);
}

/** The whole months from `start` to `end` on the zone's calendar. Negative if `end` is the earlier. */
export function monthsBetween(start: number, end: number, zone: string): number {
  if (end < start) return 0 - monthsBetween(end, start, zone);
  const [localStart, localEnd] = [utcToLocal(zone, start), utcToLocal(zone, end)];
  const startDay = dayOf(localStart);
  const [from, to] = [dateOf(startDay), dateOf(dayOf(localEnd))];
  const months = (to.year - from.year) * 12 + to.month - from.month;
  const anniversary = localStart + (addMonths(startDay, months) - startDay) * DAY;
  return anniversary <= localEnd ? months : Math.max(months - 1, 0);
}

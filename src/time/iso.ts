/** ISO 8601 instants, read as leniently as Druid reads them. */
import { parseLong } from '../base/long.js';
import {
  DAY,
  dateOf,
  dayOf,
  dayOfDate,
  dayOfOrdinalDate,
  dayOfWeekDate,
  HOUR,
  MINUTE,
  millisOfDay,
  SECOND,
  timeOfDay,
} from './calendar.js';
import { digitOf, fractionToMillis, pad } from './digits.js';
import { formatOffset, OFFSET_SYNTAX, parseOffset } from './offset.js';
import { offsetAt, resolveLocal, UTC } from './zone.js';

const YEAR = String.raw`([+-]?\d{1,9})`;
const MONTH_AND_DAY = String.raw`-(\d\d?)(?:-(\d\d?))?`;
const WEEK_AND_DAY = String.raw`-W(\d\d?)(?:-(\d))?`;
const ORDINAL_DAY = String.raw`-(\d{3})`;
const TIME = String.raw`(\d\d?)(?::(\d\d?)(?::(\d\d?))?)?(?:[.,](\d{1,9}))?`;
const INSTANT = new RegExp(
  `^${YEAR}(?:${MONTH_AND_DAY}|${WEEK_AND_DAY}|${ORDINAL_DAY})?(?:[T ](?:${TIME})?(${OFFSET_SYNTAX})?)?$`,
  'i',
);

type Parts = (string | undefined)[];

/**
 * Reads anything from `2015` to `2015-9-12 1:02:03.456-07:00`, and week and ordinal dates. Text with no offset is a
 * time in `zone`. As in Druid there is no form without hyphens: `20150912` is a year.
 */
export function parseIso(text: string, zone = UTC): number | undefined {
  const match: Parts | null = INSTANT.exec(text);
  if (!match) return undefined;
  const [, year, month, dayOfMonth, week, weekday, ordinal, hour, minute, second, fraction, offset] = match;

  let day: number;
  if (week) day = dayOfWeekDate(Number(year), Number(week), Number(weekday ?? 1));
  else if (ordinal) day = dayOfOrdinalDate(Number(year), Number(ordinal));
  else day = dayOfDate(Number(year), Number(month ?? 1), Number(dayOfMonth ?? 1));

  let time = timeOfDay(Number(hour ?? 0), Number(minute ?? 0), Number(second ?? 0));
  // A fraction belongs to the last part given: T10.5 is half past ten.
  if (fraction) time += fractionToMillis(fraction, second ? SECOND : minute ? MINUTE : HOUR);

  return resolveLocal(day * DAY + time, offset ? parseOffset(offset) : zone);
}

/** ISO text or, for a number too long to be a year, milliseconds. */
export function parseIsoOrMillis(text: string): number | undefined {
  const millis = parseIso(text) ?? parseLong(text);
  return millis === null ? undefined : Number(millis);
}

const TWO_DIGITS = Array.from({ length: 100 }, (_, value) => pad(value, 2));

// Results come in order of time, so a row's date and offset are mostly those of the row before.
let lastDate = { day: 0, text: '1970-01-01T' };
let lastOffset = { offset: 0, text: 'Z' };

function dateText(day: number): string {
  if (day !== lastDate.day) {
    const { year, month, dayOfMonth } = dateOf(day);
    lastDate = { day, text: `${pad(year, 4)}-${TWO_DIGITS[month]}-${TWO_DIGITS[dayOfMonth]}T` };
  }
  return lastDate.text;
}

function offsetText(offset: number): string {
  if (offset !== lastOffset.offset) lastOffset = { offset, text: offset === 0 ? 'Z' : formatOffset(offset) };
  return lastOffset.text;
}

function timeText(time: number): string {
  const hour = TWO_DIGITS[Math.floor(time / HOUR)];
  const minute = TWO_DIGITS[Math.floor(time / MINUTE) % 60];
  const second = TWO_DIGITS[Math.floor(time / SECOND) % 60];
  const hundredths = TWO_DIGITS[Math.floor(time / 10) % 100];
  return `${hour}:${minute}:${second}.${hundredths}${time % 10}`;
}

/** `2015-09-12T00:46:58.771Z`, or in a zone `2015-09-11T17:46:58.771-07:00`. */
export function formatIso(millis: number, zone = UTC): string {
  const offset = offsetAt(zone, millis);
  const local = millis + offset;
  // `| 0` tells the compiler that the time of day is an integer, whose remainders are far cheaper than a double's.
  return dateText(dayOf(local)) + timeText(millisOfDay(local) | 0) + offsetText(offset);
}

const [HYPHEN, COLON, DOT, SPACE, LETTER_T, LETTER_Z] = Array.from('-:. TZ', (character) => character.charCodeAt(0));
const DATE_LENGTH = 'yyyy-MM-dd'.length;
const LENGTH_TO_SECONDS = 'yyyy-MM-ddTHH:mm:ss'.length;
const LENGTH_TO_MILLIS = 'yyyy-MM-ddTHH:mm:ss.SSS'.length;

/**
 * A shortcut past `parseIso` for the forms that most files use, `yyyy-MM-dd` and `yyyy-MM-ddTHH:mm:ss[.SSS][Z]` with a
 * T or a space. It allocates nothing, and gives NaN for anything else.
 */
export function readPlainIso(bytes: Uint8Array, start: number, end: number): number {
  if (end - start === DATE_LENGTH) return readDay(bytes, start) * DAY;
  const length = end - start - (bytes[end - 1] === LETTER_Z ? 1 : 0);
  if (length !== LENGTH_TO_SECONDS && length !== LENGTH_TO_MILLIS) return Number.NaN;
  const separator = bytes[start + DATE_LENGTH];
  if (separator !== LETTER_T && separator !== SPACE) return Number.NaN;
  const fraction = length === LENGTH_TO_MILLIS ? readFraction(bytes, start + LENGTH_TO_SECONDS) : 0;
  return readDay(bytes, start) * DAY + readTime(bytes, start + DATE_LENGTH + 1) + fraction;
}

/** Neighbouring rows mostly have the same date. */
const lastRead = { digits: Number.NaN, day: Number.NaN };

function readDay(bytes: Uint8Array, at: number): number {
  if (bytes[at + 4] !== HYPHEN || bytes[at + 7] !== HYPHEN) return Number.NaN;
  const year = readTwoDigits(bytes, at) * 100 + readTwoDigits(bytes, at + 2);
  const month = readTwoDigits(bytes, at + 5);
  const dayOfMonth = readTwoDigits(bytes, at + 8);
  const digits = (year * 100 + month) * 100 + dayOfMonth;
  if (digits !== lastRead.digits) {
    lastRead.digits = digits;
    lastRead.day = dayOfDate(year, month, dayOfMonth);
  }
  return lastRead.day;
}

function readTime(bytes: Uint8Array, at: number): number {
  if (bytes[at + 2] !== COLON || bytes[at + 5] !== COLON) return Number.NaN;
  return timeOfDay(readTwoDigits(bytes, at), readTwoDigits(bytes, at + 3), readTwoDigits(bytes, at + 6));
}

function readFraction(bytes: Uint8Array, at: number): number {
  return bytes[at] === DOT ? readTwoDigits(bytes, at + 1) * 10 + digitOf(bytes[at + 3]) : Number.NaN;
}

function readTwoDigits(bytes: Uint8Array, at: number): number {
  return digitOf(bytes[at]) * 10 + digitOf(bytes[at + 1]);
}

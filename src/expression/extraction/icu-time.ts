/**
 * ICU's date patterns in English and UTC, which the `time` extraction uses unless it is told to use Joda's. They differ
 * in having quarters, in weeks that start on Sunday, and in lenient parsing.
 */
import { notSupported } from '../../base/errors.js';
import { getField } from '../../base/json.js';
import {
  DAY,
  dateOf,
  dayOf,
  dayOfDate,
  dayOfWeek,
  dayOfYear,
  floorMod,
  HOUR,
  MINUTE,
  SECOND,
  yearOf,
} from '../../time/calendar.js';
import { pad } from '../../time/digits.js';
import { namesOf } from '../../time/joda/names.js';
import { type Field, tokenizeWith } from '../../time/joda/pattern.js';
import { jodaFormatter } from '../../time/joda.js';
import { OFFSET_SYNTAX, parseOffset } from '../../time/offset.js';

/** The letters that print as Joda's do. */
const SHARED_LETTERS = 'GyMDdEaHkKhmsS';
// biome-ignore format: the letters of dates, of times and of zones
const LETTERS = [
  'G', 'y', 'Y', 'u', 'Q', 'q', 'M', 'L', 'w', 'W', 'd', 'D', 'F', 'E', 'e', 'c',
  'a', 'H', 'k', 'K', 'h', 'm', 's', 'S',
  'z', 'Z', 'X', 'x',
] as const;

type IcuField = Field<(typeof LETTERS)[number]>;

const QUARTER_NAMES = ['1st', '2nd', '3rd', '4th'];

const daysSinceSunday = (day: number) => dayOfWeek(day) % 7;
/** A week belongs to the year that holds its Saturday. */
const saturdayOf = (day: number) => day + 6 - daysSinceSunday(day);

export function icuFormatter(pattern: string): (millis: number) => string {
  const printers = tokenizeWith(pattern, LETTERS).map((token) =>
    typeof token === 'string' ? () => token : printerOf(token),
  );
  return (millis) => printers.map((print) => print(millis)).join('');
}

function printerOf({ letter, count }: IcuField): (millis: number) => string {
  if (SHARED_LETTERS.includes(letter)) return jodaFormatter(letter.repeat(count));
  const digits = (read: (day: number) => number) => (millis: number) => pad(read(dayOf(millis)), count);
  const quarterOf = (day: number) => Math.ceil(dateOf(day).month / 3);
  switch (letter) {
    case 'Y':
      return digits((day) => yearOf(saturdayOf(day)) % (count === 2 ? 100 : Number.POSITIVE_INFINITY));
    case 'u':
      return digits(yearOf);
    case 'Q':
    case 'q':
      if (count <= 2) return digits(quarterOf);
      if (count === 3) return (millis) => `Q${quarterOf(dayOf(millis))}`;
      return (millis) => `${QUARTER_NAMES[quarterOf(dayOf(millis)) - 1]} quarter`;
    case 'L':
      return jodaFormatter('M'.repeat(count));
    case 'w':
      return digits((day) => Math.ceil(dayOfYear(saturdayOf(day)) / 7));
    case 'W':
      return digits((day) => Math.ceil((dateOf(day).dayOfMonth + saturdayOf(day) - day) / 7));
    case 'F':
      return digits((day) => Math.ceil(dateOf(day).dayOfMonth / 7));
    case 'e':
    case 'c':
      return count <= 2 ? digits((day) => daysSinceSunday(day) + 1) : jodaFormatter('E'.repeat(count));
    default: {
      const zone = nameOfUtc(letter, count);
      return () => zone;
    }
  }
}

function nameOfUtc(letter: string, count: number): string {
  if (letter === 'z') return count < 4 ? 'UTC' : 'Coordinated Universal Time';
  if (letter === 'X' || (letter === 'Z' && count === 5)) return 'Z';
  if (letter === 'Z') return count === 4 ? 'GMT' : '+0000';
  return count === 1 ? '+00' : `+00${count % 2 ? ':' : ''}00`;
}

interface Parts {
  year: number;
  month: number;
  day: number;
  /** Since midnight in UTC. */
  millis: number;
}

interface Reader {
  /** With no group of its own. */
  readonly syntax: string;
  read(text: string, parts: Parts): void;
}

const MILLIS_BY_LETTER: Readonly<Record<string, (value: number, digits: number) => number>> = {
  H: (hour) => hour * HOUR,
  K: (hour) => hour * HOUR,
  k: (hour) => (hour === 24 ? 0 : hour) * HOUR,
  h: (hour) => (hour === 12 ? 0 : hour) * HOUR,
  m: (minute) => minute * MINUTE,
  s: (second) => second * SECOND,
  S: (fraction, digits) => Math.floor((fraction * SECOND) / 10 ** digits),
};
/** A year of two digits is at most this far ahead. */
const YEARS_AHEAD = 20;
const MOST_DIGITS = 9;

/** A field past its range carries over, so the 32nd of January is in February, and text after the date is ignored. */
export function icuParser(pattern: string): (text: string) => number | undefined {
  const tokens = tokenizeWith(pattern, LETTERS);
  const readers = tokens.map((token, at) =>
    typeof token === 'string' ? literalReader(token) : readerOf(token, typeof tokens[at + 1] === 'object'),
  );
  const steps = readers.map(({ syntax, read }) => ({ read, token: new RegExp(`\\s*(${syntax})`, 'iy') }));
  return (text) => {
    const parts = { year: 1970, month: 1, day: 1, millis: 0 };
    let position = 0;
    for (const { token, read } of steps) {
      token.lastIndex = position;
      const match = token.exec(text);
      if (!match) return undefined;
      read(match[1], parts);
      position = token.lastIndex;
    }
    const { year, month, day, millis } = parts;
    const firstOfMonth = dayOfDate(year + Math.floor((month - 1) / 12), floorMod(month - 1, 12) + 1, 1);
    const time = (firstOfMonth + day - 1) * DAY + millis;
    return Number.isNaN(time) ? undefined : time;
  };
}

function literalReader(text: string): Reader {
  return { syntax: RegExp.escape(text.trim()), read: () => {} };
}

function readerOf({ letter, count }: IcuField, touchesNext: boolean): Reader {
  const number = (store: (parts: Parts, value: number, digits: number) => void): Reader => ({
    syntax: `\\d{1,${touchesNext ? count : MOST_DIGITS}}`,
    read: (text, parts) => store(parts, Number(text), text.length),
  });
  const toMillis = getField(MILLIS_BY_LETTER, letter);
  if (toMillis) return number((parts, value, digits) => (parts.millis += toMillis(value, digits)));
  if ('zZXx'.includes(letter)) return ZONE_READER;
  switch (letter) {
    case 'y':
    case 'Y':
    case 'u':
      return number((parts, year, digits) => (parts.year = count <= 2 && digits === 2 ? nearestYear(year) : year));
    case 'M':
    case 'L':
      if (count <= 2) return number((parts, month) => (parts.month = month));
      return nameReader('month', (parts, index) => (parts.month = index + 1));
    case 'd':
    case 'D':
      return number((parts, day) => (parts.day = day));
    case 'E':
      return nameReader('weekday', () => {});
    case 'a':
      return nameReader('dayPeriod', (parts, index) => (parts.millis += index * 12 * HOUR));
    default:
      throw notSupported(`Reading "${letter}" in a time pattern without "joda": true`);
  }
}

const ZONE_READER: Reader = {
  syntax: `(?:GMT|UTC)?(?:${OFFSET_SYNTAX})|GMT|UTC`,
  read(text, parts) {
    parts.millis -= parseOffset(text.replace(/^(GMT|UTC)/i, '') || 'Z');
  },
};

function nameReader(field: 'month' | 'weekday' | 'dayPeriod', store: (parts: Parts, index: number) => void): Reader {
  const full = namesOf(field, 'long');
  const names = [...full, ...namesOf(field, 'short')].map((name) => name.toLowerCase());
  return {
    syntax: names.join('|'),
    read: (text, parts) => store(parts, names.indexOf(text.toLowerCase()) % full.length),
  };
}

function nearestYear(lastDigits: number): number {
  const latest = yearOf(dayOf(Date.now())) + YEARS_AHEAD;
  return latest - floorMod(latest - lastDigits, 100);
}

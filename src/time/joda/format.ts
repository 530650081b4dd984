/** Prints instants by a Joda pattern. */
import {
  dateOf,
  dayOf,
  dayOfWeek,
  dayOfYear,
  hourOf,
  millisecondOf,
  minuteOf,
  secondOf,
  weekOf,
  weekYearOf,
  yearOf,
} from '../calendar.js';
import { pad } from '../digits.js';
import { formatShortOffset } from '../offset.js';
import { offsetAt, UTC } from '../zone.js';
import { type NamedField, namesOf, type Width, zoneNamer } from './names.js';
import { type Field, isField, tokenize } from './pattern.js';

type Printer = (local: number, offset: number) => string;
type Reading = (local: number) => number;

export function jodaFormatter(pattern: string, zone = UTC, locale?: string): (millis: number) => string {
  const printers = tokenize(pattern).map((token) => (isField(token) ? printerOf(token, zone, locale) : () => token));
  return (millis) => {
    const offset = offsetAt(zone, millis);
    let text = '';
    for (const print of printers) text += print(millis + offset, offset);
    return text;
  };
}

const year: Reading = (local) => yearOf(dayOf(local));
const weekYear: Reading = (local) => weekYearOf(dayOf(local));
const month: Reading = (local) => dateOf(dayOf(local)).month;
const weekday: Reading = (local) => dayOfWeek(dayOf(local));
/** The year 0 is 1 BC. */
const yearOfEra: Reading = (local) => Math.max(year(local), 1 - year(local));

function lastTwoDigits(read: Reading): Reading {
  return (local) => Math.abs(read(local)) % 100;
}

function printerOf({ letter, count }: Field, zone: string, locale: string | undefined): Printer {
  const width: Width = count >= 4 ? 'long' : 'short';

  function digits(read: Reading): Printer {
    return (local) => pad(read(local), count);
  }

  function name(field: NamedField, readIndex: Reading): Printer {
    const names = namesOf(field, width, locale);
    return (local) => names[readIndex(local)];
  }

  switch (letter) {
    case 'G':
      return name('era', (local) => (year(local) > 0 ? 1 : 0));
    case 'C':
      return digits((local) => Math.floor(Math.abs(year(local)) / 100));
    case 'Y':
      return digits(count === 2 ? lastTwoDigits(year) : yearOfEra);
    case 'y':
      return digits(count === 2 ? lastTwoDigits(year) : year);
    case 'x':
      return digits(count === 2 ? lastTwoDigits(weekYear) : weekYear);
    case 'M':
      return count <= 2 ? digits(month) : name('month', (local) => month(local) - 1);
    case 'w':
      return digits((local) => weekOf(dayOf(local)));
    case 'D':
      return digits((local) => dayOfYear(dayOf(local)));
    case 'd':
      return digits((local) => dateOf(dayOf(local)).dayOfMonth);
    case 'E':
      return name('weekday', (local) => weekday(local) - 1);
    case 'e':
      return digits(weekday);
    case 'a':
      return name('dayPeriod', (local) => Math.floor(hourOf(local) / 12));
    case 'H':
      return digits(hourOf);
    case 'k':
      return digits((local) => hourOf(local) || 24);
    case 'K':
      return digits((local) => hourOf(local) % 12);
    case 'h':
      return digits((local) => hourOf(local) % 12 || 12);
    case 'm':
      return digits(minuteOf);
    case 's':
      return digits(secondOf);
    case 'S':
      return (local) => pad(millisecondOf(local), 3).slice(0, count).padEnd(count, '0');
    case 'z': {
      const zoneNameAt = zoneNamer(zone, width, locale);
      return (local, offset) => zoneNameAt(local - offset);
    }
    case 'Z':
      return count >= 3 ? () => zone : (_, offset) => formatShortOffset(offset, count === 2 ? ':' : '');
  }
}

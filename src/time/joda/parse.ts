/** Reads text by a Joda pattern. Each token takes as much as it can and never gives any back, so time is linear. */
import { invalidInput } from '../../base/errors.js';
import { dayOf, floorMod, SECOND, weekYearOf, yearOf } from '../calendar.js';
import { digitOf, fractionToMillis } from '../digits.js';
import { OFFSET_SYNTAX, parseOffset } from '../offset.js';
import { findZone, resolveLocal, UTC } from '../zone.js';
import { type NamedField, namesOf } from './names.js';
import { type Field, isField, isNumeric, tokenize } from './pattern.js';
import { localTimeOf, type Part, type Parts } from './resolve.js';

/** Reads one token at `at` into `parts`. Gives the position after it, or `NO_MATCH`. */
type Reader = (text: string, at: number, parts: Parts) => number;

const NO_MATCH = -1;

/** Text that names no zone or offset is a time in `zone`. */
export function jodaParser(pattern: string, zone = UTC): (text: string) => number | undefined {
  const readers = tokenize(pattern).map((token, position, tokens) =>
    isField(token) ? readerOf(token, isNumeric(tokens[position + 1])) : literal(token),
  );
  return (text) => {
    const parts: Parts = {};
    let at = 0;
    for (const read of readers) {
      at = read(text, at, parts);
      if (at === NO_MATCH) return undefined;
    }
    return at === text.length ? resolveLocal(localTimeOf(parts), parts.offset ?? parts.zone ?? zone) : undefined;
  };
}

function readerOf({ letter, count }: Field, digitsFollow: boolean): Reader {
  // Padding is optional, so the count of letters only ever widens a field.
  const number = (part: Part, usualDigits = 2) => unsigned(part, Math.max(count, usualDigits));
  const yearDigits = digitsFollow ? count : Math.max(count, MOST_YEAR_DIGITS);
  switch (letter) {
    case 'G':
      return name('era', 0);
    case 'C':
      return unsigned('century', count);
    case 'Y':
      return count === 2 ? twoDigitYear('year', digitsFollow) : unsigned('yearOfEra', yearDigits);
    case 'y':
      return count === 2 ? twoDigitYear('year', digitsFollow) : signed('year', yearDigits);
    case 'x':
      return count === 2 ? twoDigitYear('weekYear', digitsFollow) : signed('weekYear', yearDigits);
    case 'M':
      return count <= 2 ? number('month') : name('month', 1);
    case 'w':
      return number('week');
    case 'D':
      return number('dayOfYear', 3);
    case 'd':
      return number('dayOfMonth');
    case 'E':
      return name('weekday', 1);
    case 'e':
      return number('weekday', 1);
    case 'a':
      return name('dayPeriod', 0);
    case 'H':
      return number('hour');
    case 'k':
      return number('hourFromOne');
    case 'K':
      return number('hourOfHalfDay');
    case 'h':
      return number('hourOfHalfDayFromOne');
    case 'm':
      return number('minute');
    case 's':
      return number('second');
    case 'S':
      return matching(`\\d{1,${count}}`, 'millis', (digits) => fractionToMillis(digits, SECOND));
    case 'z':
      if (count >= 4) throw invalidInput('', 'zzzz can only be printed; read a zone with z, Z or ZZZ');
      return matching(Object.keys(ZONES_BY_ABBREVIATION).join('|'), 'zone', (found) => ZONES_BY_ABBREVIATION[found]);
    case 'Z':
      return count >= 3 ? matching(ZONE_ID, 'zone', findZone) : matching(OFFSET_SYNTAX, 'offset', parseOffset);
  }
}

const MOST_YEAR_DIGITS = 9;
const ZONE_ID = String.raw`[A-Z]\w*(?:/\w+(?:[+-]\w+)*)*`;

/** The only abbreviations that Joda reads. Each stands for a place, so `PST` in July is summer time. */
const ZONES_BY_ABBREVIATION: Record<string, string> = {
  UTC,
  UT: UTC,
  GMT: UTC,
  EST: 'America/New_York',
  EDT: 'America/New_York',
  CST: 'America/Chicago',
  CDT: 'America/Chicago',
  MST: 'America/Denver',
  MDT: 'America/Denver',
  PST: 'America/Los_Angeles',
  PDT: 'America/Los_Angeles',
};

function literal(expected: string): Reader {
  const lowerCased = expected.toLowerCase();
  return (text, at) => {
    const end = at + expected.length;
    return text.startsWith(expected, at) || text.slice(at, end).toLowerCase() === lowerCased ? end : NO_MATCH;
  };
}

function unsigned(part: Part, mostDigits: number): Reader {
  return (text, start, parts) => {
    const limit = Math.min(start + mostDigits, text.length);
    let value = 0;
    let at = start;
    for (; at < limit; at++) {
      const digit = digitOf(text.charCodeAt(at));
      if (Number.isNaN(digit)) break;
      value = value * 10 + digit;
    }
    parts[part] = value;
    return at > start ? at : NO_MATCH;
  };
}

function signed(part: Part, mostDigits: number): Reader {
  const withoutSign = unsigned(part, mostDigits);
  const withSign = matching(`[+-]\\d{1,${mostDigits}}`, part, Number);
  return (text, at, parts) => (text[at] === '-' || text[at] === '+' ? withSign : withoutSign)(text, at, parts);
}

/** Two digits name a year from 80 years ago to 19 years ahead. Any other number is the year itself. */
function twoDigitYear(part: 'year' | 'weekYear', digitsFollow: boolean): Reader {
  const today = dayOf(Date.now());
  const earliest = (part === 'year' ? yearOf(today) : weekYearOf(today)) - 80;
  return matching(digitsFollow ? '\\d\\d' : '[+-]?\\d+', part, (found) =>
    /^\d\d$/.test(found) ? earliest + floorMod(Number(found) - earliest, 100) : Number(found),
  );
}

/** An English name, long or short, in any case. The field's first name has the value `first`. */
function name(field: NamedField, first: number): Reader {
  const names = [...namesOf(field, 'long'), ...namesOf(field, 'short')].map((word) => word.toLowerCase());
  const valueCount = names.length / 2;
  return matching(names.join('|'), field, (found) => first + (names.indexOf(found.toLowerCase()) % valueCount), 'i');
}

function matching<P extends keyof Parts>(
  syntax: string,
  part: P,
  convert: (found: string) => Parts[P],
  flags = '',
): Reader {
  const expression = new RegExp(syntax, `y${flags}`);
  return (text, at, parts) => {
    expression.lastIndex = at;
    if (!expression.test(text)) return NO_MATCH;
    parts[part] = convert(text.slice(at, expression.lastIndex));
    return parts[part] === undefined ? NO_MATCH : expression.lastIndex;
  };
}

/** The words in dates: English ones from a table, and those of other languages and of zones from `Intl`. */
import { invalidInput } from '../../base/errors.js';
import { DAY, dayOfDate, HOUR, mondayOf } from '../calendar.js';
import { formatOffset } from '../offset.js';
import { equivalentInstant, isFixedZone, offsetAt, UTC } from '../zone.js';

export type Width = 'short' | 'long';
export type NamedField = 'era' | 'month' | 'weekday' | 'dayPeriod';

const ENGLISH: Record<NamedField, string> = {
  era: 'BC AD',
  month: 'January February March April May June July August September October November December',
  weekday: 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday',
  dayPeriod: 'AM PM',
};

/** The names of a field's values, in order. */
export function namesOf(field: NamedField, width: Width, locale?: string): string[] {
  const english = ENGLISH[field].split(' ');
  if (locale === undefined || /^en(?:-US)?$/i.test(locale)) {
    return width === 'long' ? english : english.map((name) => name.slice(0, 3));
  }
  return english.map((_, index) => translate(field, width, locale, index));
}

function translate(field: NamedField, width: Width, locale: string, index: number): string {
  const nameAt = (millis: number, options: Intl.DateTimeFormatOptions) => partAt(millis, field, locale, options);
  switch (field) {
    case 'era':
      return nameAt(dayOfDate(index, 1, 1) * DAY, { era: 'short' });
    case 'weekday':
      return nameAt((mondayOf(0) + index) * DAY, { weekday: width, day: 'numeric', month: 'long' });
    case 'dayPeriod':
      return nameAt(index * 12 * HOUR, { hour: 'numeric', hour12: true });
    case 'month': {
      // Java uses the form that a month takes beside a day. Where that is a bare number, as in Japanese, the name
      // is the whole of what the month alone prints as.
      const millis = dayOfDate(1970, index + 1, 1) * DAY;
      const besideDay = nameAt(millis, { month: width, day: 'numeric' });
      return /^\d+$/.test(besideDay) ? dateFormat(locale, { month: width }).format(millis) : besideDay;
    }
  }
}

function dateFormat(locale: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  try {
    // English stands in for a language that Intl lacks, where the default would be this machine's language.
    return new Intl.DateTimeFormat([locale, 'en'], { calendar: 'gregory', timeZone: UTC, ...options });
  } catch {
    throw invalidInput('', `"${locale}" is not a locale; use a language tag such as fr or en-GB`);
  }
}

function partAt(millis: number, type: string, locale: string, options: Intl.DateTimeFormatOptions): string {
  const parts = dateFormat(locale, options).formatToParts(millis);
  return parts.find((part) => part.type === type)?.value ?? '';
}

/** Java knows every abbreviation in every locale. Intl knows one, such as CET, only where it is in common use. */
const LOCALES_WITH_ABBREVIATIONS = ['en', 'en-GB', 'en-AU', 'en-CA', 'en-IN', 'en-SG', 'en-HK', 'en-ZA', 'ja', 'pt'];

/** Prints `PST` or `Pacific Standard Time`, or the offset for a zone with no such name. */
export function zoneNamer(zone: string, width: Width, locale = 'en'): (millis: number) => string {
  if (zone !== UTC && isFixedZone(zone)) return () => zone;
  const locales = width === 'short' ? LOCALES_WITH_ABBREVIATIONS : [locale];

  function findName(millis: number): string | undefined {
    for (const candidate of locales) {
      const name = partAt(equivalentInstant(millis), 'timeZoneName', candidate, {
        timeZone: zone,
        timeZoneName: width,
      });
      if (!/\d/.test(name)) return name;
    }
    return undefined;
  }

  const namesByOffset = new Map<number, string>();
  return (millis) => {
    const offset = offsetAt(zone, millis);
    const name = namesByOffset.get(offset) ?? findName(millis) ?? formatOffset(offset);
    namesByOffset.set(offset, name);
    return name;
  };
}

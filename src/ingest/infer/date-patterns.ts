/** Works out from its shape the `timestampSpec` format that would read one value: `3 Jan 2024` gives `d MMM yyyy`. */
import type { DateOrder } from './options.js';

export const ISO = 'auto';

const ISO_SHAPE = /^\d{4}-\d\d?-\d\d?(?:[T ]\d\d?(?::\d\d){0,2}(?:[.,]\d{1,9})?(?:Z|[+-]\d\d(?::?\d\d)?| UTC)?)?$/i;

const WEEKDAY = '(?<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
const GAP = '(?:[/.-]|[.,]? )';
const DATE = `(?<first>\\d{4}|\\d\\d?|${MONTH})(?<gap>${GAP})(?<second>\\d\\d?|${MONTH})(?<nextGap>${GAP})(?<third>\\d{4}|\\d\\d?)`;
const CLOCK = '(?<beforeClock>,? |[T:])\\d\\d?:\\d\\d(?<seconds>:\\d\\d(?<fraction>[.,]\\d{1,9})?)?';
const AFTER_CLOCK = '(?<half>\\s?[ap]m)?(?<zone> ?(?:Z|UTC|GMT|[+-]\\d\\d:?\\d\\d))?';
const WRITTEN_SHAPE = new RegExp(`^${WEEKDAY}${DATE}(?:${CLOCK}${AFTER_CLOCK})?$`, 'i');

type Parts = Partial<Record<string, string>>;

export function looksLikeDate(text: string): boolean {
  return patternOf(text, 'dmy') !== undefined;
}

/** `order` matters only to a date of three numbers that does not start with a year of four digits. */
export function patternOf(text: string, order: DateOrder): string | undefined {
  if (ISO_SHAPE.test(text)) return ISO;
  const parts: Parts | undefined = WRITTEN_SHAPE.exec(text)?.groups;
  const fields = parts && dateFields(parts, order);
  if (!parts || !fields) return undefined;
  const weekday = parts.weekday?.replace(/[a-z]+/i, 'EEE') ?? '';
  return `${weekday}${fields[0]}${parts.gap}${fields[1]}${parts.nextGap}${fields[2]}${clockPattern(parts)}`;
}

/** The orders in which people write a date of this shape. With dots the day comes first everywhere. */
export function usualOrders(text: string): readonly DateOrder[] {
  if (/^\d\d?\.\s?\d\d?\./.test(text)) return ['dmy'];
  return /^\d\d-\d\d-\d\d\b/.test(text) ? ['dmy', 'mdy', 'ymd'] : ['dmy', 'mdy'];
}

function dateFields({ first = '', second = '', third = '', gap, nextGap }: Parts, order: DateOrder) {
  const isName = (part: string) => /\D/.test(part);
  const year = third.length === 4 ? 'yyyy' : 'yy';
  if (/^\d{4}$/.test(first)) return ['yyyy', isName(second) ? 'MMM' : 'M', 'd'];
  if (third.length === 1) return undefined;
  if (isName(first)) return ['MMM', 'd', year];
  if (isName(second)) return ['d', 'MMM', year];
  if (gap !== nextGap || gap === ' ') return undefined;
  return { dmy: ['d', 'M', year], mdy: ['M', 'd', year], ymd: ['yy', 'M', 'd'] }[order];
}

function clockPattern({ beforeClock, seconds, fraction, half, zone }: Parts): string {
  if (beforeClock === undefined) return '';
  return [
    beforeClock.replace(/T/i, "'T'"),
    half ? 'h:mm' : 'H:mm',
    seconds && ':ss',
    fraction && `${fraction[0]}SSSSSSSSS`,
    half?.replace(/[ap]m/i, 'a'),
    zone?.replace(/\S+/, (name) => (/^(UTC|GMT)$/i.test(name) ? `'${name}'` : 'Z')),
  ].join('');
}

/** Counts from 1970 are told apart by their length, which holds for the years 1973 to 2286. */
const FORMATS_OF_DIGITS: readonly (readonly [RegExp, string])[] = [
  [/^[12]\d{3}$/, 'yyyy'],
  [/^[12]\d{3}-\d\d$/, 'yyyy-MM'],
  [/^(19|20)\d{6}$/, 'yyyyMMdd'],
  [/^(19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d$/, 'yyyyMMddHHmmss'],
  [/^[1-9]\d{8,9}$/, 'posix'],
  [/^[1-9]\d{8,9}\.\d+$/, 'ruby'],
  [/^[1-9]\d{11,12}$/, 'millis'],
  [/^[1-9]\d{14,15}$/, 'micro'],
  [/^[1-9]\d{17,18}$/, 'nano'],
];

/** For a value that only its column's name marks as a time. */
export function formatOfDigits(text: string): string | undefined {
  return FORMATS_OF_DIGITS.find(([shape]) => shape.test(text))?.[1];
}

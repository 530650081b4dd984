/** Works out from its shape the `timestampSpec` format that would read one value: `3 Jan 2024` gives `d MMM yyyy`. */
import type { DateOrder } from './options.js';

export const ISO = 'auto';

const ISO_CLOCK = String.raw`(?:T\d\d?| \d\d|[T ]\d\d?:\d\d(?::\d\d)?)(?:[.,]\d{1,9})?(?:Z|[+-]\d\d(?::?\d\d)?| UTC)?`;
const ISO_SHAPE = new RegExp(String.raw`^\d{4}-\d\d?-\d\d?(?:${ISO_CLOCK})?$`, 'i');

// In a shape, each named group becomes a field of the pattern, and all else becomes literal text.
const MONTH =
  'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?';
const DAY_NAME = '(?:mon|fri|sun)(?:day)?|tue(?:sday)?|wed(?:nesday)?|thu(?:rsday)?|sat(?:urday)?';
const WEEKDAY = String.raw`(?:(?<weekday>${DAY_NAME})(?:s|rs?)?\.?,? )?`;
/** Such as the end of `3rd` or of `Sept`. */
const SUFFIX = String.raw`(?:(?<=\d)(?:st|nd|rd|th)(?: of)?|(?<=sep)t)?`;
const GAP = `${SUFFIX}(?:[/._-]|[.,]? +|[年月년월] ?)`;
const DATE = String.raw`(?<first>\d{4}|\d\d?|${MONTH})${GAP}(?<second>\d\d?|${MONTH})${GAP}(?<third>\d{4}|\d\d?)[.日일]?`;
const BEFORE_CLOCK = '(?:,? +|,? at | - |[T:_])';
const MINUTES = String.raw`[:.](?<minute>\d\d)(?:[:.](?<seconds>\d\d)(?:[.,](?<fraction>\d{1,9}))?)?`;
const CLOCK = String.raw`(?<hour>\d\d?)(?:${MINUTES}|(?=\s?[ap]m))(?:\s?(?<half>[ap]m))?`;
const COMPACT_CLOCK = String.raw`(?<paddedHour>\d\d):?(?<minute>\d\d)(?::?(?<seconds>\d\d)(?:\.(?<fraction>\d{1,9}))?)?`;
/** The name of a zone says no more than the offset before it. */
const ZONE = String.raw`(?: ?(?:UTC|GMT)?(?<offset>Z|[+-]\d\d:?\d\d)(?: ?[([][\w /+-]+[)\]]| [a-z]{3,4})?| ?(?:UTC|GMT))?`;

const SHAPES = [
  `${WEEKDAY}${DATE}(?:${BEFORE_CLOCK}${CLOCK}${ZONE})?`,
  // Wed Apr  3 10:15:00 UTC 2024
  String.raw`${WEEKDAY}(?<first>${MONTH}) +(?<second>\d\d?) ${CLOCK}${ZONE} (?<third>\d{4})`,
  // 03APR2024
  String.raw`(?<first>\d\d?)(?<second>${MONTH})(?<third>\d{4})(?:${BEFORE_CLOCK}${CLOCK})?`,
  // 20240403T101500Z
  String.raw`(?<compactDate>\d{8})[T ]${COMPACT_CLOCK}${ZONE}`,
].map((shape) => new RegExp(`^${shape}$`, 'id'));

const LETTERS = {
  weekday: 'EEE',
  compactDate: 'yyyyMMdd',
  paddedHour: 'HH',
  minute: 'mm',
  seconds: 'ss',
  fraction: 'SSSSSSSSS',
  half: 'a',
  offset: 'Z',
};

/** `order` matters only to a date of three numbers that does not start with a year of four digits. */
export type PatternFinder = (text: string, order: DateOrder) => string | undefined;

export function looksLikeDate(text: string): boolean {
  return patternOf(text, 'dmy') !== undefined;
}

/** It works each pattern out once, since a column's dates differ in little but their digits. */
export function patternFinder(): PatternFinder {
  const patterns = new Map<string, { pattern: string | undefined }>();
  return (text, order) => {
    if (ISO_SHAPE.test(text)) return ISO;
    return patterns.getOrInsertComputed(order + text.replace(/\d/g, '0'), () => ({ pattern: patternOf(text, order) }))
      .pattern;
  };
}

function patternOf(text: string, order: DateOrder): string | undefined {
  if (ISO_SHAPE.test(text)) return ISO;
  const match = SHAPES.find((shape) => shape.test(text))?.exec(text);
  const date = match && dateLetters(match, order);
  if (!match || !date) return undefined;
  const letters: Record<string, string> = { ...LETTERS, ...date, hour: match.groups?.half ? 'h' : 'H' };
  let pattern = '';
  let at = 0;
  for (const [name, span] of Object.entries(match.indices?.groups ?? {})) {
    if (!span) continue;
    pattern += asLiteral(text.slice(at, span[0])) + letters[name];
    at = span[1];
  }
  return pattern + asLiteral(text.slice(at));
}

function asLiteral(text: string): string {
  return text.replace(/[a-z]+/gi, "'$&'");
}

/** The orders in which people write a date of this shape. With dots the day comes first everywhere. */
export function usualOrders(text: string): readonly DateOrder[] {
  if (/^\d\d?\.\s?\d\d?\./.test(text)) return ['dmy'];
  return /^\d\d\D\d\d?\D\d\d(?!\d)/.test(text) ? ['dmy', 'mdy', 'ymd'] : ['dmy', 'mdy'];
}

function dateLetters({ groups = {}, input }: RegExpExecArray, order: DateOrder): Record<string, string> | undefined {
  const { first, second, third, compactDate } = groups;
  if (compactDate) return {};
  const named = ([first, second, third]: string[]) => ({ first, second, third });
  const isName = (part: string) => /\D/.test(part);
  const year = third.length === 4 ? 'yyyy' : 'yy';
  if (/^\d{4}$/.test(first)) return named(['yyyy', isName(second) ? 'MMM' : 'M', 'd']);
  if (third.length === 1) return undefined;
  if (isName(first)) return named(['MMM', 'd', year]);
  if (isName(second)) return named(['d', 'MMM', year]);
  const hasEqualGaps = /^\D*\d+([/._-] ?)\d+\1/.test(input);
  if (!hasEqualGaps) return undefined;
  return named({ dmy: ['d', 'M', year], mdy: ['M', 'd', year], ymd: ['yy', 'M', 'd'] }[order]);
}

/** Counts from 1970 are told apart by their length, which holds for the years 1973 to 2286. */
const FORMATS_BY_HINT: readonly (readonly [RegExp, string])[] = [
  [/^[12]\d{3}$/, 'yyyy'],
  [/^[12]\d{3}-\d\d$/, 'yyyy-MM'],
  [/^[12]\d{3}\/\d\d?$/, 'yyyy/M'],
  [/^\d\d?\/[12]\d{3}$/, 'M/yyyy'],
  [new RegExp(String.raw`^(${MONTH}) \d{4}$`, 'i'), 'MMM yyyy'],
  [new RegExp(String.raw`^(${MONTH})-\d{4}$`, 'i'), 'MMM-yyyy'],
  [/^[12]\d{3}-W\d\d$/, "xxxx-'W'ww"],
  [/^(19|20)\d\d(0[1-9]|1[0-2])$/, 'yyyyMM'],
  [/^(19|20)\d{6}$/, 'yyyyMMdd'],
  [/^(19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d$/, 'yyyyMMddHHmmss'],
  [/^[1-9]\d{8,9}$/, 'posix'],
  [/^[1-9]\d{8,9}\.\d+$/, 'ruby'],
  [/^[1-9]\d{11,12}$/, 'millis'],
  [/^[1-9]\d{14,15}$/, 'micro'],
  [/^[1-9]\d{17,18}$/, 'nano'],
];

/** For a value that only its column's name marks as a time. */
export function formatByHint(text: string): string | undefined {
  return FORMATS_BY_HINT.find(([shape]) => shape.test(text))?.[1];
}

/** What Java's named classes of characters hold, and which characters differ only by case. */
import { notSupported } from '../../base/errors.js';
import { getField } from '../../base/json.js';
import { once } from '../../segment/table.js';
import { foldCase } from '../case-fold.js';
import type { CodeRange, SetMember } from './tree.js';

export const LAST_CODE_POINT = 0x10ffff;
const LAST_ASCII = 0x7f;
/** No later character has a case. */
const LAST_CASED = 0x1e943;

/** Each is the first and the last character of its ranges, in order. */
const CLASSES: Readonly<Record<string, string>> = {
  d: '09',
  w: '09AZ__az',
  s: '\t\r  ',
  h: '\t\t  \xa0\xa0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000',
  v: '\n\r\x85\x85\u2028\u2029',
};
const POSIX_CLASSES: Readonly<Record<string, string>> = {
  Lower: 'az',
  Upper: 'AZ',
  ASCII: '\0\x7f',
  Alpha: 'AZaz',
  Digit: CLASSES.d,
  Alnum: '09AZaz',
  Punct: '!/:@[`{~',
  Graph: '!~',
  Print: ' ~',
  Blank: '\t\t  ',
  Cntrl: '\0\x1f\x7f\x7f',
  XDigit: '09AFaf',
  Space: CLASSES.s,
};
const LINE_BREAKS = '\n\n\r\r\x85\x85\u2028\u2029';

/** Java's names for properties, after `Is` or `java`, in lower case and without underscores. */
const PROPERTIES: Readonly<Record<string, string>> = {
  alphabetic: 'Alphabetic',
  ideographic: 'Ideographic',
  letter: 'L',
  lowercase: 'Lowercase',
  uppercase: 'Uppercase',
  titlecase: 'Lt',
  punctuation: 'P',
  control: 'Cc',
  whitespace: 'White_Space',
  digit: 'Nd',
  assigned: 'Assigned',
};

export function codeRange(first: number, last = first): CodeRange {
  return { kind: 'range', first, last };
}

function rangesOf(ends: string, isNegated: boolean): CodeRange[] {
  const codes = Array.from(ends, (character) => character.charCodeAt(0));
  const edges = isNegated ? [0, ...codes.map((code, at) => (at % 2 ? code + 1 : code - 1)), LAST_CODE_POINT] : codes;
  const ranges = Array.from({ length: edges.length / 2 }, (_, at) => codeRange(edges[2 * at], edges[2 * at + 1]));
  return ranges.filter(({ first, last }) => first <= last);
}

export function dotClass(matchesLineBreaks: boolean): CodeRange[] {
  return rangesOf(matchesLineBreaks ? '' : LINE_BREAKS, true);
}

/** The class of an escape such as `\d`. A capital letter negates it. */
export function escapedClass(letter: string): CodeRange[] | undefined {
  const ends = getField(CLASSES, letter.toLowerCase());
  return ends === undefined ? undefined : rangesOf(ends, letter !== letter.toLowerCase());
}

/** The class of `\p{name}`. An unknown name is refused later, by `RegExp`. */
export function namedClass(name: string, isNegated: boolean, ignoresCase: boolean): SetMember[] {
  const posix = getField(POSIX_CLASSES, ignoresCase && /^(Lower|Upper)$/.test(name) ? 'Alpha' : name);
  if (posix !== undefined) return rangesOf(posix, isNegated);
  const property = propertyNamed(name);
  const isOneCase = /^(L[lut]|Lowercase|Uppercase)$/.test(property);
  return [{ kind: 'property', name: ignoresCase && isOneCase ? 'Cased' : property, isNegated }];
}

function propertyNamed(name: string): string {
  if (/^(In|blk=|block=)/.test(name)) throw notSupported(`The Unicode block \\p{${name}} in a regular expression`);
  const bare = name.replace(/^(Is|java|sc=|script=|gc=|general_category=)/, '');
  if (bare.length <= 2 || bare === name) return bare;
  const script = bare.toLowerCase().replace(/(?<=^|_)./g, (initial) => initial.toUpperCase());
  return getField(PROPERTIES, bare.toLowerCase().replaceAll('_', '')) ?? `Script=${script}`;
}

function caseGroupsUpTo(last: number): () => number[][] {
  return once(() => {
    const codes = Array.from({ length: last + 1 }, (_, code) => code);
    const cased = codes.filter((code) => /\p{Changes_When_Casemapped}/u.test(String.fromCodePoint(code)));
    return [...Map.groupBy(cased, (code) => foldCase(String.fromCodePoint(code))).values()];
  });
}

const CASE_GROUPS = { ascii: caseGroupsUpTo(LAST_ASCII), unicode: caseGroupsUpTo(LAST_CASED) };

/** The characters outside the range that differ only by case from one inside it. */
export function otherCases({ first, last }: CodeRange, alphabet: keyof typeof CASE_GROUPS): CodeRange[] {
  const isInside = (code: number) => code >= first && code <= last;
  const related = CASE_GROUPS[alphabet]().filter((group) => group.some(isInside));
  return related.flat().flatMap((code) => (isInside(code) ? [] : [codeRange(code)]));
}

/** Splits a Joda pattern into tokens, and answers what can be told from those alone. */
import { invalidInput } from '../../base/errors.js';
import { MINUTE, SECOND } from '../calendar.js';

// biome-ignore format: the letters of dates, of times and of zones
const LETTERS = [
  'G', 'C', 'Y', 'y', 'x', 'M', 'w', 'D', 'd', 'E', 'e',
  'a', 'H', 'k', 'K', 'h', 'm', 's', 'S',
  'z', 'Z',
] as const;

export type Letter = (typeof LETTERS)[number];

/** A run of one letter, such as `yyyy`, that starts at `index` in the pattern. */
export interface Field<L = Letter> {
  letter: L;
  count: number;
  index: number;
}

/** A field, or text that stands for itself. */
export type Token = Field | string;

/** A run of one letter, or else everything up to the next letter outside quotes. A quote need not be closed. */
const TOKEN = /([A-Za-z])\1*|(?:'[^']*'?|[^A-Za-z'])+/g;

export function tokenize(pattern: string): Token[] {
  return tokenizeWith(pattern, LETTERS);
}

/** ICU's patterns are written as Joda's are, with other letters. */
export function tokenizeWith<L extends string>(pattern: string, letters: readonly L[]): (Field<L> | string)[] {
  if (pattern === '') throw invalidInput('', 'the time pattern is empty; write one such as yyyy-MM-dd');
  return Array.from(pattern.matchAll(TOKEN), ({ 0: text, 1: repeated, index }) => {
    if (repeated === undefined) return text.replace(/''?/g, (quotes) => quotes.slice(1));
    const letter = letters.find((candidate) => candidate === repeated);
    if (letter) return { letter, count: text.length, index };
    const cure = `use the letters ${letters.join('')}, and put any other text in single quotes: '${text}'`;
    throw invalidInput('', `"${text}" means nothing in the time pattern "${pattern}"; ${cure}`);
  });
}

export function isField(token: Token | undefined): token is Field {
  return typeof token === 'object';
}

/** Whether the token is written as digits. */
export function isNumeric(token: Token | undefined): boolean {
  if (!isField(token)) return false;
  return token.letter === 'M' ? token.count <= 2 : !'GEazZ'.includes(token.letter);
}

/** Zones have set their clocks by quarters of an hour since the 1970s. */
const COARSEST_RESOLUTION = 15 * MINUTE;

/** The longest step, up to 15 minutes, such that the pattern prints the same throughout each step of local time. */
export function patternResolution(pattern: string): number {
  const resolutions = tokenize(pattern).filter(isField).map(resolutionOf);
  return resolutions.reduce((finest, resolution) => Math.min(finest, resolution), COARSEST_RESOLUTION);
}

function resolutionOf({ letter, count }: Field): number {
  if (letter === 'S') return Math.max(1, SECOND / 10 ** count);
  if (letter === 's') return SECOND;
  return letter === 'm' ? MINUTE : COARSEST_RESOLUTION;
}

/** For a date with minutes where its month should be, such as `yyyy-mm-dd`, the pattern that was meant. */
export function minutesMeantAsMonths(pattern: string): string | undefined {
  const fields = tokenize(pattern).filter(isField);
  const isOneOf = (letters: string, field: Field | undefined) => field !== undefined && letters.includes(field.letter);
  if (fields.some((field) => isOneOf('MHhKk', field))) return undefined;
  const mistake = fields.find((field, position) => {
    const neighbours = [fields[position - 1], fields[position + 1]].filter(isField);
    return field.letter === 'm' && neighbours.length > 0 && neighbours.every((other) => isOneOf('yYd', other));
  });
  if (!mistake) return undefined;
  const { index, count } = mistake;
  return pattern.slice(0, index) + 'M'.repeat(count) + pattern.slice(index + count);
}

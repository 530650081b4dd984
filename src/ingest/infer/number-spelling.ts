/** Numbers as people write them: `1234.5`, `1,234.5`, `1.234,5` and `(1 234,5)`. */
import { parseLong } from '../../base/long.js';
import { quoted } from './expressions.js';
import type { DecimalMark } from './options.js';

/** Apostrophes and spaces group digits under either mark. */
const GROUPERS = { point: ",'\u2019 \u00a0\u202f", comma: ".'\u2019 \u00a0\u202f" };
/** A double holds this many digits, whatever they are. */
const SAFE_DIGITS = 15;
const MOST_PRECISION = 100;

/** What stands for a missing number in the exports of R, Python, databases and spreadsheets. */
export const MISSING_NUMBER = /^(|-|#?[Nn]\/[Aa]|NA|na|NULL|[Nn]ull|None|nan|\\N)$/;
export const SPECIAL_DOUBLE = /^(NaN|-?Infinity)$/;

/** One step from a written number to the one that Druid reads. Its pattern means the same in Java. */
export interface Respelling {
  readonly pattern: RegExp;
  readonly replacement: string;
}

/** How the numbers of a column are written. */
export interface Notation {
  readonly syntax: RegExp;
  readonly steps: readonly Respelling[];
}

/** A leading zero or a bare exponent marks a code, such as `007` or `12E3`. `unit` may stand before or after. */
export function notationOf(mark: DecimalMark, unit?: string): Notation {
  const grouper = `[${GROUPERS[mark]}]`;
  const inLakhs = mark === 'point' ? String.raw`|[1-9]\d?(?:,\d\d)+,\d{3}` : '';
  const whole = String.raw`(?:0|[1-9]\d*|[1-9]\d{0,2}(?:${grouper}\d{3})+${inLakhs})`;
  const fraction = String.raw`${mark === 'point' ? '\\.' : ','}\d+`;
  const bare = String.raw`(?:${whole}(?:[eE][+-]\d+)?|${whole}?${fraction}(?:[eE][+-]?\d+)?)`;
  const spacedUnit = `[ \u00a0\u202f]?[${unit}][ \u00a0\u202f]?`;
  const optionalUnit = unit ? `(?:${spacedUnit})?` : '';
  const size = `${optionalUnit}${bare}${optionalUnit}`;
  const steps = [
    ...(unit ? [[spacedUnit, '']] : []),
    [grouper, ''],
    ...(mark === 'comma' ? [[',', '.']] : []),
    ['^[+]', ''],
    ['\u2212', '-'],
    ['^[(](.*)[)]$', '-$1'],
    ['^(.*)-$', '-$1'],
  ];
  return {
    syntax: new RegExp(`^${optionalUnit}(?:[-+\u2212]?${size}|[(]${size}[)]|${size}-)$`),
    steps: steps.map(([pattern, replacement]) => ({ pattern: new RegExp(pattern, 'g'), replacement })),
  };
}

const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const NOTATIONS = [notationOf('point'), notationOf('comma')];

export function isPlainNumber(text: string): boolean {
  return PLAIN_NUMBER.test(text);
}

export function isNumberInText(text: string): boolean {
  return NOTATIONS.some(({ syntax }) => syntax.test(text));
}

/** The number as Druid reads it, or nothing if `text` is none. It adds the steps that it took to `taken`. */
export function plainSpelling(text: string, { syntax, steps }: Notation, taken?: Set<Respelling>): string | undefined {
  if (!syntax.test(text)) return undefined;
  let plain = text;
  for (const step of steps) {
    const next = plain.replace(step.pattern, step.replacement);
    if (next !== plain) taken?.add(step);
    plain = next;
  }
  return plain;
}

/** An expression that does what `plainSpelling` does. With `isGuarded`, it leaves alone what is no number. */
export function plainSpellingExpression(text: string, { syntax, steps }: Notation, isGuarded: boolean): string {
  const plain = steps.reduce(
    (inner, { pattern, replacement }) => `regexp_replace(${inner}, ${quoted(pattern.source)}, ${quoted(replacement)})`,
    text,
  );
  return isGuarded ? `if(regexp_like(${text}, ${quoted(syntax.source)}), ${plain}, ${text})` : plain;
}

export function fitsLong(plain: string): boolean {
  return /^-?\d+$/.test(plain) && (plain.length <= SAFE_DIGITS || parseLong(plain) !== null);
}

/** Whether the nearest double gives back every digit. A whole number that is too large for a long is an id. */
export function fitsDouble(plain: string): boolean {
  if (plain.length <= SAFE_DIGITS && !/e/i.test(plain)) return true;
  if (/^-?\d+$/.test(plain) && !fitsLong(plain)) return false;
  const significant = (text: string) => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  const digits = significant(plain);
  if (digits === '') return true;
  return digits.length <= MOST_PRECISION && significant(Number(plain).toPrecision(digits.length)) === digits;
}

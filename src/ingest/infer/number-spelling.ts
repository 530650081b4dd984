/** Numbers as people write them: `1234.5`, `1,234.5` and `1.234,5`. */
import { parseLong } from '../../base/long.js';
import { quoted } from './expressions.js';
import type { DecimalMark } from './options.js';

/** Apostrophes and no-break spaces group digits under either mark. An ordinary space is too often in a phone number. */
const GROUPERS = { point: ",'\u2019\u00a0\u202f", comma: ".'\u2019\u00a0\u202f" };
const TYPOGRAPHIC_MINUS = '\u2212';
/** A double holds this many digits, whatever they are. */
const SAFE_DIGITS = 15;
const MOST_PRECISION = 100;

/** A leading zero, a plus sign or a bare exponent marks a code, such as `007`, `+4930123` or `12E3`. */
function syntaxOf(mark: DecimalMark): RegExp {
  const whole = `(?:0|[1-9]\\d*|[1-9]\\d{0,2}(?:[${GROUPERS[mark]}]\\d{3})+)`;
  const fraction = `${mark === 'point' ? '\\.' : ','}\\d+`;
  return new RegExp(`^[-${TYPOGRAPHIC_MINUS}]?(?:${whole}(?:[eE][+-]\\d+)?|${whole}?${fraction}(?:[eE][+-]?\\d+)?)$`);
}

const SYNTAX = { point: syntaxOf('point'), comma: syntaxOf('comma') };
const GROUPER = { point: new RegExp(`[${GROUPERS.point}]`, 'g'), comma: new RegExp(`[${GROUPERS.comma}]`, 'g') };

export function isNumberWith(mark: DecimalMark, text: string): boolean {
  return SYNTAX[mark].test(text);
}

export function isNumberInText(text: string): boolean {
  return isNumberWith('point', text) || isNumberWith('comma', text);
}

/** The number as Druid reads it, or nothing if `text` is none. */
export function plainSpelling(text: string, mark: DecimalMark): string | undefined {
  if (!isNumberWith(mark, text)) return undefined;
  return text.replace(GROUPER[mark], '').replace(',', '.').replace(TYPOGRAPHIC_MINUS, '-');
}

/** An expression that does what `plainSpelling` does. With `isGuarded`, it leaves alone what is no number. */
export function plainSpellingExpression(text: string, mark: DecimalMark, isGuarded: boolean): string {
  const ungrouped = `regexp_replace(${text}, ${quoted(GROUPER[mark].source)}, '')`;
  const pointed = mark === 'comma' ? `replace(${ungrouped}, ',', '.')` : ungrouped;
  const plain = `replace(${pointed}, '${TYPOGRAPHIC_MINUS}', '-')`;
  return isGuarded ? `if(regexp_like(${text}, ${quoted(SYNTAX[mark].source)}), ${plain}, ${text})` : plain;
}

export function fitsLong(plain: string): boolean {
  return /^-?\d+$/.test(plain) && (plain.length <= SAFE_DIGITS || parseLong(plain) !== null);
}

/** Whether the nearest double gives back every digit. */
export function fitsDouble(plain: string): boolean {
  if (plain.length <= SAFE_DIGITS && !/e/i.test(plain)) return true;
  const significant = (text: string) => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  const digits = significant(plain);
  if (digits === '') return true;
  return digits.length <= MOST_PRECISION && significant(Number(plain).toPrecision(digits.length)) === digits;
}

/** The order of file names: `a2` comes before `A10`. Runs of digits compare as numbers, and the rest ignores case. */
import { compareScalars } from '../../base/compare.js';
import { foldCase } from '../case-fold.js';

/** ASCII, two Arabic sets, Devanagari and full-width. */
const ZEROS = [0x30, 0x660, 0x6f0, 0x966, 0xff10];
const DIGITS = ZEROS.map((zero) => `${String.fromCharCode(zero)}-${String.fromCharCode(zero + 9)}`).join('');
const RUN = new RegExp(`[${DIGITS}]+|[^${DIGITS}]+`, 'g');
const STARTS_WITH_DIGIT = new RegExp(`^[${DIGITS}]`);

export function compareAlphanumerically(a: string, b: string): number {
  const left = a.match(RUN) ?? [];
  const right = b.match(RUN) ?? [];
  for (let i = 0; i < left.length && i < right.length; i++) {
    const order = compareRuns(left[i], i === left.length - 1, right[i], i === right.length - 1);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** Numbers come before words, and of two equal numbers the one with fewer leading zeros comes first. */
function compareRuns(a: string, aIsLast: boolean, b: string, bIsLast: boolean): number {
  const isNumber = STARTS_WITH_DIGIT.test(a);
  if (isNumber !== STARTS_WITH_DIGIT.test(b)) return isNumber ? -1 : 1;
  if (!isNumber) return compareCodePoints(foldCase(a), foldCase(b));
  const left = significantDigits(a, aIsLast);
  const right = significantDigits(b, bIsLast);
  return left.length - right.length || compareScalars(left, right) || a.length - b.length;
}

/** Unlike the order of UTF-16 units, this puts every emoji after the full-width letters. */
function compareCodePoints(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** A quirk of Druid's: a zero that ends the text counts as a digit, so `0a` comes before `0`. */
function significantDigits(run: string, endsText: boolean): string {
  return run.replace(/\D/g, asciiDigit).replace(endsText ? /^0+(?=.)/ : /^0+/, '');
}

function asciiDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return String(code - Math.max(...ZEROS.filter((zero) => zero <= code)));
}

/** Decimal text of any length, such as `-1.50e3`, compared and rounded without loss. */
import { compareScalars } from '../base/compare.js';
import { parseLong } from '../base/long.js';
import type { Long } from '../base/types.js';

/** The number is `sign` times 0.`digits` times 10 to the `exponent`. `digits` neither starts nor ends with a zero. */
export interface Decimal {
  readonly sign: -1 | 0 | 1;
  readonly digits: string;
  readonly exponent: number;
}

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
/** A whole number with this many digits is beyond every long. */
const DIGITS_PAST_LONG = 20;

export function parseDecimal(text: string): Decimal | null {
  const match = DECIMAL.exec(text);
  if (!match) return null;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const written = whole + fraction;
  const first = written.search(/[1-9]/);
  if (first < 0) return { sign: 0, digits: '', exponent: 0 };
  let end = written.length;
  while (written[end - 1] === '0') end--;
  const digits = written.slice(first, end);
  return { sign: sign === '-' ? -1 : 1, digits, exponent: whole.length - first + Number(exponent) };
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  if (a.sign !== b.sign) return a.sign - b.sign;
  return a.sign * (compareScalars(a.exponent, b.exponent) || compareScalars(a.digits, b.digits));
}

/** The next whole number in one direction. A number beyond the longs gives some other number beyond them. */
export function roundDecimal({ sign, digits, exponent }: Decimal, direction: 'down' | 'up'): bigint {
  const length = Math.min(Math.max(exponent, 0), DIGITS_PAST_LONG);
  const truncated = BigInt(digits.slice(0, length).padEnd(length, '0'));
  const isAwayFromZero = digits.length > exponent && sign === (direction === 'up' ? 1 : -1);
  return BigInt(sign) * (isAwayFromZero ? truncated + 1n : truncated);
}

/** The long that the text is exactly, however it is written: `3`, `3.0` or `0.3e1`. */
export function exactLong(text: string): Long | null {
  const decimal = parseDecimal(text);
  if (!decimal || decimal.digits.length > decimal.exponent) return null;
  return parseLong(String(roundDecimal(decimal, 'down')));
}

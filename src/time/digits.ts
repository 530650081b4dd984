/** Whole numbers as they appear in dates. */

const ZERO = '0'.charCodeAt(0);

/** At least `width` digits, after any minus sign. */
export function pad(value: number, width: number): string {
  const digits = String(Math.abs(value)).padStart(width, '0');
  return value < 0 ? `-${digits}` : digits;
}

/** The value of the digit with this character code, or NaN, which then spreads through any sum. */
export function digitOf(code: number): number {
  const digit = code - ZERO;
  return digit >= 0 && digit <= 9 ? digit : Number.NaN;
}

/** The whole milliseconds in a decimal fraction of `unit`: the digits `5` of a minute are 30,000. */
export function fractionToMillis(digits: string, unit: number): number {
  // Nine digits keep the product exact, and are finer than a millisecond of any unit.
  const kept = digits.slice(0, 9);
  return Math.floor((Number(kept) * unit) / 10 ** kept.length);
}

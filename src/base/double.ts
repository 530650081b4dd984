/** Doubles and floats as Java reads, prints and orders them. */

const JAVA_DECIMAL = /^[+-]?(?:NaN|Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?[fFdD]?)$/;

/** Reads a decimal number, with no white space around it. Any other text gives null. */
export function parseDouble(text: string): number | null {
  return JAVA_DECIMAL.test(text) ? Number.parseFloat(text) : null;
}

/** `1.0`, `0.001`, `1.0E-4`, `1.2345678E7`: plain from 10^-3 up to 10^7, and scientific elsewhere. */
export function formatDouble(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e-3 && magnitude < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (!Number.isFinite(value)) return String(value);
  // Java prints at least two digits, and takes the nearest two, which is not always the shortest form and a zero.
  if (magnitude < 1e-322) return value.toExponential(1).toUpperCase();
  const [digits, exponent] = value.toExponential().split('e');
  return `${digits.includes('.') ? digits : `${digits}.0`}E${Number(exponent)}`;
}

const MOST_FLOAT_DIGITS = 9;

/** The shortest decimal that names a float: 0.1, where the float itself is 0.10000000149011612. */
export function shortestFloat(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  // Six digits always survive a trip through a float, so shorter forms show up here with trailing zeros.
  let digits = 6;
  while (digits < MOST_FLOAT_DIGITS && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  const rounded = roundHalfEven(value, digits);
  return Math.fround(rounded) === value ? rounded : Number(value.toPrecision(digits));
}

/** Java settles a tie toward the even digit, where `toPrecision` goes away from zero. */
function roundHalfEven(value: number, digits: number): number {
  const longer = value.toExponential(digits);
  const isTieAboveEven = /[02468]5e/.test(longer) && Number(longer) === value;
  return Number(isTieAboveEven ? longer.replace('5e', 'e') : value.toPrecision(digits));
}

export function formatFloat(value: number): string {
  return formatDouble(shortestFloat(value));
}

/** A total order: -0.0 comes before 0.0, and NaN after everything. */
export function compareDoubles(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  if (Object.is(a, b)) return 0;
  if (a === b) return Object.is(a, -0) ? -1 : 1;
  return Number.isNaN(a) ? 1 : -1;
}

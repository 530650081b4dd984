/** Java's `String.format`, for the values that an expression can have. */
import { notSupported } from '../../base/errors.js';
import { type ColumnType, isNumeric, type Long, type Value } from '../../base/types.js';
import { javaText } from './conversion.js';
import { copySign } from './floating-point.js';
import { fixedDigits, scaledDigits } from './rounding.js';
import { checkTextLength } from './sizes.js';

export interface TypedValue {
  readonly value: Value;
  readonly type: ColumnType;
}

interface Specifier {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** In lower case. */
  readonly letter: string;
}

const SPECIFIER = /%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?([a-zA-Z%]?)/g;
/** The flags that each conversion takes. */
const FLAGS: Readonly<Record<string, string>> = {
  s: '-',
  b: '-',
  '%': '-',
  n: '',
  d: '-+ 0,(',
  x: '-#0',
  o: '-#0',
  f: '-#+ 0,(',
  e: '-#+ 0(',
  g: '-+ 0,(',
};
const DEFAULT_PRECISION = 6;
const MOST_PRECISION = 10_000;

/** Where Java would refuse the pattern, Druid gives it back with the values after it. */
export function javaFormat(pattern: string, values: readonly TypedValue[]): string {
  if (values.length === 0) return pattern;
  let isValid = true;
  let next = 0;
  let current: TypedValue | undefined;
  const text = pattern.replace(SPECIFIER, (_, position, flags: string, width, precision, letter: string) => {
    const specifier = {
      flags: flags.replace('<', ''),
      width: Number(width ?? 0),
      precision: precision === undefined ? undefined : Number(precision),
      letter: 'SBXEG'.includes(letter) ? letter.toLowerCase() : letter,
    };
    if (/[thaTHA]/.test(letter)) throw notSupported(`The format conversion %${letter}`);
    const takesValue = letter !== '%' && letter !== 'n';
    if (takesValue && !flags.includes('<')) current = values[position === undefined ? next++ : Number(position) - 1];
    const formatted = isWellFormed(specifier) ? convert(specifier, current) : undefined;
    isValid &&= formatted !== undefined;
    const padded = justify(formatted ?? '', specifier);
    return letter === specifier.letter ? padded : padded.toUpperCase();
  });
  return isValid ? text : [pattern, ...values.map(({ value, type }) => javaText(value, type))].join('; ');
}

function isWellFormed({ flags, width, precision, letter }: Specifier): boolean {
  const allowed = FLAGS[letter];
  if (allowed === undefined || new Set(flags).size < flags.length) return false;
  if (precision !== undefined && ('dxo%n'.includes(letter) || precision > MOST_PRECISION)) return false;
  const hasBoth = (a: string, b: string) => flags.includes(a) && flags.includes(b);
  if (hasBoth('-', '0') || hasBoth('+', ' ') || (width === 0 && /[-0]/.test(flags))) return false;
  return [...flags].every((flag) => allowed.includes(flag));
}

function justify(text: string, { flags, width }: Specifier): string {
  checkTextLength(width);
  return flags.includes('-') ? text.padEnd(width) : text.padStart(width);
}

/** Gives nothing when the value is missing or of the wrong type. */
function convert(specifier: Specifier, argument: TypedValue | undefined): string | undefined {
  const { letter, precision } = specifier;
  if (letter === '%' || letter === 'n') return letter === '%' ? '%' : '\n';
  if (!argument) return undefined;
  const { value, type } = argument;
  if (letter === 'b') return String(value !== null).slice(0, precision);
  if (letter === 's' || value === null) return javaText(value, type).slice(0, precision);
  if ('dxo'.includes(letter)) return type === 'LONG' ? formatLong(value as Long, specifier) : undefined;
  return isNumeric(type) && type !== 'LONG' ? formatFraction(value as number, specifier) : undefined;
}

function formatLong(value: Long, specifier: Specifier): string {
  if (specifier.letter === 'd') return signed(String(value).replace('-', ''), value < 0, specifier);
  const [radix, prefix] = specifier.letter === 'x' ? [16, '0x'] : [8, '0'];
  const digits = BigInt.asUintN(64, BigInt(value)).toString(radix);
  return zeroPadded(specifier.flags.includes('#') ? prefix : '', digits, '', specifier);
}

function formatFraction(value: number, specifier: Specifier): string {
  if (Number.isNaN(value)) return 'NaN';
  const isNegative = copySign(1, value) < 0;
  if (!Number.isFinite(value)) return signed('Infinity', isNegative, { ...specifier, width: 0 });
  const { letter, precision = DEFAULT_PRECISION } = specifier;
  if (letter === 'f') return signed(fixedDigits(value, precision), isNegative, specifier);
  const places = letter === 'e' ? precision : Math.max(0, precision - 1);
  const { text, exponent } = scientific(value, places);
  const isPlain = letter === 'g' && exponent >= -4 && exponent <= places;
  return signed(isPlain ? fixedDigits(value, places - exponent) : text, isNegative, specifier);
}

function scientific(value: number, places: number): { text: string; exponent: number } {
  const unrounded = Number(value.toExponential().split('e')[1]);
  const digits = String(scaledDigits(value, places - unrounded)).padEnd(places + 1, '0');
  // Rounding 9.99 up adds a digit.
  const exponent = unrounded + digits.length - (places + 1);
  const mantissa = places === 0 ? digits[0] : `${digits[0]}.${digits.slice(1, places + 1)}`;
  return { text: `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`, exponent };
}

function signed(digits: string, isNegative: boolean, specifier: Specifier): string {
  const { flags } = specifier;
  const group = (whole: string) => whole.replace(/\B(?=(?:\d{3})+$)/g, ',');
  const grouped = flags.includes(',') ? digits.replace(/^\d+/, group) : digits;
  if (!isNegative) return zeroPadded(/[+ ]/.exec(flags)?.[0] ?? '', grouped, '', specifier);
  return flags.includes('(') ? zeroPadded('(', grouped, ')', specifier) : zeroPadded('-', grouped, '', specifier);
}

function zeroPadded(prefix: string, digits: string, suffix: string, { flags, width }: Specifier): string {
  checkTextLength(width);
  return prefix + digits.padStart(flags.includes('0') ? width - prefix.length - suffix.length : 0, '0') + suffix;
}

/** Java's 64-bit arithmetic. Each operation stays in doubles while that is exact, and wraps at 64 bits beyond. */
import { invalidInput } from './errors.js';
import type { Long } from './types.js';

export const MAX_LONG = 2n ** 63n - 1n;
export const MIN_LONG = -(2n ** 63n);
const MAX_SAFE = Number.MAX_SAFE_INTEGER;

/** Wraps to 64 bits, and gives a `number` when one can hold the result. */
export function toLong(value: bigint): Long {
  const wrapped = BigInt.asIntN(64, value);
  return wrapped >= -MAX_SAFE && wrapped <= MAX_SAFE ? Number(wrapped) : wrapped;
}

/** Java's cast: drops the fraction, saturates, and turns NaN into 0. */
export function doubleToLong(value: number): Long {
  // Adding 0 turns -0, which no long can be, into 0.
  if (Math.abs(value) <= MAX_SAFE) return Math.trunc(value) + 0;
  if (Number.isNaN(value)) return 0;
  if (value >= 2 ** 63) return MAX_LONG;
  return value <= -(2 ** 63) ? MIN_LONG : BigInt(value);
}

/** Reads an optional sign and digits. Any other text, and an integer past 64 bits, gives null. */
export function parseLong(text: string): Long | null {
  if (!/^[+-]?\d+$/.test(text)) return null;
  if (text.length < 16) return Number(text) + 0;
  const value = BigInt(text);
  return value < MIN_LONG || value > MAX_LONG ? null : toLong(value);
}

export function addLongs(a: Long, b: Long): Long {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a + b) <= MAX_SAFE) return a + b;
  return toLong(BigInt(a) + BigInt(b));
}

export function subtractLongs(a: Long, b: Long): Long {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= MAX_SAFE) return a - b;
  return toLong(BigInt(a) - BigInt(b));
}

export function multiplyLongs(a: Long, b: Long): Long {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a * b) <= MAX_SAFE) return a * b + 0;
  return toLong(BigInt(a) * BigInt(b));
}

export function divideLongs(a: Long, b: Long): Long {
  if (b === 0) throw divisionByZero();
  if (typeof a === 'number' && typeof b === 'number') return Math.trunc(a / b) + 0;
  return toLong(BigInt(a) / BigInt(b));
}

export function remainderOfLongs(a: Long, b: Long): Long {
  if (b === 0) throw divisionByZero();
  if (typeof a === 'number' && typeof b === 'number') return (a % b) + 0;
  return toLong(BigInt(a) % BigInt(b));
}

function divisionByZero(): Error {
  return invalidInput('', '/ by zero; use safe_divide, or divide by a double');
}

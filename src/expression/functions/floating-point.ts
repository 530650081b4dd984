/** What Java's Math does with the bits of a double, and JavaScript's does not. */
import { toLong } from '../../base/long.js';
import type { Long } from '../../base/types.js';

const scratch = new DataView(new ArrayBuffer(8));
const EXPONENT_BIAS = 1023;
const FRACTION_BITS = 52;
const CANONICAL_NAN = 0x7ff8n << 48n;

export function bitsOf(value: number): Long {
  if (Number.isNaN(value)) return CANONICAL_NAN;
  scratch.setFloat64(0, value);
  return toLong(scratch.getBigInt64(0));
}

export function doubleOfBits(bits: Long): number {
  scratch.setBigInt64(0, BigInt(bits));
  return scratch.getFloat64(0);
}

export function exponentOf(value: number): number {
  scratch.setFloat64(0, value);
  return ((scratch.getUint16(0) >> 4) & 0x7ff) - EXPONENT_BIAS;
}

export function copySign(magnitude: number, sign: number): number {
  return sign < 0 || Object.is(sign, -0) ? -Math.abs(magnitude) : Math.abs(magnitude);
}

export function nextAfter(start: number, direction: number): number {
  if (Number.isNaN(start) || Number.isNaN(direction)) return Number.NaN;
  if (start === direction) return direction;
  if (start === 0) return copySign(Number.MIN_VALUE, direction);
  // Doubles of one sign are in the same order as their bits.
  const isAwayFromZero = direction > start === start > 0;
  return doubleOfBits(BigInt(bitsOf(start)) + (isAwayFromZero ? 1n : -1n));
}

export function unitInLastPlace(value: number): number {
  if (!Number.isFinite(value)) return Math.abs(value);
  return Math.max(Number.MIN_VALUE, scale(1, exponentOf(value) - FRACTION_BITS));
}

/** `value` times two to the power `exponent`, which on its own may be past the range of a double. */
export function scale(value: number, exponent: number): number {
  const bounded = Math.max(-3 * EXPONENT_BIAS, Math.min(3 * EXPONENT_BIAS, exponent));
  const third = Math.trunc(bounded / 3);
  return value * 2 ** (bounded - 2 * third) * 2 ** third * 2 ** third;
}

export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** The remainder after the nearest quotient, where a tie goes to the even one. */
export function ieeeRemainder(dividend: number, divisor: number): number {
  const step = Math.abs(divisor);
  const withinTwoSteps = Math.abs(dividend % (2 * step));
  let remainder = withinTwoSteps;
  if (remainder > step / 2) remainder -= step;
  if (withinTwoSteps > step && remainder >= step / 2) remainder -= step;
  return copySign(1, dividend) * remainder;
}

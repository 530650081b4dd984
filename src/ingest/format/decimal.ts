/** A decimal as a columnar file has it: an integer, and how many of its digits follow the point. */
import type { Json } from '../../base/json.js';
import { bytesOf } from '../../base/memory.js';
import { SpelledDouble } from './records.js';

/** Java writes a smaller number with an exponent. */
const LEAST_PLAIN_EXPONENT = -6;

/** Bytes are in two's complement, with the highest first. */
export function decimalOf(stored: number | bigint | Uint8Array, scale: number): Json {
  const unscaled = typeof stored === 'object' ? integerOf(stored) : stored;
  const value = Number(`${unscaled}e-${scale}`);
  // An id is often a decimal with no fraction, and a double would round it.
  const isLargeLong = scale === 0 && !Number.isSafeInteger(value) && BigInt.asIntN(64, BigInt(unscaled)) === unscaled;
  return isLargeLong ? unscaled : new SpelledDouble(value, () => spell(String(unscaled), scale));
}

function integerOf(bytes: Uint8Array): bigint {
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x0${bytesOf(bytes).toString('hex')}`));
}

function spell(unscaled: string, scale: number): string {
  if (scale === 0) return unscaled;
  if (unscaled.startsWith('-')) return `-${spell(unscaled.slice(1), scale)}`;
  const exponent = unscaled.length - 1 - scale;
  if (exponent < LEAST_PLAIN_EXPONENT) return `${unscaled.replace(/^\d(?=\d)/, '$&.')}E${exponent}`;
  const digits = unscaled.padStart(scale + 1, '0');
  return `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

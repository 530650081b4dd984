/** Rounding as Java does it for people: on the shortest decimal that names a double, with halves away from zero. */
import { toLong } from '../../base/long.js';
import type { Long } from '../../base/types.js';

/** Rounding this far from the point leaves every double as it is, or makes it zero. */
const MOST_PLACES = 400;
const LARGEST_EXACT_POWER = 22;
/** Below this, a product is far closer to the true one than `TIE_MARGIN`. */
const LARGEST_QUICK_PRODUCT = 1e12;
const TIE_MARGIN = 1e-3;

function dropDigits(magnitude: bigint, count: number): bigint {
  const unit = 10n ** BigInt(count);
  return (magnitude + unit / 2n) / unit;
}

/** The whole number nearest to the magnitude of a finite `value` times ten to the power `places`. */
export function scaledDigits(value: number, places: number): bigint {
  const [mantissa, exponent] = Math.abs(value).toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const shift = Number(exponent) - (digits.length - 1) + places;
  return shift >= 0 ? BigInt(digits) * 10n ** BigInt(shift) : dropDigits(BigInt(digits), -shift);
}

/** The magnitude of a finite `value`, with exactly `places` digits after the point. */
export function fixedDigits(value: number, places: number): string {
  const digits = String(scaledDigits(value, places)).padStart(places + 1, '0');
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** As in Druid, NaN rounds to 0 and an infinity to the largest double. */
export function roundDouble(value: number, places: number): number {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 0 : Math.sign(value) * Number.MAX_VALUE;
  if (places >= 0 && places <= LARGEST_EXACT_POWER) {
    const unit = 10 ** places;
    const product = value * unit;
    const nearest = Math.round(product);
    const isClear = Math.abs(product) < LARGEST_QUICK_PRODUCT && Math.abs(product - nearest) < 0.5 - TIE_MARGIN;
    if (isClear) return nearest / unit + 0;
  }
  const bounded = Math.max(-MOST_PLACES, Math.min(MOST_PLACES, places));
  return Math.sign(value) * Number(`${scaledDigits(value, bounded)}e${-bounded}`) + 0;
}

export function roundLong(value: Long, places: number): Long {
  if (places >= 0) return value;
  const count = Math.min(MOST_PLACES, -places);
  const sign = value < 0 ? -1n : 1n;
  return toLong(sign * dropDigits(sign * BigInt(value), count) * 10n ** BigInt(count));
}

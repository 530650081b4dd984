/** Finds the least and the greatest of many numbers. */
import type { NumberArray, Range } from './vector.js';

const BLOCK_LENGTH = 1024;
/** Numbers of any width are copied here, so that the loop that reads them is compiled once. */
const block = new Float64Array(BLOCK_LENGTH);
const NO_NULLS = new Uint8Array(BLOCK_LENGTH);

/** Leaves out null and NaN. Without any other value, `min` is above `max`. */
export function rangeOf(values: Exclude<NumberArray, BigInt64Array>, nulls?: Uint8Array): Range {
  const bounds = Float64Array.of(Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY);
  for (let from = 0; from < values.length; from += BLOCK_LENGTH) {
    const some = values.subarray(from, from + BLOCK_LENGTH);
    block.set(some);
    widen(bounds, some.length, nulls?.subarray(from) ?? NO_NULLS);
  }
  return { min: bounds[0], max: bounds[1] };
}

function widen(bounds: Float64Array, count: number, nulls: Uint8Array): void {
  for (let i = 0; i < count; i++) {
    const value = block[i];
    if (value < bounds[0] && nulls[i] === 0) bounds[0] = value;
    if (value > bounds[1] && nulls[i] === 0) bounds[1] = value;
  }
}

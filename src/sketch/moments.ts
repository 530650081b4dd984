/** The states of the mean and the variance. They are exact, but they are stored and shown like sketches. */
import { requireBytes, viewOf } from './serialized.js';

export interface Mean {
  count: number;
  sum: number;
}

export interface Variance extends Mean {
  /** The sum of the squared distances from the mean. */
  squares: number;
}

const WORD = 8;

export function createVariance(): Variance {
  return { count: 0, sum: 0, squares: 0 };
}

/** The update of Youngs and Cramer, which keeps its precision when the mean is far larger than the spread. */
export function addToVariance(state: Variance, value: number): Variance {
  const count = ++state.count;
  state.sum += value;
  const gap = count * value - state.sum;
  if (count > 1) state.squares += (gap * gap) / (count * (count - 1));
  return state;
}

/** The pairwise update of Chan, Golub and LeVeque. */
export function mergeVariance(into: Variance, from: Variance): Variance {
  const count = into.count + from.count;
  const meansApart = into.sum / into.count - from.sum / from.count;
  const between = into.count > 0 && from.count > 0 ? (meansApart * meansApart * into.count * from.count) / count : 0;
  into.squares += from.squares + between;
  into.sum += from.sum;
  into.count = count;
  return into;
}

/** Null for no values. In Druid, a sample of one has the variance 0. */
export function varianceOf({ count, squares }: Variance, isPopulation: boolean): number | null {
  if (count === 0) return null;
  return count === 1 ? 0 : squares / (isPopulation ? count : count - 1);
}

export const MEAN_FORMAT = {
  sizeOf: ({ sum, count }: Mean) => (count === 0 ? 0 : sum / count),
  toBytes({ sum, count }: Mean): Uint8Array {
    const bytes = Buffer.alloc(2 * WORD);
    bytes.writeDoubleBE(sum, 0);
    bytes.writeBigInt64BE(BigInt(count), WORD);
    return bytes;
  },
  fromBytes(bytes: Uint8Array): Mean {
    requireBytes('doubleMean', bytes, 2 * WORD);
    const view = viewOf(bytes);
    return { count: Number(view.getBigInt64(WORD)), sum: view.getFloat64(0) };
  },
};

export const VARIANCE_FORMAT = {
  sizeOf: ({ squares }: Variance) => squares,
  toBytes({ count, sum, squares }: Variance): Uint8Array {
    const bytes = Buffer.alloc(3 * WORD);
    bytes.writeBigInt64BE(BigInt(count), 0);
    bytes.writeDoubleBE(sum, WORD);
    bytes.writeDoubleBE(squares, 2 * WORD);
    return bytes;
  },
  fromBytes(bytes: Uint8Array): Variance {
    requireBytes('variance', bytes, 3 * WORD);
    const view = viewOf(bytes);
    return { count: Number(view.getBigInt64(0)), sum: view.getFloat64(WORD), squares: view.getFloat64(2 * WORD) };
  },
};

/** Whether two answers agree. */
import { inspect } from 'node:util';
import { WholeDouble } from '../../base/json.js';

/** How far apart two numbers may be, as a share of the larger. */
export interface Tolerance {
  /** Sums of doubles depend on the order of addition. */
  readonly fractions: number;
  /** For two whole numbers. */
  readonly integers: number;
}

/** Such as `[3].event.added is 12, against 13`. The order of keys does not count, and a missing key is null. */
export function firstDifference(one: unknown, other: unknown, tolerance: Tolerance, path = ''): string | undefined {
  const place = path || 'the answer';
  if (Array.isArray(one) && Array.isArray(other) && one.length !== other.length) {
    return `${place} has a length of ${one.length}, against ${other.length}`;
  }
  if (isContainer(one) && isContainer(other) && Array.isArray(one) === Array.isArray(other)) {
    for (const key of Object.keys({ ...one, ...other })) {
      const step = Array.isArray(one) ? `[${key}]` : `.${key}`;
      const difference = firstDifference(valueAt(one, key), valueAt(other, key), tolerance, path + step);
      if (difference) return difference;
    }
    return undefined;
  }
  return agree(one, other, tolerance) ? undefined : `${place} is ${show(one)}, against ${show(other)}`;
}

const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !(value instanceof WholeDouble);
export const plain = (value: unknown) => (value instanceof WholeDouble ? value.value : value);
const isNumeric = (value: unknown) => ['number', 'bigint'].includes(typeof plain(value));
const valueAt = (container: Record<string, unknown>, key: string) =>
  Object.hasOwn(container, key) ? (container[key] ?? null) : null;
const show = (value: unknown) => inspect(plain(value), { depth: 0, maxStringLength: 80, breakLength: Infinity });

/** Every large float is whole, and so its spelling tells it from a long. */
function isLong(value: unknown): value is number | bigint {
  return typeof value === 'bigint' || Number.isSafeInteger(value);
}

function agree(one: unknown, other: unknown, tolerance: Tolerance): boolean {
  if (one === other) return true;
  if (!isNumeric(one) || !isNumeric(other)) return false;
  const [a, b] = [Number(plain(one)), Number(plain(other))];
  const isWhole = isLong(one) && isLong(other);
  // A long can differ from another by less than a double shows.
  const gap = Math.abs(isWhole ? Number(BigInt(one) - BigInt(other)) : a - b);
  return gap <= (isWhole ? tolerance.integers : tolerance.fractions) * Math.max(Math.abs(a), Math.abs(b));
}

/** The estimates that need no history. Sums and products keep DataSketches' order, so that they round the same way. */
import { preciseLog } from '../precise-log.js';
import { summarizeRanks } from './ranks.js';
import { rawEstimateCurve } from './raw-estimate-curves.js';
import { COUPON_CURVE, type Curve } from './tables.js';

/** HyperLogLog's alpha, where its formula does not hold. */
const ALPHA_BY_REGISTER_COUNT: Partial<Record<number, number>> = { 16: 0.673, 32: 0.697, 64: 0.709 };
/** Values per register, above which the corrected raw estimate beats counting the empty registers. */
const CROSSOVER_BY_REGISTER_COUNT: Partial<Record<number, number>> = { 16: 0.718, 32: 0.672 };
const USUAL_CROSSOVER = 0.64;

/** Slightly above the count, because two values can share a coupon. */
export function estimateFromCoupons(count: number): number {
  return Math.max(count, interpolate(COUPON_CURVE, count));
}

/** The "composite" estimate. */
export function estimateFromRanks(ranks: Uint8Array): number {
  const k = ranks.length;
  const { counts, inverseSum } = summarizeRanks(ranks);
  const alpha = ALPHA_BY_REGISTER_COUNT[k] ?? 0.7213 / (1 + 1.079 / k);
  const raw = (alpha * k * k) / inverseSum;

  const curve = rawEstimateCurve(31 - Math.clz32(k));
  const last = curve.xs.length - 1;
  if (raw < curve.xs[0]) return 0;
  if (raw > curve.xs[last]) return raw * (curve.ys[last] / curve.xs[last]);
  const corrected = interpolate(curve, raw);
  // With no empty register there is nothing to count, and the crossover is long past.
  if (corrected > 3 * k || counts[0] === 0) return corrected;

  const linear = k * (harmonicNumber(k) - harmonicNumber(counts[0]));
  return (corrected + linear) / 2 > (CROSSOVER_BY_REGISTER_COUNT[k] ?? USUAL_CROSSOVER) * k ? corrected : linear;
}

/** Lagrange's cubic through the four points around `x`. */
function interpolate({ xs, ys }: Curve, x: number): number {
  let first = 0;
  while (first + 4 < xs.length && xs[first + 2] <= x) first++;
  let sum = 0;
  for (let point = first; point < first + 4; point++) {
    let numerator = 1;
    let denominator = 1;
    for (let other = first; other < first + 4; other++) {
      if (other === point) continue;
      numerator *= x - xs[other];
      denominator *= xs[point] - xs[other];
    }
    sum += (ys[point] * numerator) / denominator;
  }
  return sum;
}

const harmonicNumbers = new Map<number, number>();

/** 1 + 1/2 + ... + 1/n. */
function harmonicNumber(n: number): number {
  const value = harmonicNumbers.get(n) ?? (n <= LONGEST_EXACT_SUM ? sumHarmonicSeries(n) : expandHarmonicSeries(n));
  harmonicNumbers.set(n, value);
  return value;
}

const LONGEST_EXACT_SUM = 24;
/** The least common multiple of 1 to 24. */
const COMMON_DENOMINATOR = 5354228880;

function sumHarmonicSeries(n: number): number {
  let numerator = 0;
  for (let term = 1; term <= n; term++) numerator += COMMON_DENOMINATOR / term;
  return numerator / COMMON_DENOMINATOR;
}

const EULER_MASCHERONI = 0.5772156649015329;
/** Of n^-2, n^-4, n^-6 and n^-8 in the Euler-Maclaurin expansion. */
const EXPANSION_COEFFICIENTS = [-1 / 12, 1 / 120, -1 / 252, 1 / 240];

function expandHarmonicSeries(n: number): number {
  let sum = preciseLog(n) + EULER_MASCHERONI + 1 / (2 * n);
  let power = 1;
  for (const coefficient of EXPANSION_COEFFICIENTS) {
    power *= 1 / (n * n);
    sum += power * coefficient;
  }
  return sum;
}

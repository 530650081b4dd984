const FRACTION_BITS = 96n;
const ONE = 1n << FRACTION_BITS;

/** ln x = 2 (t + t^3/3 + t^5/5 + ...) with t = (x - 1) / (x + 1), in fixed point. Quick for x from 1 to 2. */
function logSeries(x: bigint): bigint {
  const t = ((x - ONE) << FRACTION_BITS) / (x + ONE);
  const tSquared = (t * t) >> FRACTION_BITS;
  let sum = 0n;
  let power = t;
  for (let divisor = 1n; power > 0n; divisor += 2n) {
    sum += power / divisor;
    power = (power * tSquared) >> FRACTION_BITS;
  }
  return 2n * sum;
}

/**
 * The correctly rounded logarithm of a finite `x` of at least 1. `Math.log` is often one bit away from it, and so from
 * the JVM's, which would show in the last digit of an estimate. It takes microseconds: keep the result.
 */
export function preciseLog(x: number): number {
  const halvings = BigInt(Math.floor(Math.log2(x)));
  const mantissa = BigInt(x * Number(ONE)) >> halvings;
  return Number(logSeries(mantissa) + halvings * logSeries(2n * ONE)) / Number(ONE);
}

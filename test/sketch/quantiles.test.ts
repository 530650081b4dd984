import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as quantiles from '../../src/sketch/quantiles.js';
import { answers, digestOf, expectDamageIsHandled, fromBase64, toBase64 } from './support.js';

function sketchOf(k: number, values: number[]) {
  const sketch = quantiles.createQuantiles(k);
  for (const value of values) quantiles.addToQuantiles(sketch, value);
  return sketch;
}

const scattered = (length: number) => Array.from({ length }, (_, i) => ((i * 37) % 101) / 4 - 3);
const FRACTIONS = [0, 0.1, 0.5, 0.99, 1];
const SPLIT_POINTS = [-3, 0, 7.5];

describe("DataSketches' answers", () => {
  test.each(answers.quantiles)('$count values', (expected) => {
    const sketch = sketchOf(128, scattered(expected.count));
    const nans = (length: number) => Array(length).fill(Number.NaN);
    expect(digestOf(quantiles.quantilesToBytes(sketch))).toBe(expected.digest);
    expect(quantiles.quantilesAt(sketch, FRACTIONS)).toEqual(expected.quantiles ?? nans(5));
    expect(quantiles.quantilesCdf(sketch, SPLIT_POINTS)).toEqual(expected.cdf ?? nans(4));
    expect(quantiles.quantileRank(sketch, 0)).toBe(expected.cdf?.[1] ?? Number.NaN);
    const counts = expected.shares?.map((share) => share * expected.count);
    expect(quantiles.quantilesHistogram(sketch, SPLIT_POINTS)).toEqual(counts ?? nans(4));
  });

  test('compact and updatable forms with levels', () => {
    const [expected] = answers.quantilesForms;
    for (const form of expected.forms) {
      const sketch = quantiles.quantilesFromBytes(fromBase64(form));
      expect(quantiles.quantilesAt(sketch, FRACTIONS)).toEqual(expected.quantiles);
      expect(quantiles.quantilesCdf(sketch, SPLIT_POINTS)).toEqual(expected.cdf);
      expect(toBase64(quantiles.quantilesToBytes(sketch))).toBe(expected.forms[0]);
    }
  });

  test.each(answers.quantilesSummaries)('the summary of $count values', ({ count, text }) => {
    expect(quantiles.describeQuantiles(sketchOf(128, scattered(count)))).toBe(text);
  });
});

test('equal bins span the values, and NaN is left out', () => {
  expect(quantiles.quantilesHistogram(sketchOf(8, [0, 1, Number.NaN, 2, 4]), 2)).toEqual([3, 1]);
  expect(quantiles.quantilesHistogram(sketchOf(8, [5, 5]), 3)).toEqual([2, 0, 0]);
});

test('under 2k values, a merged sketch is exact', async () => {
  const values = fc.array(fc.integer(), { minLength: 1, maxLength: 15, size: 'max' });
  const property = fc.property(values, values, fc.double({ min: 0, max: 1, noNaN: true }), (left, right, fraction) => {
    const sketch = sketchOf(16, left);
    quantiles.mergeQuantiles(sketch, sketchOf(32, right));
    const sorted = [...left, ...right].sort((a, b) => a - b);
    const expected = sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)];
    expect(quantiles.quantilesAt(sketch, [fraction])).toEqual([expected]);
  });
  await fc.assert(property, { seed: 1 });
});

test('beyond, ranks stay within the error for k, through merges and bytes', async () => {
  const part = fc.tuple(fc.constantFrom(128, 256, 1024), fc.integer({ min: 1, max: 6000 }));
  const property = fc.property(fc.array(part, { minLength: 1 }), (parts) => {
    const total = parts.reduce((sum, [, length]) => sum + length, 0);
    const union = quantiles.createQuantiles(256);
    let next = 0;
    for (const [k, length] of parts) {
      // A prime step visits each of 0 .. total - 1 once.
      const values = Array.from({ length }, () => (next++ * 1000003) % total);
      const from = quantiles.quantilesFromBytes(quantiles.quantilesToBytes(sketchOf(k, values)));
      const before = structuredClone(from);
      quantiles.mergeQuantiles(union, from);
      expect(from).toEqual(before);
    }
    expect([union.count, union.min, union.max]).toEqual([total, 0, total - 1]);
    expect(quantiles.quantileRank(union, total)).toBe(1);
    for (const [i, value] of quantiles.quantilesAt(union, FRACTIONS).entries()) {
      expect(Math.abs(value - FRACTIONS[i] * total)).toBeLessThanOrEqual(1 + 0.02 * total);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('the same values give the same sketch', () => {
  const [first, second] = [1, 2].map(() => quantiles.quantilesToBytes(sketchOf(16, scattered(5000))));
  expect(first).toEqual(second);
});

test('damaged bytes and bad parameters are refused', async () => {
  await expectDamageIsHandled(answers.quantilesForms[0].forms[0], (bytes) =>
    quantiles.quantilesAt(quantiles.quantilesFromBytes(bytes), FRACTIONS),
  );
  const sketch = sketchOf(8, [1]);
  expect(() => quantiles.createQuantiles(100)).toThrow('power of 2');
  expect(() => quantiles.quantilesAt(sketch, [1.5])).toThrow('from 0 to 1, not 1.5');
  expect(() => quantiles.quantilesCdf(sketch, [2, 2])).toThrow('ascending');
  expect(() => quantiles.quantilesHistogram(sketch, 1)).toThrow('at least 2 bins');
});

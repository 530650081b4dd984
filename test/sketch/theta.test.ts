import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hashOfKey, keyOfWords } from '../../src/sketch/theta/key.js';
import * as theta from '../../src/sketch/theta.js';
import { hashBytes, hashDouble, hashLong, hashUtf8 } from '../../src/sketch/value-hash.js';
import { answers, digestOf, expectDamageIsHandled, fromBase64, toBase64 } from './support.js';

function sketchOf(size: number, values: number[]) {
  const sketch = theta.createTheta(size);
  for (const value of values) theta.addThetaKey(sketch, theta.thetaKeyOf(hashLong(value)));
  return sketch;
}

const range = (start: number, end: number) => Array.from({ length: end - start }, (_, i) => start + i);

describe("DataSketches' answers", () => {
  test.each(answers.theta)('$op of $parts', ({ op, size, parts, deviations, answer, digest }) => {
    const [first, ...others] = parts.map(([partSize, start, end]) => sketchOf(partSize, range(start, end)));
    const result = {
      union: () => theta.unionTheta([first, ...others], size),
      intersect: () => theta.intersectTheta(first, others),
      not: () => theta.subtractTheta(first, others),
    }[op]();
    for (const sketch of [result, theta.thetaFromBytes(theta.thetaToBytes(result))]) {
      const { lower, upper } = theta.thetaBounds(sketch, deviations);
      expect([lower, theta.estimateTheta(sketch), upper]).toEqual(answer);
      expect(digestOf(theta.thetaToBytes(sketch))).toBe(digest);
    }
  });

  test('each kind of value', () => {
    const sketch = theta.createTheta(16);
    const keys = [
      ...['', 'héllo 😀'].map((text) => theta.thetaKeyOf(hashUtf8(text))),
      ...[-0, 1.5, Number.NaN].map((value) => theta.thetaKeyOf(hashDouble(value))),
      theta.thetaKeyOf(hashLong(-(2n ** 63n))),
      theta.thetaKeyOf(hashBytes(Uint8Array.of(0, 1, 2, 3), 1, 4)),
    ];
    for (const key of keys) theta.addThetaKey(sketch, key);
    expect(toBase64(theta.thetaToBytes(sketch))).toBe(answers.values[0].theta);
  });

  test.each(answers.thetaForms)('compressed, updatable and unordered forms of $estimate', ({ forms, estimate }) => {
    for (const form of forms) {
      const sketch = theta.thetaFromBytes(fromBase64(form));
      expect([theta.estimateTheta(sketch), toBase64(theta.thetaToBytes(sketch))]).toEqual([estimate, forms[0]]);
    }
  });

  test.each([1, 2])('version %i, which has no compact flag', (version) => {
    const { forms, estimate } = answers.thetaForms[3];
    expect(theta.estimateTheta(theta.thetaFromBytes(fromBase64(forms[0]).with(1, version).with(5, 2)))).toBe(estimate);
  });

  test.each(answers.thetaSummaries)('the summary of $count values', ({ count, text }) => {
    expect(theta.describeTheta(sketchOf(16, range(0, count)))).toBe(text);
  });
});

test('keys keep their hashes and their order', async () => {
  const nearMiddle = fc.bigInt(2n ** 62n - 2n ** 33n, 2n ** 62n + 2n ** 33n);
  const hash = fc.oneof(fc.bigInt(0n, 2n ** 63n - 1n), nearMiddle, fc.constantFrom(0n, 2n ** 32n, 2n ** 62n));
  const keyOf = (value: bigint) => keyOfWords(Number(value >> 32n), Number(BigInt.asIntN(32, value)));
  const property = fc.property(hash, hash, (a, b) => {
    expect(hashOfKey(keyOf(a))).toBe(a);
    expect(keyOf(a) < keyOf(b)).toBe(a < b);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('how the values are split and ordered makes no difference', async () => {
  const values = fc.array(fc.nat(300), { maxLength: 200, size: 'max' });
  const property = fc.property(values, values, (left, right) => {
    const from = structuredClone(sketchOf(16, right));
    const into = sketchOf(16, left);
    theta.mergeTheta(into, from);
    expect(theta.thetaToBytes(into)).toEqual(theta.thetaToBytes(sketchOf(16, [...right, ...left].reverse())));
    expect(from).toEqual(sketchOf(16, right));
  });
  await fc.assert(property, { seed: 1 });
});

test('damaged bytes and bad parameters are refused', async () => {
  for (const form of answers.thetaForms[3].forms.slice(0, 2)) {
    await expectDamageIsHandled(form, (bytes) => theta.describeTheta(theta.thetaFromBytes(bytes)));
  }
  expect(() => theta.thetaFromBytes(fromBase64(answers.values[0].theta).with(6, 0))).toThrow('seed');
  expect(() => theta.createTheta(100)).toThrow('power of 2');
  expect(() => theta.thetaBounds(sketchOf(16, range(0, 100)), 4)).toThrow('1, 2 or 3');
});

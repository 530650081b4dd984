import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as hll from '../../src/sketch/hll.js';
import { hashDouble, hashLong, hashUtf8, hashUtf16 } from '../../src/sketch/value-hash.js';
import { answers, digestOf, expectDamageIsHandled, fromBase64, toBase64 } from './support.js';

function sketchOf(lgK: number, type: hll.HllType, start: number, end: number) {
  const sketch = hll.createHll(lgK, type);
  for (let value = start; value < end; value++) hll.addCoupon(sketch, hll.couponOf(hashLong(value)));
  return sketch;
}

describe("DataSketches' answers", () => {
  test.each(answers.hll)('$type at lgK $lgK of $parts', ({ lgK, type, parts, deviations, answer, digest }) => {
    const union = hll.createHll(lgK, type);
    for (const [partLgK, start, end] of parts) hll.mergeHll(union, sketchOf(partLgK, type, start, end));
    const bytes = hll.hllToBytes(union);
    for (const sketch of [union, hll.hllFromBytes(bytes)]) {
      const { lower, upper } = hll.hllBounds(sketch, deviations);
      expect([lower, hll.estimateHll(sketch), upper]).toEqual(answer);
    }
    // There is none where the library's bytes hold leftovers of how the sketch was built.
    if (digest !== undefined) expect(digestOf(bytes)).toBe(digest);
  });

  test('each kind of value', () => {
    const sketch = hll.createHll(12, 'HLL_4');
    const coupons = [
      ...['', 'héllo 😀'].map((text) => hll.couponOf(hashUtf16(text))),
      hll.couponOf(hashUtf8('héllo 😀')),
      ...[-0, 1.5].map((value) => hll.couponOf(hashDouble(value))),
      hll.couponOf(hashLong(-7)),
    ];
    for (const coupon of coupons) hll.addCoupon(sketch, coupon);
    expect(toBase64(hll.hllToBytes(sketch))).toBe(answers.values[0].hll);
  });

  test.each(answers.hllForms)('compact and updatable forms of $estimate', ({ forms, estimate }) => {
    for (const form of forms) {
      const sketch = hll.hllFromBytes(fromBase64(form));
      expect(hll.estimateHll(sketch)).toBe(estimate);
      // Reading a set may reorder its coupons, as it does in the library.
      const arrange = (bytes: Uint8Array) => toBase64(sketch.registers === null ? bytes.toSorted() : bytes);
      expect(arrange(hll.hllToBytes(sketch))).toBe(arrange(fromBase64(forms[0])));
    }
  });

  test.each(answers.hllSummaries)('the summary of $count values', ({ count, text }) => {
    expect(hll.describeHll(sketchOf(8, 'HLL_4', 0, count))).toBe(text);
  });
});

test('a merge reaches the registers that adding does, and leaves the other sketch alone', async () => {
  const lgK = fc.integer({ min: 4, max: 10 });
  const property = fc.property(lgK, lgK, fc.nat(200), fc.nat(200), (intoLgK, fromLgK, left, right) => {
    const into = sketchOf(intoLgK, 'HLL_8', 0, left);
    const from = structuredClone(sketchOf(fromLgK, 'HLL_8', left, left + right));
    hll.mergeHll(into, from);
    for (let value = left + right; value < 600; value++) hll.addCoupon(into, hll.couponOf(hashLong(value)));
    expect(into.registers?.ranks).toEqual(sketchOf(into.lgK, 'HLL_8', 0, 600).registers?.ranks);
    expect(from).toEqual(sketchOf(fromLgK, 'HLL_8', left, left + right));
  });
  await fc.assert(property, { seed: 1 });
});

test('damaged bytes and bad parameters are refused', async () => {
  for (const { forms } of answers.hllForms) {
    await expectDamageIsHandled(forms[0], (bytes) => hll.describeHll(hll.hllFromBytes(bytes)));
  }
  expect(() => hll.createHll(22, 'HLL_4')).toThrow('lgK must be from 4 to 21, not 22');
});

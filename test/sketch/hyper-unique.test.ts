import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DruidError } from '../../src/base/errors.js';
import { observationOf } from '../../src/sketch/hyper-unique/observation.js';
import {
  addObservation,
  estimateHyperUnique,
  type HyperUnique,
  hyperUniqueFromBytes,
  hyperUniqueToBytes,
  mergeHyperUnique,
  observeBytes,
  observeDouble,
  observeFloat,
  observeLong,
  observeRow,
  observeUtf8,
  observeUtf16,
} from '../../src/sketch/hyper-unique.js';

const sketchOf = (observations: number[]) => observations.reduce<HyperUnique>(addObservation, 0);
const base64 = (sketch: HyperUnique) => Buffer.from(hyperUniqueToBytes(sketch)).toString('base64');
const observeBuffer = (bytes: Uint8Array) => observeBytes(bytes, 0, bytes.length);
const observeHex = (hex: string) => observeBuffer(Buffer.from(hex.replaceAll(' ', ''), 'hex'));
const numerals = (count: number) => Array.from({ length: count }, (_, i) => String(i));

describe("Druid's answers", () => {
  test('one value', () => {
    expect(observeUtf8('a')).toBe(observationOf(1510, 1));
    expect(observeUtf16('a')).toBe(observationOf(178, 1));
    expect(base64(observeUtf8('a'))).toBe('AQAAAQAAAAL6EA==');
    expect(hyperUniqueFromBytes(Buffer.from('AQAAAQAAAAOmEA==', 'base64'))).toBe(observeUtf8('GELongstreet'));
    expect(estimateHyperUnique(observeUtf8('GELongstreet'))).toBe(1.0002442201269182);
  });

  test.each([
    [0, 0, 0],
    [1000, 989.949673080642, 1019.3473070296892],
    [100000, 101909.77231024175, 98856.46730493066],
  ])('%i numerals', (count, hyperUnique, cardinality) => {
    expect(estimateHyperUnique(sketchOf(numerals(count).map(observeUtf8)))).toBe(hyperUnique);
    expect(estimateHyperUnique(sketchOf(numerals(count).map(observeUtf16)))).toBe(cardinality);
  });

  test('the overflow slot keeps only the highest rank', () => {
    const sketch = sketchOf([observationOf(3, 17), observationOf(6, 20), observationOf(9, 18)]);
    expect([...hyperUniqueToBytes(sketch)]).toEqual([1, 0, 0, 0, 20, 0, 6]);
  });

  test.each([
    [6, 16, 2047],
    [7, 17, 2047],
    [7, 16, 2048],
  ])('an overflow in bucket %i of rank %i leaves %i buckets counted as empty', (bucket, rank, empty) => {
    expect(estimateHyperUnique(observationOf(bucket, rank))).toBeCloseTo(2048 * Math.log(2048 / empty), 10);
  });
});

describe('hashed bytes', () => {
  test('numbers are little-endian', () => {
    expect(observeLong(-2)).toBe(observeHex('feffffff ffffffff'));
    expect(observeLong(2 ** 40 + 1)).toBe(observeHex('01000000 00010000'));
    expect(observeLong(-(2n ** 63n))).toBe(observeHex('00000000 00000080'));
    expect(observeFloat(1)).toBe(observeHex('0000803f'));
    expect(observeDouble(-0)).toBe(observeHex('00000000 00000080'));
    expect(observeDouble(-Number.NaN)).toBe(observeHex('00000000 0000f87f'));
  });

  test('text of any length and script', async () => {
    const property = fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), (text) => {
      expect(observeUtf8(text)).toBe(observeBuffer(Buffer.from(text)));
      expect(observeUtf16(text)).toBe(observeBuffer(Buffer.from(text, 'utf16le')));
    });
    await fc.assert(property, { seed: 1 });
    expect(observeUtf8('a\ud800')).toBe(observeUtf8('a?'));
  });

  test('a row joins its fields with a zero byte', () => {
    expect(observeRow(['a', null, 1, 1], ['STRING', 'LONG', 'LONG', 'FLOAT'])).toBe(
      observeHex('6100 00 00 0100000000000000 00 0000803f'),
    );
    expect(observeRow([['b', null, 'a']], ['STRING'])).toBe(observeHex('0000 0100 6100 0100 6200'));
    expect(observeRow([[null, null]], ['STRING'])).toBe(observeHex(''));
  });
});

describe('any sketch', () => {
  const observation = fc.tuple(fc.nat(2047), fc.integer({ min: 1, max: 15 })).map(([b, r]) => observationOf(b, r));
  const observations = fc.oneof(fc.array(observation), fc.array(observation, { maxLength: 300, size: 'max' }));

  test('merging equals adding, and leaves the other sketch alone', async () => {
    const property = fc.property(observations, observations, (left, right) => {
      const from = sketchOf(right);
      const merged = mergeHyperUnique(sketchOf(left), from);
      expect(base64(merged)).toBe(base64(sketchOf([...left, ...right])));
      const buckets = new Set([...left, ...right].map((each) => each % 2048)).size;
      expect(estimateHyperUnique(merged)).toBeCloseTo(2048 * Math.log(2048 / (2048 - buckets)), 10);
      addObservation(merged, observationOf(0, 15));
      expect(from).toEqual(sketchOf(right));
    });
    await fc.assert(property, { seed: 1 });
  });

  test('sketches with different offsets merge through their bytes', () => {
    const all = numerals(100000).map(observeUtf8);
    const parts = [all.slice(0, 20), all.slice(20, 1000), all.slice(1000, 90000), all.slice(90000)];
    const copies = parts.map((part) => hyperUniqueFromBytes(hyperUniqueToBytes(sketchOf(part))));
    expect(estimateHyperUnique(copies.reduce(mergeHyperUnique, 0))).toBe(101909.77231024175);
  });

  test('it survives serializing', async () => {
    const property = fc.property(observations, fc.boolean(), (list, overflows) => {
      const sketch = sketchOf(overflows ? [observationOf(5, 30), ...list] : list);
      const copy = hyperUniqueFromBytes(hyperUniqueToBytes(sketch));
      expect([base64(copy), estimateHyperUnique(copy)]).toEqual([base64(sketch), estimateHyperUnique(sketch)]);
    });
    await fc.assert(property, { seed: 1 });
  });
});

test('version 0 is read too', () => {
  expect(hyperUniqueFromBytes(Uint8Array.of(0, 0, 1, 0, 5, 0x03))).toBe(observationOf(5, 3));
});

test.each([
  ['0100', 'only 2 bytes'],
  ['02000000000000', 'version is 2'],
  ['0100000000000000', 'no sketch has 8 bytes'],
  ['01ff0000000000', 'offset is 255'],
  ['0100000014ffff', 'bucket 65535'],
  ['01000001000000ffff10', 'register pair 65528'],
])('the bytes %s are refused', (hex, reason) => {
  const read = () => hyperUniqueFromBytes(Buffer.from(hex, 'hex'));
  expect(read).toThrow(DruidError);
  expect(read).toThrow(reason);
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { murmur3x64_128, murmur3x86_32 } from '../../src/sketch/murmur3.js';

/** The published algorithm, in BigInt. */
function reference128(bytes: Uint8Array, seed: number): bigint[] {
  const wrap = (value: bigint) => BigInt.asUintN(64, value);
  const rotate = (value: bigint, bits: bigint) => wrap(value << bits) | (value >> (64n - bits));
  const [c1, c2] = [0x87c37b91114253d5n, 0x4cf5ad432745937fn];
  const padded = Buffer.concat([bytes, Buffer.alloc(16)]);
  let [h1, h2] = [BigInt(seed), BigInt(seed)];
  for (let at = 0; at < bytes.length; at += 16) {
    const isWhole = at + 16 <= bytes.length;
    h1 ^= wrap(rotate(wrap(padded.readBigUInt64LE(at) * c1), 31n) * c2);
    if (isWhole) h1 = wrap((rotate(h1, 27n) + h2) * 5n + 0x52dce729n);
    h2 ^= wrap(rotate(wrap(padded.readBigUInt64LE(at + 8) * c2), 33n) * c1);
    if (isWhole) h2 = wrap((rotate(h2, 31n) + h1) * 5n + 0x38495ab5n);
  }
  const crossAdd = ([a, b]: bigint[]) => [wrap(a + b), wrap(a + b + b)];
  const fold = (value: bigint) => value ^ (value >> 33n);
  const avalanche = (value: bigint) => fold(wrap(fold(wrap(fold(value) * 0xff51afd7ed558ccdn)) * 0xc4ceb9fe1a85ec53n));
  return crossAdd(crossAdd([h1 ^ BigInt(bytes.length), h2 ^ BigInt(bytes.length)]).map(avalanche));
}

test.each([
  ['', 0],
  ['hello', 0x248bfa47],
  ['The quick brown fox jumps over the lazy dog', 0x2e4ff723],
  ['[1442018818771,{"channel":["#en.wikipedia"],"isNew":["false"]}]', -1036807197],
])('the 32-bit hash of "%s"', (text, expected) => {
  expect(murmur3x86_32(Buffer.from(`<${text}>`), 1, text.length + 1)).toBe(expected);
});

test.each([
  ['a', '897859f6655555855a890e51483ab5e6'],
  ['The quick brown fox jumps over the lazy dog', '6c1b07bc7bbc4be347939ac4a93c437a'],
])('the 128-bit hash of "%s"', (text, expected) => {
  const hash = murmur3x64_128(Buffer.from(text), 0, text.length, 0);
  expect(Buffer.from(hash.slice().buffer).toString('hex')).toBe(expected);
});

test('the 128-bit hash of any range agrees with 64-bit arithmetic', async () => {
  const property = fc.property(fc.uint8Array({ maxLength: 70, size: 'max' }), fc.nat(), (bytes, seed) => {
    const hash = murmur3x64_128(Uint8Array.of(255, ...bytes, 255), 1, bytes.length + 1, seed);
    expect([...new BigUint64Array(hash.slice().buffer)]).toEqual(reference128(bytes, seed));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

/** Austin Appleby's MurmurHash3, in the two variants that Druid uses. */

/** Reads up to four little-endian bytes. Those at or past `end` count as zeros. */
function readWord(bytes: Uint8Array, at: number, end: number): number {
  if (at + 4 <= end) return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  let word = 0;
  for (let i = end - 1; i >= at; i--) word = (word << 8) | bytes[i];
  return word;
}

function rotate32(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

function scramble32(word: number): number {
  return Math.imul(rotate32(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
}

/** The signed 32-bit hash of `bytes[start..end)`, with seed 0. */
export function murmur3x86_32(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    hash = rotate32(hash ^ scramble32(readWord(bytes, at, end)), 13);
    hash = (Math.imul(hash, 5) + 0xe6546b64) | 0;
  }
  hash ^= scramble32(readWord(bytes, at, end)) ^ (end - start);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/**
 * A 128-bit hash as four signed words: h1's low and high halves, then h2's. Every call returns the same array, so read
 * it before hashing again.
 */
export type Hash128 = Readonly<Int32Array>;

// BigInt would allocate at each step, so the 64-bit variables are pairs of words (low, high), named by their index.
const words = new Int32Array(6);
const H1 = 0;
const H2 = 2;
const BLOCK = 4;
const result: Hash128 = words.subarray(H1, BLOCK);

function add(target: number, high: number, low: number): void {
  const sum = (words[target] + low) | 0;
  const carry = ((words[target] & low) | ((words[target] | low) & ~sum)) >>> 31;
  words[target] = sum;
  words[target + 1] += high + carry;
}

function multiply(target: number, high: number, low: number): void {
  const targetLow = words[target];
  const productLow = Math.imul(targetLow, low);
  // The double product is off by at most 2^11, so without its known low word it rounds to the exact high word.
  const carry = (((targetLow >>> 0) * (low >>> 0) - (productLow >>> 0)) / 0x100000000 + 0.5) | 0;
  words[target] = productLow;
  words[target + 1] = carry + Math.imul(targetLow, high) + Math.imul(words[target + 1], low);
}

/** Rotates left by 1 to 31 bits, or right by as many when `bits` is negative. */
function rotate(target: number, bits: number): void {
  const low = words[bits > 0 ? target : target + 1];
  const high = words[bits > 0 ? target + 1 : target];
  words[target] = (low << bits) | (high >>> (32 - bits));
  words[target + 1] = (high << bits) | (low >>> (32 - bits));
}

function absorbIntoH1(low: number, high: number): void {
  words[BLOCK] = low;
  words[BLOCK + 1] = high;
  multiply(BLOCK, 0x87c37b91, 0x114253d5);
  rotate(BLOCK, 31);
  multiply(BLOCK, 0x4cf5ad43, 0x2745937f);
  words[H1] ^= words[BLOCK];
  words[H1 + 1] ^= words[BLOCK + 1];
}

function absorbIntoH2(low: number, high: number): void {
  words[BLOCK] = low;
  words[BLOCK + 1] = high;
  multiply(BLOCK, 0x4cf5ad43, 0x2745937f);
  rotate(BLOCK, -31);
  multiply(BLOCK, 0x87c37b91, 0x114253d5);
  words[H2] ^= words[BLOCK];
  words[H2 + 1] ^= words[BLOCK + 1];
}

function stir(target: number, other: number, bits: number, constant: number): void {
  rotate(target, bits);
  add(target, words[other + 1], words[other]);
  multiply(target, 0, 5);
  add(target, 0, constant);
}

function crossAdd(): void {
  add(H1, words[H2 + 1], words[H2]);
  add(H2, words[H1 + 1], words[H1]);
}

function avalanche(target: number): void {
  words[target] ^= words[target + 1] >>> 1;
  multiply(target, 0xff51afd7, 0xed558ccd);
  words[target] ^= words[target + 1] >>> 1;
  multiply(target, 0xc4ceb9fe, 0x1a85ec53);
  words[target] ^= words[target + 1] >>> 1;
}

/** The 128-bit hash of `bytes[start..end)`. `seed` is below 2^31. */
export function murmur3x64_128(bytes: Uint8Array, start: number, end: number, seed: number): Hash128 {
  words[H1] = seed;
  words[H1 + 1] = 0;
  words[H2] = seed;
  words[H2 + 1] = 0;
  let at = start;
  for (; at + 16 <= end; at += 16) {
    absorbIntoH1(readWord(bytes, at, end), readWord(bytes, at + 4, end));
    stir(H1, H2, 27, 0x52dce729);
    absorbIntoH2(readWord(bytes, at + 8, end), readWord(bytes, at + 12, end));
    stir(H2, H1, 31, 0x38495ab5);
  }
  if (at < end) absorbIntoH1(readWord(bytes, at, end), readWord(bytes, at + 4, end));
  if (at + 8 < end) absorbIntoH2(readWord(bytes, at + 8, end), readWord(bytes, at + 12, end));
  words[H1] ^= end - start;
  words[H2] ^= end - start;
  crossAdd();
  avalanche(H1);
  avalanche(H2);
  crossAdd();
  return result;
}

/**
 * DataSketches' serialized theta sketch, little-endian, in 8-byte words. The first holds the number of preamble words,
 * the version, the family, two bytes of sizes, the flags and the seed's hash. If present, the second holds the count
 * and the third theta. The hashes follow: packed, or in a table with zeros if the sketch is not compact.
 */
import {
  COMPACT_FLAG,
  corruptSketch,
  EMPTY_FLAG,
  READ_ONLY_FLAG,
  requireBytes,
  SHORTEST_PREAMBLE_BYTES,
  viewOf,
} from '../serialized.js';
import { HIGHEST_KEY, hashOfKey, keyOfWords, LOWEST_KEY } from './key.js';
import { addThetaKey, createSample, keysBelow, type Theta, thetaOf } from './sketch.js';

/** Identifies the default seed, the only one that Druid uses. */
export const SEED_HASH = 0x93cc;

const KIND = 'theta';
const VERSION = 3;
const COMPRESSED_VERSION = 4;
/** Families 1 and 2 are theta sketches too, in their updatable forms. */
const COMPACT_FAMILY = 3;
const ORDERED_FLAG = 16;
const SINGLE_ITEM_FLAG = 32;
const WORD = 8;

export function thetaToBytes(sketch: Theta): Uint8Array {
  const theta = thetaOf(sketch);
  const keys = keysBelow(sketch, theta).sort();
  const flags = READ_ONLY_FLAG | COMPACT_FLAG | ORDERED_FLAG;
  const isExact = theta === HIGHEST_KEY;
  if (isExact && keys.length === 0) return Uint8Array.of(1, VERSION, COMPACT_FAMILY, 0, 0, flags | EMPTY_FLAG, 0, 0);

  const isSingle = isExact && keys.length === 1;
  const preambleWords = 1 + Number(!isSingle) + Number(!isExact);
  const bytes = new Uint8Array(WORD * (preambleWords + keys.length));
  const view = viewOf(bytes);
  bytes.set([preambleWords, VERSION, COMPACT_FAMILY, 0, 0, isSingle ? flags | SINGLE_ITEM_FLAG : flags]);
  view.setUint16(6, SEED_HASH, true);
  if (!isSingle) {
    view.setUint32(WORD, keys.length, true);
    view.setFloat32(WORD + 4, 1, true); // The initial sampling rate.
  }
  if (!isExact) view.setBigInt64(2 * WORD, hashOfKey(theta), true);
  for (let i = 0; i < keys.length; i++) view.setBigInt64(WORD * (preambleWords + i), hashOfKey(keys[i]), true);
  return bytes;
}

/** Reads versions 1 to 4. The result has no size of its own: to go on adding, merge it into a new sketch. */
export function thetaFromBytes(bytes: Uint8Array): Theta {
  requireBytes(KIND, bytes, SHORTEST_PREAMBLE_BYTES);
  const view = viewOf(bytes);
  const preambleWords = bytes[0] & 0x3f;
  const version = bytes[1];
  const family = bytes[2];
  const flags = bytes[5];
  if (family < 1 || family > COMPACT_FAMILY) throw corruptSketch(KIND, `its family is ${family}`);
  if (version < 1 || version > COMPRESSED_VERSION) throw corruptSketch(KIND, `its version is ${version}`);
  if (preambleWords < 1 || preambleWords > 3) throw corruptSketch(KIND, `its preamble has ${preambleWords} words`);
  requireBytes(KIND, bytes, WORD * preambleWords);
  const isEmpty = version < VERSION ? preambleWords === 1 : (flags & EMPTY_FLAG) !== 0;
  if (isEmpty) return createSample(HIGHEST_KEY, 0);
  if (version > 1 && view.getUint16(6, true) !== SEED_HASH) {
    throw corruptSketch(KIND, 'it was built with a seed other than the default, 9001');
  }
  if (version === COMPRESSED_VERSION) return readCompressed(view, preambleWords);

  const count = preambleWords === 1 ? 1 : view.getUint32(WORD, true);
  const slots = version < VERSION || flags & COMPACT_FLAG ? count : 2 ** bytes[4];
  requireBytes(KIND, bytes, WORD * (preambleWords + slots));
  const sketch = createSample(preambleWords === 3 ? readTheta(view, 2 * WORD) : HIGHEST_KEY, Math.min(count, slots));
  for (let slot = 0; slot < slots; slot++) {
    const key = readKey(view, WORD * (preambleWords + slot));
    if (key !== LOWEST_KEY) addThetaKey(sketch, key);
  }
  // An updatable table may still hold hashes that a lower theta has since ruled out.
  return family === COMPACT_FAMILY ? checkCount(sketch, count) : sketch;
}

/** Version 4 has theta (if any) in the second word, then the count, then the gaps between hashes as packed bits. */
function readCompressed(view: DataView, preambleWords: number): Theta {
  const gapBits = view.getUint8(3);
  const countBytes = view.getUint8(4);
  if (gapBits < 1 || gapBits > 63 || countBytes > 4) throw corruptSketch(KIND, 'its field widths are out of range');
  let at = WORD * preambleWords;
  requireBytes(KIND, view, at + countBytes);
  let count = 0;
  for (let i = 0; i < countBytes; i++) count += view.getUint8(at++) * 256 ** i;
  requireBytes(KIND, view, at + Math.ceil((count * gapBits) / 8));

  const sketch = createSample(preambleWords > 1 ? readTheta(view, WORD) : HIGHEST_KEY, count);
  let hash = 0n;
  let pending = 0n;
  let pendingBits = 0;
  for (let i = 0; i < count; i++) {
    for (; pendingBits < gapBits; pendingBits += 8) pending = (pending << 8n) | BigInt(view.getUint8(at++));
    pendingBits -= gapBits;
    hash += pending >> BigInt(pendingBits);
    pending = BigInt.asUintN(pendingBits, pending);
    if (hash >> 63n !== 0n) throw corruptSketch(KIND, 'it holds a negative hash');
    addThetaKey(sketch, keyOfWords(Number(hash >> 32n), Number(BigInt.asIntN(32, hash))));
  }
  return checkCount(sketch, count);
}

function readKey(view: DataView, at: number): number {
  const high = view.getInt32(at + 4, true);
  if (high < 0) throw corruptSketch(KIND, 'it holds a negative hash');
  return keyOfWords(high, view.getInt32(at, true));
}

function readTheta(view: DataView, at: number): number {
  const theta = readKey(view, at);
  if (theta === LOWEST_KEY) throw corruptSketch(KIND, 'its theta is 0');
  return theta;
}

function checkCount(sketch: Theta, count: number): Theta {
  if (sketch.count === count) return sketch;
  throw corruptSketch(KIND, `it claims ${count} hashes and holds ${sketch.count}`);
}

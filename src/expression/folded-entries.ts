/** A stored dictionary with the case of every entry folded, made from its bytes with no string for any entry. */
import type { Scope } from '../base/memory.js';
import { ByteDictionary } from '../segment/dictionary.js';
import { foldCase } from './case-fold.js';

const HIGH_BITS = 0x80808080;
const EACH_BYTE = 0x01010101;
const [UPPER_A, UPPER_Z] = Buffer.from('AZ');
/** Only two letters grow when folded, U+023A and U+023E, by a byte each. Both start with this one. */
const START_OF_GROWING_LETTERS = 0xc8;
/** Writes run up to a word past the end. */
const PADDING = 4;

/** By a character's bytes, those of its folded form. Both are read as a little-endian word. */
const foldedCharacters = new Map<number, number>();

/** The same codes. The entries are no longer in order. */
export function caseFolded(dictionary: ByteDictionary, scope: Scope): ByteDictionary {
  return dictionary.index('folded case', scope, (owner) => foldEntries(dictionary, owner));
}

function foldEntries({ offsets, bytes, size }: ByteDictionary, owner: Scope): ByteDictionary {
  const foldedOffsets = owner.zeros(Int32Array, size + 1);
  const folded = owner.allocate(Uint8Array, bytes.length + mostGrowthOf(bytes) + PADDING);
  const source = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const target = new DataView(folded.buffer, folded.byteOffset, folded.length);
  for (let code = 0; code < size; code++) {
    foldedOffsets[code + 1] = foldEntry(source, offsets[code], offsets[code + 1], target, foldedOffsets[code]);
  }
  return new ByteDictionary('STRING', { offsets: foldedOffsets, bytes: folded.subarray(0, foldedOffsets[size]) });
}

function mostGrowthOf(bytes: Buffer): number {
  let count = 0;
  for (
    let at = bytes.indexOf(START_OF_GROWING_LETTERS);
    at >= 0;
    at = bytes.indexOf(START_OF_GROWING_LETTERS, at + 1)
  ) {
    count++;
  }
  return count;
}

/** Gives where the folded entry ends. */
function foldEntry(source: DataView, start: number, end: number, target: DataView, targetStart: number): number {
  let written = targetStart;
  for (let at = start; at < end;) {
    const word = wordAt(source, at);
    if ((word & HIGH_BITS) === 0) {
      const length = Math.min(4, end - at);
      target.setInt32(written, foldAscii(word), true);
      at += length;
      written += length;
    } else {
      const length = lengthOfCharacter(word);
      const folded = length === 1 ? foldAscii(word & 0xff) : foldCharacter(word & (-1 >>> (32 - 8 * length)));
      target.setInt32(written, folded, true);
      at += length;
      written += lengthOfCharacter(folded);
    }
  }
  return written;
}

/** Bytes past the end count as zeros. */
function wordAt(source: DataView, at: number): number {
  if (at + 4 <= source.byteLength) return source.getInt32(at, true);
  let word = 0;
  for (let last = source.byteLength - 1; last >= at; last--) word = (word << 8) | source.getUint8(last);
  return word;
}

/** Four at once. Each sum carries into a byte's high bit from the first capital on, or from past the last. */
function foldAscii(word: number): number {
  const fromA = (word + Math.imul(0x80 - UPPER_A, EACH_BYTE)) | 0;
  const pastZ = (word + Math.imul(0x7f - UPPER_Z, EACH_BYTE)) | 0;
  return word | ((fromA & ~pastZ & HIGH_BITS) >>> 2);
}

/** In UTF-8 the first byte of a longer character has a leading one for each of its bytes. */
function lengthOfCharacter(word: number): number {
  return Math.max(1, Math.clz32(~(word << 24)));
}

function foldCharacter(character: number): number {
  return foldedCharacters.get(character) ?? learnCharacter(character);
}

function learnCharacter(character: number): number {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32LE(character);
  const text = foldCase(bytes.toString('utf8', 0, lengthOfCharacter(character)));
  bytes.fill(0).write(text);
  foldedCharacters.set(character, bytes.readInt32LE());
  return bytes.readInt32LE();
}

/** Changes the dictionary of a vector and keeps its values. */
import type { Scope } from '../base/memory.js';
import { codecOf } from './codec.js';
import { ByteDictionary, NULL_CODE, shareEntries } from './dictionary.js';
import { EntryBuilder } from './entry-builder.js';
import { pickEntries, type Recoded } from './entry-order.js';
import { gatherInto } from './take.js';
import { type CodeArray, type CodedVector, codeArrayKind, type ListVector } from './vector.js';

export type DictionaryVector = CodedVector | ListVector;
export type StoredVector = DictionaryVector & { readonly dictionary: ByteDictionary };

const CODES_BETWEEN_LOOKS = 1024;
/** Codes of any width are copied here, so that the loop that reads them is compiled once. */
const wideCodes = new Int32Array(CODES_BETWEEN_LOOKS);

/** The codes that occur, in ascending order. The null code is always among them. */
export function usedCodes(codes: CodeArray, dictionarySize: number): Int32Array {
  return placesOfOnes(markUsed(codes, dictionarySize));
}

function markUsed(codes: CodeArray, dictionarySize: number): Uint8Array {
  const isUsed = new Uint8Array(dictionarySize);
  isUsed[NULL_CODE] = 1;
  // A small dictionary is often all seen within the first rows.
  for (let from = 0, firstUnused = 0; from < codes.length && firstUnused >= 0; from += CODES_BETWEEN_LOOKS) {
    const some = codes.subarray(from, from + CODES_BETWEEN_LOOKS);
    wideCodes.set(some);
    markAll(isUsed, some.length);
    firstUnused = isUsed.indexOf(0, firstUnused);
  }
  return isUsed;
}

function markAll(isUsed: Uint8Array, count: number): void {
  for (let i = 0; i < count; i++) isUsed[wideCodes[i]] = 1;
}

function placesOfOnes(isUsed: Uint8Array): Int32Array {
  const used = new Int32Array(isUsed.length);
  let count = 0;
  for (let code = 0; code < isUsed.length; code++) {
    if (isUsed[code] !== 0) used[count++] = code;
  }
  return used.subarray(0, count);
}

/** The vector in its stored form: a sorted dictionary of bytes, with no entry that the rows do not use. */
export function compactVector(vector: DictionaryVector, scope: Scope): StoredVector {
  const { dictionary } = vector;
  const isUsed = markUsed(vector.codes, dictionary.size);
  if (!(dictionary instanceof ByteDictionary)) return recode(vector, encodeValues(vector, placesOfOnes(isUsed)), scope);
  if (!isUsed.includes(0)) return { ...vector, dictionary };
  return recode(vector, pickEntries(dictionary, placesOfOnes(isUsed)), scope);
}

function encodeValues({ type, dictionary }: DictionaryVector, used: Int32Array): Recoded {
  const { encode } = codecOf(type);
  const builder = new EntryBuilder();
  const builderCodes = new Int32Array(dictionary.size);
  // Small sketches are plain numbers that repeat a great deal, and each needs encoding only once.
  const codesOfNumbers = new Map<number, number>();
  for (const code of used.subarray(1)) {
    const value = dictionary.get(code);
    const known = typeof value === 'number' ? codesOfNumbers.get(value) : undefined;
    builderCodes[code] = known ?? builder.add(encode(value));
    if (typeof value === 'number' && known === undefined) codesOfNumbers.set(value, builderCodes[code]);
  }
  const { entries, newCodes } = builder.finish();
  return { entries, newCodes: gatherInto(newCodes, builderCodes, builderCodes) };
}

function recode(vector: DictionaryVector, { entries, newCodes }: Recoded, scope: Scope): StoredVector {
  const dictionary = shareEntries(vector.type, entries, scope);
  const codes = scope.allocate(codeArrayKind(dictionary.size), vector.codes.length);
  return { ...vector, dictionary, codes: gatherInto(newCodes, vector.codes, codes) };
}

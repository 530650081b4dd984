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

/** The codes that occur, in ascending order. The null code is always among them. */
export function usedCodes(codes: CodeArray, dictionarySize: number): Int32Array {
  const isUsed = new Uint8Array(dictionarySize);
  isUsed[NULL_CODE] = 1;
  // A small dictionary is often all seen within the first rows.
  for (let from = 0, firstUnused = 0; from < codes.length && firstUnused >= 0; from += CODES_BETWEEN_LOOKS) {
    const to = Math.min(codes.length, from + CODES_BETWEEN_LOOKS);
    for (let i = from; i < to; i++) isUsed[codes[i]] = 1;
    firstUnused = isUsed.indexOf(0, firstUnused);
  }
  const used = new Int32Array(dictionarySize);
  let count = 0;
  for (let code = 0; code < dictionarySize; code++) {
    if (isUsed[code] !== 0) used[count++] = code;
  }
  return used.subarray(0, count);
}

/** The vector in its stored form: a sorted dictionary of bytes, with no entry that the rows do not use. */
export function compactVector(vector: DictionaryVector, scope: Scope): StoredVector {
  const { dictionary } = vector;
  const used = usedCodes(vector.codes, dictionary.size);
  if (!(dictionary instanceof ByteDictionary)) return recode(vector, encodeValues(vector, used), scope);
  return used.length === dictionary.size
    ? { ...vector, dictionary }
    : recode(vector, pickEntries(dictionary, used), scope);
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

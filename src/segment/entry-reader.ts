/** Reads many entries of a stored dictionary, faster than decoding each by itself. */
import type { Scope } from '../base/memory.js';
import { type ColumnType, elementOf, isArray, isNumeric, type Value } from '../base/types.js';
import { ByteDictionary, type Entries, NULL_CODE } from './dictionary.js';
import { elementsOfArrays } from './elements.js';
import type { NumberArray } from './vector.js';

/** Plain data, so that a worker can make a reader from it. */
export type Reading =
  | (Entries & { readonly manner: 'each' | 'text'; readonly type: ColumnType })
  | { readonly manner: 'numbers'; readonly offsets: Int32Array; readonly values: NumberArray };

/** With fewer reads than this for each entry, most of what is prepared in bulk would go unread. */
const LEAST_READS_PER_ENTRY = 1 / 16;
const BLOCK_BITS = 7;
const FIRST_NON_ASCII = 0x80;

export function readingOf(dictionary: ByteDictionary, reads: number, scope: Scope): Reading {
  const { type, offsets, bytes, size, cacheKey } = dictionary;
  if (reads < size * LEAST_READS_PER_ENTRY) return { manner: 'each', type, offsets, bytes };
  if (isArray(type) && isNumeric(elementOf(type)) && cacheKey !== undefined) {
    const { offsets, elements } = elementsOfArrays(dictionary, scope);
    const isPlain = elements.kind === 'numbers' && !elements.nulls && !(elements.values instanceof BigInt64Array);
    if (isPlain) return { manner: 'numbers', offsets, values: elements.values };
  }
  return { manner: type === 'STRING' ? 'text' : 'each', type, offsets, bytes };
}

export function readerOf(reading: Reading): (code: number) => Value {
  if (reading.manner === 'numbers') return numbersReader(reading.offsets, reading.values);
  const dictionary = new ByteDictionary(reading.type, reading);
  return reading.manner === 'text' ? textReader(dictionary) : (code) => dictionary.get(code);
}

function numbersReader(offsets: Int32Array, values: NumberArray): (code: number) => Value {
  return (code) => {
    const start = offsets[code];
    const array = new Array(offsets[code + 1] - start);
    for (let index = 0; index < array.length; index++) array[index] = values[start + index];
    return array;
  };
}

/** A call into Node's decoder costs far more than slicing a string, so a block is decoded at once, a byte a character. */
export function textReader(dictionary: ByteDictionary): (code: number) => Value {
  const { offsets, bytes, size } = dictionary;
  const blocks = new Array<string>((size >> BLOCK_BITS) + 1);
  return (code) => {
    const start = offsets[code];
    const end = offsets[code + 1];
    let bits = 0;
    for (let at = start; at < end; at++) bits |= bytes[at];
    if (bits >= FIRST_NON_ASCII || code === NULL_CODE) return dictionary.get(code);
    const block = code >> BLOCK_BITS;
    const first = offsets[block << BLOCK_BITS];
    blocks[block] ??= bytes.toString('latin1', first, offsets[Math.min(size, (block + 1) << BLOCK_BITS)]);
    return blocks[block].substring(start - first, end - first);
  };
}

/** The elements of all the arrays in a dictionary, end to end, so that loops over them decode nothing. */
import { fillAscending } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { type ColumnType, elementOf, type Value } from '../base/types.js';
import { narrowNumbers, vectorOf } from './build-vector.js';
import type { ByteDictionary, Dictionary } from './dictionary.js';
import type { Vector } from './vector.js';

/** The array with code `code` has the `elements` from `offsets[code]` up to `offsets[code + 1]`. */
export interface Elements {
  readonly offsets: Int32Array;
  readonly elements: Vector;
}

/** The result is kept for later queries. */
export function elementsOfArrays(dictionary: ByteDictionary, scope: Scope): Elements {
  const { type, size } = dictionary;
  return dictionary.index(
    'elements',
    scope.root,
    (owner) =>
      (type === 'ARRAY<LONG>' && plainLongs(dictionary, owner)) ||
      flattenEntries(dictionary, type, fillAscending(new Int32Array(size)), owner),
  );
}

const [ZERO, NINE, MINUS, LETTER_N] = Buffer.from('09-n');
/** A double holds any number with this many digits. */
const MOST_DIGITS = 15;

/** Reads entries such as `[1,-20]` from their bytes, ten times as fast as parsing. Nothing, for a null or a wide long. */
function plainLongs({ offsets: ends, bytes, size }: ByteDictionary, scope: Scope): Elements | undefined {
  if (bytes.includes(LETTER_N)) return undefined;
  const offsets = new Int32Array(size + 1);
  // An element takes at least a digit and the comma or bracket after it.
  const values = new Float64Array(bytes.length >> 1);
  let count = 0;
  for (let code = 0; code < size; code++) {
    for (let at = ends[code]; at < ends[code + 1]; at++) {
      const start = at;
      let value = 0;
      for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) value = value * 10 + (bytes[at] - ZERO);
      if (at - start > MOST_DIGITS) return undefined;
      if (at > start) values[count++] = bytes[start - 1] === MINUS ? -value : value;
    }
    offsets[code + 1] = count;
  }
  return { offsets: scope.copy(offsets), elements: narrowNumbers('LONG', values.subarray(0, count), undefined, scope) };
}

/** Any other value counts as an array of one. Null counts as empty, and so does an entry that is not among `codes`. */
export function flattenEntries(dictionary: Dictionary, type: ColumnType, codes: Int32Array, scope: Scope): Elements {
  const offsets = scope.zeros(Int32Array, dictionary.size + 1);
  const values: Value[] = [];
  let next = 0;
  for (let code = 0; code < dictionary.size; code++) {
    const value = codes[next] === code ? dictionary.get(codes[next++]) : null;
    if (Array.isArray(value)) for (const element of value) values.push(element);
    else if (value !== null) values.push(value);
    offsets[code + 1] = values.length;
  }
  return { offsets, elements: vectorOf(elementOf(type), values, scope) };
}

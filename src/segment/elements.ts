/** The elements of all the arrays in a dictionary, end to end, so that loops over them decode nothing. */
import { fillAscending } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { type ColumnType, elementOf, type Value } from '../base/types.js';
import { vectorOf } from './build-vector.js';
import type { ByteDictionary, Dictionary } from './dictionary.js';
import type { Vector } from './vector.js';

/** The array with code `code` has the `elements` from `offsets[code]` up to `offsets[code + 1]`. */
export interface Elements {
  readonly offsets: Int32Array;
  readonly elements: Vector;
}

/** The result is kept for later queries. */
export function elementsOfArrays(dictionary: ByteDictionary, scope: Scope): Elements {
  return dictionary.index('elements', scope.root, (owner) =>
    flattenEntries(dictionary, dictionary.type, fillAscending(new Int32Array(dictionary.size)), owner),
  );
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

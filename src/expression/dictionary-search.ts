/** Text tests that are answered for a whole stored dictionary at once, without making a string of each entry. */

import { naturalOrder } from '../base/compare.js';
import type { Scope } from '../base/memory.js';
import { firstIndex } from '../base/search.js';
import type { Value } from '../base/types.js';
import { type ByteDictionary, NULL_CODE } from '../segment/dictionary.js';
import { elementsOfArrays } from '../segment/elements.js';
import { EntryBuilder } from '../segment/entry-builder.js';
import { findEntries } from '../segment/entry-order.js';
import { lengthOf, type Vector, valueAt } from '../segment/vector.js';
import type { DictionaryAnswer, EntrySearch } from './definition.js';
import { codesEqualTo } from './functions/comparison.js';

const FIRST_CODE = NULL_CODE + 1;

export function codesStartingWith(dictionary: ByteDictionary, prefix: string): DictionaryAnswer {
  const { from } = codesEqualTo(dictionary, prefix);
  const isPast = (code: number) => !(dictionary.get(code) as string).startsWith(prefix);
  return { from, to: firstIndex(from, dictionary.size, isPast) };
}

export function endingWith(suffix: string): EntrySearch['find'] {
  const wanted = Buffer.from(suffix);
  return ({ offsets, bytes }, from, to, found) => {
    for (let code = from; code < to; code++) {
      const start = offsets[code + 1] - wanted.length;
      if (start < offsets[code]) continue;
      let same = 0;
      while (same < wanted.length && bytes[start + same] === wanted[same]) same++;
      if (same === wanted.length) found(code);
    }
  };
}

/** One native search runs over many entries. In UTF-8 a match of bytes is always a match of whole characters. */
export function containing(fragment: string): EntrySearch['find'] {
  if (fragment === '') return endingWith('');
  const wanted = Buffer.from(fragment);
  return ({ offsets, bytes }, from, to, found) => {
    const searched = bytes.subarray(0, offsets[to]);
    let code = from;
    for (let at = searched.indexOf(wanted, offsets[from]); at >= 0; at = searched.indexOf(wanted, offsets[code + 1])) {
      while (offsets[code + 1] <= at) code++;
      // A hit that runs into the next entry is none, and so is any later one that starts in this entry.
      if (at + wanted.length <= offsets[code + 1]) found(code);
    }
  };
}

export function codesAmong(dictionary: ByteDictionary, members: readonly string[], scope: Scope): DictionaryAnswer {
  const sought = new EntryBuilder();
  // Half of a surrogate pair has no UTF-8, and so is in no entry.
  for (const member of members) if (member.isWellFormed()) sought.add(Buffer.from(member));
  const table = scope.zeros(Uint8Array, dictionary.size);
  for (const code of findEntries(sought.finish().entries, dictionary)) if (code >= FIRST_CODE) table[code] = 1;
  return { table };
}

/** For a dictionary of arrays. */
export function codesWithElement(dictionary: ByteDictionary, sought: Value, scope: Scope): DictionaryAnswer {
  const { offsets, elements } = elementsOfArrays(dictionary, scope);
  const nextMatch = searchOfRows(elements, sought);
  const table = scope.zeros(Uint8Array, dictionary.size);
  let code = FIRST_CODE;
  for (let at = nextMatch(0); at >= 0; at = nextMatch(offsets[code + 1])) {
    while (offsets[code + 1] <= at) code++;
    table[code] = 1;
  }
  return { table };
}

/** Finds the first row from some row on that has the value, or gives -1. */
function searchOfRows(vector: Vector, sought: Value): (from: number) => number {
  const compare = naturalOrder(vector.type);
  if (vector.kind === 'numbers' && vector.range && !vector.nulls) {
    return (from) => (vector.values as Float64Array).indexOf(sought as number, from);
  }
  if (vector.kind === 'coded') {
    const { codes, dictionary } = vector;
    let code = 0;
    while (code < dictionary.size && compare(dictionary.get(code), sought) !== 0) code++;
    return (from) => codes.indexOf(code, from);
  }
  const length = lengthOf(vector);
  return (from) => {
    for (let row = from; row < length; row++) if (compare(valueAt(vector, row), sought) === 0) return row;
    return -1;
  };
}

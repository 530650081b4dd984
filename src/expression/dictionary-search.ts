/** Text tests that are answered for a whole stored dictionary at once, without making a string of each entry. */

import { naturalOrder } from '../base/compare.js';
import type { Scope } from '../base/memory.js';
import { firstIndex } from '../base/search.js';
import type { Value } from '../base/types.js';
import { ByteDictionary, NULL_CODE } from '../segment/dictionary.js';
import { elementsOfArrays } from '../segment/elements.js';
import { EntryBuilder } from '../segment/entry-builder.js';
import { findEntries } from '../segment/entry-order.js';
import { type Vector, valueAt } from '../segment/vector.js';
import { foldCase } from './case-fold.js';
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
  const isSought = testOfRows(elements, sought);
  const table = scope.zeros(Uint8Array, dictionary.size);
  for (let code = FIRST_CODE; code < table.length; code++) {
    let found = 0;
    for (let at = offsets[code]; at < offsets[code + 1]; at++) found |= Number(isSought(at));
    table[code] = found;
  }
  return { table };
}

function testOfRows(vector: Vector, sought: Value): (row: number) => boolean {
  const compare = naturalOrder(vector.type);
  if (vector.kind === 'numbers' && vector.range && !vector.nulls) return (row) => vector.values[row] === sought;
  if (vector.kind !== 'coded') return (row) => compare(valueAt(vector, row), sought) === 0;
  const { codes, dictionary } = vector;
  let code = 0;
  while (code < dictionary.size && compare(dictionary.get(code), sought) !== 0) code++;
  return (row) => codes[row] === code;
}

/** The same codes, with each entry's case folded. The entries are no longer in order. */
export function caseFolded(dictionary: ByteDictionary, scope: Scope): ByteDictionary {
  return dictionary.index('folded case', scope, (owner) => foldEntries(dictionary, owner));
}

const FIRST_NON_ASCII = 0x80;
const FOLDED_ASCII = Uint8Array.from({ length: FIRST_NON_ASCII }, (_, code) =>
  foldCase(String.fromCharCode(code)).charCodeAt(0),
);
/** A few letters take two bytes, and their lower case three. */
const MOST_GROWTH = 1.5;

function foldEntries(dictionary: ByteDictionary, owner: Scope): ByteDictionary {
  const { offsets, bytes, size } = dictionary;
  const foldedOffsets = owner.zeros(Int32Array, size + 1);
  const folded = Buffer.allocUnsafe(Math.ceil(bytes.length * MOST_GROWTH));
  let length = 0;
  for (let code = FIRST_CODE; code < size; code++) {
    const end = offsets[code + 1];
    let at = offsets[code];
    while (at < end && bytes[at] < FIRST_NON_ASCII) folded[length++] = FOLDED_ASCII[bytes[at++]];
    if (at < end) length += folded.write(foldCase(bytes.toString('utf8', at, end)), length);
    foldedOffsets[code + 1] = length;
  }
  const entries = {
    offsets: foldedOffsets,
    bytes: owner.copy<Uint8Array>(new Uint8Array(folded.buffer, folded.byteOffset, length)),
  };
  return new ByteDictionary('STRING', entries);
}

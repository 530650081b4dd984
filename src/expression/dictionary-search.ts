/** Text tests that are answered for a whole stored dictionary at once, without making a string of each entry. */
import type { Scope } from '../base/memory.js';
import { firstIndex } from '../base/search.js';
import { ByteDictionary, NULL_CODE } from '../segment/dictionary.js';
import { foldCase } from './case-fold.js';
import type { DictionaryAnswer } from './definition.js';
import { codesEqualTo } from './functions/comparison.js';

const FIRST_CODE = NULL_CODE + 1;

export function codesStartingWith(dictionary: ByteDictionary, prefix: string): DictionaryAnswer {
  const { from } = codesEqualTo(dictionary, prefix);
  const isPast = (code: number) => !(dictionary.get(code) as string).startsWith(prefix);
  return { from, to: firstIndex(from, dictionary.size, isPast) };
}

export function codesEndingWith({ offsets, bytes, size }: ByteDictionary, suffix: string, scope: Scope) {
  const wanted = Buffer.from(suffix);
  const table = scope.zeros(Uint8Array, size);
  for (let code = FIRST_CODE; code < size; code++) {
    const start = offsets[code + 1] - wanted.length;
    if (start < offsets[code]) continue;
    let same = 0;
    while (same < wanted.length && bytes[start + same] === wanted[same]) same++;
    if (same === wanted.length) table[code] = 1;
  }
  return { table };
}

/** Few enough that their bytes stay in the processor's cache. */
const ENTRIES_PER_SEARCH = 1024;

/**
 * One native search runs over many entries. In UTF-8 a match of bytes is always a match of whole characters. The bytes
 * are searched as Latin-1 text, because a hit costs `Buffer.indexOf` several times as much.
 */
export function codesContaining(dictionary: ByteDictionary, fragment: string, scope: Scope): DictionaryAnswer {
  const { offsets, bytes, size } = dictionary;
  if (fragment === '') return { from: FIRST_CODE, to: size };
  const wanted = Buffer.from(fragment).toString('latin1');
  const table = scope.zeros(Uint8Array, size);
  for (let first = FIRST_CODE; first < size; first += ENTRIES_PER_SEARCH) {
    const base = offsets[first];
    const searched = bytes.toString('latin1', base, offsets[Math.min(size, first + ENTRIES_PER_SEARCH)]);
    let code = first;
    for (let at = searched.indexOf(wanted); at >= 0; at = searched.indexOf(wanted, offsets[code + 1] - base)) {
      while (offsets[code + 1] <= base + at) code++;
      // A hit that runs into the next entry is none, and so is any later one that starts in this entry.
      if (base + at + wanted.length <= offsets[code + 1]) table[code] = 1;
    }
  }
  return { table };
}

export function codesAmong(dictionary: ByteDictionary, members: ReadonlySet<unknown>, scope: Scope): DictionaryAnswer {
  const { size } = dictionary;
  const table = scope.zeros(Uint8Array, size);
  if (members.size * Math.log2(size) < size) {
    for (const member of members) {
      const { from, to } = codesEqualTo(dictionary, member as string);
      table.fill(1, from, to);
    }
  } else {
    for (let code = FIRST_CODE; code < size; code++) table[code] = Number(members.has(dictionary.get(code)));
  }
  return { table };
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

/** Joins tables end to end. Their columns may differ in presence, type and dictionary. */
import { commonType, converter } from '../base/cast.js';
import { sumOf } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { type ColumnType, isNumeric, isSketch, type NumericType } from '../base/types.js';
import { asLists, nullVector, vectorOf } from './build-vector.js';
import { ByteDictionary, type Dictionary, NULL_CODE, shareEntries } from './dictionary.js';
import { type Merged, mergeEntries } from './entry-order.js';
import { compactVector, type DictionaryVector } from './recode.js';
import { lazyColumn, type Table } from './table.js';
import { gatherInto } from './take.js';
import {
  type CodeArray,
  codeArrayKind,
  coverRanges,
  type ListVector,
  lengthOf,
  type NumberVector,
  numberArrayKind,
  type Vector,
  valuesOf,
} from './vector.js';

/** Below this many rows for each entry, dropping unused entries first beats merging whole dictionaries. */
const LEAST_ROWS_PER_ENTRY = 1 / 8;

export function concatTables(tables: readonly Table[], scope: Scope): Table {
  if (tables.length === 1) return tables[0];
  const names = new Set(tables.flatMap((table) => [...table.columns.keys()]));
  const concatColumn = (name: string) => {
    const pieces = tables.map(
      (table) => table.columns.get(name)?.vector() ?? nullVector('STRING', table.rowCount, scope),
    );
    return concatVectors(pieces, scope);
  };
  const columns = new Map([...names].map((name) => [name, lazyColumn(() => concatColumn(name))]));
  return { rowCount: sumOf(tables, (table) => table.rowCount), columns };
}

export function concatVectors(vectors: readonly Vector[], scope: Scope): Vector {
  const type = typeOfAll(vectors);
  const pieces = vectors.map((vector) => castVector(vector, type, scope));
  if (isNumeric(type)) return concatNumbers(type, pieces as NumberVector[], scope);
  if (isSketch(type)) return vectorOf(type, pieces.flatMap(valuesOf), scope);
  const coded = pieces as DictionaryVector[];
  if (coded.every((piece) => piece.kind === 'coded')) return { kind: 'coded', type, ...concatCodes(coded, scope) };
  const lists = coded.map((piece) => asLists(piece, scope));
  return { kind: 'lists', type: 'STRING', offsets: concatOffsets(lists, scope), ...concatCodes(lists, scope) };
}

/** A missing column reads as null strings, which say nothing about the type. */
function typeOfAll(vectors: readonly Vector[]): ColumnType {
  if (vectors.every((vector) => vector.type === vectors[0].type)) return vectors[0].type;
  const typed = vectors.filter((vector) => !isAllNullStrings(vector));
  return typed.map((vector) => vector.type).reduce(commonType);
}

function isAllNullStrings(vector: Vector): boolean {
  return vector.kind !== 'numbers' && vector.type === 'STRING' && vector.codes.every((code) => code === NULL_CODE);
}

function castVector(vector: Vector, type: ColumnType, scope: Scope): Vector {
  if (vector.type === type) return vector;
  if (isAllNullStrings(vector)) return nullVector(type, lengthOf(vector), scope);
  const convert = converter(vector.type, type);
  const convertList = converter('ARRAY<STRING>', type);
  const isList = (value: unknown) => vector.kind === 'lists' && Array.isArray(value);
  const values = valuesOf(vector).map((value) => (isList(value) ? convertList(value) : convert(value)));
  return vectorOf(type, values, scope);
}

export function concatNumbers(type: NumericType, pieces: readonly NumberVector[], scope: Scope): NumberVector {
  const length = sumOf(pieces, lengthOf);
  const range = coverRanges(pieces.map((piece) => piece.range));
  const values = scope.allocate(numberArrayKind(type, range), length);
  const nulls = pieces.some((piece) => piece.nulls) ? scope.zeros(Uint8Array, length) : undefined;
  let at = 0;
  for (const piece of pieces) {
    if (!(values instanceof BigInt64Array)) values.set(piece.values as Float64Array, at);
    else if (piece.values instanceof BigInt64Array) values.set(piece.values, at);
    else values.set(BigInt64Array.from(piece.values as Float64Array, BigInt), at);
    if (piece.nulls) nulls?.set(piece.nulls, at);
    at += piece.values.length;
  }
  return { kind: 'numbers', type, values, nulls, range };
}

export function concatOffsets(pieces: readonly ListVector[], scope: Scope): Int32Array {
  const offsets = scope.zeros(Int32Array, sumOf(pieces, lengthOf) + 1);
  let row = 0;
  for (const piece of pieces) {
    const base = offsets[row];
    for (let i = 1; i < piece.offsets.length; i++) offsets[++row] = base + piece.offsets[i];
  }
  return offsets;
}

function concatCodes(vectors: readonly DictionaryVector[], scope: Scope): { codes: CodeArray; dictionary: Dictionary } {
  const { pieces, dictionary, newCodes } = unifyDictionaries(vectors, scope);
  return { codes: joinCodes(pieces, newCodes, dictionary.size, scope), dictionary };
}

/** The codes of the pieces end to end, each turned into its piece's `newCodes` if there are any. */
export function joinCodes(
  pieces: readonly { readonly codes: CodeArray }[],
  newCodes: readonly Int32Array[] | undefined,
  dictionarySize: number,
  scope: Scope,
): CodeArray {
  const length = sumOf(pieces, (piece) => piece.codes.length);
  const codes = scope.allocate(codeArrayKind(dictionarySize), length);
  let at = 0;
  pieces.forEach((piece, index) => {
    if (newCodes) gatherInto(newCodes[index], piece.codes, codes.subarray(at));
    else codes.set(piece.codes, at);
    at += piece.codes.length;
  });
  return codes;
}

interface Unified {
  readonly pieces: readonly DictionaryVector[];
  readonly dictionary: Dictionary;
  /** For each piece, the code in `dictionary` of each of its codes. Absent when they are the same. */
  readonly newCodes?: readonly Int32Array[];
}

function unifyDictionaries(pieces: readonly DictionaryVector[], scope: Scope): Unified {
  const { type, dictionary: first } = pieces[0];
  const dictionaries = pieces.map((piece) => piece.dictionary);
  if (dictionaries.every((dictionary) => dictionary === first)) return { pieces, dictionary: first };
  const rowsPerEntry = sumOf(pieces, (piece) => piece.codes.length) / sumOf(dictionaries, ({ size }) => size);
  if (rowsPerEntry >= LEAST_ROWS_PER_ENTRY && dictionaries.every(isKept)) {
    return { pieces, ...mergeKeptDictionaries(type, dictionaries, scope) };
  }
  const compacted = pieces.map((piece) => compactVector(piece, scope));
  const { entries, newCodes } = mergeEntries(compacted.map((piece) => piece.dictionary));
  return { pieces: compacted, dictionary: shareEntries(type, entries, scope), newCodes };
}

function isKept(dictionary: Dictionary): dictionary is ByteDictionary {
  return dictionary instanceof ByteDictionary && dictionary.cacheKey !== undefined;
}

/** Stored dictionaries never change, so their merge serves every later query over the same data. */
function mergeKeptDictionaries(type: ColumnType, dictionaries: readonly ByteDictionary[], scope: Scope) {
  const cacheKey = `merge of ${JSON.stringify(dictionaries.map((dictionary) => dictionary.cacheKey))}`;
  return scope.root.cached(cacheKey, (owner) => keepMerged(type, mergeEntries(dictionaries), cacheKey, owner));
}

/** Builds the cache's entry for `cacheKey`. */
export function keepMerged(type: ColumnType, { entries, newCodes }: Merged, cacheKey: string, owner: Scope) {
  const dictionary = new ByteDictionary(type, shareEntries(type, entries, owner), cacheKey);
  return { dictionary, newCodes: newCodes.map((codes) => owner.copy(codes)) };
}

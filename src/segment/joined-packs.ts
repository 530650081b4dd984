/** Packs with the same columns, end to end, as one table with one dictionary for each column. */
import { sumOf } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import type { Steps } from '../base/steps.js';
import type { NumericType } from '../base/types.js';
import { concatNumbers, concatOffsets, joinCodes, keepMerged } from './concat.js';
import { mergeEntries, mergeEntriesInSteps } from './entry-order.js';
import type { Pack, PackColumn } from './pack.js';
import type { StoredVector } from './recode.js';
import { storedColumn } from './stored-column.js';
import { once, type Table } from './table.js';
import type { ListVector, NumberVector, Vector } from './vector.js';

/** Packs can be joined when this text is the same for all. */
export function schemaOf({ columns }: Pack): string {
  return JSON.stringify(columns.map(({ name, type, listOffsets }) => [name, type, Boolean(listOffsets)]).sort());
}

/** A column is joined on first use, and is then cached as a pack's own is. */
export function joinedTable(packs: readonly Pack[], scope: Scope): Table {
  const columns = packs[0].columns.map((column) => {
    const key = keyOf(packs, column);
    return [column.name, storedColumn(() => joinColumn(packs, column, key, scope), key, scope)] as const;
  });
  return { rowCount: sumOf(packs, ({ rowCount }) => rowCount), columns: new Map(columns) };
}

/** Joins a column of strings before its first use, which cannot pause while the dictionaries are merged. */
export async function joinAhead(
  packs: readonly Pack[],
  name: string,
  scope: Scope,
  run: <T>(steps: Steps<T>) => Promise<T>,
) {
  const column = packs[0].columns.find((candidate) => candidate.name === name);
  if (column?.type !== 'STRING') return;
  const key = keyOf(packs, column);
  const dictionaryKey = dictionaryKeyOf(key);
  using reading = scope.child();
  const pieces = piecesOf(packs, column, reading) as () => StoredVector[];
  await scope.root.cachedLater(dictionaryKey, async (owner) => {
    const merged = await run(mergeEntriesInSteps(pieces().map((piece) => piece.dictionary)));
    return keepMerged(column.type, merged, dictionaryKey, owner);
  });
  joinCoded(column, pieces, key, scope);
}

function keyOf(packs: readonly Pack[], { name }: PackColumn): string {
  return `${packs.map(({ file }) => file).join(' ')} joined ${JSON.stringify(name)}`;
}

function dictionaryKeyOf(columnKey: string): string {
  return `dictionary of ${columnKey}`;
}

function piecesOf(packs: readonly Pack[], column: PackColumn, scope: Scope): () => Vector[] {
  const ownColumn = (pack: Pack) => pack.columns.find(({ name }) => name === column.name) as PackColumn;
  return once(() => packs.map((pack) => pack.readOnce(ownColumn(pack), scope)));
}

function joinColumn(packs: readonly Pack[], column: PackColumn, key: string, scope: Scope): Vector {
  const reading = scope.child();
  const pieces = piecesOf(packs, column, reading);
  try {
    if (column.dictionary) return joinCoded(column, pieces as () => StoredVector[], key, scope);
    return scope.cached(key, (owner) => concatNumbers(column.type as NumericType, pieces() as NumberVector[], owner));
  } finally {
    reading.close();
  }
}

function joinCoded({ type, listOffsets }: PackColumn, pieces: () => StoredVector[], key: string, scope: Scope): Vector {
  const dictionaryKey = dictionaryKeyOf(key);
  const dictionaries = () => pieces().map((piece) => piece.dictionary);
  const { dictionary, newCodes } = scope.root.cached(dictionaryKey, (owner) =>
    keepMerged(type, mergeEntries(dictionaries()), dictionaryKey, owner),
  );
  const codes = scope.cached(key, (owner) => joinCodes(pieces(), newCodes, dictionary.size, owner));
  if (!listOffsets) return { kind: 'coded', type, codes, dictionary };
  const offsets = scope.cached(`offsets of ${key}`, (owner) => concatOffsets(pieces() as ListVector[], owner));
  return { kind: 'lists', type: 'STRING', offsets, codes, dictionary };
}

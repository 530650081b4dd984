/**
 * A pack is the file of one commit: the columns of all its segments, which are ranges of its rows. The segments share
 * one dictionary for each column, so a query across them compares codes and merges nothing.
 *
 * The file is a run of blocks, each of which holds an array, and then a JSON directory.
 */
import { crc32 } from 'node:zlib';
import { sumOf } from '../base/collections.js';
import { DruidError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import type { Scope, TypedArray } from '../base/memory.js';
import { parseJson } from '../base/parse-json.js';
import type { ColumnType, NumericType } from '../base/types.js';
import { type Block, bytesInMemory, decodeBlock, type Extent } from './block.js';
import { ByteDictionary, type Entries } from './dictionary.js';
import { ownTypesName } from './own-types.js';
import { storedColumn } from './stored-column.js';
import type { Table } from './table.js';
import type { CodeArray, NumberArray, Range, Vector } from './vector.js';

interface DictionaryBlocks {
  readonly offsets: Block;
  readonly bytes: Block;
}

export interface PackColumn {
  readonly name: string;
  readonly type: ColumnType;
  readonly range?: Range;
  /** The numbers, or the codes. */
  readonly values: Block;
  readonly nulls?: Block;
  readonly listOffsets?: Block;
  readonly dictionary?: DictionaryBlocks;
}

/** How the rows were ingested, in the forms that a segmentMetadata query reports. */
export interface Provenance {
  readonly dimensions: readonly string[];
  /** Those of the dimensions that took their type from their values. */
  readonly autoTyped: readonly string[];
  /** Those of them whose values had several types. Each has a hidden column of its values' own types. */
  readonly mixed: readonly string[];
  /** The combining aggregator of each metric column. */
  readonly metrics: readonly { readonly name: string; readonly aggregator: Json }[];
  readonly timestampSpec: Json;
  readonly queryGranularity: Json;
  readonly rollup: boolean;
}

export interface Directory {
  readonly rowCount: number;
  readonly columns: readonly PackColumn[];
  readonly provenance: Provenance;
}

/** What the catalog keeps about a pack. */
export interface PackRef {
  readonly file: string;
  readonly directory: Extent;
}

export const PACK_FILE_NAMES = /[0-9a-f-]{36}\.pack/g;
export const PACK_FILE_NAME = new RegExp(`^${PACK_FILE_NAMES.source}$`);

export interface FileReader {
  /** Fills `target` from `position` on, and returns how many bytes the file had to give. */
  read(file: string, position: number, target: Uint8Array): number;
  /** The file's name in a message. */
  describe(file: string): string;
}

export class Pack {
  readonly rowCount: number;
  readonly columns: readonly PackColumn[];
  readonly provenance: Provenance;
  /** `columns`, and the hidden ones. */
  readonly stored: readonly PackColumn[];

  constructor(
    private readonly ref: PackRef,
    private readonly files: FileReader,
  ) {
    const text = Buffer.alloc(ref.directory.length);
    this.readChecked(ref.directory, text);
    const directory = parseJson(text.toString()) as unknown as Directory;
    this.rowCount = directory.rowCount;
    this.stored = directory.columns;
    const hidden = new Set(directory.provenance.mixed.map(ownTypesName));
    this.columns = directory.columns.filter(({ name }) => !hidden.has(name));
    this.provenance = directory.provenance;
  }

  get file(): string {
    return this.ref.file;
  }

  /** The size of all the columns in memory. */
  get bytes(): number {
    const blocksOf = ({ values, nulls, listOffsets, dictionary }: PackColumn) =>
      [values, nulls, listOffsets, dictionary?.offsets, dictionary?.bytes].filter((block) => block !== undefined);
    return sumOf(this.stored.flatMap(blocksOf), bytesInMemory);
  }

  /** All the rows. A column is read on first use, and stays in the cache at least until `scope` closes. */
  table(scope: Scope): Table {
    const columns = this.stored.map(
      (column) =>
        [column.name, storedColumn(() => this.load(column, scope), this.cacheKeyOf(column.values), scope)] as const,
    );
    return { rowCount: this.rowCount, columns: new Map(columns) };
  }

  /** A column that is needed just once. It bypasses the cache, and `scope` owns all of it. */
  readOnce(column: PackColumn, scope: Scope): Vector {
    return assemble(
      column,
      (block) => this.readBlock(block, scope),
      (blocks) => new ByteDictionary(column.type, this.readEntries(blocks, scope)),
    );
  }

  private load(column: PackColumn, scope: Scope): Vector {
    const cachedDictionary = (blocks: DictionaryBlocks) => {
      const key = this.cacheKeyOf(blocks.offsets);
      return scope.root.cached(key, (owner) => new ByteDictionary(column.type, this.readEntries(blocks, owner), key));
    };
    const cachedArray = (block: Block) => scope.cached(this.cacheKeyOf(block), (owner) => this.readBlock(block, owner));
    return assemble(column, cachedArray, cachedDictionary);
  }

  private readEntries({ offsets, bytes }: DictionaryBlocks, owner: Scope): Entries {
    return { offsets: this.readBlock(offsets, owner) as Int32Array, bytes: this.readBlock(bytes, owner) as Uint8Array };
  }

  private cacheKeyOf({ offset, length }: Extent): string {
    return `${this.ref.file} ${offset}+${length}`;
  }

  private readBlock(block: Block, owner: Scope): TypedArray {
    return decodeBlock(block, (target) => this.readChecked(block, target), owner);
  }

  private readChecked({ offset, length, checksum }: Extent, target: Uint8Array): void {
    const { file } = this.ref;
    if (this.files.read(file, offset, target) === length && crc32(target) === checksum) return;
    throw damagedFile(this.files.describe(file));
  }
}

function assemble(
  column: PackColumn,
  arrayOf: (block: Block) => TypedArray,
  dictionaryOf: (blocks: DictionaryBlocks) => ByteDictionary,
): Vector {
  const { type, range, listOffsets } = column;
  const values = arrayOf(column.values);
  if (!column.dictionary) {
    const nulls = column.nulls && (arrayOf(column.nulls) as Uint8Array);
    return { kind: 'numbers', type: type as NumericType, values: values as NumberArray, nulls, range };
  }
  const coded = { codes: values as CodeArray, dictionary: dictionaryOf(column.dictionary) };
  if (!listOffsets) return { kind: 'coded', type, ...coded };
  return { kind: 'lists', type: 'STRING', offsets: arrayOf(listOffsets) as Int32Array, ...coded };
}

export function damagedFile(name: string): DruidError {
  const message = `The stored file ${name} is damaged or missing; restore it from a backup, or load its data again`;
  return new DruidError('RUNTIME_FAILURE', message, 'damagedFile');
}

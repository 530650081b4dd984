/** Encodes a table as a pack, a few columns at a time, so that the disk can take them while the next are computed. */
import { crc32 } from 'node:zlib';
import { stringifyJson } from '../base/json.js';
import { kindNameOf, type Scope, type TypedArray } from '../base/memory.js';
import { type Block, compressed, type Encoded, type Extent, inFewBits, plain } from './block.js';
import { narrowNumbers } from './build-vector.js';
import type { Directory, PackColumn, PackRef, Provenance } from './pack.js';
import { compactVector } from './recode.js';
import type { Table } from './table.js';
import type { Vector } from './vector.js';

const LEAST_BATCH_BYTES = 4 * 2 ** 20;

export class PackEncoder {
  /** The size in memory of the columns so far. */
  bytes = 0;
  private fileBytes = 0;
  private readonly chunks: Uint8Array[] = [];
  private directory: Extent | undefined;

  /** `pause` is awaited between columns. */
  constructor(
    readonly file: string,
    private readonly table: Table,
    private readonly provenance: Provenance,
    private readonly scope: Scope,
    private readonly pause: () => Promise<void>,
  ) {}

  get ref(): PackRef {
    if (!this.directory) throw new Error('The pack is not finished');
    return { file: this.file, directory: this.directory };
  }

  /** The contents of the file. They stay as they are until the scope closes. A scratch file is not worth shrinking. */
  async *batches({ isScratch } = { isScratch: false }): AsyncGenerator<readonly Uint8Array[]> {
    const { table, provenance } = this;
    const columns: PackColumn[] = [];
    let bytesGiven = 0;
    for (const [name, column] of table.columns) {
      columns.push(await this.addColumn(name, column.vector(), !isScratch));
      await this.pause();
      if (this.fileBytes - bytesGiven < LEAST_BATCH_BYTES) continue;
      bytesGiven = this.fileBytes;
      yield this.chunks.splice(0);
    }
    const directory: Directory = { rowCount: table.rowCount, columns, provenance };
    this.directory = this.addBytes(Buffer.from(stringifyJson(directory)));
    yield this.chunks.splice(0);
  }

  private async addColumn(name: string, vector: Vector, shrinks: boolean): Promise<PackColumn> {
    const { scope } = this;
    const { type } = vector;
    const addNumbers = (array: TypedArray) => this.addBlock(array, shrinks ? inFewBits(array, scope) : undefined);
    if (vector.kind === 'numbers') {
      const { values, nulls, range } = narrowNumbers(vector.type, vector.values, vector.nulls, scope);
      return { name, type, range, values: addNumbers(values), nulls: nulls && this.addBlock(nulls) };
    }
    const { codes, dictionary } = compactVector(vector, scope);
    const { offsets, bytes } = dictionary;
    // Strings are searched where they lie. Any other entry must be parsed, which takes far longer than inflating it.
    const entries = shrinks && type !== 'STRING' ? await compressed(bytes) : undefined;
    return {
      name,
      type,
      values: this.addBlock(codes),
      listOffsets: vector.kind === 'lists' ? addNumbers(vector.offsets) : undefined,
      dictionary: { offsets: addNumbers(offsets), bytes: this.addBlock(bytes, entries) },
    };
  }

  private addBlock(array: TypedArray, { bytes, encoding }: Encoded = plain(array)): Block {
    this.bytes += array.byteLength;
    return { ...this.addBytes(bytes), kind: kindNameOf(array), count: array.length, encoding };
  }

  private addBytes(bytes: Uint8Array): Extent {
    const extent = { offset: this.fileBytes, length: bytes.length, checksum: crc32(bytes) };
    this.chunks.push(bytes);
    this.fileBytes += bytes.length;
    return extent;
  }
}

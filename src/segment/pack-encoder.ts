/** Encodes a table as a pack, a few columns at a time, so that the disk can take them while the next are computed. */
import { crc32 } from 'node:zlib';
import { stringifyJson } from '../base/json.js';
import { bytesOf, kindNameOf, type Scope, type TypedArray } from '../base/memory.js';
import { narrowNumbers } from './build-vector.js';
import type { Block, Directory, Extent, PackColumn, PackRef, Provenance } from './pack.js';
import { compactVector } from './recode.js';
import type { Table } from './table.js';
import type { Vector } from './vector.js';

const LEAST_BATCH_BYTES = 4 * 2 ** 20;

export class PackEncoder {
  readonly file = `${crypto.randomUUID()}.pack`;
  /** The size of the pack so far. */
  bytes = 0;
  private readonly chunks: Uint8Array[] = [];
  private directory: Extent | undefined;

  /** `pause` is awaited between columns. */
  constructor(
    private readonly table: Table,
    private readonly provenance: Provenance,
    private readonly scope: Scope,
    private readonly pause: () => Promise<void>,
  ) {}

  get ref(): PackRef {
    if (!this.directory) throw new Error('The pack is not finished');
    return { file: this.file, directory: this.directory };
  }

  /** The contents of the file. They stay as they are until the scope closes. */
  async *batches(): AsyncGenerator<readonly Uint8Array[]> {
    const { table, provenance } = this;
    const columns: PackColumn[] = [];
    let bytesGiven = 0;
    for (const [name, column] of table.columns) {
      columns.push(this.addColumn(name, column.vector()));
      await this.pause();
      if (this.bytes - bytesGiven < LEAST_BATCH_BYTES) continue;
      bytesGiven = this.bytes;
      yield this.chunks.splice(0);
    }
    const directory: Directory = { rowCount: table.rowCount, columns, provenance };
    this.directory = this.addBytes(Buffer.from(stringifyJson(directory)));
    yield this.chunks.splice(0);
  }

  private addColumn(name: string, vector: Vector): PackColumn {
    const { type } = vector;
    if (vector.kind === 'numbers') {
      const { values, nulls, range } = narrowNumbers(vector.type, vector.values, vector.nulls, this.scope);
      return { name, type, range, values: this.addBlock(values), nulls: nulls && this.addBlock(nulls) };
    }
    const { codes, dictionary } = compactVector(vector, this.scope);
    return {
      name,
      type,
      values: this.addBlock(codes),
      listOffsets: vector.kind === 'lists' ? this.addBlock(vector.offsets) : undefined,
      dictionary: { offsets: this.addBlock(dictionary.offsets), bytes: this.addBlock(dictionary.bytes) },
    };
  }

  private addBlock(array: TypedArray): Block {
    return { ...this.addBytes(bytesOf(array)), encoding: kindNameOf(array) };
  }

  private addBytes(bytes: Uint8Array): Extent {
    const extent = { offset: this.bytes, length: bytes.length, checksum: crc32(bytes) };
    this.chunks.push(bytes);
    this.bytes += bytes.length;
    return extent;
  }
}

/** Builders for values of one type. They fill a small block of rows, and then keep it in the narrowest array that fits. */
import type { JSON_TYPE } from '../../base/types.js';
import { EntryBuilder } from '../../segment/entry-builder.js';
import type { Recoded } from '../../segment/entry-order.js';
import { rangeOf } from '../../segment/range.js';
import {
  type CodeArray,
  codeArrayKind,
  type NumberArray,
  type NumberVector,
  numberArrayKind,
} from '../../segment/vector.js';
import type { WordTape } from '../../segment/word-tape.js';
import { GrowingArray } from './growing-array.js';

export const BLOCK_ROWS = 1024;

export interface CodedPart extends Recoded {
  readonly kind: 'coded';
  readonly type: 'STRING' | typeof JSON_TYPE;
  /** In order of first appearance. They become the `newCodes` of the sorted entries when they are next copied. */
  readonly codes: CodeArray;
}

/** The values of one type, with null in every other row. Its arrays are on the heap, so a worker can return it. */
export type FieldPart = CodedPart | NumberVector;

/** Rows are counted from the start of the block. */
export interface ColumnBuilder {
  /** Forgets the value of the last row, if it has one. */
  clear(row: number): void;
  endBlock(firstRow: number, rowCount: number): void;
  /** About how much memory `finish` would return. */
  bytesFor(rowCount: number): number;
  /** Gives nothing if no row has a value. */
  finish(rowCount: number): FieldPart | undefined;
}

/** Text waits on the tape until the block ends, and is then looked up all together. */
export class CodeBuilder implements ColumnBuilder {
  readonly entries = new EntryBuilder();
  private readonly codes = new Int32Array(BLOCK_ROWS);
  private readonly waitingRecords = new Int32Array(BLOCK_ROWS);
  private readonly waitingRows = new Uint16Array(BLOCK_ROWS);
  private waitingCount = 0;
  private readonly allCodes = new GrowingArray<CodeArray>(Uint8Array);

  constructor(
    private readonly type: CodedPart['type'],
    private readonly text: WordTape,
  ) {}

  /** The value is the draft on the tape. */
  setText(row: number): void {
    this.waitingRecords[this.waitingCount] = this.text.keep();
    this.waitingRows[this.waitingCount++] = row;
  }

  setCode(row: number, code: number): void {
    this.codes[row] = code;
  }

  clear(row: number): void {
    this.codes[row] = 0;
    if (this.waitingCount > 0 && this.waitingRows[this.waitingCount - 1] === row) this.waitingCount--;
  }

  endBlock(firstRow: number, rowCount: number): void {
    const { codes, waitingRecords, waitingRows, waitingCount } = this;
    if (waitingCount === 0 && codes.every((code) => code === 0)) return;
    this.entries.addAll(this.text.words, waitingRecords, waitingCount);
    for (let i = 0; i < waitingCount; i++) codes[waitingRows[i]] = waitingRecords[i];
    this.allCodes.put(firstRow, codes.subarray(0, rowCount), codeArrayKind(this.entries.size));
    codes.fill(0);
    this.waitingCount = 0;
  }

  bytesFor(rowCount: number): number {
    return this.entries.byteLength + rowCount * codeArrayKind(this.entries.size).BYTES_PER_ELEMENT;
  }

  finish(rowCount: number): CodedPart | undefined {
    if (this.allCodes.isEmpty) return undefined;
    return { kind: 'coded', type: this.type, codes: this.allCodes.take(rowCount), ...this.entries.finish() };
  }
}

/** Longs must be safe integers. */
export class NumberBuilder implements ColumnBuilder {
  private readonly values = new Float64Array(BLOCK_ROWS);
  private readonly nulls = new Uint8Array(BLOCK_ROWS).fill(1);
  private readonly range = { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
  private readonly allValues = new GrowingArray<NumberArray>(Int8Array);
  private readonly allNulls = new GrowingArray<Uint8Array>(Uint8Array, 1);

  constructor(private readonly type: 'LONG' | 'DOUBLE') {}

  set(row: number, value: number): void {
    this.values[row] = value;
    this.nulls[row] = 0;
  }

  clear(row: number): void {
    this.values[row] = 0;
    this.nulls[row] = 1;
  }

  endBlock(firstRow: number, rowCount: number): void {
    const { type, values, nulls, range } = this;
    if (!nulls.includes(0)) return;
    if (type === 'LONG') this.widenRange(rowCount);
    this.allValues.put(firstRow, values.subarray(0, rowCount), numberArrayKind(type, range));
    this.allNulls.put(firstRow, nulls.subarray(0, rowCount));
    values.fill(0);
    nulls.fill(1);
  }

  private widenRange(rowCount: number): void {
    const { min, max } = rangeOf(this.values.subarray(0, rowCount), this.nulls);
    this.range.min = Math.min(this.range.min, min);
    this.range.max = Math.max(this.range.max, max);
  }

  bytesFor(rowCount: number): number {
    return rowCount * (numberArrayKind(this.type, this.range).BYTES_PER_ELEMENT + 1);
  }

  finish(rowCount: number): NumberVector | undefined {
    if (this.allValues.isEmpty) return undefined;
    const { type } = this;
    const range = type === 'LONG' ? this.range : undefined;
    const values = this.allValues.take(rowCount);
    const nulls = this.allNulls.take(rowCount);
    return { kind: 'numbers', type, values, nulls: nulls.includes(1) ? nulls : undefined, range };
  }
}

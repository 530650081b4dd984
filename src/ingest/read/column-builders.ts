/** Builders for values of one type. Each keeps them in the narrowest array that fits. */
import type { JSON_TYPE } from '../../base/types.js';
import { EntryBuilder } from '../../segment/entry-builder.js';
import type { Recoded } from '../../segment/entry-order.js';
import { type CodeArray, codeArrayKind, type NumberVector, numberArrayKind } from '../../segment/vector.js';
import type { WordTape } from '../../segment/word-tape.js';
import { cutTo, grown } from './growing-array.js';

export const BLOCK_ROWS = 1024;

export interface CodedPart extends Recoded {
  readonly kind: 'coded';
  readonly type: 'STRING' | typeof JSON_TYPE;
  /** In order of first appearance. They become the `newCodes` of the sorted entries when they are next copied. */
  readonly codes: CodeArray;
}

/** The values of one type, with null in every other row. */
export type FieldPart = CodedPart | NumberVector;

/** Rows come in order, and each is given at most one value. */
export interface ColumnBuilder {
  /** Forgets the value of the last row, if it has one. */
  clear(row: number): void;
  /** About how much memory `finish` would return. */
  bytesFor(rowCount: number): number;
  /** Gives nothing if no row has a value. */
  finish(rowCount: number): FieldPart | undefined;
}

/** Text waits on the tape until its block of rows ends, and is then looked up all together. */
export class CodeBuilder implements ColumnBuilder {
  private readonly entries = new EntryBuilder();
  private codes: CodeArray = new Uint8Array(0);
  private readonly waitingRecords = new Int32Array(BLOCK_ROWS);
  private readonly waitingRows = new Int32Array(BLOCK_ROWS);
  private waitingCount = 0;

  constructor(
    private readonly type: CodedPart['type'],
    private readonly text: WordTape,
  ) {}

  /** The value is the draft on the tape. */
  setText(row: number): void {
    this.waitingRecords[this.waitingCount] = this.text.keep();
    this.waitingRows[this.waitingCount++] = row;
  }

  /** For a value that `row` and many later rows will have. */
  codeOf(row: number, source: Uint8Array, start = 0, end = source.length): number {
    const code = this.entries.add(source, start, end);
    this.makeRoom(row, row);
    return code;
  }

  setCode(row: number, code: number): void {
    if (row >= this.codes.length) this.makeRoom(row, row);
    this.codes[row] = code;
  }

  clear(row: number): void {
    if (row < this.codes.length) this.codes[row] = 0;
    if (this.waitingCount > 0 && this.waitingRows[this.waitingCount - 1] === row) this.waitingCount--;
  }

  endBlock(rowCount: number): void {
    const { waitingRecords, waitingRows, waitingCount } = this;
    if (waitingCount === 0) return;
    this.entries.addAll(this.text.words, waitingRecords, waitingCount);
    this.makeRoom(waitingRows[waitingCount - 1], rowCount);
    const { codes } = this;
    for (let i = 0; i < waitingCount; i++) codes[waitingRows[i]] = waitingRecords[i];
    this.waitingCount = 0;
  }

  private makeRoom(forRow: number, rowsToKeep: number): void {
    const kind = codeArrayKind(this.entries.size);
    const isWideEnough = this.codes.BYTES_PER_ELEMENT === kind.BYTES_PER_ELEMENT;
    if (forRow >= this.codes.length || !isWideEnough) this.codes = grown(this.codes, rowsToKeep, kind);
  }

  bytesFor(rowCount: number): number {
    return this.entries.byteLength + rowCount * this.codes.BYTES_PER_ELEMENT;
  }

  finish(rowCount: number): CodedPart | undefined {
    const codes = cutTo(this.codes, rowCount);
    if (codes.every((code) => code === 0)) return undefined;
    return { kind: 'coded', type: this.type, codes, ...this.entries.finish() };
  }
}

type Numbers = Exclude<NumberVector['values'], BigInt64Array>;

/** Longs must be safe integers. */
export class NumberBuilder implements ColumnBuilder {
  private values: Numbers = new Int8Array(0);
  private hasValue = new Uint8Array(0);
  private min = Number.POSITIVE_INFINITY;
  private max = Number.NEGATIVE_INFINITY;

  constructor(private readonly type: 'LONG' | 'DOUBLE') {}

  set(row: number, value: number): void {
    if (row >= this.values.length || value < this.min || value > this.max) this.makeRoom(row, value);
    this.values[row] = value;
    this.hasValue[row] = 1;
  }

  private makeRoom(row: number, value: number): void {
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    const kind = numberArrayKind(this.type, { min: this.min, max: this.max });
    if (row < this.values.length && this.values.BYTES_PER_ELEMENT === kind.BYTES_PER_ELEMENT) return;
    this.values = grown(this.values, row, kind) as Numbers;
    this.hasValue = grown(this.hasValue, row);
  }

  clear(row: number): void {
    if (row >= this.values.length) return;
    this.values[row] = 0;
    this.hasValue[row] = 0;
  }

  bytesFor(rowCount: number): number {
    return rowCount * (this.values.BYTES_PER_ELEMENT + 1);
  }

  finish(rowCount: number): NumberVector | undefined {
    const { type, min, max } = this;
    const hasValue = cutTo(this.hasValue, rowCount);
    if (!hasValue.includes(1)) return undefined;
    const nulls = hasValue.includes(0) ? invert(hasValue) : undefined;
    const range = type === 'LONG' ? { min, max } : undefined;
    return { kind: 'numbers', type, values: cutTo(this.values, rowCount), nulls, range };
  }
}

function invert(mask: Uint8Array): Uint8Array {
  for (let row = 0; row < mask.length; row++) mask[row] ^= 1;
  return mask;
}

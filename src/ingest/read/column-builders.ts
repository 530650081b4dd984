/** Builders for values of one type. They fill a small block of rows, and then keep it in the narrowest array that fits. */
import type { ArrayKind, TypedArray } from '../../base/memory.js';
import type { JSON_TYPE } from '../../base/types.js';
import type { Entries } from '../../segment/dictionary.js';
import { EntryBuilder } from '../../segment/entry-builder.js';
import { gatherInto } from '../../segment/take.js';
import { type CodeArray, codeArrayKind, type NumberVector, numberArrayKind } from '../../segment/vector.js';
import type { WordTape } from '../../segment/word-tape.js';

export const BLOCK_ROWS = 1024;

export interface CodedPart {
  readonly kind: 'coded';
  readonly type: 'STRING' | typeof JSON_TYPE;
  readonly codes: CodeArray;
  readonly entries: Entries;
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

/** What is kept of a block. */
export interface Page {
  readonly firstRow: number;
  readonly values: TypedArray;
}

/** Empties `pages` into `target`. */
export function joinPages<T extends TypedArray>(pages: Page[], target: T): T {
  for (const { firstRow, values } of pages.splice(0)) (target as Float64Array).set(values as Float64Array, firstRow);
  return target;
}

function onHeap<T extends TypedArray>(kind: ArrayKind<T>, lengthOrValues: number | TypedArray): T {
  return new (kind as unknown as new (from: number | TypedArray) => T)(lengthOrValues);
}

/** Text waits on the tape until the block ends, and is then looked up all together. */
export class CodeBuilder implements ColumnBuilder {
  readonly entries = new EntryBuilder();
  private readonly codes = new Int32Array(BLOCK_ROWS);
  private readonly waitingRecords = new Int32Array(BLOCK_ROWS);
  private readonly waitingRows = new Uint16Array(BLOCK_ROWS);
  private waitingCount = 0;
  private readonly pages: Page[] = [];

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
    this.pages.push({ firstRow, values: onHeap(codeArrayKind(this.entries.size), codes.subarray(0, rowCount)) });
    codes.fill(0);
    this.waitingCount = 0;
  }

  bytesFor(rowCount: number): number {
    return this.entries.byteLength + rowCount * codeArrayKind(this.entries.size).BYTES_PER_ELEMENT;
  }

  finish(rowCount: number): CodedPart | undefined {
    if (this.pages.length === 0) return undefined;
    const { entries, newCodes } = this.entries.finish();
    const codes = joinPages(this.pages, onHeap(codeArrayKind(this.entries.size), rowCount));
    return { kind: 'coded', type: this.type, entries, codes: gatherInto(newCodes, codes, codes) };
  }
}

/** Longs must be safe integers. */
export class NumberBuilder implements ColumnBuilder {
  private readonly values = new Float64Array(BLOCK_ROWS);
  private readonly nulls = new Uint8Array(BLOCK_ROWS).fill(1);
  private readonly range = { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
  private readonly valuePages: Page[] = [];
  private readonly nullPages: Page[] = [];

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
    this.valuePages.push({ firstRow, values: onHeap(numberArrayKind(type, range), values.subarray(0, rowCount)) });
    this.nullPages.push({ firstRow, values: nulls.slice(0, rowCount) });
    values.fill(0);
    nulls.fill(1);
  }

  private widenRange(rowCount: number): void {
    const { values, nulls, range } = this;
    let { min, max } = range;
    for (let row = 0; row < rowCount; row++) {
      const value = values[row];
      if (value < min && nulls[row] === 0) min = value;
      if (value > max && nulls[row] === 0) max = value;
    }
    range.min = min;
    range.max = max;
  }

  bytesFor(rowCount: number): number {
    return rowCount * (numberArrayKind(this.type, this.range).BYTES_PER_ELEMENT + 1);
  }

  finish(rowCount: number): NumberVector | undefined {
    if (this.valuePages.length === 0) return undefined;
    const { type } = this;
    const range = type === 'LONG' ? this.range : undefined;
    const values = joinPages(this.valuePages, onHeap(numberArrayKind(type, range), rowCount));
    const nulls = joinPages(this.nullPages, new Uint8Array(rowCount).fill(1));
    return { kind: 'numbers', type, values, nulls: nulls.includes(1) ? nulls : undefined, range };
  }
}

/** What every format writes to: it takes the values of a row one by one, and then keeps or rejects the row. */
import { getOrCreate } from '../../base/collections.js';
import { suggest } from '../../base/errors.js';
import { isJsonObject, type Json } from '../../base/json.js';
import { show } from '../../base/schema.js';
import type { WarningCode } from '../../base/warnings.js';
import type { FieldSelection, NumbersInText } from '../fields.js';
import { MOST_BAD_ROWS_SHOWN } from '../report.js';
import { FieldBuilder, type FieldPart, grown } from './field-builder.js';
import { TimeCell } from './time-cell.js';

export interface Field {
  readonly isTime: boolean;
  /** Absent when the spec has no use for the field. */
  readonly builder: FieldBuilder | undefined;
  readonly numbersInText: NumbersInText;
  /** The line that last gave it a value, for a tokenizer that must notice a repeated key. */
  lastLine: number;
}

export interface LineProblem {
  /** Counts from 1 at the start of the lane. */
  readonly line: number;
  readonly reason: string;
}

/** Plain data, so a worker can return it. */
export interface CollectedRows {
  readonly times: Float64Array;
  readonly lines: Int32Array;
  /** In the order in which the input first names them. */
  readonly fields: ReadonlyMap<string, readonly FieldPart[]>;
  /** The fields that the spec has no use for. */
  readonly unusedFields: readonly string[];
  readonly lineCount: number;
  readonly blankLines: number;
  readonly unparseable: number;
  readonly firstUnparseable: readonly LineProblem[];
  readonly findings: ReadonlySet<Finding>;
}

/** Something about a file that Druid would not take. */
export type Finding = Extract<
  WarningCode,
  'byte-order-mark' | 'json-array-file' | 'indented-json' | 'quoted-line-break'
>;

export class RowCollector {
  /** The line on which the current row starts. */
  line = 1;
  readonly findings = new Set<Finding>();
  /** What else to check in this format when the time field is not there. */
  adviceOnFields = '';
  private rowCount = 0;
  private times = new Float64Array(0);
  private lines = new Int32Array(0);
  private readonly fields = new Map<string, Field>();
  private readonly time: TimeCell;
  private blankLines = 0;
  private unparseable = 0;
  private readonly firstUnparseable: LineProblem[] = [];

  constructor(private readonly selection: FieldSelection) {
    this.time = new TimeCell(selection.timestamp);
  }

  get rowsRead(): number {
    return this.rowCount + this.unparseable;
  }

  field(name: string): Field {
    return getOrCreate(this.fields, name, () => {
      const { timestamp, named, allExcept } = this.selection;
      const isTime = name === timestamp.column;
      const isKept = named.has(name) || (allExcept !== undefined && !allExcept.has(name));
      const numbersInText = isTime ? 'none' : (named.get(name) ?? 'none');
      return { isTime, builder: isKept ? new FieldBuilder() : undefined, numbersInText, lastLine: 0 };
    });
  }

  /** `hash` is that of `hashByte` over the bytes. */
  setText(field: Field, bytes: Buffer, start: number, end: number, hash: number): void {
    if (field.isTime) this.time.setText(bytes, start, end);
    field.builder?.setText(this.rowCount, bytes, start, end, hash);
  }

  setNumber(field: Field, value: number, isDouble: boolean): void {
    if (field.isTime) this.time.setNumber(value, isDouble);
    field.builder?.setNumber(this.rowCount, value, isDouble);
  }

  setBoolean(field: Field, value: boolean): void {
    if (field.isTime) this.time.setValue(value);
    field.builder?.setBoolean(this.rowCount, value);
  }

  setValue(field: Field, value: Json): void {
    if (value === null) return;
    if (field.isTime) this.time.setValue(value);
    field.builder?.setValue(this.rowCount, value);
  }

  get hasTime(): boolean {
    return !Number.isNaN(this.time.time);
  }

  /** Keeps the row if it has a time, and moves to the next line. */
  endRow(): void {
    if (!this.hasTime) {
      this.reject(() => this.explainMissingTime());
      return;
    }
    if (this.rowCount === this.times.length) {
      this.times = grown(this.times, this.rowCount);
      this.lines = grown(this.lines, this.rowCount);
    }
    this.times[this.rowCount] = this.time.time;
    this.lines[this.rowCount++] = this.line++;
    this.time.clear();
  }

  /** A whole row at once. */
  addRecord(record: Json): void {
    if (!isJsonObject(record)) {
      this.reject(() => `expected a JSON object but got ${show(record)}`);
      return;
    }
    for (const name of Object.keys(record)) this.setValue(this.field(name), record[name]);
    this.endRow();
  }

  /** Forgets the values of the current row, so that it can be read again. */
  restartRow(): void {
    this.time.clear();
    for (const { builder } of this.fields.values()) builder?.clear(this.rowCount);
  }

  reject(explain: () => string): void {
    if (this.unparseable++ < MOST_BAD_ROWS_SHOWN) this.firstUnparseable.push({ line: this.line, reason: explain() });
    this.restartRow();
    this.line++;
  }

  skipBlankLine(): void {
    this.blankLines++;
    this.line++;
  }

  finish(): CollectedRows {
    const { rowCount, blankLines, unparseable, firstUnparseable, findings } = this;
    const fields = new Map<string, FieldPart[]>();
    const unusedFields: string[] = [];
    for (const [name, { builder, isTime }] of this.fields) {
      if (builder) fields.set(name, builder.finish(rowCount));
      else if (!isTime) unusedFields.push(name);
    }
    const rows = { times: this.times.slice(0, rowCount), lines: this.lines.slice(0, rowCount), fields, unusedFields };
    return { ...rows, lineCount: this.line - 1, blankLines, unparseable, firstUnparseable, findings };
  }

  private explainMissingTime(): string {
    if (this.time.refusedValue !== null) return this.time.describeRefusal();
    const { column } = this.selection.timestamp;
    if (this.fields.has(column)) return `the time field ${show(column)} is empty; a missingValue can stand in for it`;
    return `there is no field ${show(column)} for the time; ${suggest(column, [...this.fields.keys()])}${this.adviceOnFields}`;
  }
}

/** What every format writes to: it takes the values of a row one by one, and then keeps or rejects the row. */
import { sumOf } from '../../base/collections.js';
import { suggest } from '../../base/errors.js';
import { isJsonObject, type Json } from '../../base/json.js';
import { show } from '../../base/schema.js';
import type { WarningCode } from '../../base/warnings.js';
import { FIRST_RECORD, WordTape } from '../../segment/word-tape.js';
import type { FieldSelection, NumbersInText } from '../fields.js';
import { isNullMarks, nullMarksName } from '../presence.js';
import { MOST_BAD_ROWS_SHOWN } from '../report.js';
import { BLOCK_ROWS, type FieldPart } from './column-builders.js';
import { FieldBuilder } from './field-builder.js';
import { cutTo, grown } from './growing-array.js';
import { TimeCell } from './time-cell.js';

export interface Field {
  readonly name: string;
  readonly isTime: boolean;
  /** Absent when the spec has no use for the field. */
  readonly builder: FieldBuilder | undefined;
  readonly numbersInText: NumbersInText;
  /** The line that last gave it a value, for a tokenizer that must notice a repeated key. */
  lastLine: number;
  /** Collects the rows in which it is spelled out as null, once there is one. */
  nullMarks: FieldBuilder | undefined;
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
  /** About how much memory the rows take. */
  readonly bytes: number;
  /** These two and the findings cover the lane so far, with any rows that were taken earlier. */
  readonly lineCount: number;
  readonly blankLines: number;
  readonly unparseable: number;
  readonly firstUnparseable: readonly LineProblem[];
  readonly findings: ReadonlySet<Finding>;
}

/**
 * A message copies the whole buffer of each array, so this drops their spare room. Transferring them instead would slow
 * every later loop of the worker by a sixth, since V8 checks for detached buffers once it has seen one.
 */
export function trimmed(rows: CollectedRows): CollectedRows {
  const trim = (part: FieldPart): FieldPart =>
    part.kind === 'coded'
      ? { ...part, codes: part.codes.slice() }
      : { ...part, values: part.values.slice(), nulls: part.nulls?.slice() };
  const fields = new Map([...rows.fields].map(([name, parts]) => [name, parts.map(trim)]));
  return { ...rows, times: rows.times.slice(), lines: rows.lines.slice(), fields };
}

/** Something about a file that Druid would not take. */
export type Finding = Extract<
  WarningCode,
  'byte-order-mark' | 'json-array-file' | 'indented-json' | 'quoted-line-break'
>;

/** A block of long rows ends early, so that its text stays in the processor's cache. */
const MOST_BLOCK_WORDS = 2 ** 17;

export class RowCollector {
  /** The text of the current block of rows. A tokenizer writes a value here, and then calls `setText`. */
  readonly text = new WordTape();
  /** The line on which the current row starts. */
  line = 1;
  readonly findings = new Set<Finding>();
  /** What else to check in this format when the time field is not there. */
  adviceOnFields = '';
  private rowsTaken = 0;
  /** The number of the current row, among those that have not been taken. */
  private row = 0;
  private firstRowOfBlock = 0;
  private textBeforeRow = FIRST_RECORD;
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
    return this.rowsTaken + this.row + this.unparseable;
  }

  /** The rows that were kept and have not been taken. It is also the number by which builders know the current row. */
  get rowsHeld(): number {
    return this.row;
  }

  get bytesHeld(): number {
    const { row: rowCount, times, lines } = this;
    const ofFields = sumOf([...this.fields.values()], ({ builder }) => builder?.bytesFor(rowCount) ?? 0);
    return ofFields + rowCount * (times.BYTES_PER_ELEMENT + lines.BYTES_PER_ELEMENT);
  }

  field(name: string): Field {
    return this.fields.getOrInsertComputed(name, () => {
      const { timestamp, named, allExcept } = this.selection;
      const isTime = name === timestamp.column;
      const isKept = named.has(name) || (allExcept !== undefined && !allExcept.has(name));
      const numbersInText = isTime ? 'none' : (named.get(name) ?? 'none');
      const builder = isKept ? new FieldBuilder(this.text) : undefined;
      return { name, isTime, builder, numbersInText, lastLine: 0, nullMarks: undefined };
    });
  }

  /** The value is the draft in `text`. */
  setText(field: Field): void {
    const { text } = this;
    if (field.isTime) this.time.setText(text.bytes, text.draftStart, text.draftEnd);
    field.builder?.setText(this.row);
  }

  /** The draft in `text` is a list or an object as `stringifyJson` spells it, and the field is not the time. */
  setJsonText(field: Field): void {
    field.builder?.setJsonText(this.row);
  }

  setNumber(field: Field, value: number, isDouble: boolean): void {
    if (field.isTime) this.time.setNumber(value, isDouble);
    field.builder?.setNumber(this.row, value, isDouble);
  }

  setBoolean(field: Field, value: boolean): void {
    if (field.isTime) this.time.setValue(value);
    field.builder?.setBoolean(this.row, value);
  }

  setNull(field: Field): void {
    if (!this.selection.marksNulls || !field.builder) return;
    field.nullMarks ??= this.field(nullMarksName(field.name)).builder;
    field.nullMarks?.setBoolean(this.row, true);
  }

  setValue(field: Field, value: Json): void {
    if (value === null) {
      this.setNull(field);
      return;
    }
    if (field.isTime) this.time.setValue(value);
    field.builder?.setValue(this.row, value);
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
    if (this.row === this.times.length) {
      this.times = grown(this.times, this.row);
      this.lines = grown(this.lines, this.row);
    }
    this.times[this.row] = this.time.time;
    this.lines[this.row++] = this.line++;
    this.time.clear();
    if (this.row - this.firstRowOfBlock === BLOCK_ROWS || this.text.end > MOST_BLOCK_WORDS) this.endBlock();
    this.textBeforeRow = this.text.end;
  }

  /** A format may give values to builders itself, for rows that have ended. It calls this after each block of them. */
  endBlock(): void {
    for (const { builder } of this.fields.values()) builder?.endBlock(this.row);
    this.firstRowOfBlock = this.row;
    this.text.end = this.textBeforeRow = FIRST_RECORD;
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
    for (const { builder } of this.fields.values()) builder?.clear(this.row);
    this.text.end = this.textBeforeRow;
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

  /** Hands over the rows so far. Reading can go on afterwards. */
  take(): CollectedRows {
    this.endBlock();
    const { row: rowCount, times, lines, bytesHeld: bytes, blankLines, unparseable, findings } = this;
    const firstUnparseable = this.firstUnparseable.splice(0);
    this.rowsTaken = this.rowsRead;
    this.row = this.firstRowOfBlock = this.unparseable = 0;
    this.times = new Float64Array(0);
    this.lines = new Int32Array(0);
    const fields = new Map<string, FieldPart[]>();
    const unusedFields: string[] = [];
    for (const [name, { builder, isTime }] of this.fields) {
      if (builder) fields.set(name, builder.take(rowCount));
      else if (!isTime) unusedFields.push(name);
    }
    const rows = { times: cutTo(times, rowCount), lines: cutTo(lines, rowCount), fields, unusedFields };
    return { ...rows, bytes, lineCount: this.line - 1, blankLines, unparseable, firstUnparseable, findings };
  }

  private explainMissingTime(): string {
    if (this.time.refusedValue !== null) return this.time.describeRefusal();
    const { column } = this.selection.timestamp;
    if (this.fields.has(column)) return `the time field ${show(column)} is empty; a missingValue can stand in for it`;
    const names = [...this.fields.keys()].filter((name) => !isNullMarks(name));
    return `there is no field ${show(column)} for the time; ${suggest(column, names)}${this.adviceOnFields}`;
  }
}

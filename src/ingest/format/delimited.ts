/** CSV and TSV. The tokenizer writes plain cells straight from bytes, and hands any other row to `readRecord`. */
import { show } from '../../base/schema.js';
import { CARRIAGE_RETURN, LINE_FEED, QUOTE, SPACE } from '../read/ascii.js';
import { PlainNumber } from '../read/plain-number.js';
import type { Field, RowCollector } from '../read/row-collector.js';
import { type LineReader, paddedView, UnreadableInput } from '../read/text.js';
import { MOST_BAD_ROWS_SHOWN } from '../report.js';
import type { DelimitedFormat } from '../spec/spec.js';
import {
  type Cells,
  cellValue,
  type DelimitedRecord,
  describeRagged,
  isRagged,
  looksLikeHeader,
  readRecord,
} from './delimited-record.js';

const SURPRISE = -1;
const MOST_CELLS = 2 ** 29;
const UNEXPECTED_HEADER = 'looks like a header; set skipHeaderRows to 1, or findColumnsFromHeader to true';
const REPEATED_HEADER = 'looks like a header, and is among the rows; remove it';
const SPARE_CELL: Field = {
  name: '',
  nullMarks: undefined,
  isTime: false,
  builder: undefined,
  numbersInText: 'none',
  lastLine: 0,
};

export class DelimitedReader implements LineReader {
  /** Absent until the header has been read. */
  columns: readonly string[] | undefined;
  private fields: readonly Field[] = [];
  private linesToSkip: number;
  /** Absent when the delimiter is longer than a byte, which the tokenizer does not handle. */
  private readonly delimiter: number | undefined;
  private readonly number = new PlainNumber();
  private blockHasLists = false;
  /** In the current row. */
  private quotedLineBreaks = 0;
  private timelessRows = 0;

  constructor(
    private readonly format: DelimitedFormat,
    private readonly rows: RowCollector,
  ) {
    const delimiter = Buffer.from(format.delimiter);
    this.delimiter = delimiter.length === 1 ? delimiter[0] : undefined;
    this.linesToSkip = format.skipHeaderRows;
    if (format.columns) this.setColumns(format.columns);
    else rows.adviceOnFields = ` (the header is split at ${show(format.delimiter)}; see delimiter and skipHeaderRows)`;
  }

  async read(block: Buffer, isLast: boolean): Promise<number> {
    this.blockHasLists = block.includes(this.format.listDelimiter);
    let start = 0;
    for (; this.linesToSkip > 0 && start < block.length; this.linesToSkip--) {
      start = block.indexOf(LINE_FEED, start) + 1;
      this.rows.line++;
    }
    for (;;) {
      if (this.columns && this.delimiter !== undefined) start = this.readPlainRows(block, start, this.delimiter);
      const record = start < block.length ? await readRecord(block, start, isLast, this.format) : undefined;
      if (!record) return start;
      this.addRecord(record);
      start = record.end;
    }
  }

  private setColumns(names: Readonly<Cells>): void {
    const columns = names.map((name, index) => name || `column_${index + 1}`);
    this.columns = columns;
    this.fields = columns.map((name) => this.rows.field(name));
    const repeated = this.fields.find(
      (field, index) => (field.builder || field.isTime) && this.fields.indexOf(field) < index,
    );
    if (!repeated) return;
    throw new UnreadableInput(`the header has ${show(columns[this.fields.indexOf(repeated)])} twice; rename one`);
  }

  private addRecord(record: DelimitedRecord): void {
    const { rows } = this;
    if ('problem' in record) {
      if (!this.columns) throw new UnreadableInput(record.problem);
      rows.reject(() => record.problem);
    } else if (this.isBlank(record.cells)) {
      rows.skipBlankLine();
    } else if (this.columns && isRagged(record.cells, this.format)) {
      rows.reject(() => describeRagged(record.cells, this.format));
    } else if (this.columns) {
      this.addCells(record.cells, this.columns);
    } else {
      this.setColumns(record.cells);
      rows.line++;
    }
    if (record.lineCount > 1) this.passLineBreaks(record.lineCount - 1);
  }

  private addCells(cells: Cells, columns: readonly string[]): void {
    const { rows, format } = this;
    this.fields.forEach((field, index) => {
      const cell = cells[index] ?? null;
      if (cell !== null) rows.setValue(field, cellValue(cell, format));
    });
    const isFirstLine = format.columns !== undefined && rows.line === 1;
    if (rows.hasTime || !looksLikeHeader(cells, columns, isFirstLine)) rows.endRow();
    else
      rows.reject(() => `${show(cells.join(format.delimiter))} ${isFirstLine ? UNEXPECTED_HEADER : REPEATED_HEADER}`);
  }

  private passLineBreaks(count: number): void {
    this.rows.findings.add('quoted-line-break');
    this.rows.line += count;
  }

  /** A spreadsheet saves an empty row as delimiters alone. That is a row only where a missingValue gives it a time. */
  private isBlank(cells: Cells): boolean {
    const isRowOfNulls = cells.length > 1 && this.columns !== undefined && this.rows.hasTime;
    return !isRowOfNulls && cells.every((cell) => !cell?.trim());
  }

  /** Gives the start of the first row that it does not take. */
  private readPlainRows(bytes: Buffer, from: number, delimiter: number): number {
    const view = paddedView(bytes);
    let start = from;
    while (start < bytes.length) {
      this.quotedLineBreaks = 0;
      const next = this.readPlainRow(bytes, view, start, delimiter);
      // The general way can say why a row has no time.
      if (next === SURPRISE || (!this.rows.hasTime && this.timelessRows++ < MOST_BAD_ROWS_SHOWN)) {
        this.rows.restartRow();
        break;
      }
      this.rows.endRow();
      if (this.quotedLineBreaks > 0) this.passLineBreaks(this.quotedLineBreaks);
      start = next;
    }
    return start;
  }

  private readPlainRow(bytes: Buffer, view: DataView, start: number, delimiter: number): number {
    const { fields } = this;
    const { hasQuotes, minCells = 0, maxCells = MOST_CELLS } = this.format;
    let at = start;
    for (let index = 0; ; index++, at++) {
      const field = index < fields.length ? fields[index] : SPARE_CELL;
      if (bytes[at] === delimiter) continue;
      const cellStart = at;
      this.rows.text.begin(bytes.length - at);
      const isQuoted = hasQuotes && bytes[at] === QUOTE;
      at = isQuoted ? this.copyQuotedCell(bytes, view, at) : this.copyCell(bytes, view, at, delimiter);
      if (at === SURPRISE || (index >= maxCells && at > cellStart)) return SURPRISE;
      if (at > cellStart) this.setCell(field);
      if (bytes[at] === delimiter) continue;
      if (index + 1 < minCells) return SURPRISE;
      while (bytes[at] === CARRIAGE_RETURN) at++;
      return bytes[at] === LINE_FEED && hasContent(bytes, start, at, delimiter) ? at + 1 : SURPRISE;
    }
  }

  private copyCell(bytes: Buffer, view: DataView, start: number, delimiter: number): number {
    const { text } = this.rows;
    for (let at = start; ; at++) {
      at = text.copyUntil(view, at, delimiter, delimiter);
      const byte = bytes[at];
      if (byte === delimiter || byte === LINE_FEED || byte === CARRIAGE_RETURN) return at;
      text.push(byte);
    }
  }

  private copyQuotedCell(bytes: Buffer, view: DataView, quote: number): number {
    const { text } = this.rows;
    for (let at = quote + 1; ; at++) {
      at = text.copyUntil(view, at, QUOTE, QUOTE);
      const byte = bytes[at];
      if (byte === QUOTE && bytes[++at] !== QUOTE) return at;
      if (byte === LINE_FEED) {
        if (at + 1 === bytes.length) return SURPRISE;
        this.quotedLineBreaks++;
      }
      text.push(byte);
    }
  }

  private setCell(field: Field): void {
    const isText = field.numbersInText === 'none' && !this.blockHasLists && !this.format.tryParseNumbers;
    if (isText) this.rows.setText(field);
    else this.setTypedCell(field);
  }

  private setTypedCell(field: Field): void {
    const { rows, number, format } = this;
    // Closing the draft puts a zero after it, where a number ends.
    rows.text.close();
    const { bytes, draftStart: start, draftEnd: end } = rows.text;
    const numbers = format.tryParseNumbers ? 'all' : field.numbersInText;
    const isList = this.blockHasLists && bytes.subarray(start, end).includes(format.listDelimiter);
    if (!isList && numbers !== 'none' && number.read(bytes, start) === end && (numbers === 'all' || !number.isDouble)) {
      rows.setNumber(field, number.value, number.isDouble);
    } else if (isList || format.tryParseNumbers) {
      rows.setValue(field, cellValue(bytes.toString('utf8', start, end), format));
    } else {
      rows.setText(field);
    }
  }
}

function hasContent(bytes: Buffer, start: number, end: number, delimiter: number): boolean {
  let at = start;
  while (at < end && (bytes[at] <= SPACE || bytes[at] === delimiter || bytes[at] === QUOTE)) at++;
  return at < end;
}

/**
 * Reads a row group in blocks of rows. The time and any column that was decoded whole go in first, row by row, which
 * settles which rows are kept. Then each flat column fills in those rows at once.
 */
import type { RowGroup, SchemaElement } from 'hyparquet';
import { show } from '../../../base/schema.js';
import { BLOCK_ROWS } from '../../read/column-builders.js';
import type { RecordWriter } from '../records.js';
import { Chunk } from './chunk.js';
import { Cursor } from './cursor.js';
import { type Column, canDecode } from './decode-values.js';
import { asUnreadable, check, type ParquetFile } from './file.js';
import { toJson, Utf8 } from './json.js';
import { NONE } from './values.js';
import { readWholeColumn } from './whole-column.js';

export function isFlat({ tree }: Column): boolean {
  return tree.children.length === 0 && tree.element.repetition_type !== 'REPEATED';
}

export class RowGroupReader {
  private readonly cursors: Cursor[] = [];
  private time: Cursor | undefined;
  private readonly wholeColumns: { readonly column: Column; readonly values: readonly unknown[] }[] = [];
  /** For each row of the current block, its number in the collector. */
  private readonly places = new Int32Array(BLOCK_ROWS);

  /** `row` is the next to read, and counts from the start of the group. */
  constructor(
    private readonly file: ParquetFile,
    private readonly group: RowGroup,
    private readonly records: RecordWriter,
    public row: number,
  ) {}

  async open(columns: readonly Column[], schema: SchemaElement[], checkpoint: () => Promise<void>): Promise<void> {
    for (const column of columns) {
      await this.openColumn(column, schema);
      if (this.wholeColumns.at(-1)?.column === column) await checkpoint();
    }
  }

  private async openColumn(column: Column, schema: SchemaElement[]): Promise<void> {
    const { file, group } = this;
    const { name, isTime } = column.field;
    try {
      const chunks = group.columns.flatMap(({ meta_data: chunk, file_path: otherFile }) => {
        if (chunk?.path_in_schema[0] !== name) return [];
        check(!otherFile, 'it is in another file');
        return [new Chunk(file, chunk, Number(group.num_rows))];
      });
      check(isFlat(column) ? chunks.length === 1 : chunks.length > 0, 'it is missing from a row group');
      const goesByPages = !this.records.flattens && isFlat(column);
      if (goesByPages && chunks[0].pages.every(({ encoding }) => canDecode(column, encoding))) {
        const cursor = new Cursor(column, chunks[0], file.library);
        this.cursors.push(cursor);
        if (isTime) this.time = cursor;
      } else this.wholeColumns.push({ column, values: await readWholeColumn(file, schema, group, name, chunks) });
    } catch (error) {
      throw this.unreadable(column, error);
    }
  }

  /** Reads some of the rows before `end`. Any damage is met before the first of them is written. */
  readBlock(end: number): void {
    const { cursors, time, row: firstRow } = this;
    const { rows } = this.records;
    let blockEnd = Math.min(end, firstRow + BLOCK_ROWS);
    for (const cursor of cursors) blockEnd = Math.min(blockEnd, this.turnPage(cursor));
    const places = this.places.subarray(0, blockEnd - firstRow);
    for (const cursor of cursors) cursor.pick(firstRow, places.length);
    if (this.records.flattens) this.writeRecords(blockEnd);
    else {
      this.writeRows(places);
      for (const cursor of cursors) {
        const { builder } = cursor.column.field;
        if (builder && cursor !== time) cursor.values.fill(cursor.picks, places, builder, rows.text);
      }
      rows.endBlock();
    }
    this.row = blockEnd;
  }

  private turnPage(cursor: Cursor): number {
    try {
      return cursor.turnTo(this.row);
    } catch (error) {
      throw this.unreadable(cursor.column, error);
    }
  }

  /** The error is placed at the first row of the group. */
  private unreadable({ field }: Column, error: unknown): Error {
    return asUnreadable(error, `column ${show(field.name)}: `, -this.row);
  }

  private writeRows(places: Int32Array): void {
    const { time, wholeColumns } = this;
    const { rows } = this.records;
    for (let i = 0; i < places.length; i++) {
      if (time && time.picks[i] !== NONE) time.values.write(time.picks[i], time.column.field, rows);
      for (const { column, values } of wholeColumns) this.writeValue(column, values[this.row + i]);
      const place = rows.rowsHeld;
      rows.endRow();
      places[i] = rows.rowsHeld > place ? place : NONE;
    }
  }

  private writeValue({ field, tree, spell }: Column, value: unknown): void {
    const { rows } = this.records;
    if (value instanceof Utf8) {
      rows.text.write(value.bytes);
      rows.setText(field);
    } else {
      const json = toJson(value, tree);
      rows.setValue(field, spell ? spell(json) : json);
    }
  }

  private writeRecords(end: number): void {
    for (let row = this.row; row < end; row++) {
      const fields = this.wholeColumns.map(({ column, values }) => [
        column.field.name,
        toJson(values[row], column.tree),
      ]);
      this.records.addRecord(Object.fromEntries(fields));
    }
  }
}

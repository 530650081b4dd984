/** Collects the values of one field, on whichever thread reads them. Each type gets a builder when it first occurs. */
import { sumOf } from '../../base/collections.js';
import { isJsonLong, type Json, stringifyJson, WholeDouble } from '../../base/json.js';
import { JSON_TYPE } from '../../base/types.js';
import type { WordTape } from '../../segment/word-tape.js';
import { CodeBuilder, type ColumnBuilder, type FieldPart, NumberBuilder } from './column-builders.js';

const UNPAIRED_SURROGATE = /\p{Surrogate}/gu;

/** Rows come in order, and each is given at most one value. */
export class FieldBuilder {
  private texts: CodeBuilder | undefined;
  private longs: NumberBuilder | undefined;
  private doubles: NumberBuilder | undefined;
  /** Booleans, lists, objects, and longs that a double cannot hold, as JSON text. */
  private others: CodeBuilder | undefined;
  private trueCode = 0;
  private falseCode = 0;

  constructor(private readonly text: WordTape) {}

  /** This and `numbers` serve a format that sets many rows at once. What they give lasts until `take`. */
  strings(): CodeBuilder {
    this.texts ??= new CodeBuilder('STRING', this.text);
    return this.texts;
  }

  numbers(areDoubles: boolean): NumberBuilder {
    if (areDoubles) {
      this.doubles ??= new NumberBuilder('DOUBLE');
      return this.doubles;
    }
    this.longs ??= new NumberBuilder('LONG');
    return this.longs;
  }

  /** The value is the draft on the tape. */
  setText(row: number): void {
    this.strings().setText(row);
  }

  setJsonText(row: number): void {
    this.otherValues().setText(row);
  }

  setNumber(row: number, value: number, isDouble: boolean): void {
    this.numbers(isDouble).set(row, value);
  }

  setBoolean(row: number, value: boolean): void {
    const code = (value ? this.trueCode : this.falseCode) || this.addBoolean(row, value);
    this.others?.setCode(row, code);
  }

  private addBoolean(row: number, value: boolean): number {
    const code = this.otherValues().codeOf(row, Buffer.from(String(value)));
    if (value) this.trueCode = code;
    else this.falseCode = code;
    return code;
  }

  setValue(row: number, value: NonNullable<Json>): void {
    if (typeof value === 'string') {
      // Like Druid, this writes a question mark for half a character, which UTF-8 cannot hold.
      this.text.write(Buffer.from(value.replace(UNPAIRED_SURROGATE, '?')));
      this.setText(row);
    } else if (typeof value === 'number') this.setNumber(row, value, !isJsonLong(value));
    else if (typeof value === 'boolean') this.setBoolean(row, value);
    else if (value instanceof WholeDouble) this.setNumber(row, value.value, true);
    else {
      this.text.write(Buffer.from(stringifyJson(value)));
      this.setJsonText(row);
    }
  }

  clear(row: number): void {
    for (const builder of this.builders()) builder?.clear(row);
  }

  /** `rowCount` counts the rows of earlier blocks too. */
  endBlock(rowCount: number): void {
    this.texts?.endBlock(rowCount);
    this.others?.endBlock(rowCount);
  }

  bytesFor(rowCount: number): number {
    return sumOf(this.builders(), (builder) => builder?.bytesFor(rowCount) ?? 0);
  }

  /** Leaves the builder empty. */
  take(rowCount: number): FieldPart[] {
    const parts = this.builders().flatMap((builder) => builder?.finish(rowCount) ?? []);
    this.texts = this.longs = this.doubles = this.others = undefined;
    this.trueCode = this.falseCode = 0;
    return parts;
  }

  private otherValues(): CodeBuilder {
    this.others ??= new CodeBuilder(JSON_TYPE, this.text);
    return this.others;
  }

  private builders(): (ColumnBuilder | undefined)[] {
    return [this.texts, this.longs, this.doubles, this.others];
  }
}

/** Collects the values of one field, on whichever thread reads them. Each kind of value has arrays of its own. */
import { isJsonLong, type Json, stringifyJson, WholeDouble } from '../../base/json.js';
import { JSON_TYPE } from '../../base/types.js';
import type { Entries } from '../../segment/dictionary.js';
import { EntryBuilder } from '../../segment/entry-builder.js';
import { gatherInto } from '../../segment/take.js';
import { type CodeArray, codeArrayKind } from '../../segment/vector.js';

/** The values of one kind, with null in every other row. Its arrays are on the heap, so a worker can return it. */
export type FieldPart =
  | { readonly type: 'STRING' | typeof JSON_TYPE; readonly codes: CodeArray; readonly entries: Entries }
  | { readonly type: 'LONG' | 'DOUBLE'; readonly values: Float64Array; readonly nulls: Uint8Array };

const NUMBER_TAGS = { LONG: 1, DOUBLE: 2 } as const;
const UNPAIRED_SURROGATE = /\p{Surrogate}/gu;

/** A longer copy of `array` that has a place for `index`. Pages that are never written cost nothing. */
export function grown<T extends Int32Array | Float64Array | Uint8Array>(array: T, index: number): T {
  const longer = new (array.constructor as new (length: number) => T)(Math.max(256, index * 4));
  longer.set(array);
  return longer;
}

export class FieldBuilder {
  private readonly texts = new CodeColumn();
  /** Booleans, lists, objects, and longs that a double cannot hold, as JSON text. */
  private readonly others = new CodeColumn();
  private numbers = new Float64Array(0);
  private numberTags = new Uint8Array(0);
  private trueCode = 0;
  private falseCode = 0;

  setText(row: number, bytes: Uint8Array, start: number, end: number, hash: number): void {
    this.texts.set(row, this.texts.entries.addHashed(bytes, start, end, hash));
  }

  setNumber(row: number, value: number, isDouble: boolean): void {
    if (row >= this.numbers.length) {
      this.numbers = grown(this.numbers, row);
      this.numberTags = grown(this.numberTags, row);
    }
    this.numbers[row] = value;
    this.numberTags[row] = isDouble ? NUMBER_TAGS.DOUBLE : NUMBER_TAGS.LONG;
  }

  setBoolean(row: number, value: boolean): void {
    if (value) this.trueCode ||= this.others.codeOf('true');
    else this.falseCode ||= this.others.codeOf('false');
    this.others.set(row, value ? this.trueCode : this.falseCode);
  }

  setValue(row: number, value: NonNullable<Json>): void {
    // Like Druid, this writes a question mark for half a character, which UTF-8 cannot hold.
    if (typeof value === 'string') this.texts.set(row, this.texts.codeOf(value.replace(UNPAIRED_SURROGATE, '?')));
    else if (typeof value === 'number') this.setNumber(row, value, !isJsonLong(value));
    else if (typeof value === 'boolean') this.setBoolean(row, value);
    else if (value instanceof WholeDouble) this.setNumber(row, value.value, true);
    else this.others.set(row, this.others.codeOf(stringifyJson(value)));
  }

  clear(row: number): void {
    this.texts.clear(row);
    this.others.clear(row);
    this.numberTags.fill(0, row, row + 1);
  }

  finish(rowCount: number): FieldPart[] {
    const parts = [
      this.texts.finish('STRING', rowCount),
      this.finishNumbers('LONG', rowCount),
      this.finishNumbers('DOUBLE', rowCount),
      this.others.finish(JSON_TYPE, rowCount),
    ];
    return parts.filter((part) => part !== undefined);
  }

  private finishNumbers(type: 'LONG' | 'DOUBLE', rowCount: number): FieldPart | undefined {
    const { numbers } = this;
    const tags = this.numberTags.subarray(0, rowCount);
    const tag = NUMBER_TAGS[type];
    if (!tags.includes(tag)) return undefined;
    const values = new Float64Array(rowCount);
    const nulls = new Uint8Array(rowCount).fill(1);
    for (let row = 0; row < tags.length; row++) {
      if (tags[row] !== tag) continue;
      values[row] = numbers[row];
      nulls[row] = 0;
    }
    return { type, values, nulls };
  }
}

class CodeColumn {
  readonly entries = new EntryBuilder();
  private codes = new Int32Array(0);

  codeOf(text: string): number {
    return this.entries.add(Buffer.from(text));
  }

  set(row: number, code: number): void {
    if (row >= this.codes.length) this.codes = grown(this.codes, row);
    this.codes[row] = code;
  }

  clear(row: number): void {
    this.codes.fill(0, row, row + 1);
  }

  finish(type: 'STRING' | typeof JSON_TYPE, rowCount: number): FieldPart | undefined {
    const given = this.codes.subarray(0, rowCount);
    if (!given.some((code) => code !== 0)) return undefined;
    const { entries, newCodes } = this.entries.finish();
    const kind = codeArrayKind(this.entries.size) as unknown as new (length: number) => CodeArray;
    return { type, entries, codes: gatherInto(newCodes, given, new kind(rowCount)) };
  }
}

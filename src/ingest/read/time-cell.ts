/** Reads the time of the current row, by the `timestampSpec`. */
import { type Json, jsonDouble } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { readPlainIso } from '../../time/iso.js';
import { type TimestampParser, timestampParser } from '../../time/timestamp.js';
import type { TimestampSpec } from '../spec/spec.js';
import { SPACE } from './ascii.js';

const DATE_LENGTH = 'yyyy-MM-dd'.length;

export class TimeCell {
  private readonly parse: TimestampParser;
  private readonly takesIso: boolean;
  private readonly takesSpace: boolean;
  /** NaN until the row has a time. */
  private millis = Number.NaN;
  /** The row's value, if it is no time. */
  private refused: Json = null;
  /** Neighbouring rows often have the same text, and a pattern is slow to parse. */
  private last: { value: Json; millis: number } = { value: null, millis: Number.NaN };

  constructor(private readonly spec: TimestampSpec) {
    this.parse = timestampParser(spec.format);
    this.takesSpace = spec.format.toLowerCase() === 'auto';
    this.takesIso = this.takesSpace || spec.format.toLowerCase() === 'iso';
  }

  setText(bytes: Buffer, start: number, end: number): void {
    if (this.takesIso && (this.takesSpace || bytes[start + DATE_LENGTH] !== SPACE)) {
      this.millis = readPlainIso(bytes, start, end);
      if (!Number.isNaN(this.millis)) return;
    }
    this.setValue(bytes.toString('utf8', start, end));
  }

  setNumber(value: number, isDouble: boolean): void {
    this.setValue(isDouble ? jsonDouble(value) : value);
  }

  setValue(value: NonNullable<Json>): void {
    if (value !== this.last.value) {
      const millis = this.parse(value);
      this.last = { value, millis: millis !== undefined && Number.isSafeInteger(millis) ? millis : Number.NaN };
    }
    this.millis = this.last.millis;
    if (Number.isNaN(this.millis)) this.refused = value;
  }

  clear(): void {
    this.millis = Number.NaN;
    this.refused = null;
  }

  /** NaN when the row has none. */
  get time(): number {
    const isMissing = Number.isNaN(this.millis) && this.refused === null;
    return isMissing ? (this.spec.missingValue ?? Number.NaN) : this.millis;
  }

  /** The value that is no time, or null when the row has no value at all. */
  get refusedValue(): Json {
    return this.refused;
  }

  describeRefusal(): string {
    const { column, format } = this.spec;
    return `the field ${show(column)} holds ${show(this.refused)}, which is not a time in the format ${show(format)}`;
  }
}

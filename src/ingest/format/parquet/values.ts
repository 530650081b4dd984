/** The values of a page or of a dictionary, and how they get into a field. */
import type { Json } from '../../../base/json.js';
import type { WordTape } from '../../../segment/word-tape.js';
import type { CodeBuilder } from '../../read/column-builders.js';
import type { FieldBuilder } from '../../read/field-builder.js';
import type { Field, RowCollector } from '../../read/row-collector.js';
import type { Spans } from './spans.js';

/** Stands for a null among the picks, and for a row that was not kept among the places. */
export const NONE = -1;

export interface Values {
  /** Gives one value to the current row. */
  write(pick: number, field: Field, rows: RowCollector): void;
  /** Gives each row of `places` the value that `picks` has at the same position. */
  fill(picks: Int32Array, places: Int32Array, builder: FieldBuilder, text: WordTape): void;
}

/** Longs must be safe integers. */
export class Numbers implements Values {
  constructor(
    private readonly numbers: Float64Array,
    private readonly isDouble: boolean,
  ) {}

  write(pick: number, field: Field, rows: RowCollector): void {
    rows.setNumber(field, this.numbers[pick], this.isDouble);
  }

  fill(picks: Int32Array, places: Int32Array, builder: FieldBuilder): void {
    const { numbers } = this;
    const target = builder.numbers(this.isDouble);
    for (let i = 0; i < places.length; i++) {
      if ((picks[i] | places[i]) !== NONE) target.set(places[i], numbers[picks[i]]);
    }
  }
}

export class Texts implements Values {
  private readonly view: DataView;

  constructor(protected readonly spans: Spans) {
    const { bytes } = spans;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  write(pick: number, field: Field, rows: RowCollector): void {
    const { starts, gap } = this.spans;
    rows.text.copy(this.view, starts[pick], starts[pick + 1] - gap);
    rows.setText(field);
  }

  fill(picks: Int32Array, places: Int32Array, builder: FieldBuilder, text: WordTape): void {
    const { view } = this;
    const { starts, gap } = this.spans;
    const target = builder.strings();
    for (let i = 0; i < places.length; i++) {
      const pick = picks[i];
      if ((pick | places[i]) === NONE) continue;
      text.copy(view, starts[pick], starts[pick + 1] - gap);
      target.setText(places[i]);
    }
  }
}

/** An entry is looked up when a kept row first has it, so one that no such row has is never stored. */
export class TextDictionary extends Texts {
  private readonly codes = new Int32Array(this.spans.starts.length);
  /** Whose codes they are. A field gets a new builder when a batch is handed over. */
  private owner: CodeBuilder | undefined;

  override fill(picks: Int32Array, places: Int32Array, builder: FieldBuilder): void {
    const { codes } = this;
    const { bytes, starts, gap } = this.spans;
    const target = builder.strings();
    if (this.owner !== target) codes.fill(0);
    this.owner = target;
    for (let i = 0; i < places.length; i++) {
      const pick = picks[i];
      const row = places[i];
      if ((pick | row) === NONE) continue;
      codes[pick] ||= target.codeOf(row, bytes, starts[pick], starts[pick + 1] - gap);
      target.setCode(row, codes[pick]);
    }
  }
}

/** A pick is the value itself, as 0 or 1. */
export const BOOLEANS: Values = {
  write: (pick, field, rows) => rows.setBoolean(field, pick === 1),
  fill(picks, places, builder) {
    for (let i = 0; i < places.length; i++) {
      if ((picks[i] | places[i]) !== NONE) builder.setBoolean(places[i], picks[i] === 1);
    }
  },
};

/** Whatever has no array of its own kind, such as decimals and longs that a double cannot hold. */
export class JsonValues implements Values {
  constructor(private readonly values: readonly Json[]) {}

  write(pick: number, field: Field, rows: RowCollector): void {
    rows.setValue(field, this.values[pick]);
  }

  fill(picks: Int32Array, places: Int32Array, builder: FieldBuilder): void {
    for (let i = 0; i < places.length; i++) {
      const value = (picks[i] | places[i]) === NONE ? null : this.values[picks[i]];
      if (value !== null) builder.setValue(places[i], value);
    }
  }
}

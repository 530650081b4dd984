/** Where a format that yields whole records sends them. It applies the `flattenSpec`, and writes each as a row. */
import { atField, limitExceeded } from '../../base/errors.js';
import { isJsonObject, type Json, type JsonObject, WholeDouble } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { isTimeout } from '../../base/time-limit.js';
import type { FieldSelection } from '../fields.js';
import { compileJq } from '../flatten/jq.js';
import { compileJsonPath } from '../flatten/json-path.js';
import { type BatchExtractor, eachRecord, extractorOf } from '../flatten/steps.js';
import type { RowCollector } from '../read/row-collector.js';
import type { FlattenedField } from '../spec/spec.js';

/** A decimal or a float. It is a double, except to a string dimension, which stores it as Java spells it: `1.50`. */
export class SpelledDouble extends WholeDouble {
  constructor(
    value: number,
    readonly spell: () => string,
  ) {
    super(value);
  }
}

/** Starting jq takes as long as running it on hundreds of records. */
const BATCH_SIZE = 1024;

/** A record, or what to tell the collector about a line that is none. */
type Entry = JsonObject | (() => void);

interface FlattenedColumn {
  readonly name: string;
  readonly values: ReturnType<BatchExtractor>;
}

/** While it flattens, it holds entries back until `flush` or a full batch. */
export class RecordWriter {
  private readonly batch: Entry[] = [];

  private constructor(
    readonly rows: RowCollector,
    private readonly selection: FieldSelection,
    private readonly extractors: ReadonlyMap<string, BatchExtractor>,
  ) {}

  static async open(rows: RowCollector, selection: FieldSelection, fields: readonly FlattenedField[] = []) {
    const extractors = new Map<string, BatchExtractor>();
    for (const field of fields) {
      const extractor = await compile(field).catch((error) => failAt(field.name, error));
      const { isTime, builder } = rows.field(field.name);
      if (isTime || builder) extractors.set(field.name, extractor);
    }
    return new RecordWriter(rows, selection, extractors);
  }

  get flattens(): boolean {
    return this.extractors.size > 0;
  }

  addRecord(record: Json): void {
    this.add(isJsonObject(record) ? record : () => this.rows.addRecord(record));
  }

  reject(reason: string): void {
    this.add(() => this.rows.reject(() => reason));
  }

  skipBlankLine(): void {
    this.add(() => this.rows.skipBlankLine());
  }

  /** For a format whose records do not each take one line. */
  moveToLine(line: number): void {
    this.add(() => {
      this.rows.line = line;
    });
  }

  storesAsText(name: string): boolean {
    const { timestamp, named, textFields, discoversText } = this.selection;
    return name !== timestamp.column && (textFields.has(name) || (discoversText && !named.has(name)));
  }

  setValue(name: string, value: Json): void {
    const isText = typeof value === 'object' && this.storesAsText(name);
    this.rows.setValue(this.rows.field(name), isText ? spelledOut(value) : value);
  }

  flush(): void {
    const entries = this.batch.splice(0);
    if (entries.length === 0) return;
    const records = entries.map((entry) => (typeof entry === 'function' ? {} : entry));
    const columns = [...this.extractors].map(([name, extract]) => {
      try {
        return { name, values: extract(records) };
      } catch (error) {
        return failAt(name, error);
      }
    });
    entries.forEach((entry, index) => {
      if (typeof entry === 'function') entry();
      else this.write(entry, columns, index);
    });
  }

  private add(entry: Entry): void {
    if (this.flattens) {
      if (this.batch.push(entry) === BATCH_SIZE) this.flush();
    } else if (typeof entry === 'function') entry();
    else this.write(entry, [], 0);
  }

  /** A flattened field hides the record's own field of that name. */
  private write(record: JsonObject, flattened: readonly FlattenedColumn[], index: number): void {
    for (const { name, values } of flattened) {
      const value = values[index];
      if (value instanceof Error) {
        this.rows.reject(() => `the flattenSpec field ${show(name)} cannot be read: ${value.message}`);
        return;
      }
      this.setValue(name, value);
    }
    for (const name of Object.keys(record)) if (!this.extractors.has(name)) this.setValue(name, record[name]);
    this.rows.endRow();
  }
}

async function compile(field: FlattenedField): Promise<BatchExtractor> {
  if (field.type === 'jq') return compileJq(field.expr);
  return eachRecord(field.type === 'tree' ? extractorOf(field.nodes) : await compileJsonPath(field.expr));
}

function failAt(name: string, error: unknown): never {
  const field = `the flattenSpec field ${show(name)}`;
  if (isTimeout(error)) throw limitExceeded(`It takes too long to work out ${field}; simplify its expression`);
  return atField(field, () => {
    throw error;
  });
}

export function spelledOut(value: Json): Json {
  if (value instanceof SpelledDouble) return value.spell();
  return Array.isArray(value) ? value.map(spelledOut) : value;
}

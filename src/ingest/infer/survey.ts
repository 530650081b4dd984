/** Reads the whole input as a task would, but with no time and no types, so that a choice can rest on every row. */
import { type DruidError, invalidInput, messageOf, suggest } from '../../base/errors.js';
import { type Json, jsonDouble } from '../../base/json.js';
import { parseRequest, show } from '../../base/schema.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { Execution } from '../../engine/execution.js';
import { distinctRows } from '../../segment/distinct.js';
import { once } from '../../segment/table.js';
import { type Vector, valueAt } from '../../segment/vector.js';
import { type Batch, Batcher } from '../batches.js';
import { hasValues, isNullAt, type RawColumn } from '../raw.js';
import { type OnProgress, readInputs } from '../read/read.js';
import type { Input } from '../source.js';
import type { IngestSpec } from '../spec/spec.js';
import { taskSchema } from '../spec/task-schema.js';
import type { Declared } from './declared.js';
import { columnNames, inputFormatOf, type Layout } from './layout.js';

/** A value, and the first row that has it. */
export interface Sighting<Value = NonNullable<Json>> {
  readonly value: Value;
  readonly row: number;
}

export interface SurveyedColumn {
  readonly name: string;
  /** Each value once. It is lazy, since one word settles that a column is text. */
  values(): Generator<Sighting>;
}

/** Gives every row the same time. The name is the one that Druid's console uses for a column that is not there. */
export const NO_TIME = { column: '!!!_no_such_column_!!!', format: 'auto', missingValue: '1970-01-01T00:00:00Z' };

export class Survey {
  readonly columns: readonly SurveyedColumn[];
  /** The columns past the end of the header that some row reaches. */
  readonly spareColumns: readonly string[];

  private constructor(
    readonly file: string,
    readonly layout: Layout,
    private readonly read: Batch,
    private readonly execution: Execution,
  ) {
    const { fields } = read.table;
    const isFilled = (name: string) => fields.get(name)?.some(hasValues) === true;
    let names = [...fields.keys()];
    let spare: string[] = [];
    if (layout.type === 'table') {
      // A delimiter at the end of each line makes a column with no name and no values.
      names = columnNames(layout).filter((name, index) => layout.names[index] !== '' || isFilled(name));
      spare = columnNames(layout, surveyedWidth(layout.names)).slice(layout.names.length);
    }
    this.columns = names.map((name) => this.columnOf(name, fields.get(name) ?? []));
    this.spareColumns = spare.slice(0, spare.findLastIndex(isFilled) + 1);
  }

  static async of(input: Input, layout: Layout, execution: Execution, onProgress?: OnProgress): Promise<Survey> {
    const names = layout.type === 'table' ? columnNames(layout) : [];
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated !== undefined) throw invalidInput(input.name, `the header has ${show(repeated)} twice; rename one`);
    let read: Batch;
    try {
      const batcher = new Batcher(execution);
      await readInputs([input], surveySpec(layout), batcher, onProgress);
      read = batcher.finish();
    } catch (error) {
      const other = layoutThatMayCure(messageOf(error), layout);
      if (!other) throw error;
      return Survey.of(input, other, execution, onProgress);
    }
    const other = layoutThatMayCure(read.firstUnparseable.map(({ reason }) => reason).join(), layout);
    if (other) return Survey.of(input, other, execution, onProgress);
    if (read.table.times.length > 0) return new Survey(input.name, layout, read, execution);
    const [first] = read.firstUnparseable;
    throw first
      ? invalidInput(`${input.name}, line ${first.line}`, first.reason)
      : invalidInput(input.name, 'it has no rows');
  }

  /** What the file's schema says that a column holds. */
  declares(kind: keyof Declared, name: string): boolean {
    return this.layout.type !== 'table' && this.layout[kind].includes(name);
  }

  get rowCount(): number {
    return this.read.table.times.length;
  }

  column(name: string): SurveyedColumn {
    const found = this.columns.find((column) => column.name === name);
    if (found) return found;
    const names = this.columns.map((column) => column.name);
    throw invalidInput(this.file, `there is no column ${show(name)}; ${suggest(name, names)}`);
  }

  /** The rows that have a value in any of these columns. */
  rowsWithValues(names: readonly string[]): number[] {
    const parts = names.flatMap((name) => this.read.table.fields.get(name) ?? []);
    const rows: number[] = [];
    for (let row = 0; row < this.rowCount; row++) if (parts.some((part) => !isNullAt(part, row))) rows.push(row);
    return rows;
  }

  lineOf(row: number): number {
    return this.read.locate(row).line;
  }

  /** Such as `"n/a" on line 7`. */
  cite({ value, row }: Sighting): string {
    return `${show(value)} on line ${this.lineOf(row)}`;
  }

  problemAt(row: number, problem: string): DruidError {
    return invalidInput(`${this.file}, line ${this.lineOf(row)}`, problem);
  }

  /** The rows whose value in a column, which may be null, passes the test. */
  rowsWhere(name: string, test: (value: Json) => boolean): number[] {
    const parts = this.read.table.fields.get(name) ?? [];
    const rows: number[] = [];
    for (let row = 0; row < this.rowCount; row++) {
      const part = parts.find((candidate) => !isNullAt(candidate, row));
      if (test(part ? cellAt(part, row) : null)) rows.push(row);
    }
    return rows;
  }

  /** A column as it is without some rows. */
  columnWithout(name: string, rows: ReadonlySet<number>): SurveyedColumn {
    return this.columnOf(name, this.read.table.fields.get(name) ?? [], rows);
  }

  private columnOf(name: string, raw: RawColumn, skipped?: ReadonlySet<number>): SurveyedColumn {
    const { scope } = this.execution;
    const firstRowsOf = (part: Vector): Iterable<number> => {
      const { examples } = distinctRows(part, scope);
      if (!skipped?.size) return examples;
      const lost = new Set([...examples].filter((row) => skipped.has(row)).map((row) => valueAt(part, row)));
      const kept = [...examples].filter((row) => !skipped.has(row));
      // A value that a skipped row has first may come again.
      for (let row = 0; row < this.rowCount && lost.size > 0; row++) {
        if (!skipped.has(row) && lost.delete(valueAt(part, row))) kept.push(row);
      }
      return kept;
    };
    const firstRows = raw.map((part) => once(() => firstRowsOf(part)));
    return {
      name,
      *values() {
        for (const [index, part] of raw.entries()) {
          for (const row of firstRows[index]()) {
            const value = cellAt(part, row);
            if (value !== null) yield { value, row };
          }
        }
      },
    };
  }
}

function cellAt(part: Vector, row: number): Json {
  const value = valueAt(part, row) as Json;
  return value !== null && part.type === 'DOUBLE' ? jsonDouble(Number(value)) : value;
}

/** Only reading all of a file shows that its bytes are no text, or that its JSON has `NaN`. */
function layoutThatMayCure(problem: string, layout: Layout): Layout | undefined {
  if (layout.type === 'table') return undefined;
  if (layout.binaryAsString && problem.includes('not UTF-8')) return { ...layout, binaryAsString: false };
  const mayBeNonNumber = layout.type === 'json' && /but found "[NI-]"/.test(problem);
  return mayBeNonNumber && !layout.hasNonNumbers ? { ...layout, hasNonNumbers: true } : undefined;
}

/** Druid drops the cells past the last column in silence, so the survey gives them columns of their own. */
function surveyedWidth(names: readonly string[]): number {
  return 2 * names.length;
}

function surveySpec(layout: Layout): IngestSpec {
  const inputFormat = inputFormatOf(layout, layout.type === 'table' ? surveyedWidth(layout.names) : undefined);
  // A decimal keeps its digits only as a string dimension.
  const dimensions = layout.type === 'table' ? [] : layout.decimals.filter((name) => name !== TIME_COLUMN);
  const dataSchema = { dataSource: 'survey', timestampSpec: NO_TIME, dimensionsSpec: { dimensions } };
  const task = {
    type: 'index',
    spec: { dataSchema, ioConfig: { inputSource: { type: 'inline', data: '-' }, inputFormat } },
  };
  const spec = parseRequest(taskSchema, task, 'task', () => {}).spec as IngestSpec;
  return { ...spec, discovery: { type: 'auto', exclusions: [], keepsEmpty: true } };
}

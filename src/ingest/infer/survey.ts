/** Reads the whole input as a task would, but with no time and no types, so that a choice can rest on every row. */
import { type DruidError, invalidInput, messageOf, suggest } from '../../base/errors.js';
import { type Json, jsonDouble } from '../../base/json.js';
import { parseRequest, show } from '../../base/schema.js';
import { TIME_COLUMN, type Value } from '../../base/types.js';
import { type Environment, type Execution, inNewScope } from '../../engine/execution.js';
import { distinctRows } from '../../segment/distinct.js';
import { lengthOf, type Vector, valueAt } from '../../segment/vector.js';
import { Store, type Transaction } from '../../store/store.js';
import { TemporaryStorage } from '../../store/temporary-storage.js';
import { Batcher } from '../batches.js';
import { isNullAt } from '../raw.js';
import { type OnProgress, readInputs } from '../read/read.js';
import type { Input } from '../source.js';
import type { IngestSpec } from '../spec/spec.js';
import { taskSchema } from '../spec/task-schema.js';
import type { Declared } from './declared.js';
import { columnNames, inputFormatOf, type Layout } from './layout.js';
import { SurveyedRows } from './surveyed-rows.js';

/** A value, and the first row that has it. */
export interface Sighting<Value = NonNullable<Json>> {
  readonly value: Value;
  readonly row: number;
}

export interface SurveyedColumn {
  readonly name: string;
  /** Each value once for each batch that has it. It is lazy, since one word settles that a column is text. */
  values(): Generator<Sighting>;
}

/** Gives every row the same time. The name is the one that Druid's console uses for a column that is not there. */
export const NO_TIME = { column: '!!!_no_such_column_!!!', format: 'auto', missingValue: '1970-01-01T00:00:00Z' };

/** Reads the input, and lets `use` look at it for as long as it runs. */
export async function withSurvey<T>(
  input: Input,
  layout: Layout,
  environment: Environment,
  onProgress: OnProgress | undefined,
  use: (survey: Survey) => Promise<T>,
): Promise<T> {
  const names = layout.type === 'table' ? columnNames(layout) : [];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined) throw invalidInput(input.name, `the header has ${show(repeated)} twice; rename one`);

  async function attempt(scratch: Transaction, execution: Execution): Promise<{ result: T } | { other: Layout }> {
    const rows = new SurveyedRows(scratch, execution.scope);
    try {
      const batcher = new Batcher(execution, (batch, held) => rows.spill(batch, held));
      await readInputs([input], surveySpec(layout), batcher, onProgress);
      rows.keep(batcher.finish());
    } catch (error) {
      const other = layoutThatMayCure(messageOf(error), layout);
      if (!other) throw error;
      return { other };
    }
    const other = layoutThatMayCure(rows.firstUnparseable.map(({ reason }) => reason).join(), layout);
    if (other) return { other };
    if (rows.rowCount > 0) return { result: await use(new Survey(input.name, layout, rows)) };
    const [first] = rows.firstUnparseable;
    throw first
      ? invalidInput(`${input.name}, line ${first.line}`, first.reason)
      : invalidInput(input.name, 'it has no rows');
  }

  // The instance that surveys a file need not be the one that stores it, and may have no folder.
  const store = Store.inMemory(() => {}, new TemporaryStorage());
  const outcome = await store.transact((scratch) =>
    inNewScope(environment, (execution) => attempt(scratch, execution)),
  );
  return 'result' in outcome ? outcome.result : withSurvey(input, outcome.other, environment, onProgress, use);
}

export class Survey {
  readonly columns: readonly SurveyedColumn[];
  /** The columns past the end of the header that some row reaches. */
  readonly spareColumns: readonly string[];
  /** The first row of each value. A vector that comes from a scratch file is gone after each use, and this with it. */
  private readonly firstRows = new WeakMap<Vector, Int32Array>();

  constructor(
    readonly file: string,
    readonly layout: Layout,
    private readonly rows: SurveyedRows,
  ) {
    const isFilled = (name: string) => rows.filledFields.has(name);
    let names = [...rows.fieldNames];
    let spare: string[] = [];
    if (layout.type === 'table') {
      // A delimiter at the end of each line makes a column with no name and no values.
      names = columnNames(layout).filter((name, index) => layout.names[index] !== '' || isFilled(name));
      spare = columnNames(layout, surveyedWidth(layout.names)).slice(layout.names.length);
    }
    this.columns = names.map((name) => this.columnWithout(name, new Set()));
    this.spareColumns = spare.slice(0, spare.findLastIndex(isFilled) + 1);
  }

  /** What the file's schema says that a column holds. */
  declares(kind: keyof Declared, name: string): boolean {
    return this.layout.type !== 'table' && this.layout[kind].includes(name);
  }

  get rowCount(): number {
    return this.rows.rowCount;
  }

  column(name: string): SurveyedColumn {
    const found = this.columns.find((column) => column.name === name);
    if (found) return found;
    const names = this.columns.map((column) => column.name);
    throw invalidInput(this.file, `there is no column ${show(name)}; ${suggest(name, names)}`);
  }

  /** The rows that have a value in any of these columns. */
  *rowsWithValues(names: readonly string[]): Generator<number> {
    for (const { firstRow, rowCount, vectors } of this.rows.stretches(names)) {
      for (let row = 0; row < rowCount; row++) if (vectors.some((part) => !isNullAt(part, row))) yield firstRow + row;
    }
  }

  countRowsWithValues(names: readonly string[]): number {
    return this.rowsWithValues(names).reduce((count) => count + 1, 0);
  }

  lineOf(row: number): number {
    return this.rows.lineOf(row);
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
    const rows: number[] = [];
    for (const { firstRow, rowCount, vectors } of this.rows.stretches([name])) {
      for (let row = 0; row < rowCount; row++) {
        const part = vectors.find((candidate) => !isNullAt(candidate, row));
        if (test(part ? cellAt(part, row) : null)) rows.push(firstRow + row);
      }
    }
    return rows;
  }

  /** A column as it is without some rows. */
  columnWithout(name: string, skipped: ReadonlySet<number>): SurveyedColumn {
    return { name, values: () => this.sightings(name, skipped) };
  }

  private *sightings(name: string, skipped: ReadonlySet<number>): Generator<Sighting> {
    for (const { firstRow, vectors, scope } of this.rows.stretches([name])) {
      for (const part of vectors) {
        const all = this.firstRows.getOrInsertComputed(part, () => distinctRows(part, scope).examples.slice());
        for (const row of skipped.size > 0 ? firstKeptRows(part, all, (row) => skipped.has(firstRow + row)) : all) {
          const value = cellAt(part, row);
          if (value !== null) yield { value, row: firstRow + row };
        }
      }
    }
  }
}

/** A value that a skipped row has first may come again. */
function* firstKeptRows(part: Vector, firstRows: Int32Array, isSkipped: (row: number) => boolean): Generator<number> {
  const lost = new Set<Value>();
  for (const row of firstRows) {
    if (isSkipped(row)) lost.add(valueAt(part, row));
    else yield row;
  }
  for (let row = 0; row < lengthOf(part) && lost.size > 0; row++) {
    if (!isSkipped(row) && lost.delete(valueAt(part, row))) yield row;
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

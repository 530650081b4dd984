/** A part is a raw table in a scratch file, with its rows in order of time. */
import { fillAscending, sumOf } from '../../base/collections.js';
import type { Scope } from '../../base/memory.js';
import { isSketch, TIME_COLUMN } from '../../base/types.js';
import { checkpoint } from '../../engine/checkpoint.js';
import { type Environment, type Execution, inNewScope } from '../../engine/execution.js';
import { narrowNumbers } from '../../segment/build-vector.js';
import type { Provenance } from '../../segment/pack.js';
import { PackEncoder } from '../../segment/pack-encoder.js';
import { compactVector } from '../../segment/recode.js';
import type { RowRange } from '../../segment/statistics.js';
import { tableOf } from '../../segment/table.js';
import { takeVector } from '../../segment/take.js';
import type { NumberVector, Vector } from '../../segment/vector.js';
import type { SpilledPack, Transaction } from '../../store/store.js';
import { hasValues, joinColumns, pickRawRows, type RawColumn, type RawTable } from '../raw.js';

const NO_PROVENANCE: Provenance = {
  dimensions: [],
  autoTyped: [],
  mixed: [],
  metrics: [],
  timestampSpec: null,
  queryGranularity: null,
  rollup: false,
};

/** Some consecutive rows of a part. */
export interface Piece extends RowRange {
  readonly part: Part;
}

export class Part {
  private unreleasedRows: number;

  private constructor(
    private readonly file: SpilledPack,
    /** The field that each column of the pack belongs to. A field has a column for each of its types. */
    readonly fieldOfColumn: readonly string[],
    readonly bytesPerRow: number,
  ) {
    this.unreleasedRows = file.pack.rowCount;
  }

  /** Gives all its rows, of which there must be some. */
  static async write({ times, fields }: RawTable, transaction: Transaction, execution: Execution): Promise<Piece> {
    const { scope } = execution;
    const named = [...fields].flatMap(([field, column]) => column.map((vector) => ({ field, vector })));
    named.unshift({ field: TIME_COLUMN, vector: narrowNumbers('LONG', times, undefined, scope) });
    const table = tableOf(
      times.length,
      named.map(({ vector }, index) => [String(index), vector]),
    );
    const pack = new PackEncoder(transaction.newFile(), table, NO_PROVENANCE, scope, () => checkpoint(execution));
    const file = await transaction.spill(pack);
    const fieldOfColumn = named.map(({ field }) => field);
    const part = new Part(file, fieldOfColumn, pack.bytes / times.length);
    return { part, firstRow: 0, rowCount: times.length };
  }

  read(field: string, { firstRow, rowCount }: RowRange, scope: Scope): Vector[] {
    const { pack } = this.file;
    const columns = pack.columns.filter((_, index) => this.fieldOfColumn[index] === field);
    const vectors = columns.map((column) => pack.readOnce(column, scope));
    if (rowCount === pack.rowCount) return vectors;
    const rows = fillAscending(scope.allocate(Int32Array, rowCount), firstRow);
    const taken = vectors.map((vector) => takeVector(vector, rows, scope)).filter(hasValues);
    return taken.map((vector) => (vector.kind === 'numbers' ? vector : compactVector(vector, scope)));
  }

  holdsSketches(field: string): boolean {
    return this.file.pack.columns.some(({ type }, index) => isSketch(type) && this.fieldOfColumn[index] === field);
  }

  /** The file goes when none of its rows is needed any more. */
  async release({ rowCount }: RowRange): Promise<void> {
    this.unreleasedRows -= rowCount;
    if (this.unreleasedRows === 0) await this.file.remove();
  }
}

export function rowCountOf(pieces: readonly Piece[]): number {
  return sumOf(pieces, ({ rowCount }) => rowCount);
}

export function bytesOfPieces(pieces: readonly Piece[]): number {
  return sumOf(pieces, ({ part, rowCount }) => rowCount * part.bytesPerRow);
}

/** The rows of the pieces, end to end. */
export async function readPieces(pieces: readonly Piece[], execution: Execution): Promise<RawTable> {
  const fields = new Map<string, RawColumn>();
  for (const name of new Set(pieces.flatMap(({ part }) => part.fieldOfColumn))) {
    fields.set(name, readField(name, pieces, execution.scope));
    await checkpoint(execution);
  }
  const [{ values }] = fields.get(TIME_COLUMN) as NumberVector[];
  fields.delete(TIME_COLUMN);
  const times = values instanceof Float64Array ? values : new Float64Array(values as Int32Array);
  return { times, fields };
}

/** Lets `use` see the rows of the pieces, in a scope that closes afterwards. */
export function withRows<T>(
  pieces: readonly Piece[],
  environment: Environment,
  use: (table: RawTable, execution: Execution) => Promise<T>,
): Promise<T> {
  return inNewScope(environment, async (execution) => use(await readPieces(pieces, execution), execution));
}

/** Like `withRows`, for the last time that the pieces are needed. */
export async function consume<T>(
  pieces: readonly Piece[],
  environment: Environment,
  use: (table: RawTable, execution: Execution) => Promise<T>,
): Promise<T> {
  const result = await withRows(pieces, environment, use);
  for (const piece of pieces) await piece.part.release(piece);
  return result;
}

/** Writes some rows of a table as a part, whose dictionaries have only what those rows use. */
export function writeRows(table: RawTable, rows: Int32Array, transaction: Transaction, environment: Environment) {
  return inNewScope(environment, (execution) =>
    Part.write(pickRawRows(table, rows, execution.scope), transaction, execution),
  );
}

function readField(name: string, pieces: readonly Piece[], scope: Scope): RawColumn {
  if (pieces.length === 1) return pieces[0].part.read(name, pieces[0], scope);
  // A joined column is a copy, but a sketch may go on reading the bytes that it came from.
  const reading = scope.branch();
  const columns = pieces.map((piece) => piece.part.read(name, piece, reading));
  const rowCounts = pieces.map(({ rowCount }) => rowCount);
  const joined = joinColumns(columns, rowCounts, scope);
  if (!pieces.some(({ part }) => part.holdsSketches(name))) reading.close();
  return joined;
}

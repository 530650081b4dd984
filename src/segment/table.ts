/** Named vectors of one length. Each is loaded or computed when it is first asked for. */
import type { Scope } from '../base/memory.js';
import type { ByteDictionary } from './dictionary.js';
import { gather, takeVector } from './take.js';
import type { CodeArray, Vector } from './vector.js';

/** A function of a dictionary that gives a value for each of its codes. `key` tells it from any other. */
export interface Derivation {
  readonly key: string;
  recode(dictionary: ByteDictionary, scope: Scope): Vector;
}

export interface Column {
  vector(): Vector;
  /** It is all the rows of a pack, so every entry of its dictionary occurs in it. */
  readonly isStored?: boolean;
  /** For a coded column that comes from a pack: the result for each row, which is kept for later queries. */
  derive?(derivation: Derivation): Column;
  /** For a presence column: whether it is 0 in any segment that is scanned. */
  hasGaps?(): boolean;
  /** Set while the column is only "these rows of that column", so that a loop, or picking rows again, copies nothing. */
  readonly picked?: { readonly from: Column; readonly rows: () => CodeArray };
}

export interface Table {
  readonly rowCount: number;
  readonly columns: ReadonlyMap<string, Column>;
}

export function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

export function lazyColumn(compute: () => Vector): Column {
  return { vector: once(compute) };
}

export function tableOf(rowCount: number, vectors: Iterable<readonly [string, Vector]>): Table {
  const columns = new Map<string, Column>();
  for (const [name, vector] of vectors) columns.set(name, { vector: () => vector });
  return { rowCount, columns };
}

export function withColumns(table: Table, added: Iterable<readonly [string, Column]>): Table {
  return { rowCount: table.rowCount, columns: new Map([...table.columns, ...added]) };
}

/** A column that the table is known to have. */
export function vectorNamed(table: Table, name: string): Vector {
  const column = table.columns.get(name);
  if (!column) throw new Error(`The table has no column "${name}"`);
  return column.vector();
}

/** The given rows of a column that is not itself picked. */
export function pickedColumn(from: Column, rows: () => CodeArray, scope: Scope): Column {
  return {
    picked: { from, rows },
    vector: once(() => takeVector(from.vector(), rows(), scope)),
    derive: from.derive && ((derivation) => pickedColumn(from.derive?.(derivation) as Column, rows, scope)),
  };
}

/** A vector with the column's type, dictionary and bounds, for which no picked rows are copied. */
export function originOf(column: Column): Vector {
  return (column.picked?.from ?? column).vector();
}

/** Whether the column is of stored strings, none of which is there. */
export function storesOnlyNulls(column: Column): boolean {
  const vector = originOf(column);
  const isAllNull = vector.kind === 'coded' && vector.type === 'STRING' && vector.dictionary.size === 1;
  return isAllNull && Boolean((column.picked?.from ?? column).isStored);
}

/** The given rows, in the given order. A column that nobody reads is never copied. */
export function takeRows(table: Table, rows: Int32Array, scope: Scope): Table {
  const ownRows = () => rows;
  const composedRows = new Map<() => CodeArray, () => CodeArray>();
  const compose = (earlier: () => CodeArray) =>
    composedRows.getOrInsertComputed(earlier, () => once(() => gather(earlier(), rows, scope)));
  const columns = new Map<string, Column>();
  for (const [name, column] of table.columns) {
    const { picked } = column;
    columns.set(name, pickedColumn(picked?.from ?? column, picked ? compose(picked.rows) : ownRows, scope));
  }
  return { rowCount: rows.length, columns };
}

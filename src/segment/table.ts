/** Named vectors of one length. Each is loaded or computed when it is first asked for. */
import type { Scope } from '../base/memory.js';
import { gather, takeVector } from './take.js';
import type { Vector } from './vector.js';

export interface Column {
  vector(): Vector;
  /** Set while the column is only "these rows of that column", so that picking rows again copies nothing. */
  readonly picked?: { readonly from: Column; readonly rows: () => Int32Array };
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

/** The given rows, in the given order. A column that nobody reads is never copied. */
export function takeRows(table: Table, rows: Int32Array, scope: Scope): Table {
  const ownRows = () => rows;
  const composedRows = new Map<() => Int32Array, () => Int32Array>();
  const compose = (earlier: () => Int32Array) => {
    if (!composedRows.has(earlier))
      composedRows.set(
        earlier,
        once(() => gather(earlier(), rows, scope)),
      );
    return composedRows.get(earlier) as () => Int32Array;
  };
  const columns = new Map<string, Column>();
  for (const [name, column] of table.columns) {
    const picked = column.picked
      ? { from: column.picked.from, rows: compose(column.picked.rows) }
      : { from: column, rows: ownRows };
    columns.set(name, { picked, vector: once(() => takeVector(picked.from.vector(), picked.rows(), scope)) });
  }
  return { rowCount: rows.length, columns };
}

/** What a system table is, and what it can see beyond the stored data. */
import type { ColumnType, Value } from '../../base/types.js';
import type { Execution } from '../../engine/execution.js';
import type { InputAccess } from '../../ingest/external-table.js';
import type { TableColumn } from '../table-schema.js';

/** A task's status, as the Overlord gives it. */
export interface TaskRow {
  readonly id: string;
  readonly groupId: string;
  readonly type: string;
  readonly dataSource: string;
  readonly createdTime: string;
  readonly queueInsertionTime: string;
  readonly status: string;
  readonly runnerStatusCode: string;
  readonly duration: number;
  readonly errorMsg: string | null;
}

export interface SqlCatalog {
  tasks(): readonly TaskRow[];
  /** Where the instance listens, if it does. */
  readonly server: { readonly host: string; readonly port: number } | undefined;
  /** What EXTERN may read. Without it, a statement reads no files. */
  readonly inputAccess?: InputAccess;
}

export interface SystemColumn extends TableColumn {
  readonly isNotNull?: boolean;
}

export interface SystemTable {
  readonly columns: readonly SystemColumn[];
  read(catalog: SqlCatalog, execution: Execution): { rowCount: number; valuesOf(column: number): Value[] };
}

type Cell<Row> = readonly [type: ColumnType | `${'STRING' | 'LONG'} NOT NULL`, read: (row: Row) => Value | undefined];

/** `cells` has each column's type, and how to get its value from a row. */
export function defineTable<Row>(
  rowsOf: (catalog: SqlCatalog, execution: Execution) => readonly Row[],
  cells: Readonly<Record<string, Cell<Row>>>,
): SystemTable {
  const readers = Object.values(cells).map(([, read]) => read);
  return {
    columns: Object.entries(cells).map(([name, [declared]]) => {
      const type = declared.replace(' NOT NULL', '') as ColumnType;
      return { name, type, isNotNull: type !== declared };
    }),
    read: (catalog, execution) => {
      const rows = rowsOf(catalog, execution);
      return { rowCount: rows.length, valuesOf: (column) => rows.map((row) => readers[column](row) ?? null) };
    },
  };
}

export const NO_TEXT = ['STRING', () => null] as const;

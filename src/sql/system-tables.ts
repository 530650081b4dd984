/** The tables that describe the system. Each is built when a statement names it. */
import type { Execution } from '../engine/execution.js';
import { vectorOf } from '../segment/build-vector.js';
import { lazyColumn, type Table } from '../segment/table.js';
import type { SqlCatalog } from './system/definition.js';
import { INFORMATION_TABLES } from './system/information-schema.js';
import { SYS_TABLES } from './system/sys.js';
import type { TableColumn } from './table-schema.js';

export type { SqlCatalog };

const TABLES_BY_SCHEMA = new Map([
  ['INFORMATION_SCHEMA', INFORMATION_TABLES],
  ['sys', SYS_TABLES],
]);

export function systemTableNames(schema: string): string[] {
  return [...(TABLES_BY_SCHEMA.get(schema)?.keys() ?? [])];
}

export function systemTable(
  schema: string,
  name: string,
  catalog: SqlCatalog,
  execution: Execution,
): { columns: readonly TableColumn[]; table: Table } | undefined {
  const definition = TABLES_BY_SCHEMA.get(schema)?.get(name);
  if (!definition) return undefined;
  const { columns } = definition;
  const { rowCount, valuesOf } = definition.read(catalog, execution);
  const vectors = columns.map(
    ({ name, type }, index) => [name, lazyColumn(() => vectorOf(type, valuesOf(index), execution.scope))] as const,
  );
  return { columns, table: { rowCount, columns: new Map(vectors) } };
}

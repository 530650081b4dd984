/** The schema INFORMATION_SCHEMA, from which tools learn of the tables, columns and functions. */
import { isComplex, TIME_COLUMN } from '../../base/types.js';
import type { Execution } from '../../engine/execution.js';
import { ifReadable } from '../../store/failures.js';
import { SQL_ROUTINES } from '../functions/index.js';
import { JDBC_TYPES } from '../jdbc-types.js';
import { LOOKUP_COLUMNS, schemaOf } from '../table-schema.js';
import { sqlTypeOf, typeNameOf } from '../types.js';
import { defineTable, NO_TEXT, type SystemColumn, type SystemTable } from './definition.js';
import { SYS_TABLES } from './sys.js';

export const SCHEMAS = ['druid', 'INFORMATION_SCHEMA', 'lookup', 'sys', 'view'];

interface ListedTable {
  readonly schema: string;
  readonly name: string;
  readonly columns: () => readonly SystemColumn[];
}

const CATALOG_NAME = ['STRING NOT NULL', () => 'druid'] as const;
/** Druid declares these NOT NULL, and leaves them null. */
const UNSET = ['STRING NOT NULL', () => null] as const;
const yesOrNo = (isSo: boolean) => (isSo ? 'YES' : 'NO');

function listTables({ snapshot, lookups }: Execution): ListedTable[] {
  const listed = (schema: string, tables: ReadonlyMap<string, SystemTable>) =>
    [...tables].map(([name, table]) => ({ schema, name, columns: () => table.columns }));
  return [
    ...snapshot.timeline
      .dataSources()
      .map((name) => ({ schema: 'druid', name, columns: () => ifReadable(() => schemaOf(name, snapshot)) ?? [] })),
    ...listed('INFORMATION_SCHEMA', INFORMATION_TABLES),
    ...[...lookups.keys()].sort().map((name) => ({ schema: 'lookup', name, columns: () => LOOKUP_COLUMNS })),
    ...listed('sys', SYS_TABLES),
  ];
}

function listColumns(table: ListedTable) {
  return table.columns().map(({ name, type, isNotNull }, index) => {
    const isTime = name === TIME_COLUMN;
    const typeName = isTime ? 'TIMESTAMP' : typeNameOf(sqlTypeOf(type));
    const dataType = isComplex(type) ? type : typeName;
    return { table, name, position: index + 1, isNullable: !isTime && !isNotNull, dataType, ...JDBC_TYPES[typeName] };
  });
}

const schemata = defineTable(() => SCHEMAS, {
  CATALOG_NAME,
  SCHEMA_NAME: ['STRING NOT NULL', (name) => name],
  SCHEMA_OWNER: UNSET,
  DEFAULT_CHARACTER_SET_CATALOG: UNSET,
  DEFAULT_CHARACTER_SET_SCHEMA: UNSET,
  DEFAULT_CHARACTER_SET_NAME: UNSET,
  SQL_PATH: UNSET,
});

const tables = defineTable((_, execution) => listTables(execution), {
  TABLE_CATALOG: CATALOG_NAME,
  TABLE_SCHEMA: ['STRING NOT NULL', ({ schema }) => schema],
  TABLE_NAME: ['STRING NOT NULL', ({ name }) => name],
  TABLE_TYPE: [
    'STRING NOT NULL',
    ({ schema }) => (schema === 'druid' || schema === 'lookup' ? 'TABLE' : 'SYSTEM_TABLE'),
  ],
  IS_JOINABLE: ['STRING NOT NULL', ({ schema }) => yesOrNo(schema === 'lookup')],
  IS_BROADCAST: ['STRING NOT NULL', ({ schema }) => yesOrNo(schema === 'lookup')],
});

const columns = defineTable((_, execution) => listTables(execution).flatMap(listColumns), {
  TABLE_CATALOG: CATALOG_NAME,
  TABLE_SCHEMA: ['STRING NOT NULL', ({ table }) => table.schema],
  TABLE_NAME: ['STRING NOT NULL', ({ table }) => table.name],
  COLUMN_NAME: ['STRING NOT NULL', ({ name }) => name],
  ORDINAL_POSITION: ['LONG NOT NULL', ({ position }) => position],
  COLUMN_DEFAULT: ['STRING NOT NULL', () => ''],
  IS_NULLABLE: ['STRING NOT NULL', ({ isNullable }) => yesOrNo(isNullable)],
  DATA_TYPE: ['STRING NOT NULL', ({ dataType }) => dataType],
  CHARACTER_MAXIMUM_LENGTH: NO_TEXT,
  CHARACTER_OCTET_LENGTH: NO_TEXT,
  NUMERIC_PRECISION: ['LONG', ({ precision }) => precision],
  NUMERIC_PRECISION_RADIX: ['LONG', ({ precision }) => (precision === undefined ? null : 10)],
  NUMERIC_SCALE: ['LONG', ({ scale }) => scale],
  DATETIME_PRECISION: ['LONG', ({ dataType }) => (dataType === 'TIMESTAMP' ? 3 : null)],
  CHARACTER_SET_NAME: ['STRING', ({ dataType }) => (dataType === 'VARCHAR' ? 'UTF-16LE' : null)],
  COLLATION_NAME: ['STRING', ({ dataType }) => (dataType === 'VARCHAR' ? 'UTF-16LE$en_US$primary' : null)],
  JDBC_TYPE: ['LONG NOT NULL', ({ jdbcType }) => jdbcType],
});

const routines = defineTable(() => SQL_ROUTINES, {
  ROUTINE_CATALOG: CATALOG_NAME,
  ROUTINE_SCHEMA: ['STRING NOT NULL', () => 'INFORMATION_SCHEMA'],
  ROUTINE_NAME: ['STRING NOT NULL', ({ name }) => name],
  ROUTINE_TYPE: ['STRING NOT NULL', () => 'FUNCTION'],
  IS_AGGREGATOR: ['STRING NOT NULL', ({ isAggregator }) => yesOrNo(isAggregator)],
  SIGNATURES: ['STRING', ({ usage }) => `'${usage}'`],
});

export const INFORMATION_TABLES: ReadonlyMap<string, SystemTable> = new Map([
  ['COLUMNS', columns],
  ['ROUTINES', routines],
  ['SCHEMATA', schemata],
  ['TABLES', tables],
]);

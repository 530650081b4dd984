/** What each database holds, and how each engine stores it. */
import { STORES } from '../data/generator/sales.js';
import { DAY_MILLIS } from '../data/generator/times.js';
import { NAMES } from '../data/generator/words.js';
import type { EngineName, Load, Lookups } from './engines/protocol.js';
import { type Format, inputFile, scratchFolder, writeParquet } from './files.js';
import { DAYS, EDITS, READINGS, SALES, sqlReader, sqlString, type Table, tableLoad, taskOf } from './tables.js';

export interface Database {
  name: 'edits' | 'sales' | 'readings';
  rows: number;
  /** Repeats the rows this many times, each 30 days after the last. Only for mini-druid and plain DuckDB. */
  copies?: number;
}

interface Source {
  table: Table;
  file: string;
}

export function sourcesOf({ name, rows }: Database, format: Format): Promise<Source[]> {
  const tables = [{ table: { edits: EDITS, sales: SALES, readings: READINGS }[name], rows }];
  if (name === 'sales') tables.push({ table: { ...SALES, name: 'refunds' }, rows: Math.ceil(rows / 10) });
  return Array.fromAsync(tables, async ({ table, rows }) => ({
    table,
    file: await inputFile(table, { rows, days: DAYS }, format),
  }));
}

/** To a peer, a lookup is a table with the columns `k` and `v`. */
export function lookupsOf({ name }: Database): Lookups | undefined {
  if (name !== 'sales') return undefined;
  return { regions: Object.fromEntries(STORES.map((store, i) => [store, NAMES[500 + (i % 15)]])) };
}

function lookupSelects(database: Database): { name: string; select: string }[] {
  return Object.entries(lookupsOf(database) ?? {}).map(([name, map]) => {
    const pairs = Object.entries(map).map((pair) => `(${pair.map(sqlString).join(', ')})`);
    return { name, select: `FROM (VALUES ${pairs.join(', ')}) pairs(k, v)` };
  });
}

export function loadOf(database: Database, engine: EngineName): Promise<Load> {
  if (database.copies) return repeatedLoad(database, database.copies);
  const loaders = {
    'mini-druid': plainLoad,
    duckdb: plainLoad,
    'duckdb-enum': enumLoad,
    chdb: chdbLoad,
    polars: polarsLoad,
  };
  return loaders[engine](database);
}

async function plainLoad(database: Database): Promise<Load> {
  const loads = (await sourcesOf(database, 'json.gz')).map(({ table, file }) => tableLoad(table, file));
  const lookupTables = lookupSelects(database).map(({ name, select }) => `CREATE TABLE ${name} AS ${select}`);
  return {
    specs: loads.flatMap(({ specs }) => specs),
    lookups: lookupsOf(database),
    sql: [...loads.map(({ sql }) => sql), ...lookupTables].join('; '),
  };
}

/** mini-druid runs a task for each copy. DuckDB only checks the answers, so a view will do. */
async function repeatedLoad(database: Database, copies: number): Promise<Load> {
  const [{ table, file }] = await sourcesOf(database, 'parquet');
  const specs = Array.from({ length: copies }, (_, copy) => {
    const shift = { type: 'expression', name: '__time', expression: `__time + ${copy * DAYS * DAY_MILLIS}` };
    return taskOf(table, file, { transformSpec: { transforms: [shift] } });
  });
  const sql = `CREATE TABLE once AS FROM ${sqlReader(table, file)};
    CREATE VIEW ${table.name} AS
      SELECT once.* REPLACE (time + to_days(${DAYS} * copy::INTEGER) AS time) FROM once, range(${copies}) copies(copy)`;
  return { specs, sql };
}

const codedColumns = ({ fewValued, manyValued }: Table) => [...fewValued, ...manyValued];

/** The tables of a database have the same columns, and share their types. The values are sorted, so they order as text. */
async function enumLoad(database: Database): Promise<Load> {
  const sources = await sourcesOf(database, 'parquet');
  const columns = codedColumns(sources[0].table);
  const everyFile = `read_parquet([${sources.map(({ file }) => sqlString(file)).join(', ')}])`;
  const valuesOf = (column: string) => `SELECT DISTINCT ${column} FROM ${everyFile} WHERE ${column} NOTNULL ORDER BY 1`;
  const casts = columns.map((column) => `${column}::${column}Enum AS ${column}`).join(', ');
  const statements = [
    ...columns.map((column) => `CREATE TYPE ${column}Enum AS ENUM (${valuesOf(column)})`),
    ...sources.map(
      ({ table, file }) => `CREATE TABLE ${table.name} AS SELECT * REPLACE (${casts}) FROM ${sqlReader(table, file)}`,
    ),
    ...lookupSelects(database).map(
      ({ name, select }) => `CREATE TABLE ${name} AS SELECT k::storeEnum AS k, v ${select}`,
    ),
  ];
  return { specs: [], sql: statements.join('; ') };
}

function chdbType({ sqlTypes, nullable, fewValued }: Table, column: string): string {
  const type = sqlTypes[column]
    .replace('TIMESTAMP', "DateTime64(3, 'UTC')")
    .replace('VARCHAR[]', 'Array(LowCardinality(String))')
    .replace('INTEGER[]', 'Array(Int32)')
    .replace('carrier VARCHAR', 'carrier LowCardinality(String)')
    .replaceAll('STRUCT', 'Tuple');
  const withNulls = nullable.includes(column) ? `Nullable(${type})` : type;
  return fewValued.includes(column) ? `LowCardinality(${withNulls})` : withNulls;
}

/** Each table is one merged part, in order of time. */
async function chdbLoad(database: Database): Promise<Load> {
  const tables = (await sourcesOf(database, 'parquet')).flatMap(({ table, file }) => {
    const columns = Object.keys(table.sqlTypes).map((column) => `${column} ${chdbType(table, column)}`);
    return [
      `CREATE TABLE ${table.name} (${columns.join(', ')}) ENGINE MergeTree ORDER BY time`,
      `INSERT INTO ${table.name} SELECT * FROM file(${sqlString(file)})`,
      `OPTIMIZE TABLE ${table.name} FINAL`,
    ];
  });
  const lookups = (await lookupFiles(database)).map(
    ({ name, file }) => `CREATE TABLE ${name} (k LowCardinality(String), v LowCardinality(String))
      ENGINE MergeTree ORDER BY k AS SELECT * FROM file(${sqlString(file)})`,
  );
  return { specs: [], sql: [...tables, ...lookups].join('; ') };
}

async function polarsLoad(database: Database): Promise<Load> {
  const tables = (await sourcesOf(database, 'parquet')).map(({ table, file }) => {
    return { name: table.name, file, coded: codedColumns(table), alsoText: table.manyValued };
  });
  const lookups = (await lookupFiles(database)).map((lookup) => ({ ...lookup, coded: ['k', 'v'], alsoText: [] }));
  return { specs: [], sql: '', frames: [...tables, ...lookups] };
}

function lookupFiles(database: Database): Promise<{ name: string; file: string }[]> {
  return Array.fromAsync(lookupSelects(database), async ({ name, select }) => {
    const file = `${scratchFolder(name)}/pairs.parquet`;
    await writeParquet(file, select);
    return { name, file };
  });
}

/** The stored databases that queries run on. */
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { STORES } from '../data/generator/sales.js';
import { NAMES } from '../data/generator/words.js';
import { runJob } from './engines/processes.js';
import { ENGINES, type Load, type PerEngine } from './engines/protocol.js';
import { dataPath, emptyFolder, inputFile } from './files.js';
import type { Options } from './options.js';
import { DAYS, EDITS, SALES, sqlString, type Table, tableLoad } from './tables.js';

export type DatabaseName = 'edits' | 'sales';

/** A lookup in mini-druid, and a table with the columns `k` and `v` in DuckDB. */
const STORE_REGIONS = Object.fromEntries(STORES.map((store, i) => [store, NAMES[500 + (i % 15)]]));

async function generatedLoad(table: Table, rows: number): Promise<Load> {
  return tableLoad(table, await inputFile(table, { rows, days: DAYS }, 'json.gz'));
}

async function salesLoad(rows: number): Promise<Load> {
  const sales = await generatedLoad(SALES, rows);
  const refunds = await generatedLoad({ ...SALES, name: 'refunds' }, Math.ceil(rows / 10));
  const pairs = Object.entries(STORE_REGIONS).map((pair) => `(${pair.map(sqlString).join(', ')})`);
  return {
    specs: [...sales.specs, ...refunds.specs],
    lookups: { regions: STORE_REGIONS },
    sql: `${sales.sql}; ${refunds.sql}; CREATE TABLE regions AS FROM (VALUES ${pairs.join(', ')}) pairs(k, v)`,
  };
}

/** Has each engine store the database, and returns their folders. */
export async function storeDatabase(name: DatabaseName, rows: number, options: Options): Promise<PerEngine<string>> {
  const root = dataPath('stored', `${name}-${rows}`);
  const folders = { 'mini-druid': join(root, 'mini-druid'), duckdb: join(root, 'duckdb') };
  const finished = join(root, 'finished');
  if (options.reuse && existsSync(finished)) return folders;

  const load = await (name === 'edits' ? generatedLoad(EDITS, rows) : salesLoad(rows));
  emptyFolder(root);
  for (const engine of ENGINES) {
    runJob({ engine, threads: options.threads, folder: emptyFolder(folders[engine]), load });
  }
  writeFileSync(finished, '');
  return folders;
}

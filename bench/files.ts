/** The benchmark's files, all below bench/.data: generated input, which is kept, and folders for the engines. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import type { Extent } from '../data/generator/times.js';
import { writeRows } from '../data/generator/write.js';
import { sqlReader, sqlString, type Table } from './tables.js';

export type Format = 'json.gz' | 'json' | 'csv' | 'parquet';

/** Named after the generator's source, so that a changed generator never meets its old output. */
const ROOT = join(import.meta.dirname, '.data', digestOfFolder(join(import.meta.dirname, '../data/generator')));

function digestOfFolder(folder: string): string {
  const hash = createHash('sha256');
  for (const name of readdirSync(folder).sort()) hash.update(readFileSync(join(folder, name)));
  return hash.digest('hex').slice(0, 8);
}

export function dataPath(...parts: string[]): string {
  return join(ROOT, ...parts);
}

export function emptyFolder(path: string): string {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  return path;
}

const SCRATCH = dataPath(`scratch-${process.pid}`);
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

/** An empty folder that lasts until the next call with its name, or the end of the run. */
export const scratchFolder = (name: string) => emptyFolder(join(SCRATCH, name));

export async function writeParquet(path: string, select: string): Promise<void> {
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`COPY (${select}) TO ${sqlString(path)}`);
  instance.closeSync();
}

/** The path of a file of the table's rows, generated on first use. */
export async function inputFile(table: Table, extent: Extent, format: Format): Promise<string> {
  const name = `${table.name}-${extent.rows}-rows-${extent.days}-days.${format}`;
  const path = dataPath(name);
  if (!existsSync(path)) {
    console.error(`Generating ${name}`);
    mkdirSync(ROOT, { recursive: true });
    const unfinished = dataPath(`unfinished-${name}`);
    if (format !== 'parquet') await writeRows(unfinished, table.generate(extent));
    else await writeParquet(unfinished, `FROM ${sqlReader(table, await inputFile(table, extent, 'json.gz'))}`);
    renameSync(unfinished, path);
  }
  return path;
}

/** The stored databases that queries run on: a folder for each engine, kept between runs. */
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { runJob, WarmEngine } from './engines/processes.js';
import type { EngineName, Question, Row, Settings } from './engines/protocol.js';
import { dataPath, emptyFolder } from './files.js';
import { type Database, loadOf } from './loads.js';
import type { Options } from './options.js';

const labelOf = ({ name, rows, copies }: Database) => `${name}-${rows}${copies ? `-times-${copies}` : ''}`;

export const storedFolder = (database: Database, engine: EngineName) => dataPath('stored', engine, labelOf(database));

const storedInThisRun = new Set<string>();

/** Has each engine store the database, unless its copy can be kept. */
export async function store(database: Database, engines: readonly EngineName[], options: Options): Promise<void> {
  for (const engine of engines) {
    const folder = storedFolder(database, engine);
    const finished = `${folder}.finished`;
    const mayKeep = engine !== 'mini-druid' || options.reuse || storedInThisRun.has(folder);
    if (mayKeep && existsSync(finished)) continue;

    const load = await loadOf(database, engine);
    console.error(`Storing ${labelOf(database)} in ${engine}`);
    rmSync(finished, { force: true });
    runJob({ engine, threads: options.threads, folder: emptyFolder(folder), load });
    writeFileSync(finished, '');
    storedInThisRun.add(folder);
  }
}

export function openStored(database: Database, settings: Settings): Promise<WarmEngine> {
  return WarmEngine.start({ ...settings, folder: storedFolder(database, settings.engine) });
}

/** DuckDB's answer, where it is slow and only serves as a check. It is kept on disk. */
export function rightRows(database: Database, question: Question, { threads }: Options): Row[] {
  const file = dataPath('answers', labelOf(database), `${hash('sha256', question.sql)}.json`);
  if (!existsSync(file)) {
    const { body } = runJob({ engine: 'duckdb', threads, folder: storedFolder(database, 'duckdb'), question });
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify(body));
  }
  return JSON.parse(readFileSync(file, 'utf8'));
}

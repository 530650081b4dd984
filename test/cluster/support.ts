import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { temporaryFolder } from '../database/support.js';

/** Runs a command of the CLI in this process, and gives what it printed. */
export async function command(module, ...args) {
  const { run } = await import(`../../src/cli/${module}.ts`);
  using write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  await run(args);
  return write.mock.calls.map(([text]) => text).join('');
}

/** A data folder in which these tasks have run. */
export async function folderWith(...tasks) {
  const dataDir = temporaryFolder();
  await using druid = await MiniDruid.open({ dataDir });
  for (const task of tasks) await druid.ingest(task);
  return dataDir;
}

export function descriptorsIn(folder) {
  const files = globSync('**/descriptor.json', { cwd: folder }).sort();
  return files.map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')));
}

export function answers(druid, queries) {
  return Promise.all(queries.map((query) => druid.query(query)));
}

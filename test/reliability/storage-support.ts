import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../database/support.js';
import { FIXTURE } from './storage-fixture.js';

export function copyOfFixture() {
  const dataDir = temporaryFolder();
  cpSync(FIXTURE, dataDir, { recursive: true });
  return dataDir;
}

/** Each file's bytes, as text that is quick to compare. */
export function contentsOf(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(files.map(({ name }) => [name, readFileSync(join(folder, name), 'latin1')]));
}

export async function rowsOf(druid, query) {
  return (await druid.sql(query)).map(Object.values);
}

/** Where a command's queries go: to a data folder, or to the server that has it. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DruidError, invalidInput } from '../base/errors.js';
import type { DruidHttp } from '../cluster/http.js';
import { Database } from '../database/database.js';
import { FolderInUseError } from '../store/lock.js';
import { DEFAULT_DATA_DIR, openOptionsOf, type SharedFlags } from './flags.js';

export type Target = Database | DruidHttp;

/** Runs `action` on what the flags name, and then gives the folder up. */
export async function withTarget(
  flags: SharedFlags & { url?: string },
  action: (target: Target) => Promise<void>,
  { createsFolder = false } = {},
) {
  const target = await connect(flags, createsFolder);
  try {
    await action(target);
  } finally {
    if (target instanceof Database) await target.close();
  }
}

async function connect(flags: SharedFlags & { url?: string }, createsFolder: boolean): Promise<Target> {
  const remote = async (url: string) => (await import('./remote.js')).serverAt(url, flags);
  if (flags.url !== undefined) return remote(flags.url);

  try {
    return await openFolder(flags, { createsFolder }, '--data or --url');
  } catch (error) {
    if (error instanceof FolderInUseError && error.url) return remote(error.url);
    throw error;
  }
}

/** `otherPlaces` are the flags that could name the data instead. */
export async function openFolder(flags: SharedFlags, { createsFolder = false }, otherPlaces = '--data') {
  // Opening would create the folder, and a mistyped name would then give an empty result.
  const dataDir = resolve(flags.data ?? DEFAULT_DATA_DIR);
  if (!createsFolder && !existsSync(dataDir)) {
    const cure = `run "mini-druid ingest" first, or give ${otherPlaces}`;
    throw invalidInput('', `There is no data folder ${dataDir}; ${cure}`);
  }
  return Database.open(openOptionsOf(flags));
}

/** A server reads paths from its own working folder, so a load that went through it unasked could read other files. */
export function heldByServer(url: string): DruidError {
  return new DruidError('CONFLICT', `A server has this data folder; to load through it, add --url ${url}`);
}

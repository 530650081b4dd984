/** Reads all of a data folder. It writes nothing and takes no lock, so the folder may be a backup, or in use. */
import { DruidError } from '../base/errors.js';
import type { Memory } from '../base/memory.js';
import { Pack, type PackRef } from '../segment/pack.js';
import { type Catalog, hasRows, type Segment } from './catalog.js';
import { readDocument } from './document.js';
import { CATALOG_FILE, taskFile, taskNumbersIn } from './file-names.js';
import type { Storage } from './storage.js';

export interface Damage {
  /** It names the file. */
  readonly problem: string;
  /** Those whose rows are in the file. */
  readonly segments: readonly Segment[];
}

export interface Verification {
  readonly fileCount: number;
  /** Used and unused. */
  readonly segments: readonly Segment[];
  readonly damage: readonly Damage[];
}

/** Throws if the catalog cannot be read, since only it can tell what the packs should hold. */
export async function verify(storage: Storage, memory: Memory): Promise<Verification> {
  const readCatalog = () => readDocument<Catalog>(storage, CATALOG_FILE);
  const catalog = readCatalog();
  const segments = catalog.segments.filter(hasRows);
  const taskFiles = taskNumbersIn(await storage.list()).map(taskFile);
  const failures = [
    ...catalog.packs.flatMap((ref) => failureOf(ref.file, () => readPack(ref, storage, memory))),
    ...taskFiles.flatMap((file) => failureOf(file, () => readDocument(storage, file))),
  ];

  // A server may have finished with a file meanwhile, and removed it.
  const stillStored = new Set([...readCatalog().packs.map(({ file }) => file), ...(await storage.list())]);
  const damage = failures
    .filter(({ file }) => stillStored.has(file))
    .map(({ file, problem }) => ({ problem, segments: segments.filter(({ pack }) => pack === file) }));
  return { fileCount: 1 + catalog.packs.length + taskFiles.length, segments, damage };
}

function failureOf(file: string, read: () => unknown): { file: string; problem: string }[] {
  try {
    read();
    return [];
  } catch (error) {
    // Too little memory is no fault of the file.
    if (!(error instanceof DruidError) || error.code === 'resourceLimit') throw error;
    return [{ file, problem: error.message }];
  }
}

function readPack(ref: PackRef, storage: Storage, memory: Memory): void {
  const pack = new Pack(ref, storage);
  for (const column of pack.stored) {
    using scope = memory.openScope();
    pack.readOnce(column, scope);
  }
}

/** Where an instance keeps things: in a data folder, in memory, or on top of another instance's data. */
import { dirname } from 'node:path';
import { invalidInput } from '../base/errors.js';
import { Memory } from '../base/memory.js';
import { PACK_FILE_NAMES } from '../segment/pack.js';
import { explainingFailures, isOutOfRoom } from '../store/failures.js';
import { FolderLock } from '../store/lock.js';
import { DiskStorage, makeFolders, syncFolder } from '../store/storage.js';
import { type Snapshot, Store } from '../store/store.js';
import { TemporaryStorage } from '../store/temporary-storage.js';
import type { Settings } from './options.js';
import { TaskHistory, type TaskRecord } from './task-history.js';

export interface Parts {
  readonly store: Store;
  readonly history: TaskHistory;
  readonly memory: Memory;
  readonly lock?: FolderLock;
  /** Gives up the memory and the folder, once all work has ended. */
  release(): Promise<void>;
}

export async function openParts({ dataDir, memoryLimitBytes }: Settings): Promise<Parts> {
  const memory = new Memory(memoryLimitBytes);
  if (dataDir === undefined) {
    const store = Store.inMemory(evictFrom(memory));
    return { store, history: TaskHistory.inMemory([]), memory, release: async () => memory.evictAll() };
  }
  let lock: FolderLock | undefined;
  try {
    // A new folder's own name has to outlast a power cut too.
    for (const folder of makeFolders(dataDir)) await syncFolder(dirname(folder));
    lock = await FolderLock.acquire(dataDir);
    const storage = explainingFailures(new DiskStorage(dataDir));
    const store = await Store.open(storage, evictFrom(memory));
    const release = async () => {
      memory.evictAll();
      lock?.release();
    };
    return { store, history: await TaskHistory.open(storage, store.snapshot.catalog), memory, lock, release };
  } catch (error) {
    lock?.release();
    const { syscall, code, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const cure = isOutOfRoom(code) ? 'free some disk space' : 'name a folder that you can write to';
    throw invalidInput('dataDir', `cannot keep data in ${dataDir} (${message}); ${cure}`);
  }
}

/** The fork shares the parent's cache and budget, so a column that either has read is there for both. */
export function forkParts({ store: parent, memory }: Parts, snapshot: Snapshot, tasks: readonly TaskRecord[]): Parts {
  const { store, release } = parent.fork(snapshot);
  return { store, history: TaskHistory.inMemory(tasks), memory, release };
}

/** For data that is thrown away afterwards. It is kept in temporary files, and read within the parent's budget. */
export function temporaryParts({ memory }: Parts): Parts {
  const storage = explainingFailures(new TemporaryStorage());
  const store = Store.inMemory(evictFrom(memory), storage);
  const release = async () => {
    const files = await storage.list();
    evictFrom(memory)(new Set(files));
    await Promise.all(files.map((file) => storage.remove(file)));
  };
  return { store, history: TaskHistory.inMemory([]), memory, release };
}

/** The key of whatever is cached about a pack has the pack's name in it. */
function evictFrom(memory: Memory): (packs: ReadonlySet<string>) => void {
  return (packs) => memory.evict((key) => key.match(PACK_FILE_NAMES)?.some((name) => packs.has(name)) ?? false);
}

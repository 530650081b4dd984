/** The narrow interface that all stored data goes through: one flat folder of files that are written once. */
import { closeSync, mkdirSync, openSync, readFileSync, readSync } from 'node:fs';
import { type FileHandle, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sumOf } from '../base/collections.js';
import type { FileReader } from '../segment/pack.js';

/** The contents of a file, in groups of chunks that are written together. */
export type Batches = Iterable<readonly Uint8Array[]> | AsyncIterable<readonly Uint8Array[]>;

export interface Storage extends FileReader {
  list(): Promise<string[]>;
  readAll(file: string): Buffer;
  /** Unless it is scratch, the contents are on disk when this resolves. The file's name is only after `syncNames`. */
  write(file: string, batches: Batches, options?: { isScratch: boolean }): Promise<void>;
  /** Replaces `to` in one step. */
  rename(from: string, to: string): Promise<void>;
  remove(file: string): Promise<void>;
  syncNames(): Promise<void>;
}

/** Gives how much of `target` it filled, which is all of it unless the file ends first. */
export function readFully(descriptor: number, position: number, target: Uint8Array): number {
  let filled = 0;
  while (filled < target.length) {
    const count = readSync(descriptor, target, filled, target.length - filled, position + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

export class DiskStorage implements Storage {
  constructor(private readonly folder: string) {}

  describe(file: string): string {
    return join(this.folder, file);
  }

  list(): Promise<string[]> {
    return readdir(this.folder);
  }

  read(file: string, position: number, target: Uint8Array): number {
    const descriptor = openSync(this.describe(file), 'r');
    try {
      return readFully(descriptor, position, target);
    } finally {
      closeSync(descriptor);
    }
  }

  readAll(file: string): Buffer {
    return readFileSync(this.describe(file));
  }

  /** While one batch is being made, the last is written, and those before it are on their way to the disk. */
  async write(file: string, batches: Batches, { isScratch } = { isScratch: false }): Promise<void> {
    await using handle = await open(this.describe(file), 'w');
    let writing: Promise<void> | undefined;
    let syncing: Promise<void> | undefined;
    try {
      for await (const chunks of batches) {
        await writing;
        if (writing && !isScratch) syncing = inBackground(syncAfter(syncing, handle));
        writing = inBackground(writeAll(handle, chunks));
      }
      await writing;
      if (!isScratch) await Promise.all([syncing, handle.sync()]);
    } finally {
      await Promise.allSettled([writing, syncing]);
    }
  }

  rename(from: string, to: string): Promise<void> {
    return rename(this.describe(from), this.describe(to));
  }

  remove(file: string): Promise<void> {
    return rm(this.describe(file), { force: true });
  }

  syncNames(): Promise<void> {
    return syncFolder(this.folder);
  }
}

/** Puts the names of its files on disk. */
export async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder. Its file system journals names.
  if (process.platform === 'win32') return;
  await using handle = await open(folder, 'r');
  await handle.sync();
}

/** Makes `folder`, which is absolute, and any parents that it lacks. Gives those that are new, the outermost first. */
export function makeFolders(folder: string): string[] {
  const outermost = mkdirSync(folder, { recursive: true });
  if (outermost === undefined) return [];
  const made = [folder];
  while (made[0].length > outermost.length) made.unshift(dirname(made[0]));
  return made;
}

export async function writeAll(handle: FileHandle, chunks: readonly Uint8Array[]): Promise<void> {
  const { bytesWritten } = await handle.writev(chunks);
  // It stops short only at an error, which it does not report once it has written anything. The next write does.
  const isWhole = bytesWritten === sumOf(chunks, ({ length }) => length);
  if (!isWhole) await handle.writeFile(Buffer.concat(chunks).subarray(bytesWritten));
}

async function syncAfter(earlier: Promise<void> | undefined, handle: FileHandle): Promise<void> {
  await earlier;
  await handle.datasync();
}

/** A failure is reported when the work is awaited, however late that is. */
function inBackground(work: Promise<void>): Promise<void> {
  work.catch(() => {});
  return work;
}

export class MemoryStorage implements Storage {
  private readonly files = new Map<string, Buffer>();

  /** `base` has the files that can be read without having been written here. */
  constructor(private readonly base?: FileReader) {}

  describe(file: string): string {
    return this.base && !this.files.has(file) ? this.base.describe(file) : file;
  }

  async list(): Promise<string[]> {
    return [...this.files.keys()];
  }

  read(file: string, position: number, target: Uint8Array): number {
    if (this.base && !this.files.has(file)) return this.base.read(file, position, target);
    return this.contentsOf(file).copy(target, 0, position, position + target.length);
  }

  readAll(file: string): Buffer {
    return this.contentsOf(file);
  }

  async write(file: string, batches: Batches): Promise<void> {
    this.files.set(file, Buffer.concat((await Array.fromAsync(batches)).flat()));
  }

  async rename(from: string, to: string): Promise<void> {
    this.files.set(to, this.contentsOf(from));
    this.files.delete(from);
  }

  async remove(file: string): Promise<void> {
    this.files.delete(file);
  }

  async syncNames(): Promise<void> {}

  private contentsOf(file: string): Buffer {
    const contents = this.files.get(file);
    if (!contents) throw new Error(`There is no file ${file}`);
    return contents;
  }
}

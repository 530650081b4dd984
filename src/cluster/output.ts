/** The files that an export writes. It replaces none, since a cluster may be serving it, and a failure leaves none. */
import { closeSync, openSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { DruidError, invalidInput } from '../base/errors.js';
import { makeFolders, syncFolder } from '../store/storage.js';
import { beforeInterruption } from './interrupt.js';

export class Output implements Disposable {
  readonly folder: string;
  /** While this is false, the files go when the output is disposed or the process is interrupted. */
  isKept = false;
  private readonly files: string[] = [];
  /** Each comes after its parent. */
  private readonly folders: string[] = [];
  private readonly interruption = beforeInterruption(() => this.removeUnlessKept());

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  /** Makes a new file for `fill` to write, and gives its path. */
  async write(name: string, fill: (path: string) => Promise<void>): Promise<string> {
    const path = join(this.folder, name);
    await explaining(path, async () => {
      // No interruption can come between making these and noting them.
      this.folders.push(...makeFolders(dirname(path)));
      closeSync(openSync(path, 'wx'));
      this.files.push(path);
      await fill(path);
    });
    return path;
  }

  /** The files and their names are on disk when this resolves. Syncing them together is quicker than one by one. */
  async sync(): Promise<void> {
    for (const path of this.files) await explaining(path, () => syncFile(path));
    const parents = new Set([...this.files, ...this.folders].map((path) => dirname(path)));
    for (const path of parents) await explaining(path, () => syncFolder(path));
  }

  [Symbol.dispose](): void {
    this.interruption[Symbol.dispose]();
    this.removeUnlessKept();
  }

  /** A folder in which someone else has written meanwhile stays. */
  private removeUnlessKept(): void {
    if (this.isKept) return;
    for (const file of this.files) rmSync(file, { force: true });
    for (const folder of this.folders.toReversed()) if (readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

async function syncFile(path: string): Promise<void> {
  await using file = await open(path, 'r+');
  await file.sync();
}

async function explaining(path: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    if (code !== 'EEXIST' || syscall !== 'open') throw invalidInput('', `Cannot write ${path} (${message})`);
    throw new DruidError('CONFLICT', `${path} exists, and is never replaced; write to another folder`);
  }
}

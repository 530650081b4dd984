/** The files that an export writes. It replaces none, since a cluster may be serving it, and a failure leaves none. */
import { mkdir, open, rm, rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { DruidError, invalidInput } from '../base/errors.js';

export class Output implements AsyncDisposable {
  readonly folder: string;
  private files: string[] = [];
  /** Each comes after its parent. */
  private folders: string[] = [];

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  /** Makes a new file, and gives its path. What `fill` writes there is on disk when this resolves. */
  async write(name: string, fill: (path: string) => Promise<void>): Promise<string> {
    const path = join(this.folder, name);
    try {
      await this.makeFolder(dirname(path));
      await using file = await open(path, 'wx');
      this.files.push(path);
      await fill(path);
      await file.sync();
      return path;
    } catch (error) {
      const { code, syscall, message } = error as NodeJS.ErrnoException;
      if (syscall === undefined) throw error;
      if (code !== 'EEXIST' || syscall !== 'open') throw invalidInput('', `Cannot write ${path} (${message})`);
      throw new DruidError('CONFLICT', `${path} exists, and is never replaced; write to another folder`);
    }
  }

  keep(): void {
    this.files = [];
    this.folders = [];
  }

  /** Removes what was not kept. A folder in which someone else has written meanwhile stays. */
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.files.map((file) => rm(file)));
    for (const folder of this.folders.toReversed()) await Promise.allSettled([rmdir(folder)]);
  }

  private async makeFolder(folder: string): Promise<void> {
    const outermost = await mkdir(folder, { recursive: true });
    if (outermost === undefined) return;
    const made = [folder];
    while (made[0].length > outermost.length) made.unshift(dirname(made[0]));
    this.folders.push(...made);
  }
}

/** Files in the system's temporary folder. Each loses its name at once, so none is left however the process ends. */
import { fstatSync } from 'node:fs';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Batches, readFully, type Storage, writeAll } from './storage.js';

export class TemporaryStorage implements Storage {
  private readonly handles = new Map<string, FileHandle>();

  describe(file: string): string {
    return join(tmpdir(), file);
  }

  async list(): Promise<string[]> {
    return [...this.handles.keys()];
  }

  read(file: string, position: number, target: Uint8Array): number {
    return readFully(this.handleOf(file).fd, position, target);
  }

  readAll(file: string): Buffer {
    const contents = Buffer.alloc(fstatSync(this.handleOf(file).fd).size);
    this.read(file, 0, contents);
    return contents;
  }

  async write(file: string, batches: Batches): Promise<void> {
    await this.remove(file);
    const path = this.describe(`mini-druid-${crypto.randomUUID()}`);
    const handle = await open(path, 'wx+', 0o600);
    this.handles.set(file, handle);
    await rm(path);
    for await (const chunks of batches) await writeAll(handle, chunks);
  }

  async rename(from: string, to: string): Promise<void> {
    await this.remove(to);
    this.handles.set(to, this.handleOf(from));
    this.handles.delete(from);
  }

  async remove(file: string): Promise<void> {
    const handle = this.handles.get(file);
    this.handles.delete(file);
    await handle?.close();
  }

  async syncNames(): Promise<void> {}

  private handleOf(file: string): FileHandle {
    const handle = this.handles.get(file);
    if (!handle) throw new Error(`There is no file ${file}`);
    return handle;
  }
}

/** Turns a source of any kind into inputs that can be read from this machine. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FileFinder } from './source/files.js';
import { download } from './source/http.js';
import type { Input, TaskOrigin } from './source/input.js';
import { listObjects } from './source/objects.js';
import type { EncodedSource, HttpSource } from './spec/spec.js';

export type { Input, TaskOrigin };

/** What was downloaded is deleted when `use` ends. */
export async function withInputs<T>(
  source: EncodedSource,
  origin: TaskOrigin,
  signal: AbortSignal | undefined,
  use: (inputs: readonly Input[]) => Promise<T>,
): Promise<T> {
  if (source.type !== 'http') return use(await listInputs(source, origin));
  const folder = await mkdtemp(join(tmpdir(), 'mini-druid-'));
  try {
    return await use(await download(source, folder, origin, signal));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function listInputs(source: Exclude<EncodedSource, HttpSource>, origin: TaskOrigin): Promise<Input[]> {
  if (source.type === 'inline') {
    return [{ kind: 'inline', name: 'inline data', data: source.data, size: Buffer.byteLength(source.data) }];
  }
  const finder = await FileFinder.open(origin);
  if (source.type === 'objects') return listObjects(source, finder, origin);
  if (source.type === 'hadoop') {
    const paths = await Promise.all(source.paths.map((path) => finder.expandHadoopPath(path)));
    return Promise.all(paths.flat().map((path) => finder.inputAt(path)));
  }
  const found = source.search ? await finder.search(source.search) : [];
  const paths = new Set([...found, ...source.files.map((file) => finder.resolve(file))]);
  return Promise.all([...paths].map((path) => finder.inputAt(path)));
}

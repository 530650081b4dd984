/** Turns a source of any kind into inputs that can be read from this machine. */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FileFinder } from './source/files.js';
import { download } from './source/http.js';
import type { Input, TaskOrigin } from './source/input.js';
import { isRemote, keyOf } from './source/locations.js';
import { listObjects } from './source/objects.js';
import { describedBy } from './source/system-fields.js';
import type { EncodedSource, HadoopSource, HttpSource, LocalSource } from './spec/spec.js';

export type { Input, TaskOrigin };

/** What was downloaded is deleted when `use` ends. */
export async function withInputs<T>(
  source: EncodedSource,
  origin: TaskOrigin,
  signal: AbortSignal | undefined,
  use: (inputs: readonly Input[]) => Promise<T>,
): Promise<T> {
  if (source.type !== 'http') return use(await listInputs(source, origin));
  await using folder = await mkdtempDisposable(join(tmpdir(), 'mini-druid-'));
  return await use(await download(source, folder.path, origin, signal));
}

async function listInputs(source: Exclude<EncodedSource, HttpSource>, origin: TaskOrigin): Promise<Input[]> {
  if (source.type === 'inline') {
    return [{ kind: 'inline', name: 'inline data', data: source.data, size: Buffer.byteLength(source.data) }];
  }
  if (origin.upload) return [origin.upload];
  const finder = await FileFinder.open(origin);
  if (source.type === 'objects') return listObjects(source, finder, origin);
  return source.type === 'hadoop' ? listHadoopFiles(source, finder) : listLocalFiles(source, finder);
}

async function listLocalFiles({ files, search, systemFields }: LocalSource, finder: FileFinder): Promise<Input[]> {
  const found = search ? await finder.search(search) : [];
  const spellings = new Map([
    ...found.map((path) => [path, finder.spellBelow(search?.baseDir ?? '', path)] as const),
    ...files.map((file) => [finder.resolve(file), file] as const),
  ]);
  const inputAt = async ([path, spelling]: [string, string]) =>
    describedBy(await finder.inputAt(path), systemFields, { uri: fileUri(path), path: spelling });
  return Promise.all([...spellings].map(inputAt));
}

async function listHadoopFiles({ paths, systemFields }: HadoopSource, finder: FileFinder): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const location of paths) {
    for (const path of await finder.expandHadoopPath(location)) {
      const uri = isRemote(location) ? finder.spellBelow(location, path) : undefined;
      const provenance = uri ? { uri, path: `/${keyOf(uri)}` } : { uri: fileUri(path), path };
      inputs.push(describedBy(await finder.inputAt(path), systemFields, provenance));
    }
  }
  return inputs;
}

/** As Java writes it: with one slash, and with letters of any script as they are. */
function fileUri(path: string): string {
  return `file:${pathToFileURL(path).pathname.replace(/(%[89A-F].)+/g, decodeURIComponent)}`;
}

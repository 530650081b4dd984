/** Lists the objects that an S3, Google or Azure source names, in the local folders that stand in for the store. */
import { basename, dirname, relative, sep } from 'node:path';
import { compileRegex } from '../../expression/regex.js';
import type { ObjectSource } from '../spec/spec.js';
import type { FileFinder } from './files.js';
import type { TaskOrigin } from './input.js';
import { keyOf, mapLocation } from './locations.js';
import { describedBy } from './system-fields.js';

const GLOB_TOKEN = /\*\*|[*?]|\{[^{}]*\}|\[[^\]]+\]|\\?./gs;

export async function listObjects(source: ObjectSource, finder: FileFinder, origin: TaskOrigin) {
  const { uris, prefixes, glob, systemFields } = source;
  const listed = await Promise.all(prefixes.map((prefix) => objectsUnder(prefix, finder, origin)));
  const pattern = glob === undefined ? undefined : compileRegex(globAsRegex(glob), 'whole');
  const chosen = [...uris, ...listed.flat()].filter((uri) => pattern?.test(keyOf(uri)) ?? true);
  const inputAt = async (uri: string) => {
    const input = { ...(await finder.inputAt(mapLocation(uri, origin).path)), name: uri };
    return describedBy(input, systemFields, { uri, path: keyOf(uri), bucket: uri.split('/')[2] });
  };
  const inputs = await Promise.all(chosen.map(inputAt));
  // Druid passes over the empty objects that a listing finds, such as Spark's `_SUCCESS`.
  return inputs.filter(({ size }) => size > 0 || prefixes.length === 0);
}

/** A store has no folders, so a prefix may end in the middle of a name. */
async function objectsUnder(prefix: string, finder: FileFinder, origin: TaskOrigin): Promise<string[]> {
  const { folder, path } = mapLocation(prefix, origin);
  const isFolder = prefix.endsWith('/') || relative(folder, path) === '';
  const [baseDir, start] = isFolder ? [path, ''] : [dirname(path), basename(path)];
  const files = await finder.search({ baseDir, filter: '*' });
  const keys = files.map((file) => relative(baseDir, file).replaceAll(sep, '/'));
  const parent = isFolder ? prefix.replace(/\/*$/, '/') : prefix.slice(0, -start.length);
  return keys.filter((key) => key.startsWith(start)).map((key) => parent + key);
}

/** Java's globs, in which `**` crosses folders wherever it stands. */
function globAsRegex(glob: string): string {
  return glob.replace(GLOB_TOKEN, (token) => {
    if (token === '**') return '.*';
    if (token === '*' || token === '?') return token === '*' ? '[^/]*' : '[^/]';
    if (/^\{.*\}$/s.test(token)) return `(?:${token.slice(1, -1).split(',').map(globAsRegex).join('|')})`;
    if (/^\[.+\]$/s.test(token)) return token.replace(/^\[!/, '[^');
    return token.slice(-1).replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  });
}

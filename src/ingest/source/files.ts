/** Finds the files that a spec names, and keeps a spec that came over HTTP inside the folders that it may read. */
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { DruidError, invalidInput, messageOf, nearestName } from '../../base/errors.js';
import type { FileSearch } from '../spec/spec.js';
import { type Input, kindOfFile, type TaskOrigin } from './input.js';
import { isInside, isRemote, mapLocation } from './locations.js';

const GLOB_CHARACTER = /[*?[{]/;
/** Hadoop leaves markers such as `_SUCCESS` beside its output, and skips them on the way back in. */
const HADOOP_MARKERS = ['**/_*', '**/_*/**'];

/** The path with no links in the part of it that exists. */
function followLinks(path: string): Promise<string> {
  const parent = dirname(path);
  return realpath(path).catch(async () => (parent === path ? path : join(await followLinks(parent), basename(path))));
}

export class FileFinder {
  private constructor(
    private readonly origin: TaskOrigin,
    private readonly allowed: readonly string[] | undefined,
  ) {}

  /** A folder that stands in for a store may be read like an input root. */
  static async open(origin: TaskOrigin): Promise<FileFinder> {
    const { workingDir, inputRoots, inputMap } = origin;
    const roots = inputRoots && [workingDir, ...inputRoots, ...(inputMap?.values() ?? [])];
    return new FileFinder(
      origin,
      roots && (await Promise.all(roots.map((root) => followLinks(resolve(workingDir, root))))),
    );
  }

  resolve(location: string): string {
    if (isRemote(location)) return mapLocation(location, this.origin).path;
    return resolve(this.origin.workingDir, location.replace(/^file:(\/\/)?/, ''));
  }

  /** A file that was found at or below `location`, which may be a glob, in the terms of that location. */
  spellBelow(location: string, path: string): string {
    const steps = location.replace(/\/+$/, '').split('/');
    const below = relative(this.resolve(location), path).split(sep);
    for (const step of below) {
      if (step === '..') steps.pop();
      else if (step !== '') steps.push(step);
    }
    return steps.join('/');
  }

  async inputAt(name: string): Promise<Input> {
    const { path, stats } = await this.look(name);
    if (!stats.isFile()) throw invalidInput('', `${name} is not a file; to read a folder, give a baseDir and a filter`);
    return { kind: kindOfFile(name), name, path, size: stats.size };
  }

  async search({ baseDir, filter }: FileSearch): Promise<string[]> {
    const folder = this.resolve(baseDir);
    const { stats } = await this.look(folder);
    if (!stats.isDirectory()) throw invalidInput('baseDir', `${folder} is not a folder; list it under "files"`);
    if (filter.includes('/')) throw invalidInput('filter', `it matches names only; move the folder into baseDir`);
    // Only * and ? are special in Druid's filter.
    const pattern = filter.replace(/[\\()[\]{}!+@|]/g, '\\$&');
    return glob(`**/${pattern}`, folder, { dot: true });
  }

  async expandHadoopPath(location: string): Promise<string[]> {
    const path = this.resolve(location);
    let folder = path;
    while (GLOB_CHARACTER.test(relative(this.origin.workingDir, folder))) folder = dirname(folder);
    const { stats } = await this.look(folder);
    if (folder === path && !stats.isDirectory()) return [path];
    const pattern = relative(folder, path).replaceAll(sep, '/');
    // Braces could hide a step out of the folder that was just checked.
    if (/(^|[{,/])\.\.($|[},/])|[{,]\//.test(pattern)) throw invalidInput('', `the glob ${location} leaves its folder`);
    const files = await glob(pattern === '' ? '**' : [pattern, `${pattern}/**`], folder, { ignore: HADOOP_MARKERS });
    if (files.length === 0) throw invalidInput('', `there is no input file at ${path}`);
    return files;
  }

  private mayRead(path: string): boolean {
    return this.allowed?.some((folder) => isInside(folder, path)) ?? true;
  }

  /** Refuses before it looks, so that an error says nothing about what is outside the allowed folders. */
  private async look(name: string) {
    const path = await followLinks(name);
    if (!this.mayRead(path)) {
      const problem = `${name} is outside the folders that the server may read`;
      throw new DruidError('FORBIDDEN', `${problem}; allow its folder with --input-root`, 'inputRoot');
    }
    try {
      return { path, stats: await stat(path) };
    } catch (error) {
      const isMissing = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (!isMissing) throw invalidInput('', `cannot read ${name}: ${messageOf(error)}`);
      const nearest = await this.nearestPath(path);
      throw invalidInput('', `${name} does not exist${nearest ? `; did you mean ${nearest}?` : ''}`);
    }
  }

  /** The path with its first missing step corrected. */
  private async nearestPath(path: string): Promise<string | undefined> {
    const folder = dirname(path);
    if (folder === path || !this.mayRead(folder)) return undefined;
    const names = await readdir(folder).catch(() => undefined);
    if (!names) return this.nearestPath(folder);
    const nearest = nearestName(basename(path), names);
    return nearest && join(folder, nearest);
  }
}

async function glob(patterns: string | string[], cwd: string, options: { dot?: boolean; ignore?: string[] }) {
  const tinyglobby = await import('tinyglobby');
  const names = await tinyglobby.glob(patterns, { cwd, expandDirectories: false, ...options });
  return names.sort().map((name) => resolve(cwd, name));
}

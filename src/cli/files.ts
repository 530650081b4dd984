/** The files that a command line names. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { invalidInput, messageOf, nearestName } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { parseJsonBytes } from '../server/json-text.js';

/** `-` is standard input. `expected` says what the file should hold, in case it is not JSON. */
export async function readJsonFile(path: string, expected: string): Promise<Json> {
  const isStandardInput = path === '-';
  const bytes = isStandardInput ? await buffer(process.stdin) : readNamedFile(resolve(path));
  try {
    return parseJsonBytes(bytes);
  } catch (error) {
    throw invalidInput('', `Expected ${expected} in ${isStandardInput ? 'standard input' : path}: ${messageOf(error)}`);
  }
}

/** A path inside the installed package. This code is two folders down, as source and when it is built. */
export function packageFile(path: string): string {
  return join(dirname(import.meta.filename), '../..', path);
}

function readNamedFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw invalidInput(path, messageOf(error));
    const nearest = nearestName(basename(path), existsSync(dirname(path)) ? readdirSync(dirname(path)) : []);
    throw invalidInput('', `There is no file ${path}${nearest ? `; did you mean "${nearest}"?` : ''}`);
  }
}

/** Reads a request that has a file as its body, and the options of a load in its query string. */
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { FastifyRequest } from 'fastify';
import { invalidInput } from '../base/errors.js';
import type { LoadOptions, LoadRequest } from '../database/load.js';
import type { SpellOption } from '../ingest/infer/options.js';
import { dataSourceFor } from '../ingest/infer/origin.js';
import { kindOfFile, type TaskOrigin } from '../ingest/source/input.js';
import { parameter, parameters } from './exchange.js';

/** `types.zip=string` gives the column `zip` its type. */
const TYPE_PREFIX = 'types.';
const OTHER_PARAMETERS = ['file', 'name', 'pretty'];

/** The file is in a private folder until `use` ends, and the load can read nothing else. */
export async function withUpload<T>(
  request: FastifyRequest,
  use: (upload: LoadRequest & { origin: TaskOrigin }) => Promise<T>,
): Promise<T> {
  const name = parameter(request, 'file');
  if (!name) throw invalidInput('file', 'give the name of the file, as in ?file=sales.csv');
  const { body } = request;
  if (!(body instanceof Uint8Array) || body.length === 0) {
    throw invalidInput(name, 'the request has no body; send the file as the body, with curl as --data-binary @FILE');
  }
  const dataSource = parameter(request, 'name') ?? dataSourceFor(name);
  await using folder = await mkdtempDisposable(join(tmpdir(), 'mini-druid-'));
  const upload = { kind: kindOfFile(name), name, path: join(folder.path, 'upload'), size: body.length };
  await writeFile(upload.path, body);
  const origin = { workingDir: folder.path, inputRoots: [], upload };
  return await use({ dataSource, input: name, options: optionsOf(request), spell: spellAsParameter, origin });
}

/** The load checks the names and the values, and reads numbers and flags from their text. */
function optionsOf(request: FastifyRequest): LoadOptions {
  const names = Object.keys(request.query as object).filter((name) => !OTHER_PARAMETERS.includes(name));
  const types: [string, unknown][] = [];
  const options: [string, unknown][] = [];
  for (const name of names) {
    const values = parameters(request, name);
    if (name.startsWith(TYPE_PREFIX)) types.push([name.slice(TYPE_PREFIX.length), values[0]]);
    else if (name === 'columns') options.push([name, values]);
    else if (name === 'onProgress') throw invalidInput(name, 'only the library has this option; leave it out');
    else options.push([name, values[0]]);
  }
  return { types: Object.fromEntries(types), ...Object.fromEntries(options) } as LoadOptions;
}

/** In backticks, and ready to add to the query string. The console makes a button of it. */
const spellAsParameter: SpellOption = (name, value = 'true') => {
  const pairsOf = (): [string, string][] => {
    if (Array.isArray(value)) return value.map((item) => [name, item]);
    if (typeof value !== 'object') return [[name, String(value)]];
    return Object.entries(value).map(([column, type]) => [TYPE_PREFIX + column, type]);
  };
  return `\`${new URLSearchParams(pairsOf())}\``;
};

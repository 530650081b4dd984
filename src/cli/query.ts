/** `mini-druid query`: answers a native query from a folder, or through the server that has it. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { invalidInput } from '../base/errors.js';
import { Database } from '../database/database.js';
import { asJsonText } from '../query/render.js';
import { arrayText, printable } from '../server/json-text.js';
import { FolderInUseError } from '../store/lock.js';
import { readJsonFile } from './files.js';
import { DEFAULT_DATA_DIR, openOptionsOf, parseFlags, refuseBoth } from './flags.js';

const FLAGS = { url: { type: 'string' }, pretty: { type: 'boolean' } } as const;

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, FLAGS, 'QUERY.json');
  refuseBoth(flags, 'data', 'url');
  const query = await readJsonFile(file, 'a native query');
  const isPretty = flags.pretty ?? process.stdout.isTTY === true;
  const askServer = async (url: string) => {
    const { Remote } = await import('./remote.js');
    await print(new Remote(url, flags).query(query, isPretty));
  };
  if (flags.url !== undefined) return askServer(flags.url);

  // Opening would create the folder, and a mistyped name would then give an empty result.
  const dataDir = resolve(flags.data ?? DEFAULT_DATA_DIR);
  if (!existsSync(dataDir)) {
    throw invalidInput(
      '',
      `There is no data folder ${dataDir}; run "mini-druid ingest" first, or give --data or --url`,
    );
  }
  let database: Database;
  try {
    database = await Database.open(openOptionsOf(flags));
  } catch (error) {
    if (error instanceof FolderInUseError && error.url) return askServer(error.url);
    throw error;
  }
  try {
    await print(arrayText(database.query(query, asJsonText).pieces, isPretty));
  } finally {
    await database.close();
  }
}

/** Asks for no more than the reader has taken, and stops when the reader leaves. */
async function print(text: AsyncIterable<string>): Promise<void> {
  const write = (chunk: string) => new Promise((done) => process.stdout.write(chunk, done));
  for await (const chunk of text) {
    // JSON may leave some control characters unescaped, which a terminal would obey.
    const writeError = await write(process.stdout.isTTY ? chunk.split('\n').map(printable).join('\n') : chunk);
    if (writeError) return;
  }
  await write('\n');
}

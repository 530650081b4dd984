/** `mini-druid ingest`: runs a task into a folder, or through a server. A data file goes to `load.ts`. */
import { createReadStream, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Json } from '../base/json.js';
import { Database } from '../database/database.js';
import { describeLoad } from '../database/describe-load.js';
import type { IngestReport } from '../ingest/report.js';
import { FolderInUseError } from '../store/lock.js';
import { heldByServer } from './connect.js';
import { readJsonFile } from './files.js';
import { openOptionsOf, parseFlags, refuseBoth, UsageError } from './flags.js';
import { LOAD_FLAGS } from './load-flags.js';
import { progressBar, say } from './terminal.js';

const FLAGS = { ...LOAD_FLAGS, url: { type: 'string' } } as const;
const BYTES_LOOKED_AT = 2 ** 16;

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, FLAGS, 'SPEC.json or data file');
  refuseBoth(flags, 'data', 'url');
  if (await holdsData(file)) {
    const { loadFile } = await import('./load.js');
    return loadFile(file, flags);
  }
  const misplaced = Object.keys(LOAD_FLAGS).find((name) => Object.hasOwn(flags, name));
  if (misplaced && file === '-') {
    throw new UsageError('standard input takes only a spec; data is read twice, so save it to a file');
  }
  const spec = await readSpec(file);
  if (misplaced) throw new UsageError(`--${misplaced} is for a data file, and this is a spec`);
  if (flags.url !== undefined) {
    const { runRemoteTask, serverAt } = await import('./remote.js');
    return describeLoad(await runRemoteTask(serverAt(flags.url, flags), spec, progressBar())).forEach(say);
  }

  await using database = await Database.open(openOptionsOf(flags)).catch((error) => {
    if (!(error instanceof FolderInUseError && error.url)) throw error;
    throw heldByServer(error.url);
  });
  describeLoad(await load(database, spec, process.cwd())).forEach(say);
}

/** It looks for a request's keys instead of parsing, so that a spec with a typing mistake is not loaded as rows. */
async function holdsData(file: string): Promise<boolean> {
  if (file === '-' || !statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const head = await text(createReadStream(file, { end: BYTES_LOOKED_AT })).catch(() => '');
  const isManagementTask = /"type"\s*:\s*"(compact|kill)"/.test(head) && /"dataSource"\s*:/.test(head);
  const isRequest = isManagementTask || /"(dataSchema|ioConfig|queryType)"\s*:/.test(head);
  const hasObjectOnEachLine = /^\s*\{.*\}\s*\n\{/.test(head);
  return !isRequest || hasObjectOnEachLine || !/^\s*[{/]/.test(head);
}

export function readSpec(file: string): Promise<Json> {
  return readJsonFile(file, "a Druid task's spec");
}

export async function load(database: Database, spec: Json, workingDir: string): Promise<IngestReport> {
  const { outcome } = await database.submitTask(spec, { workingDir, failOnLoss: true, onProgress: progressBar() });
  return outcome;
}

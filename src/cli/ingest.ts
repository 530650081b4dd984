/** `mini-druid ingest`: runs a task into a folder, or through a server. */
import { DruidError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { Database } from '../database/database.js';
import { describeLoad } from '../database/describe-load.js';
import type { IngestReport } from '../ingest/report.js';
import { FolderInUseError } from '../store/lock.js';
import { readJsonFile } from './files.js';
import { openOptionsOf, parseFlags, refuseBoth } from './flags.js';
import { progressBar, say } from './terminal.js';

const FLAGS = { url: { type: 'string' } } as const;

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, FLAGS, 'SPEC.json');
  refuseBoth(flags, 'data', 'url');
  const spec = await readSpec(file);
  if (flags.url !== undefined) {
    const { Remote } = await import('./remote.js');
    const report = await new Remote(flags.url, flags).ingest(spec, progressBar());
    return (report ? describeLoad(report) : ['The task succeeded']).forEach(say);
  }

  const database = await Database.open(openOptionsOf(flags)).catch((error) => {
    if (!(error instanceof FolderInUseError && error.url)) throw error;
    // The server reads paths from its own working folder, so going through it unasked could load other files.
    throw new DruidError('CONFLICT', `A server has this data folder; to load through it, add --url ${error.url}`);
  });
  try {
    describeLoad(await load(database, spec, process.cwd())).forEach(say);
  } finally {
    await database.close();
  }
}

export function readSpec(file: string): Promise<Json> {
  return readJsonFile(file, "a Druid task's spec");
}

export async function load(database: Database, spec: Json, workingDir: string): Promise<IngestReport> {
  const { outcome } = await database.submitTask(spec, { workingDir, failOnLoss: true, onProgress: progressBar() });
  return outcome;
}

/** The `mini-druid` command. Only the code of the chosen command is loaded. */
import { DruidError, suggest } from '../base/errors.js';
import { packageFile, readJsonFile } from './files.js';
import { USAGE, UsageError } from './flags.js';
import { note } from './terminal.js';

const COMMANDS = new Map<string, () => Promise<{ run(args: string[]): Promise<void> }>>([
  ['serve', () => import('./serve.js')],
  ['ingest', () => import('./ingest.js')],
  ['query', () => import('./query.js')],
  ['replay', () => import('./replay.js')],
  ['sql', () => import('./sql.js')],
  ['bench', () => import('./bench.js')],
  ['export', () => import('./export.js')],
  ['index', () => import('./indexer.js')],
  ['verify', () => import('./verify.js')],
  ['pull', () => import('./pull.js')],
]);

async function main(args: string[]): Promise<void> {
  const [name = 'help', ...rest] = args;
  if (name === 'help' || args.includes('--help') || args.includes('-h')) return console.log(USAGE);
  if (name === '--version') {
    const { version } = (await readJsonFile(packageFile('package.json'), 'JSON')) as { version: string };
    return console.log(version);
  }
  const load = COMMANDS.get(name);
  if (!load) throw new UsageError(`There is no command "${name}"; ${suggest(name, [...COMMANDS.keys()])}`);
  await (await load()).run(rest);
}

// A reader that has seen enough, as `head` has, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).catch((error) => {
  if (!(error instanceof DruidError || error instanceof UsageError)) throw error;
  note(`mini-druid: ${error.message}`);
  if (error instanceof UsageError) note('See mini-druid --help.');
  process.exitCode = error instanceof UsageError ? 2 : 1;
});

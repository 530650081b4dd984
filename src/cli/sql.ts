/** `mini-druid sql`: answers one statement, or opens a shell. */
import { buffer } from 'node:stream/consumers';
import { suggest } from '../base/errors.js';
import { decodeUtf8 } from '../server/json-text.js';
import { isIngestion } from '../sql/syntax/ingest.js';
import { type Target, withTarget } from './connect.js';
import { parseFlags, refuseBoth, UsageError } from './flags.js';
import { SqlClient } from './sql-client.js';
import { OUTPUT_FORMATS } from './sql-output.js';
import { print } from './terminal.js';

const FLAGS = { url: { type: 'string' }, format: { type: 'string' }, profile: { type: 'boolean' } } as const;

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, FLAGS, 'statement', { isOptional: true });
  const argument: string | undefined = file;
  refuseBoth(flags, 'data', 'url');
  const { format: name = 'table' } = flags;
  const format = OUTPUT_FORMATS.get(name);
  if (!format) throw new UsageError(`There is no format "${name}"; ${suggest(name, [...OUTPUT_FORMATS.keys()])}`);
  if (flags.profile && name === 'csv') throw new UsageError('A profile has no CSV form; use table or json');

  if (argument === undefined && process.stdin.isTTY) {
    if (flags.profile) throw new UsageError('Name the statement to profile');
    const { runShell } = await import('./sql-shell.js');
    return withTarget(flags, (target) => runShell(new SqlClient(target), format, process.stdin, process.stderr));
  }
  const statement = argument === undefined || argument === '-' ? decodeUtf8(await buffer(process.stdin)) : argument;
  if (flags.profile) {
    const { printProfile } = await import('./profile.js');
    return withTarget(flags, (target) => printProfile(target, { query: statement }, name === 'json'));
  }
  const answer = async (target: Target) => void (await print(format(new SqlClient(target).rows(statement))));
  await withTarget(flags, answer, { createsFolder: isIngestion(statement) });
}

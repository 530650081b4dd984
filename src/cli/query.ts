/** `mini-druid query`: answers a native query from a folder, or through the server that has it. */
import { Database } from '../database/database.js';
import { asJsonText } from '../query/render.js';
import { arrayText } from '../server/json-text.js';
import { withTarget } from './connect.js';
import { readJsonFile } from './files.js';
import { parseFlags, refuseBoth } from './flags.js';
import { print } from './terminal.js';

const FLAGS = { url: { type: 'string' }, pretty: { type: 'boolean' }, profile: { type: 'boolean' } } as const;

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, FLAGS, 'QUERY.json');
  refuseBoth(flags, 'data', 'url');
  const query = await readJsonFile(file, 'a native query');
  const isPretty = flags.pretty ?? process.stdout.isTTY === true;
  await withTarget(flags, async (target) => {
    if (flags.profile) return (await import('./profile.js')).printProfile(target, query);
    const text =
      target instanceof Database
        ? arrayText(target.query(query, asJsonText).pieces, isPretty)
        : target.text(`/druid/v2${isPretty ? '?pretty' : ''}`, query);
    if (await print(text)) await print(['\n']);
  });
}

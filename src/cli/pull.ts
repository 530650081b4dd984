/** `mini-druid pull`: copies an interval of a datasource from a running Druid into a data folder. */
import { messageOf } from '../base/errors.js';
import { pull } from '../cluster/pull.js';
import { describeLoad } from '../database/describe-load.js';
import { type Interval, parseInterval } from '../time/interval.js';
import { openFolder } from './connect.js';
import { parseFlags, UsageError } from './flags.js';
import { clientFor } from './remote.js';
import { progressBar, say } from './terminal.js';

const FLAGS = {
  interval: { type: 'string' },
  name: { type: 'string' },
  exclude: { type: 'string', multiple: true },
} as const;

export async function run(args: string[]): Promise<void> {
  const { flags, positionals } = parseFlags(args, FLAGS, 'URL and DATASOURCE', { count: 2 });
  const [url, dataSource] = positionals;
  const { name = dataSource, exclude: excludedColumns = [] } = flags;
  const request = { dataSource, interval: intervalOf(flags.interval), name, excludedColumns };
  const server = clientFor(url, flags, 'URL');
  await using database = await openFolder(flags, { createsFolder: true });
  describeLoad(await pull(server, database, { ...request, onProgress: progressBar() })).forEach(say);
}

/** It has no default, since all of a cluster's datasource is seldom what a laptop can take. */
function intervalOf(text: string | undefined): Interval {
  if (text === undefined) throw new UsageError('Say which time to copy, as in --interval 2024-03-01/P7D');
  try {
    return parseInterval(text);
  } catch (error) {
    throw new UsageError(`--interval: ${messageOf(error)}`);
  }
}

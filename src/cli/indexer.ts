/** `mini-druid index`: Druid's standalone indexer, which writes segment files and publishes them to a cluster. */
import { index } from '../cluster/export-segments.js';
import { describeLoad } from '../database/describe-load.js';
import { describeSegments } from './export.js';
import { openOptionsOf, parseFlags, UsageError } from './flags.js';
import { readSpec } from './ingest.js';
import { progressBar, say } from './terminal.js';

export async function run(args: string[]): Promise<void> {
  const { flags, file } = parseFlags(args, {}, 'SPEC.json');
  if (flags.data !== undefined) throw new UsageError('index uses no data folder; leave --data out');
  const { report, descriptors, folder, metadataSpec } = await index(
    await readSpec(file),
    openOptionsOf(flags),
    progressBar(),
  );
  [...describeLoad(report), ...describeSegments(descriptors, folder, metadataSpec)].forEach(say);
}

/** `mini-druid verify`: reads every stored byte of a data folder, and names the files that are damaged. */
import { statSync } from 'node:fs';
import { sumOf } from '../base/collections.js';
import { DruidError, invalidInput } from '../base/errors.js';
import { Memory } from '../base/memory.js';
import { counted, firstFew } from '../database/describe-load.js';
import { settingsOf } from '../database/options.js';
import { isUsed, segmentId } from '../store/catalog.js';
import { explainingFailures } from '../store/failures.js';
import { isInUse } from '../store/file-names.js';
import { DiskStorage } from '../store/storage.js';
import { verify } from '../store/verify.js';
import { openOptionsOf, parseFlags, UsageError } from './flags.js';
import { say } from './terminal.js';

export async function run(args: string[]): Promise<void> {
  const { flags, file: named } = parseFlags(args, {}, 'DIR', { isOptional: true });
  if (named !== undefined && flags.data !== undefined) throw new UsageError('Give DIR or --data, not both');
  const { dataDir = '', memoryLimitBytes } = settingsOf(openOptionsOf({ ...flags, data: named ?? flags.data }));
  const storage = explainingFailures(new DiskStorage(dataDir));
  if (!statSync(dataDir, { throwIfNoEntry: false })?.isDirectory() || !isInUse(await storage.list())) {
    throw invalidInput('', `There is no data folder at ${dataDir}; give the path of one`);
  }

  const { fileCount, segments, damage } = await verify(storage, new Memory(memoryLimitBytes));
  for (const { problem, segments: lost } of damage) {
    const ids = lost.map((segment) => `${segmentId(segment)}${isUsed(segment) ? '' : ' (unused)'}`);
    say(problem);
    for (const line of firstFew(ids, ids.length)) say(`  ${line}`);
  }
  const files = counted(fileCount, 'file');
  if (damage.length > 0) throw new DruidError('RUNTIME_FAILURE', `${damage.length} of ${files} in ${dataDir} failed`);
  const rowCount = sumOf(segments, (segment) => segment.rowCount);
  say(`${dataDir} is sound: ${files}, ${counted(segments.length, 'segment')}, ${counted(rowCount, 'row')}`);
}

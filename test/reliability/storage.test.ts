/** The quick part of the tests of stored data. The rest is in `test/integration/storage-*.test.ts`. */
import { readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Memory } from '../../src/base/memory.js';
import { run as verifyCommand } from '../../src/cli/verify.js';
import { verify } from '../../src/store/verify.js';
import { command, folderWith } from '../cluster/support.js';
import { open } from '../database/support.js';
import { daily, killTask, THREE_DAYS } from '../manage/support.js';
import { damageEachFile } from './storage-damage.js';
import { SimulatedDisk, systemError } from './storage-disk.js';
import { rowsOf } from './storage-support.js';
import { CHANGES, cutPowerAtEachStep, simulatedFolder } from './storage-sweeps.js';

test('a replace is whole or absent after a power cut at any step', async () => {
  await cutPowerAtEachStep(CHANGES['a replace']);
});

test('a folder opens after a power cut while it was being made', async () => {
  const [openOn, disk, moments] = [simulatedFolder(), new SimulatedDisk(), []];
  disk.onStep = () => moments.push(...disk.afterPowerCut().values());
  await (await openOn(disk)).close();
  expect(moments.length).toBeGreaterThan(5);
  for (const remains of moments) {
    await (await openOn(remains)).close();
    expect(await remains.list()).toEqual(['mini-druid.catalog']);
  }
});

test('a task with nothing to commit succeeds only once that is on disk', async () => {
  const [openOn, disk] = [simulatedFolder(), new SimulatedDisk()];
  await using druid = await openOn(disk);
  let writes = 0;
  disk.onStep = (step) => {
    if (step === 'write' && ++writes > 1) throw systemError('EIO', step);
  };
  await expect(druid.ingest(killTask())).rejects.toThrow('Cannot write /disk/mini-druid.task-1');
});

test('a damaged catalog is refused by its name', async () => {
  await damageEachFile(3, (file) => file === 'mini-druid.catalog');
});

test('verify notices a flipped bit in any byte of a folder', async () => {
  const disk = new SimulatedDisk();
  {
    await using druid = await simulatedFolder()(disk);
    await druid.ingest(daily([[1, 'aspen']]));
  }
  const memory = new Memory(2 ** 20);
  const problems = () => verify(disk, memory).then(({ damage }) => damage.map(({ problem }) => problem).join(), String);
  expect([disk.names.size, await problems()]).toEqual([3, '']);
  for (const name of await disk.list()) {
    const bytes = disk.readAll(name);
    const unnoticed = [];
    for (let at = 0; at < bytes.length; at++) {
      bytes[at] ^= 1 << (at % 8);
      if (!(await problems()).includes(name)) unnoticed.push(at);
      bytes[at] ^= 1 << (at % 8);
    }
    expect(unnoticed).toEqual([]);
  }
});

test('a folder that has only tasks left is not taken for a new one', async () => {
  const dataDir = await folderWith(THREE_DAYS);
  for (const file of readdirSync(dataDir)) if (/\.(pack|catalog)$/.test(file)) rmSync(join(dataDir, file));
  await expect(open({ dataDir })).rejects.toThrow('mini-druid.catalog is damaged or missing');
});

test('verify names the segments of a damaged pack, which can be loaded again and killed', async () => {
  const dataDir = await folderWith(THREE_DAYS);
  const pack = join(
    dataDir,
    readdirSync(dataDir).find((file) => file.endsWith('.pack')),
  );
  truncateSync(pack, 10);
  writeFileSync(join(dataDir, 'notes.next'), "someone else's");
  const druid = await open({ dataDir });
  {
    using write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    await expect(verifyCommand([dataDir])).rejects.toThrow(`1 of 3 files in ${dataDir} failed`);
    const segments = [1, 2, 3].map((day) => expect.stringContaining(`  d_2024-01-0${day}`));
    expect(write.mock.calls.flat()).toEqual([expect.stringContaining(`${pack} is damaged`), ...segments]);
  }

  await druid.ingest(THREE_DAYS);
  await druid.ingest(daily([[4, 'dogwood']]));
  expect((await rowsOf(druid, 'SELECT a FROM d')).flat()).toEqual(['aspen', 'beech', 'cedar', 'dogwood']);
  await druid.ingest(killTask());
  expect(await command('verify', dataDir)).toContain('is sound');
  expect(readdirSync(dataDir)).toContain('notes.next');
});

test.each([
  ['a load', (druid) => druid.load('d', [{ t: '2024-01-01', a: 'yew' }], { replace: true })],
  ['SQL', (druid) => druid.sql("REPLACE INTO d OVERWRITE ALL SELECT 'yew' AS a PARTITIONED BY ALL")],
])('%s replaces data whose file is gone', async (_, replace) => {
  const dataDir = await folderWith(THREE_DAYS);
  for (const file of readdirSync(dataDir)) if (file.endsWith('.pack')) rmSync(join(dataDir, file));
  const druid = await open({ dataDir });
  await replace(druid);
  expect(await rowsOf(druid, 'SELECT a FROM d')).toEqual([['yew']]);
});

import fs, { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { open, temporaryFolder } from './support.js';

/** Only on Linux is a host of another name known to be a container that shared this kernel. */
const OLD_CONTAINER = process.platform === 'linux' ? 'old-container' : hostname();

test.each(['data', 'long'.repeat(40)])('refuses a second instance until the first is closed: %s', async (name) => {
  const dataDir = join(temporaryFolder(), name);
  const first = await open({ dataDir });
  await expect(open({ dataDir })).rejects.toThrow(`The data folder ${dataDir} is in use by process ${process.pid};`);
  await first.close();
  await (await open({ dataDir })).close();
  expect(readdirSync(join(dataDir, 'mini-druid.lock'))).toEqual([]);
});

test('lets exactly one of many simultaneous contenders in', async () => {
  const dataDir = temporaryFolder();
  for (let round = 0; round < 10; round++) {
    const outcomes = await Promise.allSettled(Array.from({ length: 8 }, () => MiniDruid.open({ dataDir })));
    const winners = outcomes.filter(({ status }) => status === 'fulfilled');
    await Promise.all(winners.map(({ value }) => value.close()));
    expect(outcomes.map(({ reason }) => reason?.code ?? 'won').sort()).toEqual([
      ...Array(7).fill('folderInUse'),
      'won',
    ]);
  }
});

test('names the URL of the holder while it serves', async () => {
  const dataDir = temporaryFolder();
  const server = await (await open({ dataDir })).listen({ port: 0 });
  await expect(open({ dataDir })).rejects.toThrow(`which serves ${server.url};`);
  await server.close();
  await expect(open({ dataDir })).rejects.toMatchObject({ code: 'folderInUse', url: undefined });
});

test.each([
  ['whose id now belongs to another process', JSON.stringify({ pid: process.ppid, host: hostname(), isHeld: true })],
  ['that was process 1 of an earlier container', JSON.stringify({ pid: 1, host: OLD_CONTAINER, isHeld: true })],
  ['whose claim was torn by a power cut', ''],
])('takes over from a holder %s', async (_name, claim) => {
  const dataDir = temporaryFolder();
  await (await open({ dataDir })).close();
  writeFileSync(join(dataDir, 'mini-druid.lock', 'old.claim'), claim);
  await open({ dataDir });
  expect(readdirSync(join(dataDir, 'mini-druid.lock'))).not.toContain('old.claim');
});

test.each([
  ['NFS', 0x6969],
  ['GFS2', 0x01161970],
  ['GPFS', 0x47504653],
])("leaves another machine's lock on %s alone", async (_name, type) => {
  const dataDir = temporaryFolder();
  await (await open({ dataDir })).close();
  writeFileSync(join(dataDir, 'mini-druid.lock/far.claim'), JSON.stringify({ pid: 7, host: 'far', isHeld: true }));
  const statfs = vi.spyOn(fs, 'statfsSync').mockReturnValue({ type });
  syncBuiltinESMExports();
  onTestFinished(() => {
    statfs.mockRestore();
    syncBuiltinESMExports();
  });
  await expect(open({ dataDir })).rejects.toThrow(/in use by process 7 on far;.* If that process has ended, delete/);
});

test('clears away what a contender left that was killed before it had a claim', async () => {
  const dataDir = temporaryFolder();
  const folder = join(dataDir, 'mini-druid.lock');
  mkdirSync(folder);
  for (const file of ['killed', 'killed.draft', 'newcomer']) writeFileSync(join(folder, file), '');
  utimesSync(join(folder, 'killed'), 0, 0);
  await (await open({ dataDir })).close();
  expect(readdirSync(folder)).toEqual(['newcomer']);
});

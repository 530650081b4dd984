/** A real server on real files, which is killed or runs out of room. `KILLS` says how often it is killed. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Random } from '../../data/generator/random.js';
import { command } from '../cluster/support.js';
import { jsonLines, nativeTask, temporaryFolder } from '../ingest/support.js';
import { compactTask, killTask } from '../manage/support.js';
import { buildBeforeAll, MANIFEST, ROOT } from '../package/support.js';
import { clientOf, TASKS } from '../server/support.js';

const KILLS = Number(process.env.KILLS ?? 4);
const built = buildBeforeAll();
const CLI = [process.execPath, join(built, MANIFEST.bin['mini-druid'])];
beforeAll(() => symlinkSync(join(ROOT, 'node_modules'), join(built, 'node_modules'), 'junction'));

/** `wrapper` is a command that runs the rest of its arguments in its own process. */
async function serve(dataDir, wrapper = []) {
  const [program, ...args] = [...wrapper, ...CLI, 'serve', '--port', '0', '--data', dataDir];
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  for await (const line of createInterface(child.stdout)) {
    const [, url] = /is ready at (\S+)/.exec(line) ?? [];
    if (!url) continue;
    const client = clientOf(url);
    const sql = async (query) => (await client.post('/druid/v2/sql', { query, resultFormat: 'array' })).json;
    return { ...client, sql, kill };
  }
  throw new Error('The server did not start');
}

function append(id, rowCount, padding = () => '') {
  const rows = Array.from({ length: rowCount }, (_, n) => ({ t: `2024-01-0${1 + (n % 3)}`, id, more: padding() }));
  return { ...nativeTask(jsonLines(rows), { dimensions: ['id', 'more'], io: { appendToExisting: true } }), id };
}

/** Sends tasks until the server is gone, and notes in `sent` what it was told of each. */
async function keepLoading(server, sent, random) {
  try {
    for (;;) {
      const id = crypto.randomUUID();
      const upkeep = random.between(1, 8) === 1 ? random.pick([compactTask({ id }), killTask({ id })]) : undefined;
      const task = { id, rowCount: upkeep ? 0 : random.between(1, 300), told: undefined };
      sent.push(task);
      expect((await server.post(`${TASKS}/task`, upkeep ?? append(id, task.rowCount))).status).toBe(200);
      for (task.told = 'RUNNING'; task.told === 'RUNNING';) {
        await sleep(10);
        task.told = (await server.get(`${TASKS}/task/${id}/status`)).json.status.status;
      }
    }
  } catch (error) {
    if (!/^E(CONN|PIPE)/.test(error.code)) throw error;
  }
}

test('after kill -9, every acknowledged task is there', { timeout: 60_000 * KILLS }, async ({ annotate }) => {
  const [dataDir, random] = [temporaryFolder(), new Random(1)];
  const expectedRows = { first: 1 };
  const tally = { kills: 0, acknowledged: 0, committedUnseen: 0, interrupted: 0, leftFiles: 0 };
  let server = await serve(dataDir);
  await server.runTask(append('first', 1));
  for (; tally.kills < KILLS; tally.kills++) {
    const sent = [];
    const clients = Promise.all([1, 2, 3].map(() => keepLoading(server, sent, random)));
    await expect.poll(() => sent.some(({ told }) => told === 'SUCCESS'), { interval: 2, timeout: 90_000 }).toBe(true);
    await sleep(random.between(0, 400));
    await server.kill();
    await clients;
    const filesAtKill = readdirSync(dataDir).length;

    server = await serve(dataDir);
    const statuses = Object.fromEntries(await server.sql('SELECT task_id, status FROM sys.tasks'));
    for (const { id, rowCount, told } of sent) {
      const possible = { undefined: [undefined, 'SUCCESS', 'FAILED'], RUNNING: ['SUCCESS', 'FAILED'] }[told] ?? [told];
      expect(possible).toContain(statuses[id]);
      if (rowCount > 0) expect(told).not.toBe('FAILED');
      if (rowCount > 0 && statuses[id] === 'SUCCESS') expectedRows[id] = rowCount;
      if (statuses[id] === 'SUCCESS') tally[told === 'SUCCESS' ? 'acknowledged' : 'committedUnseen']++;
      if (statuses[id] === 'FAILED' && told !== 'FAILED') tally.interrupted++;
    }
    expect(Object.fromEntries(await server.sql('SELECT id, COUNT(*) FROM d GROUP BY 1'))).toEqual(expectedRows);

    // Only the lock is not among the files that `verify` counts.
    const files = readdirSync(dataDir);
    const [, verified] = /is sound: ([\d,]+) files/.exec(await command('verify', dataDir));
    expect(files).toHaveLength(Number(verified.replaceAll(',', '')) + 1);
    tally.leftFiles += filesAtKill - files.length;
  }
  await annotate(JSON.stringify(tally));
});

test.runIf(process.platform === 'linux')('a full disk fails the task, and its room comes back', async () => {
  const dataDir = temporaryFolder();
  // Only the server sees this file system, which ends with it.
  const mount = 'mount -t tmpfs -o size=256k none "$0" && exec "$@"';
  const server = await serve(dataDir, ['unshare', '--map-root-user', '--mount', 'sh', '-c', mount, dataDir]);
  const unique = () => crypto.randomUUID();
  expect((await server.runTask(append('before', 2))).status).toBe('SUCCESS');
  expect(await server.runTask(append('too large', 20_000, unique))).toMatchObject({
    status: 'FAILED',
    errorMsg: expect.stringMatching(/^Cannot write .*\.pack \(ENOSPC.*free some disk space/),
  });
  expect((await server.runTask(append('half the disk', 3000, unique))).status).toBe('SUCCESS');
  expect(await server.sql('SELECT id, COUNT(*) FROM d GROUP BY 1')).toEqual([
    ['before', 2],
    ['half the disk', 3000],
  ]);
});

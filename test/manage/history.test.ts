import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { DiskStorage } from '../../src/store/storage.js';
import { temporaryFolder } from '../ingest/support.js';
import { TASKS } from '../server/support.js';
import { compactTask, daily, folderHolds, killTask, manage, THREE_DAYS } from './support.js';

afterEach(() => vi.restoreAllMocks());

test('the history survives a restart, without secrets or rows', async () => {
  const dataDir = temporaryFolder();
  const first = await manage({ ...THREE_DAYS, id: 'load', context: { password: 'hunter2' } }, { dataDir });
  await first.runTask(compactTask({ id: 'nothing', interval: '2000/2001' }));
  const { json: before } = await first.get(`${TASKS}/tasks`);
  await first.druid.close();
  expect(folderHolds(dataDir, 'hunter2')).toBe(false);

  const { druid, get, post } = await manage(null, { dataDir });
  expect((await get(`${TASKS}/tasks`)).json).toEqual(before);
  expect((await get(`${TASKS}/task/load`)).json.payload.spec.ioConfig.inputSource.data).toBe('<not kept>');
  expect((await get(`${TASKS}/task/load/reports`)).json.miniDruid.payload.report.rows.stored).toBe(3);
  expect((await post(`${TASKS}/taskStatus`, ['load', 'other'])).json).toEqual({
    load: expect.objectContaining({ status: 'SUCCESS' }),
  });
  expect(await druid.sql('SELECT task_id, status FROM sys.tasks ORDER BY task_id')).toEqual([
    { task_id: 'load', status: 'SUCCESS' },
    { task_id: 'nothing', status: 'FAILED' },
  ]);
  await expect(druid.ingest({ ...THREE_DAYS, id: 'load' })).rejects.toThrow('already exists');
});

test('a damaged record of an old task is reported, and does not stop new ones', async () => {
  const dataDir = temporaryFolder();
  await (await manage(THREE_DAYS, { dataDir })).druid.close();
  writeFileSync(join(dataDir, 'mini-druid.task-1'), 'garbage');
  const { runTask, get } = await manage(null, { dataDir });
  expect((await runTask(killTask())).status).toBe('SUCCESS');
  expect((await get(`${TASKS}/tasks`)).json).toMatchObject([
    { type: 'kill' },
    { type: 'unreadable', errorMsg: expect.stringContaining(`${join(dataDir, 'mini-druid.task-1')} is damaged`) },
  ]);
});

/** Copies of the folder as it was after each change to it that `work` made. */
async function statesDuring(dataDir, work) {
  const copies = [];
  for (const method of ['write', 'rename', 'remove']) {
    const original = DiskStorage.prototype[method];
    vi.spyOn(DiskStorage.prototype, method).mockImplementation(async function (...args) {
      await original.apply(this, args);
      copies.push(temporaryFolder());
      cpSync(dataDir, copies.at(-1), { recursive: true, filter: (path) => !path.includes('mini-druid.lock') });
    });
  }
  await work();
  vi.restoreAllMocks();
  return copies;
}

test('wherever the process stops, a task has succeeded exactly if its rows are there', async () => {
  const dataDir = temporaryFolder();
  const { druid } = await manage(THREE_DAYS, { dataDir });
  const outcomes = new Set();
  for (const copy of await statesDuring(dataDir, () => druid.ingest({ ...daily([[1, 'alder']]), id: 'x' }))) {
    // A later task's commit must not lose the proof.
    const restarted = await manage(daily([[9, 'yew']]), { dataDir: copy });
    await restarted.druid.close();
    const { get, values } = await manage(null, { dataDir: copy });
    outcomes.add(`${(await get(`${TASKS}/task/x/status`)).json.status?.status} ${(await values())[0]}`);
  }
  expect([...outcomes]).toEqual(['undefined aspen', 'FAILED aspen', 'SUCCESS alder']);
});

test('wherever the process stops during a restore, the tasks agree with the rows', async () => {
  const dataDir = temporaryFolder();
  const { druid } = await manage({ ...daily([[1, 'aspen']]), id: 'old' }, { dataDir });
  await druid.snapshot();
  await druid.ingest({ ...daily([[1, 'alder']]), id: 'undone' });
  await druid.reset();
  await druid.ingest({ ...daily([[1, 'birch']]), id: 'new' });
  const outcomes = new Set();
  for (const copy of await statesDuring(dataDir, () => druid.restore())) {
    const { get, values } = await manage(null, { dataDir: copy });
    outcomes.add(`${(await get(`${TASKS}/tasks`)).json.map(({ id }) => id)} ${await values()}`);
  }
  expect([...outcomes]).toEqual(['new birch', 'old aspen']);
});

test('wherever the process stops during a kill, the other rows are whole', async () => {
  const dataDir = temporaryFolder();
  const { druid, markUnused } = await manage(THREE_DAYS, { dataDir });
  await markUnused({ interval: '2024-01-02/P1D' });
  const outcomes = new Set();
  for (const copy of await statesDuring(dataDir, () => druid.ingest(killTask()))) {
    const { values, markUsed } = await manage(null, { dataDir: copy });
    expect(await values()).toEqual(['aspen', 'cedar']);
    outcomes.add(`${await markUsed({ interval: '2024/2025' })} ${folderHolds(copy, 'beech')}`);
  }
  expect([...outcomes]).toEqual(['1 true', '0 false']);
});

test.each([
  ['compaction', compactTask(), 'markUnused', ['cedar']],
  ['kill', killTask(), 'markUsed', ['aspen', 'beech', 'cedar']],
])('a %s fails rather than undo a marking that was made while it ran', async (_, task, marking, expected) => {
  const server = await manage(THREE_DAYS, { dataDir: temporaryFolder() });
  await server.markUnused({ interval: '2024-01-01/P1D' });
  const { write } = DiskStorage.prototype;
  vi.spyOn(DiskStorage.prototype, 'write').mockImplementation(async function (file, chunks) {
    if (file.endsWith('.pack')) await server[marking]({ interval: '2024-01-01/P2D' });
    return write.call(this, file, chunks);
  });
  await expect(server.druid.ingest(task)).rejects.toThrow('run it again');
  expect(await server.values()).toEqual(expected);
});

test("shutting down a datasource's tasks stops them before they commit", async () => {
  const { druid, send, values } = await manage(THREE_DAYS, { dataDir: temporaryFolder() });
  const shutDown = () => send('POST', `${TASKS}/datasources/d/shutdownAllTasks`);
  expect((await shutDown()).status).toBe(404);
  const { write } = DiskStorage.prototype;
  vi.spyOn(DiskStorage.prototype, 'write').mockImplementation(async function (file, chunks) {
    if (file.endsWith('.pack')) await shutDown();
    return write.call(this, file, chunks);
  });
  const outcomes = await Promise.allSettled([druid.ingest(daily([[1, 'alder']])), druid.ingest(daily([[2, 'birch']]))]);
  expect(outcomes.map(({ reason }) => reason.category)).toEqual(['CANCELED', 'CANCELED']);
  expect(await values()).toEqual(['aspen', 'beech', 'cedar']);
});

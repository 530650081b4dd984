import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { EDITS, inlineSpec, manyEdits, open, SCAN, temporaryFolder } from '../database/support.js';
import { clientOf, serve, TASKS } from '../server/support.js';
import { appendSpec, COORDINATOR, edit, KIT, kafkaSpec, pages, SQL, SUPERVISORS } from './support.js';

const SEEDED = ['Elm', 'Oak', 'Oak'];
const LOOKUP = `${COORDINATOR}/lookups/config/__default/trees`;
const lookup = (version) => ({ version, lookupExtractorFactory: { type: 'map', map: { Oak: version } } });
const packsIn = (folder) => readdirSync(folder).filter((file) => file.endsWith('.pack'));

async function deleteEdits({ send, runTask }) {
  await send('DELETE', `${COORDINATOR}/datasources/edits`);
  expect(await runTask({ type: 'kill', dataSource: 'edits', interval: '2024/2025' })).toMatchObject({
    status: 'SUCCESS',
  });
}

describe.each(['memory', 'folder'])('in a %s', (place) => {
  const start = () =>
    serve({ rows: EDITS, dataDir: place === 'folder' ? temporaryFolder() : undefined, listen: { testKit: true } });

  test('a restore and a reset cover datasources, lookups, rules, tasks, supervisors and the clock', async () => {
    const server = await start();
    const { druid, get, post } = server;
    const paths = [
      `${COORDINATOR}/metadata/segments`,
      `${COORDINATOR}/lookups/config/all`,
      `${COORDINATOR}/rules`,
      `${TASKS}/tasks`,
      `${SUPERVISORS}/history`,
    ];
    const state = (client = server) => Promise.all(paths.map(async (path) => (await client.get(path)).text));
    await post(LOOKUP, lookup('v1'));
    await post(`${COORDINATOR}/rules/edits`, [{ type: 'loadForever' }]);
    await druid.supervise(kafkaSpec());
    await druid.clock.set('2024-04-01');
    const before = await state();
    const { name } = (await post(`${KIT}/snapshots`)).json;

    await druid.clock.advance('P1D');
    await post(LOOKUP, lookup('v2'));
    await post(`${COORDINATOR}/rules/edits`, [{ type: 'dropForever' }]);
    await post(`${SUPERVISORS}/edits/terminate`);
    await druid.ingest(inlineSpec(EDITS, 'other'));
    await deleteEdits(server);
    for (const [index, text] of (await state()).entries()) expect(text).not.toBe(before[index]);

    expect((await post(`${KIT}/restore`, { name })).status).toBe(204);
    expect(await state()).toEqual(before);
    expect(await druid.sql("SELECT LOOKUP(page, 'trees') AS v, CURRENT_DATE AS today FROM edits LIMIT 1")).toEqual([
      { v: 'v1', today: '2024-04-01T00:00:00.000Z' },
    ]);

    await post(`${KIT}/reset`);
    expect(await state()).toEqual(await state(await serve()));
    expect((await get(`${KIT}/clock`)).json.isSet).toBe(false);
    await druid.restore();
    expect(await pages(druid)).toEqual(SEEDED);
    expect(await state()).toEqual(before);
  });

  test('what one test left running does not reach the next', async () => {
    const { druid, post, get } = await start();
    await druid.snapshot();
    await druid.faults.add({ type: 'latency', millis: 60_000, dataSource: 'late' });
    const late = post(`${TASKS}/task`, inlineSpec(EDITS, 'late'));
    await expect.poll(() => druid.faults.list()).toMatchObject([{ hits: 1 }]);
    const unawaited = Promise.allSettled([
      druid.ingest(inlineSpec(manyEdits(20_000), 'a')),
      druid.load('b', EDITS),
      druid.load('c', EDITS),
      druid.sql('INSERT INTO d SELECT * FROM edits PARTITIONED BY ALL'),
    ]);
    await druid.restore();
    await unawaited;
    expect((await late).status).toBe(500);
    expect(await druid.journal.list()).toEqual([]);
    expect(await druid.faults.list()).toEqual([]);
    expect((await get(`${COORDINATOR}/datasources`)).json).toEqual(['edits']);
    expect((await get(`${TASKS}/tasks`)).json).toHaveLength(1);
  });

  test('a fork keeps its data when the parent deletes it, and writes nothing to the parent', async () => {
    const server = await start();
    const { druid } = server;
    const fork = await druid.fork();
    await deleteEdits(server);
    await fork.ingest(appendSpec([edit('Yew')]));
    expect(await pages(fork)).toEqual([...SEEDED, 'Yew']);
    expect(await pages(druid)).toEqual([]);
    await fork.restore();
    expect(await pages(fork)).toEqual(SEEDED);
    await fork.reset();
    await fork.restore('fork');
    expect(await pages(await fork.fork())).toEqual(SEEDED);
  });
});

test('any order of loads, snapshots, restores and forks agrees with a list of rows', async () => {
  const step = fc.tuple(
    fc.constantFrom('append', 'replace', 'snapshot', 'restore', 'drop', 'reset', 'fork', 'produce'),
    fc.nat(5),
    fc.constantFrom('a', 'b'),
  );
  const property = fc.property(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
    const root = await open();
    const instances = [{ druid: root, rows: [], kept: new Map() }];
    for (const [index, [action, choice, name]] of steps.entries()) {
      const instance = instances[choice % instances.length];
      const { druid, rows, kept } = instance;
      const page = `p${index}`;
      if (action === 'append') await druid.ingest(appendSpec([edit(page)]));
      if (action === 'produce') await druid.supervise(kafkaSpec()).then(() => druid.produce('wiki', [edit(page)]));
      if (action === 'replace') await druid.ingest(inlineSpec([edit(page)]));
      if (action === 'reset') await druid.reset();
      if (action === 'snapshot') kept.set(await druid.snapshot(name), rows);
      if (action === 'drop' && kept.delete(name)) await druid.dropSnapshot(name);
      if (action === 'restore' && kept.has(name)) await druid.restore(name);
      if (action === 'fork') instances.push({ druid: await druid.fork(), rows, kept: new Map() });
      const next = {
        append: [...rows, page],
        produce: [...rows, page],
        replace: [page],
        reset: [],
        restore: kept.get(name),
      };
      instance.rows = next[action] ?? rows;
      for (const each of instances) expect(await pages(each.druid)).toEqual(each.rows.toSorted());
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

test('a snapshot waits for the tasks before it, and a running query outlasts a reset', async () => {
  const druid = await open();
  void druid.ingest(inlineSpec(manyEdits(10_000)));
  await druid.snapshot('loaded');
  await druid.reset();
  await druid.restore('loaded');
  await druid.dropSnapshot('loaded');
  let count = 0;
  for await (const { events } of druid.stream({ ...SCAN, batchSize: 1000 })) {
    if (count === 0) await druid.reset();
    count += events.length;
  }
  expect(count).toBe(10_000);
});

test('a restore lasts in a data folder, which keeps no file that only a snapshot had', async () => {
  const dataDir = temporaryFolder();
  const druid = await open({ dataDir }, EDITS);
  await druid.snapshot('seeded');
  await druid.ingest(inlineSpec(EDITS, 'other'));
  await druid.snapshot('both');
  await druid.restore('seeded');
  expect(packsIn(dataDir)).toHaveLength(2);
  await druid.close();
  expect(packsIn(dataDir)).toHaveLength(1);
  const reopened = await open({ dataDir });
  expect(await reopened.sql('SELECT datasource FROM sys.tasks')).toEqual([{ datasource: 'edits' }]);
  expect([await pages(reopened), await pages(reopened, 'other')]).toEqual([SEEDED, []]);
});

test('over HTTP, a data folder refuses whatever could delete its data, unless the kit is switched on', async () => {
  const { druid, post, get } = await serve({ rows: EDITS, dataDir: temporaryFolder() });
  for (const route of ['reset', 'restore', 'snapshots', 'forks', 'faults', 'clock']) {
    const { status, json } = await post(`${KIT}/${route}`, {});
    expect([status, json.errorMessage]).toEqual([403, expect.stringContaining('--test-kit')]);
  }
  expect(await pages(druid)).toEqual(SEEDED);
  expect((await get(`${KIT}/journal`)).status).toBe(200);
  expect((await (await serve({ listen: { testKit: false } })).post(`${KIT}/reset`)).status).toBe(403);
});

test('mistakes are named, and change nothing', async () => {
  const { druid, post, send, get } = await serve({ rows: EDITS, limits: { maxSnapshots: 1, maxForks: 1 } });
  await expect(druid.restore()).rejects.toThrow('take one first');
  await druid.snapshot('seeded');
  await druid.snapshot('seeded');
  await expect(druid.snapshot()).rejects.toThrow('maxSnapshots');
  await expect(druid.restore('seedd')).rejects.toThrow('did you mean "seeded"?');
  expect((await post(`${KIT}/restore`, { nme: 'x' })).json.errorMessage).toContain('did you mean "name"?');
  expect((await post(`${KIT}/restore?name=x`)).json.errorMessage).toContain('in a JSON body');
  expect((await post(`${KIT}/reset`, { dataSource: 'other' })).status).toBe(400);
  expect((await post(`${KIT}/reset`, {}, { origin: 'http://example.com' })).status).toBe(403);
  expect(await pages(druid)).toEqual(SEEDED);
  const fork = await druid.fork();
  await expect(fork.fork()).rejects.toThrow('maxForks');
  await fork.close();
  await druid.fork('seeded');
  expect((await send('DELETE', `${KIT}/snapshots/seeded`)).status).toBe(204);
  expect((await get(`${KIT}/snapshots`)).json).toEqual([]);
});

test('a fork has its own URL, clock, faults and journal, and closes with its parent', async () => {
  const parent = await serve({ rows: EDITS });
  await parent.druid.faults.add({ type: 'forbidden' });
  const fork = await parent.druid.fork();
  await fork.clock.set('2001-02-03');
  const today = { query: 'SELECT CURRENT_DATE AS d FROM edits LIMIT 1' };
  expect((await clientOf(fork.url).post(SQL, today)).json).toEqual([{ d: '2001-02-03T00:00:00.000Z' }]);
  expect((await parent.post(SQL, today)).status).toBe(403);
  expect(parent.druid.clock.now().getUTCFullYear()).toBeGreaterThan(2001);
  expect(await fork.journal.list()).toMatchObject([{ status: 200, time: '2001-02-03T00:00:00.000Z' }]);
  const { url } = fork;
  await parent.druid.close();
  await expect(clientOf(url).get('/status')).rejects.toThrow('ECONNREFUSED');
  await expect(pages(fork)).rejects.toThrow('closed');
});

test('over HTTP, a fork answers on its own port and below a path, with the same credentials', async () => {
  const { url, druid, send } = await serve({ rows: EDITS, listen: { credentials: 'admin:secret' } });
  const login = { authorization: `Basic ${btoa('admin:secret')}` };
  const { json: fork } = await send('POST', `${KIT}/forks`, undefined, login);
  const [byPort, byPath] = [clientOf(fork.url), clientOf(url + fork.path)];
  expect((await byPath.post(`${SUPERVISORS}?pretty`, kafkaSpec(), login)).json).toEqual({ id: 'edits' });
  await byPath.post(`${KIT}/topics/wiki`, [edit('Yew')], login);
  const count = { query: 'SELECT COUNT(*) AS n FROM edits' };
  for (const client of [byPort, byPath]) {
    expect((await client.post(SQL, count, login)).json).toEqual([{ n: 4 }]);
    expect((await client.post(SQL, count)).status).toBe(401);
    expect((await client.post(`${KIT}/reset`)).status).toBe(401);
    expect((await client.get('/status/health')).status).toBe(200);
  }
  expect(await druid.journal.list({ source: 'http' })).toEqual([]);
  expect(await pages(druid)).toEqual(SEEDED);
  expect((await send('GET', `${KIT}/forks`, undefined, login)).json).toEqual([fork]);
  expect((await send('DELETE', `${KIT}/forks/${fork.id}`, undefined, login)).status).toBe(204);
  expect((await byPath.get('/status', login)).status).toBe(404);
  await expect(byPort.get('/status')).rejects.toThrow('ECONNREFUSED');
});

test('a closed instance refuses the kit', async () => {
  const druid = await MiniDruid.open();
  await druid.close();
  for (const call of [druid.snapshot(), druid.fork(), druid.reset(), druid.produce('a', [])]) {
    await expect(call).rejects.toThrow('closed');
  }
});

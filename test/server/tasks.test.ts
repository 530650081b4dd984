import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  EDITS,
  inlineSpec,
  jsonLines,
  manyEdits,
  TOP_PAGES,
  TOP_PAGES_TEXT,
  taskSpec,
  temporaryFolder,
} from '../database/support.js';
import { serve, TASKS } from './support.js';

test('runs a task, and accounts for its rows', async () => {
  const { get, post, runTask } = await serve();
  const { id, ...status } = await runTask(inlineSpec([...EDITS, 'not json']));
  expect(id).toMatch(/^index_parallel_edits_[a-p]{8}_\d{4}-\d\d-\d\dT[\d:.]{12}Z$/);
  expect(status).toMatchObject({ type: 'index_parallel', statusCode: 'SUCCESS', dataSource: 'edits', errorMsg: null });
  expect((await post('/druid/v2', TOP_PAGES)).text).toBe(TOP_PAGES_TEXT);

  expect((await get(`${TASKS}/task/${id}`)).json).toMatchObject({ task: id, payload: { id, dataSource: 'edits' } });
  const { payload } = (await get(`${TASKS}/task/${id}/reports`)).json.ingestionStatsAndErrors;
  expect(payload.rowStats.buildSegments).toMatchObject({ processed: 3, unparseable: 1, thrownAway: 0 });
  const log = (await get(`${TASKS}/task/${id}/log`)).text;
  expect(log).toContain('Read 4 rows for edits: 3 stored in 2 segments, 1 unparseable');
  expect(log).toContain('inline data, line 4');
  expect((await get(`${TASKS}/task/${id}/log?offset=-8`)).text).toBe('SUCCESS\n');
});

test('refuses a bad spec and a used id, and knows no other tasks', async () => {
  const { get, post, runTask } = await serve();
  const spec = { ...inlineSpec(), id: `first load ${'x'.repeat(200)}` };
  expect((await runTask(spec)).status).toBe('SUCCESS');
  expect(await post(`${TASKS}/task`, spec)).toMatchObject({
    status: 400,
    json: { error: expect.stringContaining('already exists') },
  });
  expect(await post(`${TASKS}/task`, { type: 'indx' })).toMatchObject({
    status: 400,
    json: { error: expect.stringContaining('"index"') },
  });
  expect((await get(`${TASKS}/tasks`)).json).toHaveLength(1);
  expect(await get(`${TASKS}/task/none`)).toMatchObject({ status: 404, json: { task: 'none', payload: null } });
  expect(await get(`${TASKS}/task/none/status`)).toMatchObject({ status: 404, json: { task: 'none', status: null } });
  expect((await get(`${TASKS}/task/none/reports`)).status).toBe(404);
});

test('lists tasks, newest first', async () => {
  const { get, runTask } = await serve();
  for (const id of ['a', 'b', 'c']) await runTask({ ...inlineSpec(EDITS, id === 'b' ? 'other' : 'edits'), id });
  const ids = async (path) => (await get(TASKS + path)).json.map(({ id }) => id).join('');
  expect(await ids('/tasks')).toBe('cba');
  expect(await ids('/tasks?datasource=edits&state=complete')).toBe('ca');
  expect(await ids('/tasks?type=index')).toBe('');
  expect(await ids('/tasks?createdTimeInterval=2001_2002')).toBe('');
  expect(await ids('/completeTasks?n=2')).toBe('cb');
  expect(await ids('/runningTasks')).toBe('');
  expect((await get(`${TASKS}/tasks?state=done`)).status).toBe(400);
});

test('shuts down a task, which then stores nothing', async () => {
  const { druid, get, post, untilEnded } = await serve();
  const rows = manyEdits(40_000);
  const earlier = Array.from({ length: 8 }, () => druid.ingest(inlineSpec(rows, 'busy')));
  const { task } = (await post(`${TASKS}/task`, inlineSpec())).json;
  expect((await post(`${TASKS}/task/${task}/shutdown`)).json).toEqual({ task });
  expect(await untilEnded(task)).toMatchObject({ status: 'FAILED', errorMsg: 'Shutdown request from user' });
  await Promise.all(earlier);
  expect((await get('/druid/v2/datasources')).json).toEqual(['busy']);
});

test('reads files only below the input roots', async () => {
  const [allowed, other] = [temporaryFolder(), temporaryFolder()];
  const specFor = (folder) => {
    writeFileSync(join(folder, 'edits.json'), jsonLines(EDITS));
    return taskSpec({ type: 'local', files: [join(folder, 'edits.json')] });
  };
  const { post, runTask, untilEnded } = await serve({ listen: { inputRoots: [allowed] } });
  const { json } = await post(`${TASKS}/task`, specFor(other));
  expect(json.error ?? (await untilEnded(json.task)).errorMsg).toContain('--input-root');
  expect((await runTask(specFor(allowed))).status).toBe('SUCCESS');
});

test('shows a spec without its secrets', async () => {
  const { get, runTask } = await serve();
  const context = {
    password: 'hunter2',
    'fs.s3a.secret.key': 'hunter2',
    uris: ['https://me:hunter2@files.example/a?token=hunter2&part=1', 'jdbc:mysql://db.example/x?password=hunter2'],
  };
  const { id } = await runTask({ ...inlineSpec(), context });
  const { text, json } = await get(`${TASKS}/task/${id}`);
  expect(text).not.toContain('hunter2');
  expect(json.payload.context.uris[0]).toBe('https://<redacted>@files.example/a?token=<redacted>&part=1');
  expect(json.payload.spec).toEqual(inlineSpec().spec);
});

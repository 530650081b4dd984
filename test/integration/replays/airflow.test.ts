/** Airflow's DruidHook submits a task and polls it, and raises on any status but these three. */
import { expect, test } from 'vitest';
import { EDITS, editsSpec, serveEdits, sum, TABLE } from '../support.js';
import { sender } from './support.js';

const STATUSES = ['RUNNING', 'SUCCESS', 'FAILED'];
const { url } = await serveEdits({}, { strict: true });
const send = sender(url);

async function outcomeOf(id) {
  const seen = [];
  const poll = async () => {
    seen.push((await send(`/druid/indexer/v1/task/${id}/status`)).body.status.status);
    return seen.at(-1);
  };
  await expect.poll(poll, { interval: 5, timeout: 60_000 }).not.toBe('RUNNING');
  expect(STATUSES).toEqual(expect.arrayContaining(seen));
  return seen.at(-1);
}

const addedIn = async (table) => (await send('/druid/v2/sql/', { query: `SELECT SUM(added) AS n FROM ${table}` })).body;

function specFor(dataSource) {
  const task = editsSpec();
  task.spec.dataSchema.dataSource = dataSource;
  return task;
}

const submitters = {
  'a native task': async (table) => {
    const path = '/druid/indexer/v1/task';
    return { path, id: (await send(path, specFor(table))).body.task };
  },
  'an SQL task': async (table) => {
    const path = '/druid/v2/sql/task';
    const query = `REPLACE INTO ${table} OVERWRITE ALL SELECT __time, added FROM ${TABLE} PARTITIONED BY DAY`;
    return { path, id: (await send(path, { query })).body.taskId };
  },
};

test.each(Object.keys(submitters))('%s, queued behind another, runs and can then be queried', async (kind) => {
  const [first, second] = await Promise.all(['earlier', 'later'].map(submitters[kind]));
  expect(await Promise.all([outcomeOf(first.id), outcomeOf(second.id)])).toEqual(['SUCCESS', 'SUCCESS']);
  expect(await addedIn('later')).toEqual([{ n: sum(EDITS, 'added') }]);
});

test('a task that cannot read its rows fails', async () => {
  const task = specFor('broken');
  task.spec.ioConfig.inputSource.data = '{"time":"never"}';
  task.spec.tuningConfig.maxParseExceptions = 0;
  expect(await outcomeOf((await send('/druid/indexer/v1/task', task)).body.task)).toBe('FAILED');
});

test('shuts down a task that takes too long', async () => {
  const { path, id } = await submitters['a native task']('slow');
  const response = await fetch(`${url}${path}/${id}/shutdown`, { method: 'POST' });
  expect(await response.json()).toEqual({ task: id });
});

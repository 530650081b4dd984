import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { EDITS } from '../database/support.js';
import { serve, TASKS } from '../server/support.js';

const STATEMENTS = '/druid/v2/sql/statements';
const NUMBERS = Array.from({ length: 2000 }, (_, n) => ({ n }));

/** Sends one row, and never the end. */
async function stalledInput() {
  const server = createServer((_, response) => response.write('{"n": 1}\n')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const host = `127.0.0.1:${server.address().port}`;
  const table = `TABLE(HTTP(uris => ARRAY['http://${host}/a.json'], format => 'json')) EXTEND (n BIGINT)`;
  return { select: `SELECT n AS added FROM ${table}`, inputHosts: [host] };
}

/** It builds millions of long strings, which takes many seconds. */
async function slowQuery() {
  const text = `REPEAT(CONCAT(a.n, '-', b.n), 500)`;
  return { select: `SELECT SUM(LENGTH(REVERSE(${text}))) AS added FROM numbers a, numbers b`, inputHosts: [] };
}

describe.each([
  ['waits for its input', stalledInput],
  ['computes', slowQuery],
])('a REPLACE that %s', (_, prepare) => {
  async function setUp() {
    const { select, inputHosts } = await prepare();
    const server = await serve({ rows: EDITS, listen: { inputHosts } });
    await server.druid.load('numbers', NUMBERS);
    const expectUnharmed = async () => {
      await server.druid.sql('INSERT INTO edits SELECT 100 AS added PARTITIONED BY ALL');
      expect(await server.druid.sql('SELECT SUM(added) AS n FROM edits')).toEqual([{ n: 117 }]);
    };
    const untilRunning = () =>
      expect.poll(async () => (await server.get(`${TASKS}/runningTasks`)).json, { interval: 10 }).toHaveLength(1);
    return {
      ...server,
      query: `REPLACE INTO edits OVERWRITE ALL ${select} PARTITIONED BY ALL`,
      expectUnharmed,
      untilRunning,
    };
  }

  test('times out', async () => {
    const { druid, query, expectUnharmed } = await setUp();
    await expect(druid.sql(`SET timeout = 50; ${query}`)).rejects.toThrow(/timed out after 50 ms/);
    await expectUnharmed();
  });

  test('stops at its signal', async () => {
    const { druid, query, expectUnharmed, untilRunning } = await setUp();
    const controller = new AbortController();
    const outcome = druid.sql(query, [], { signal: controller.signal }).catch((error) => error);
    await untilRunning();
    controller.abort();
    expect(await outcome).toMatchObject({ category: 'CANCELED' });
    await expectUnharmed();
  });

  test('is cancelled over HTTP, as is one that waits behind it', async () => {
    const { post, get, send, query, untilEnded, expectUnharmed, untilRunning } = await setUp();
    const { taskId } = (await post('/druid/v2/sql/task', { query })).json;
    await untilRunning();
    const { queryId } = (await post(STATEMENTS, { query, context: { executionMode: 'ASYNC' } })).json;
    expect((await send('DELETE', `${STATEMENTS}/${queryId}`)).status).toBe(202);
    await untilEnded(queryId);
    expect((await get(`${STATEMENTS}/${queryId}`)).json.state).toBe('FAILED');
    await post(`${TASKS}/task/${taskId}/shutdown`);
    expect(await untilEnded(taskId)).toMatchObject({ status: 'FAILED', errorMsg: 'Shutdown request from user' });
    await expectUnharmed();
  });
});

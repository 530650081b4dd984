import { describe, expect, test } from 'vitest';
import { ALL_TIME, EDITS, inlineSpec, manyEdits, open, SCAN, TOP_PAGES, TOP_PAGES_TEXT } from '../database/support.js';
import { serve, TASKS } from '../server/support.js';
import { appendSpec, COORDINATOR, edit, KIT, pages, SQL } from './support.js';

const NATIVE = '/druid/v2';
const COUNT = { query: 'SELECT COUNT(*) AS n FROM edits' };

async function faulty(...faults) {
  const server = await serve({ rows: EDITS });
  for (const fault of faults) expect((await server.post(`${KIT}/faults`, fault)).json).toMatchObject(fault);
  return server;
}

test.each([
  [
    'timeout',
    504,
    { error: 'Query timeout', errorClass: 'org.apache.druid.query.QueryTimeoutException', category: 'TIMEOUT' },
  ],
  ['capacityExceeded', 429, { error: 'Query capacity exceeded', errorCode: 'legacyQueryException' }],
  ['unauthorized', 401, { error: 'Unauthorized request' }],
  ['forbidden', 403, { 'Access-Check-Result': 'Unauthorized' }],
  [
    'missingSegments',
    500,
    { error: 'Unknown exception', errorMessage: expect.stringContaining('interval=2024-03-01T') },
  ],
])('%s fails as many queries as it is told to', async (type, status, body) => {
  const { druid, post } = await faulty({ type, times: 3 });
  for (const reply of [await post(NATIVE, TOP_PAGES), await post(SQL, COUNT)]) {
    expect(reply).toMatchObject({ status, json: body });
    expect('www-authenticate' in reply.headers).toBe(status === 401);
  }
  await expect(druid.query(TOP_PAGES)).rejects.toMatchObject({ status, code: 'fault' });
  expect((await post(NATIVE, TOP_PAGES)).text).toBe(TOP_PAGES_TEXT);
  expect(await druid.faults.list()).toEqual([{ id: 1, type, times: 3, hits: 3 }]);
  expect(await druid.journal.list({ status })).toMatchObject(Array(3).fill({ faults: [type] }));
});

test.each([
  [{ route: '/druid/v2' }, [403, 403, 200, 200, 200]],
  [{ route: 'GET /druid/*' }, [200, 200, 200, 403, 200]],
  [{ dataSource: 'edits' }, [403, 200, 403, 200, 200]],
  [{ queryType: 'scan' }, [200, 403, 200, 200, 200]],
  [{ queryType: 'sql', dataSource: 'edits' }, [200, 200, 403, 200, 200]],
  [{ source: 'library' }, [200, 200, 200, 200, 200]],
  [{ kind: 'status' }, [200, 200, 200, 200, 403]],
  [{}, [403, 403, 403, 403, 200]],
])('%j chooses its requests', async (filter, statuses) => {
  const { get, post } = await faulty({ type: 'forbidden', ...filter });
  const requests = [
    post(NATIVE, TOP_PAGES),
    post(NATIVE, { ...SCAN, dataSource: 'other' }),
    post(SQL, COUNT),
    get(`${TASKS}/tasks`),
    get('/status/health'),
  ];
  expect((await Promise.all(requests)).map(({ status }) => status)).toEqual(statuses);
});

test('faults take turns, and a request that does not come so far uses up none', async () => {
  const { get, post } = await faulty({ type: 'capacityExceeded', times: 1 }, { type: 'timeout', times: 1 });
  expect((await get(`${TASKS}/tasks`)).status).toBe(200);
  const statuses = [];
  for (const query of [{ queryType: 'nothing' }, SCAN, SCAN, SCAN]) statuses.push((await post(NATIVE, query)).status);
  expect(statuses).toEqual([400, 429, 504, 200]);
});

test('a JDBC statement meets a fault in the form that its driver reads', async () => {
  const { post } = await faulty({ type: 'capacityExceeded', times: 1, dataSource: 'edits' });
  const ask = async (request, fields) => (await post(`${SQL}/avatica`, { request, connectionId: 'c', ...fields })).json;
  await ask('openConnection', { info: {} });
  const { statementId } = await ask('createStatement');
  const execute = () => ask('prepareAndExecute', { statementId, sql: COUNT.query });
  expect(await execute()).toMatchObject({ response: 'error', errorMessage: expect.stringContaining('capacity') });
  expect((await execute()).results[0].firstFrame.rows).toEqual([[3]]);
});

describe('latency', () => {
  test('holds a request up', async () => {
    const { druid, get, post } = await faulty({ type: 'latency', millis: 60 });
    await Promise.all([get(`${TASKS}/tasks`), post(SQL, COUNT), druid.query(SCAN)]);
    const durations = (await druid.journal.list({ limit: 3 })).map(({ duration }) => duration);
    expect(Math.min(...durations)).toBeGreaterThan(55);
  });

  test('ends with a timeout, a cancellation, its removal or the instance', async () => {
    const { druid, post, send } = await faulty({ type: 'latency', millis: 60_000, kind: 'native' });
    const untilHits = (hits) => expect.poll(() => druid.faults.list()).toMatchObject([{ hits }]);
    expect((await post(NATIVE, { ...SCAN, context: { timeout: 10 } })).status).toBe(504);
    const cancelled = post(NATIVE, { ...SCAN, context: { queryId: 'slow' } });
    const released = post(NATIVE, TOP_PAGES);
    await untilHits(3);
    await send('DELETE', `${NATIVE}/slow`);
    expect((await cancelled).json.error).toBe('Query cancelled');
    expect((await send('DELETE', `${KIT}/faults/1`)).status).toBe(204);
    expect((await released).text).toBe(TOP_PAGES_TEXT);

    await druid.faults.add({ type: 'latency', millis: 60_000 });
    const outcomes = Promise.allSettled([druid.query(SCAN), druid.ingest(inlineSpec())]);
    await untilHits(2);
    await druid.close();
    expect(await outcomes).toMatchObject(Array(2).fill({ reason: { code: 'closed' } }));
  });
});

describe('cutOff', () => {
  test('sends part of a success, and trailers that say so', async () => {
    const { druid, post } = await faulty({ type: 'cutOff', times: 1 }, { type: 'cutOff', afterBytes: 999, times: 1 });
    expect(
      await post(NATIVE, TOP_PAGES, { 'accept-encoding': 'gzip' }).then(({ status, text, trailers }) => ({
        status,
        text,
        trailers,
      })),
    ).toMatchObject({
      status: 200,
      text: TOP_PAGES_TEXT.slice(0, TOP_PAGES_TEXT.length / 2),
      trailers: { 'x-druid-response-complete': 'false' },
    });
    expect((await post(SQL, { ...COUNT, resultFormat: 'csv' })).text).toBe('3\n');
    expect(await druid.journal.list({ source: 'http' })).toMatchObject(
      Array(2).fill({ status: 200, faults: ['cutOff'] }),
    );
  });

  test('can drop the connection, also of a streamed reply', async () => {
    const { druid, begin, finish } = await faulty({ type: 'cutOff', dropConnection: true, source: 'http' });
    await druid.ingest(inlineSpec(manyEdits(3000, 500)));
    for (const query of [TOP_PAGES, SCAN]) {
      const response = await begin('POST', NATIVE, query);
      expect(response.statusCode).toBe(200);
      await expect(finish(response)).rejects.toThrow('aborted');
    }
  });

  test('never lets part of a result pass for all of it in the library', async () => {
    const druid = await open({}, manyEdits(10_000));
    await druid.faults.add({ type: 'cutOff' });
    await expect(druid.query(TOP_PAGES)).rejects.toThrow('cut off');
    let count = 0;
    await expect(async () => {
      for await (const _ of druid.sqlStream('SELECT * FROM edits')) count++;
    }).rejects.toThrow('cut off');
    expect(count).toBeGreaterThan(0);
    expect(count).toBeLessThan(10_000);
  });
});

describe('missingSegments', () => {
  const FIRST_DAY = { type: 'missingSegments', interval: '2024-03-01/P1D' };
  const base = { dataSource: 'edits', intervals: ALL_TIME, granularity: 'all' };
  const aggregations = [{ type: 'count', name: 'n' }];

  test('spares the queries that need none of them', async () => {
    const { post } = await faulty(FIRST_DAY);
    expect((await post(SQL, { query: `${COUNT.query} WHERE __time >= '2024-03-02'` })).json).toEqual([{ n: 1 }]);
    expect((await post(SQL, COUNT)).status).toBe(500);
    const { json, headers } = await post(SQL, { ...COUNT, context: { returnPartialResults: true } });
    expect(json).toEqual([{ n: 1 }]);
    expect(JSON.parse(headers['x-druid-response-context'])).toEqual({
      missingSegments: [
        { itvl: '2024-03-01T00:00:00.000Z/2024-03-02T00:00:00.000Z', ver: expect.any(String), part: 0 },
      ],
    });
  });

  test.each([
    TOP_PAGES,
    SCAN,
    { ...SCAN, columns: ['__time', 'page'], order: 'descending' },
    { ...base, queryType: 'timeseries', aggregations },
    { ...base, queryType: 'groupBy', dimensions: ['page'], aggregations },
    { ...base, queryType: 'search', searchDimensions: ['page'] },
    { queryType: 'timeBoundary', dataSource: 'edits' },
  ])('a partial $queryType has the rows of the other segments', async (query) => {
    const [druid, withoutFirstDay] = [await open({}, EDITS), await open({}, EDITS.slice(2))];
    await druid.faults.add({ ...FIRST_DAY, partial: true });
    const rowsOf = async (instance) =>
      (await instance.query(query)).map(({ events, event, result }) => events ?? event ?? result);
    expect(await rowsOf(druid)).toEqual(await rowsOf(withoutFirstDay));
  });
});

test('taskFailure accepts a task, which fails and stores nothing', async () => {
  const { druid, runTask, post, untilEnded } = await faulty({ type: 'taskFailure', message: 'Out of heap', times: 4 });
  const failed = { status: 'FAILED', errorMsg: 'Out of heap' };
  expect((await post(`${TASKS}/task`, { type: 'nothing' })).status).toBe(400);
  expect(await runTask(appendSpec([edit('Ash')]))).toMatchObject(failed);
  const insert = 'INSERT INTO edits SELECT * FROM edits PARTITIONED BY DAY';
  expect(await untilEnded((await post(`${SQL}/task`, { query: insert })).json.taskId)).toMatchObject(failed);
  await expect(druid.sql(insert)).rejects.toThrow('Out of heap');
  await expect(druid.load('edits', [edit('Ash')], { append: true })).rejects.toThrow('Out of heap');
  expect(await runTask(appendSpec([edit('Yew')]))).toMatchObject({ status: 'SUCCESS' });
  expect(await pages(druid)).toEqual(['Elm', 'Oak', 'Oak', 'Yew']);
});

describe('dataDelay', () => {
  test('shows the old data after a success, and every way of asking says that segments are loading', async () => {
    const { druid, get, runTask } = await faulty({ type: 'dataDelay' });
    const { id, status } = await runTask(inlineSpec([edit('Yew')]));
    await druid.ingest(inlineSpec(EDITS, 'fresh'));
    const seen = async () => ({
      pages: await pages(druid),
      tables: (await get('/druid/v2/datasources')).json,
      loaded: (await get(`${COORDINATOR}/loadstatus`)).json,
      toLoad: (await get(`${COORDINATOR}/datasources/fresh/loadstatus?forceMetadataRefresh=true&simple`)).json.fresh,
      unavailable: (
        await druid.sql('SELECT COUNT(*) AS n FROM sys.segments WHERE is_published = 1 AND is_available = 0')
      )[0].n,
      confirmed: (await get(`${TASKS}/task/${id}/reports`)).json.ingestionStatsAndErrors.payload
        .segmentAvailabilityConfirmed,
    });
    expect(status).toBe('SUCCESS');
    expect(await seen()).toEqual({
      pages: ['Elm', 'Oak', 'Oak'],
      tables: ['edits'],
      loaded: { edits: 50, fresh: 0 },
      toLoad: 2,
      unavailable: 3,
      confirmed: false,
    });
    await expect(druid.sql('SELECT * FROM fresh')).rejects.toThrow('not found');
    await druid.faults.clear();
    expect(await seen()).toEqual({
      pages: ['Oak', 'Yew'],
      tables: ['edits', 'fresh'],
      loaded: { edits: 100, fresh: 100 },
      toLoad: 0,
      unavailable: 0,
      confirmed: true,
    });
  });

  test('ends by itself, and a task can wait for that', async () => {
    const { druid } = await faulty({ type: 'dataDelay', millis: 40 });
    await druid.ingest(inlineSpec([edit('Yew')]));
    await expect.poll(() => pages(druid)).toEqual(['Oak', 'Yew']);
    const task = inlineSpec([edit('Ash')]);
    await druid.ingest({
      ...task,
      spec: { ...task.spec, tuningConfig: { awaitSegmentAvailabilityTimeoutMillis: 60_000 } },
    });
    expect(await pages(druid)).toEqual(['Ash', 'Oak']);
    await druid.sql('INSERT INTO copy SELECT * FROM edits PARTITIONED BY ALL', [], {
      context: { waitUntilSegmentsLoad: true },
    });
    expect(await pages(druid, 'copy')).toEqual(['Ash', 'Oak']);
  });
});

test.each([
  [{ type: 'latncy' }, 'did you mean "latency"?'],
  [{ type: 'latency' }, 'millis: this field is required'],
  [{ type: 'latency', millis: 2 ** 40 }, 'at most'],
  [{ type: 'timeout', datasource: 'edits' }, 'did you mean "dataSource"?'],
  [{ type: 'timeout', times: 0 }, 'at least 1'],
  [{ type: 'forbidden', route: 'druid/v2' }, 'such as /druid/v2'],
  [{ type: 'missingSegments', interval: 'March' }, 'expected an interval'],
  [[], 'this needs a "type"'],
])('refuses the fault %j', async (fault, message) => {
  const { post, get } = await serve();
  expect((await post(`${KIT}/faults`, fault)).json.errorMessage).toContain(message);
  expect((await get(`${KIT}/faults`)).json).toEqual([]);
});

import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ALL_TIME, EDITS, jsonLines, open, temporaryFolder } from '../database/support.js';
import { serve, TASKS } from '../server/support.js';

const COLUMNS = '"time" VARCHAR, page VARCHAR, added BIGINT';
const ROLLUP = { context: { finalizeAggregations: false, groupByEnableMultiValueUnnesting: false } };
const STATEMENTS = '/druid/v2/sql/statements';
const ASYNC = { executionMode: 'ASYNC' };

function extern(source, columns = COLUMNS) {
  return `TABLE(EXTERN('${JSON.stringify(source)}', '{"type":"json"}')) EXTEND (${columns})`;
}

const inline = (rows, columns = COLUMNS) => extern({ type: 'inline', data: jsonLines(rows) }, columns);
const selectFrom = (table) => `SELECT TIME_PARSE("time") AS __time, page, added FROM ${table}`;
const insert = (rows) => `INSERT INTO edits ${selectFrom(inline(rows))} PARTITIONED BY DAY`;
const days = (from, to) => `__time >= TIMESTAMP '2024-03-0${from}' AND __time < TIMESTAMP '2024-03-0${to}'`;
const valuesOf = async (druid, query) => (await druid.sql(query)).map(Object.values);
const added = async (druid) => (await valuesOf(druid, 'SELECT added FROM edits ORDER BY 1')).flat();

describe('INSERT and REPLACE', () => {
  test('INSERT creates a datasource and then adds to it', async () => {
    const druid = await open();
    const summary = { taskId: expect.stringMatching(/^query-/), dataSource: 'edits', rows: 3, badRows: 0, segments: 2 };
    expect(await druid.sql(insert(EDITS))).toEqual([summary]);
    await druid.sql(insert(EDITS.slice(2)));
    expect(await druid.sql('SELECT * FROM edits')).toEqual([
      { __time: '2024-03-01T01:00:00.000Z', page: 'Oak', added: 3 },
      { __time: '2024-03-01T02:00:00.000Z', page: 'Elm', added: 10 },
      { __time: '2024-03-02T03:00:00.000Z', page: 'Oak', added: 4 },
      { __time: '2024-03-02T03:00:00.000Z', page: 'Oak', added: 4 },
    ]);
  });

  test('OVERWRITE WHERE replaces exactly the days that it names', async () => {
    const day = fc.integer({ min: 1, max: 6 });
    const rowOn = (n, added) => ({ time: `2024-03-0${n}T12:00:00Z`, page: 'Oak', added });
    const druid = await open();
    const replaces = fc.property(fc.array(day, { minLength: 1 }), day, day, async (old, a, b) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b) + 1];
      const first = selectFrom(inline(old.map((n) => rowOn(n, n))));
      await druid.sql(`REPLACE INTO edits OVERWRITE ALL ${first} PARTITIONED BY MONTH`);
      const second = selectFrom(inline([rowOn(from, 99)]));
      await druid.sql(`REPLACE INTO edits OVERWRITE WHERE ${days(from, to)} ${second} PARTITIONED BY 'P1D'`);
      expect(await added(druid)).toEqual([...old.filter((n) => n < from || n >= to).sort(), 99]);
    });
    await fc.assert(replaces, { seed: 6, numRuns: 10 });
  });

  test('OVERWRITE WHERE is in the time zone of the statement', async () => {
    const druid = await open({}, EDITS);
    const hour = `NOT (__time < TIMESTAMP '2024-03-01 02:00:00' OR TIMESTAMP '2024-03-01 03:00:00' <= __time)`;
    const nothing = 'SELECT * FROM edits WHERE added < 0 PARTITIONED BY HOUR';
    await druid.sql(`SET sqlTimeZone = 'Europe/Paris'; REPLACE INTO edits OVERWRITE WHERE ${hour} ${nothing}`);
    expect(await added(druid)).toEqual([4, 10]);
  });

  test('a table goes to one chunk for all time, and back to days', async () => {
    const druid = await open({}, EDITS);
    await druid.sql('REPLACE INTO edits OVERWRITE ALL SELECT * FROM edits PARTITIONED BY ALL TIME');
    await druid.sql('REPLACE INTO edits OVERWRITE ALL SELECT * FROM edits WHERE added > 4 PARTITIONED BY DAY');
    expect(await added(druid)).toEqual([10]);
    await druid.sql(insert(EDITS.slice(2)));
    expect(await added(druid)).toEqual([4, 10]);
  });

  test('CLUSTERED BY sorts by its columns, and cuts the segments of a REPLACE at their values', async () => {
    const druid = await open();
    const rows = ['d', 'a', 'c', 'b'].map((page, added) => ({ time: '2024-03-01', added, page }));
    const select = `SELECT TIME_PARSE("time") AS __time, added, page FROM ${inline(rows)}`;
    await druid.sql(`SET rowsPerSegment = 2; REPLACE INTO t OVERWRITE ALL ${select} PARTITIONED BY DAY CLUSTERED BY 3`);
    expect((await valuesOf(druid, 'SELECT * FROM t')).map((row) => row.slice(1).join())).toEqual([
      'a,1',
      'b,3',
      'c,2',
      'd,0',
    ]);
    const specs = (await druid.sql('SELECT shard_spec FROM sys.segments')).map((row) => JSON.parse(row.shard_spec));
    expect(specs).toMatchObject([
      { type: 'range', start: null, end: ['c'] },
      { type: 'range', start: ['c'], end: null },
    ]);
  });

  test.each([
    ['INSERT INTO edits SELECT * FROM edits', 'requires a PARTITIONED BY'],
    ['REPLACE INTO edits SELECT * FROM edits PARTITIONED BY DAY', 'add OVERWRITE ALL'],
    ['INSERT INTO edits (a) SELECT * FROM edits PARTITIONED BY DAY', 'column list'],
    ['INSERT INTO sys.tasks SELECT * FROM edits PARTITIONED BY DAY', 'not a Druid datasource'],
    ['INSERT INTO edits SELECT * FROM edits ORDER BY page PARTITIONED BY DAY', 'use CLUSTERED BY'],
    ['INSERT INTO edits SELECT * FROM edits LIMIT 1 PARTITIONED BY DAY', 'need PARTITIONED BY ALL'],
    ["INSERT INTO edits SELECT * FROM edits PARTITIONED BY 'PT7H'", 'Invalid granularity'],
    ['INSERT INTO edits SELECT * FROM edits PARTITIONED BY DAY CLUSTERED BY pgae', 'pgae'],
    ['INSERT INTO edits SELECT __time, added + 1 FROM edits PARTITIONED BY DAY', 'column 2 is not'],
    ['INSERT INTO edits SELECT __time, page, added AS page FROM edits PARTITIONED BY DAY', 'more than once'],
    ['INSERT INTO edits SELECT page FROM edits PARTITIONED BY DAY', 'no column __time'],
    ['INSERT INTO edits SELECT page AS __time FROM edits PARTITIONED BY DAY', 'use TIME_PARSE'],
    ['INSERT INTO edits SELECT __time, ARRAY[page] AS page FROM edits PARTITIONED BY DAY', 'ARRAY_TO_MV'],
    [
      `REPLACE INTO edits OVERWRITE WHERE ${days(1, 2)} SELECT * FROM edits PARTITIONED BY DAY`,
      'InsertTimeOutOfBounds',
    ],
    [`REPLACE INTO edits OVERWRITE WHERE ${days(1, 3)} SELECT * FROM edits PARTITIONED BY MONTH`, 'not aligned'],
    [`REPLACE INTO edits OVERWRITE WHERE ${days(3, 1)} SELECT * FROM edits PARTITIONED BY DAY`, 'no time intervals'],
    ["REPLACE INTO edits OVERWRITE WHERE page = 'Oak' SELECT * FROM edits PARTITIONED BY DAY", 'only supports'],
    [insert([...EDITS, { time: 'soon' }]), 'InsertTimeNull'],
    [insert([...EDITS, '{oops']), 'inline data, line 4'],
    [insert([{ ...EDITS[0], added: 'many' }]), 'the field "added" holds "many"'],
    [`SET sqlOuterLimit = 1; ${insert(EDITS)}`, 'sqlOuterLimit'],
    [
      'SET failOnEmptyInsert = TRUE; INSERT INTO edits SELECT * FROM edits WHERE added < 0 PARTITIONED BY DAY',
      'InsertCannotBeEmpty',
    ],
    ["INSERT INTO EXTERN(local(exportPath => 'x')) AS CSV SELECT 1", 'not supported by mini-druid'],
  ])('refuses %s, and changes nothing', async (statement, message) => {
    const druid = await open({}, EDITS);
    await expect(druid.sql(statement)).rejects.toThrow(message);
    expect(await added(druid)).toEqual([3, 4, 10]);
  });

  test('maxParseExceptions lets bad rows pass, and they are counted', async () => {
    const druid = await open();
    const statement = insert([...EDITS, '{oops', { ...EDITS[0], added: 'many' }]);
    await expect(druid.sql(`SET maxParseExceptions = 1; ${statement}`)).rejects.toThrow('TooManyWarnings');
    expect(await druid.sql(`SET maxParseExceptions = 2; ${statement}`)).toMatchObject([{ rows: 4, badRows: 2 }]);
  });
});

describe('stored types', () => {
  const typesOf = (druid, table) =>
    valuesOf(druid, `SELECT COLUMN_NAME, DATA_TYPE FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = '${table}'`);
  const daily = `INSERT INTO daily SELECT FLOOR(__time TO DAY) AS __time, COUNT(*) AS n, AVG(added) AS mean,
    APPROX_COUNT_DISTINCT(page) AS pages, APPROX_COUNT_DISTINCT_DS_HLL(page) AS hll, LATEST(page) AS newest,
    STRING_AGG(DISTINCT page, ',') AS names FROM edits GROUP BY 1 HAVING APPROX_COUNT_DISTINCT(page) > 0 PARTITIONED BY DAY`;
  const totals = (table) =>
    `SELECT SUM(n), APPROX_COUNT_DISTINCT(pages), APPROX_COUNT_DISTINCT_DS_HLL(hll), LATEST(newest) FROM ${table}`;

  test('a rollup stores states that can be aggregated further, and copied', async () => {
    const druid = await open({}, EDITS);
    await druid.sql(daily, [], ROLLUP);
    await druid.sql('INSERT INTO copied SELECT * FROM daily PARTITIONED BY YEAR');
    expect(await valuesOf(druid, totals('daily'))).toEqual([[3, 2, 2, 'Oak']]);
    expect(await valuesOf(druid, totals('copied'))).toEqual([[3, 2, 2, 'Oak']]);
    expect(await valuesOf(druid, 'SELECT mean, names FROM daily')).toEqual([
      [6.5, 'Elm,Oak'],
      [4, 'Oak'],
    ]);
    const analysisTypes = ['rollup', 'aggregators', 'queryGranularity'];
    const query = {
      queryType: 'segmentMetadata',
      dataSource: 'daily',
      intervals: ALL_TIME,
      merge: true,
      analysisTypes,
    };
    expect(await druid.query(query)).toMatchObject([
      {
        rollup: true,
        queryGranularity: 'DAY',
        aggregators: { n: { type: 'longSum' }, pages: { type: 'hyperUnique' } },
      },
    ]);
  });

  test('by default the finished values are stored', async () => {
    const druid = await open({}, EDITS);
    await druid.sql(daily);
    expect(await valuesOf(druid, 'SELECT pages, hll, newest FROM daily')).toEqual([
      [2, 2, 'Elm'],
      [1, 1, 'Oak'],
    ]);
  });

  test('arrayIngestMode chooses between an array and a multi-value string', async () => {
    const druid = await open();
    const select = `SELECT * FROM ${inline([{ tags: ['b', 'a'] }], 'tags VARCHAR ARRAY')} PARTITIONED BY ALL`;
    await druid.sql(`INSERT INTO arrays ${select}`);
    await druid.sql(`SET arrayIngestMode = 'mvd'; INSERT INTO lists ${select}`);
    expect(await typesOf(druid, 'arrays')).toContainEqual(['tags', 'ARRAY']);
    expect(await typesOf(druid, 'lists')).toContainEqual(['tags', 'VARCHAR']);
    expect(await druid.sql('SELECT * FROM lists')).toEqual([{ __time: '1970-01-01T00:00:00.000Z', tags: ['b', 'a'] }]);
    const grouped = 'INSERT INTO t SELECT tags FROM lists GROUP BY 1 PARTITIONED BY ALL';
    await expect(druid.sql(grouped, [], ROLLUP)).rejects.toThrow('multi-value dimension [tags]');
  });
});

describe('table functions', () => {
  test('LOCALFILES and INLINE read the declared columns, with parameters as arguments', async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'a.csv'), 'name,count\n007,9007199254740993\n');
    const druid = await open();
    const files = `LOCALFILES(baseDir => ?, "filter" => ?, format => 'csv', skipHeaderRows => 1)`;
    const query = `SELECT * FROM TABLE(${files}) (k VARCHAR, n BIGINT)`;
    expect(await druid.sql(query, [folder, '*.csv'])).toEqual([{ k: '007', n: 9007199254740993n }]);
    await expect(druid.sql(query, [folder, '*.cvs'])).rejects.toThrow('no file');
    const lines = `INLINE(data => ARRAY['2024-03-01|a', '5|b'], format => 'tsv', delimiter => '|')`;
    expect(await valuesOf(druid, `SELECT * FROM TABLE(${lines}) (__time BIGINT, k VARCHAR)`)).toEqual([
      ['2024-03-01T00:00:00.000Z', 'a'],
      ['1970-01-01T00:00:00.005Z', 'b'],
    ]);
  });

  test('a subquery may read input too, and removeNullBytes cleans it', async () => {
    const druid = await open({}, EDITS);
    const wanted = inline([{ page: 'E\0lm', added: 'unused' }]);
    const select = `SELECT * FROM edits WHERE page IN (SELECT page FROM ${wanted})`;
    await druid.sql(`SET removeNullBytes = TRUE; REPLACE INTO edits OVERWRITE ALL ${select} PARTITIONED BY DAY`);
    expect(await added(druid)).toEqual([10]);
  });

  test('HTTP fetches once, and its password stays out of the history', async () => {
    const logins = [];
    const origin = createServer((request, response) => {
      logins.push(request.headers.authorization);
      response.end(jsonLines(EDITS));
    });
    await new Promise((resolve) => origin.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void origin.close());
    const { druid, get } = await serve();
    const uri = `http://127.0.0.1:${origin.address().port}/edits.json`;
    const table = `TABLE(HTTP(uris => ARRAY['${uri}'], userName => 'ann', password => 'sesame', format => 'json'))`;
    const [{ taskId }] = await druid.sql(`INSERT INTO edits ${selectFrom(`${table} (${COLUMNS})`)} PARTITIONED BY DAY`);
    expect(await added(druid)).toEqual([3, 4, 10]);
    expect(logins).toEqual([`Basic ${btoa('ann:sesame')}`]);
    const { text } = await get(`${TASKS}/task/${taskId}`);
    expect(text).toContain(uri);
    expect(text).not.toContain('sesame');
  });
});

test.each([
  ['{"type":"csv","columns":["time","page"]}', 'time,page', '"time" VARCHAR', /InsertTimeNull.*looks like a header/],
  ['{"type":"csv","columns":["time","n"]}', 'time,n', '"time" VARCHAR, n BIGINT', /looks like a header/],
  ['{"type":"csv","findColumnsFromHeader":true}', 'time;n\n2024;1', '"time" VARCHAR', /"time": check .* delimiter/],
])('a format that misdescribes its input is named as the cause (%#)', async (format, data, columns, message) => {
  const druid = await open();
  const statement = `INSERT INTO edits SELECT TIME_PARSE("time") AS __time, * FROM TABLE(EXTERN(?, ?)) EXTEND (${columns}) PARTITIONED BY DAY`;
  await expect(druid.sql(statement, [JSON.stringify({ type: 'inline', data }), format])).rejects.toThrow(message);
});

describe('over HTTP', () => {
  test('a statement is a task, and only the task endpoints take it', async () => {
    const { druid, post, get, untilEnded } = await serve();
    const { status, json } = await post('/druid/v2/sql/task', { query: insert(EDITS), context: { sqlQueryId: 'a' } });
    expect([status, json]).toEqual([202, { taskId: 'query-a', state: 'RUNNING' }]);
    expect(await untilEnded('query-a')).toMatchObject({
      type: 'query_controller',
      dataSource: 'edits',
      status: 'SUCCESS',
    });
    expect((await get(`${TASKS}/task/query-a/reports`)).json.miniDruid.payload.report.rows.stored).toBe(3);
    for (const query of [insert(EDITS), selectFrom(inline(EDITS))]) {
      expect(await post('/druid/v2/sql', { query })).toMatchObject({
        status: 400,
        text: expect.stringContaining('sql/task'),
      });
    }
    expect((await post('/druid/v2/sql/task', { query: insert(EDITS).replace(', page', ', pgae') })).status).toBe(400);
    expect(await added(druid)).toEqual([3, 4, 10]);
  });

  test('a statement reads only below the input roots', async () => {
    const [allowed, other] = [temporaryFolder(), temporaryFolder()];
    const { post, untilEnded } = await serve({ listen: { inputRoots: [allowed] } });
    const read = async (folder) => {
      writeFileSync(join(folder, 'edits.json'), jsonLines(EDITS));
      const query = selectFrom(extern({ type: 'local', files: [join(folder, 'edits.json')] }));
      return untilEnded((await post('/druid/v2/sql/task', { query })).json.taskId);
    };
    expect(await read(allowed)).toMatchObject({ status: 'SUCCESS' });
    expect(await read(other)).toMatchObject({ status: 'FAILED', errorMsg: expect.stringContaining('--input-root') });
  });

  test('the statements API gives the status and the results of a SELECT', async () => {
    const { post, get, send, untilEnded } = await serve({ rows: EDITS, strict: true });
    const query = 'SELECT __time, added * 1.0 AS x FROM edits ORDER BY added DESC LIMIT 1';
    expect((await post(STATEMENTS, { query })).json.errorMessage).toContain('executionMode');
    const { queryId, schema } = (await post(STATEMENTS, { query, context: ASYNC })).json;
    expect(schema[0]).toEqual({ name: '__time', type: 'TIMESTAMP', nativeType: 'LONG' });
    await untilEnded(queryId);
    const time = Date.parse(EDITS[1].time);
    const path = `${STATEMENTS}/${queryId}`;
    expect((await get(path)).json).toMatchObject({
      state: 'SUCCESS',
      result: { numTotalRows: 1, sampleRecords: [[time, 10]] },
    });
    expect((await get(`${path}/results`)).text).toBe(`[{"__time":${time},"x":10.0}]\n`);
    expect(await get(`${path}/results?resultFormat=csv&filename=top.csv&page=0`)).toMatchObject({
      text: `${time},10.0\n\n`,
      headers: { 'content-disposition': 'attachment; filename="top.csv"' },
    });
    expect((await get(`${path}/results?page=1`)).status).toBe(400);
    expect((await get(`${TASKS}/task/${queryId}/reports`)).json.multiStageQuery.payload.results.results).toEqual([
      [time, 10],
    ]);
    expect((await send('DELETE', path)).status).toBe(200);
    expect((await get(`${STATEMENTS}/nothing`)).status).toBe(404);
  });

  test('a failed statement names its fault', async () => {
    const { post, get, untilEnded } = await serve();
    const { queryId } = (await post(STATEMENTS, { query: insert([{ time: 'soon' }]), context: ASYNC })).json;
    await untilEnded(queryId);
    const { json } = await get(`${STATEMENTS}/${queryId}`);
    expect(json).toMatchObject({ state: 'FAILED', errorDetails: { errorCode: 'InsertTimeNull' } });
    expect((await get(`${STATEMENTS}/${queryId}/results`)).status).toBe(400);
  });
});

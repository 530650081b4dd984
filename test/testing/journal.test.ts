import { expect, test } from 'vitest';
import { EDITS, inlineSpec, SCAN, TOP_PAGES, taskSpec } from '../database/support.js';
import { serve, TASKS } from '../server/support.js';

const JOURNAL = '/mini-druid/v1/journal';
const SQL = '/druid/v2/sql';

async function served(options = {}) {
  const server = await serve({ rows: EDITS, ...options });
  await server.send('DELETE', JOURNAL);
  return { ...server, journal: async (filter = '') => (await server.get(`${JOURNAL}?${filter}`)).json };
}

test('lists the requests to Druid, oldest first, and not its own', async () => {
  const { get, post, journal } = await served();
  await post('/druid/v2/?pretty', TOP_PAGES, { 'content-type': 'text/plain' });
  await post(SQL, { query: 'SELECT nope FROM edits' });
  await get('/druid/coordinator/v1/datasources/a%20b+c');
  await journal();
  await get('/favicon.ico');
  const entries = await journal();
  expect(entries[0]).toEqual({
    id: expect.any(Number),
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    source: 'http',
    method: 'POST',
    path: '/druid/v2',
    parameters: { pretty: '' },
    status: 200,
    duration: expect.any(Number),
    kind: 'native',
    queryType: 'topN',
    dataSources: ['edits'],
    body: TOP_PAGES,
    error: null,
    warnings: [{ code: 'content-type', message: expect.stringContaining('text/plain') }],
    faults: [],
  });
  expect(entries.slice(1)).toMatchObject([
    { id: entries[0].id + 1, kind: 'sql', status: 400, dataSources: ['edits'], error: expect.stringContaining('nope') },
    { kind: 'metadata', method: 'GET', status: 204, dataSources: ['a b+c'], body: null },
  ]);
});

test('filters, continues after an id, and clears', async () => {
  const { get, post, send, journal } = await served();
  await post('/druid/v2', TOP_PAGES);
  await post('/druid/v2', { ...SCAN, dataSource: 'other' });
  await post(SQL, 'SELECT 1 FROM missing', { 'content-type': 'text/plain' });
  await post(`${TASKS}/task`, inlineSpec(EDITS, 'other'));
  await get('/status/health');
  const ids = (await journal()).map(({ id }) => id);
  const places = async (filter) => (await journal(filter)).map(({ id }) => ids.indexOf(id));
  expect(await places('dataSource=other')).toEqual([1, 3]);
  expect(await places('queryType=topN')).toEqual([0]);
  expect(await places('kind=status')).toEqual([4]);
  expect(await places('status=400&dataSource=missing')).toEqual([2]);
  expect(await places('route=POST+/druid/v2/*')).toEqual([0, 1, 2]);
  expect(await places('route=/druid/v2/&limit=1')).toEqual([1]);
  expect(await places(`after=${ids[2]}`)).toEqual([3, 4]);
  expect((await journal('datasource=other')).errorMessage).toContain('did you mean "dataSource"?');

  expect((await send('DELETE', JOURNAL)).status).toBe(204);
  await get('/status');
  expect(await journal()).toMatchObject([{ id: ids[4] + 1 }]);
});

test.each([
  [{ query: 'WITH a AS (SELECT * FROM a), b AS (SELECT * FROM a) SELECT * FROM b, druid.c, sys.tasks' }, ['a', 'c']],
  [{ query: "SELECT * FROM TABLE(APPEND('a', 'b')) WHERE x IN (SELECT y FROM c)" }, ['a', 'b', 'c']],
  [{ query: 'INSERT INTO a SELECT * FROM b PARTITIONED BY ALL' }, ['a', 'b']],
  [{ query: 'SELECT FROM' }, []],
  [{ dataSource: { type: 'union', dataSources: ['a', { type: 'table', name: 'b' }] } }, ['a', 'b']],
  [{ dataSource: { type: 'join', left: 'a', right: { type: 'query', query: { dataSource: 'b' } } } }, ['a', 'b']],
])('finds the datasources of %j', async (body, dataSources) => {
  const { post, journal } = await served();
  await post(body.query ? SQL : '/druid/v2', body);
  expect(await journal()).toMatchObject([{ dataSources }]);
});

test('shows no secret, wherever a request has it', async () => {
  const { post, get } = await serve({ listen: { credentials: 'admin:hunter2' } });
  const authorization = `Basic ${Buffer.from('admin:hunter2').toString('base64')}`;
  const source = { type: 'http', uris: ['http://u:hunter2@127.0.0.1/a'], httpAuthenticationPassword: 'hunter2' };
  const extern = `SELECT * FROM TABLE(EXTERN('${JSON.stringify(source)}', '{"type":"json"}')) EXTEND (a VARCHAR)`;
  const requests = [
    [`${TASKS}/task?token=hunter2`, { spec: taskSpec(source).spec, type: 'nothing' }],
    [`${TASKS}/task`, JSON.stringify(taskSpec(source)).slice(0, -1)],
    [SQL, { query: extern, context: { password: 'hunter2' } }],
    [SQL, { query: extern.slice(0, extern.indexOf("', '")) }],
    [SQL, { query: 'SELECT * FROM TABLE(EXTERN(?, ?))', parameters: [{ type: 'VARCHAR', value: 'hunter2' }] }],
    [SQL, '{"query": "SELECT 1", "context": {"password": "hunter2"'],
    [SQL, { query: 'SELECT token FROM edits' }],
  ];
  for (const [path, body] of requests) await post(path, body, { authorization });
  await get('/status', { authorization: authorization.replace('Y', 'Z') });
  const { text, json } = await get(JOURNAL, { authorization });
  expect(text).not.toMatch(new RegExp(`hunter2|${authorization.slice(7)}`));
  expect(json).toHaveLength(requests.length + 1);
  expect(json.slice(-2)).toMatchObject([{ body: { query: 'SELECT token FROM edits' } }, { status: 401 }]);
  expect((await get(JOURNAL)).status).toBe(401);
});

test('lists the calls of the library as the requests that they stand for', async () => {
  const { druid } = await served();
  const query = { ...TOP_PAGES };
  const answered = druid.query(query);
  query.threshold = 99;
  await answered;
  await druid.load('other', EDITS);
  await expect(druid.sql('SELECT nope FROM edits WHERE added = ?', [1.5])).rejects.toThrow('nope');
  for await (const _ of druid.stream(SCAN)) break;
  expect(await druid.journal.list()).toMatchObject([
    { source: 'library', path: '/druid/v2', status: 200, body: TOP_PAGES },
    { kind: 'task', dataSources: ['other'] },
    { kind: 'sql', status: 400, body: { parameters: [1.5] } },
    { queryType: 'scan', status: 200 },
  ]);
});

test('keeps only the latest entries, and only the start of a long body', async () => {
  const { druid } = await served();
  const values = Array.from({ length: 5000 }, String);
  for (let count = 0; count < 1010; count++) await druid.query({}).catch(() => {});
  await druid.query({ ...SCAN, filter: { type: 'in', dimension: 'page', values } });
  const entries = await druid.journal.list();
  expect(entries).toHaveLength(1000);
  expect(entries[999].body.filter.values).toEqual([...values.slice(0, 1000), '<not kept>']);
});

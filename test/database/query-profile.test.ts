import { expect, test } from 'vitest';
import { serve } from '../server/support.js';
import { EDITS, inlineSpec, open, SCAN, TOP_PAGES } from './support.js';

const nodesOf = (nodes) => nodes.flatMap((node) => [node, ...nodesOf(node.inputs)]);
/** From the top down. Projections, which change no count, are left out. */
const rowsOf = ({ plans }) =>
  nodesOf(plans)
    .filter(({ node }) => node !== 'project')
    .map(({ node, rows }) => `${node} ${rows}`);

const BIG_EDITS = 'SELECT page, SUM(added) FROM edits WHERE added > ? GROUP BY 1 ORDER BY 2 DESC LIMIT 1';

test('counts the rows that each node gives, and shares out the time', async () => {
  const druid = await open({}, [...EDITS, { time: '2024-03-03', page: 'Oak', added: 5 }]);
  const profile = await druid.profile(BIG_EDITS, [3]);
  expect(rowsOf(profile)).toEqual(['limit 1', 'sort 1', 'aggregate 2', 'unnest 3', 'filter 3', 'scan 4']);
  expect(profile).toMatchObject({ rowsScanned: 4, segmentsScanned: 3, segmentsSkipped: 0 });
  const times = nodesOf(profile.plans).map(({ millis }) => millis);
  expect(Math.min(...times)).toBeGreaterThanOrEqual(0);
  const ofNodes = times.reduce((sum, millis) => sum + millis);
  expect(ofNodes).toBeGreaterThan(0);
  expect(ofNodes).toBeLessThan(profile.millis);
});

test.each([
  [{ ...TOP_PAGES, intervals: ['2024-03-02/P1D'] }, 1, 1, 1],
  [{ ...TOP_PAGES, intervals: ['2024-03-01T02/PT1H'] }, 1, 1, 1],
  [{ ...TOP_PAGES, intervals: ['2020/2021'] }, 0, 0, 2],
  [{ ...TOP_PAGES, dataSource: 'absent' }, 0, 0, 0],
  [SCAN, 3, 2, 0],
  ["SELECT COUNT(*) FROM edits WHERE __time < TIMESTAMP '2024-03-02'", 2, 1, 1],
  ["SELECT page FROM edits WHERE __time < TIMESTAMP '2020-01-01'", 0, 0, 2],
])('tells what %j scans and skips', async (query, rowsScanned, segmentsScanned, segmentsSkipped) => {
  const druid = await open({}, EDITS);
  expect(await druid.profile(query)).toMatchObject({ rowsScanned, segmentsScanned, segmentsSkipped });
});

test('counts the values of the filtered rows that a grouping splits', async () => {
  const druid = await open({}, [...EDITS, { time: '2024-03-03', page: ['Ash', 'Fir', 'Yew'], added: 5 }]);
  expect(rowsOf(await druid.profile(BIG_EDITS, [3])).slice(2)).toEqual([
    'aggregate 5',
    'unnest 5',
    'filter 3',
    'scan 4',
  ]);
});

test('adds up the files of a datasource, and has the left side of a join first', async () => {
  const druid = await open({}, EDITS);
  await druid.ingest(inlineSpec([{ time: '2024-04-01', page: 'Oak', added: 1 }]));
  await druid.ingest(inlineSpec([EDITS[0]], 'trees'));
  const profile = await druid.profile('SELECT SUM(e.added) FROM edits e JOIN trees t ON e.page = t.page');
  expect(rowsOf(profile)).toEqual(['aggregate 1', 'join 3', 'scan 4', 'scan 1']);
  expect(profile).toMatchObject({ rowsScanned: 5, segmentsScanned: 4 });
});

test('profiles over HTTP, and neither writes nor reads files', async () => {
  const { post, druid } = await serve({ rows: EDITS });
  const profile = (...args) => post('/mini-druid/v1/profile', ...args);
  const parameters = [{ type: 'BIGINT', value: 3 }];
  expect(rowsOf((await profile({ query: BIG_EDITS, parameters })).json)).toContain('filter 2');
  expect(rowsOf((await profile(TOP_PAGES)).json)).toContain('aggregate 2');
  expect((await profile('SELECT * FROM edits', { 'content-type': 'text/plain' })).json.rowsScanned).toBe(3);

  const insert = 'INSERT INTO copy SELECT * FROM edits PARTITIONED BY DAY';
  await expect(druid.profile(insert)).rejects.toThrow('has no profile');
  const extern = `SELECT * FROM TABLE(EXTERN('{"type":"local","files":["package.json"]}', '{"type":"json"}')) (a VARCHAR)`;
  for (const body of [{ query: insert }, { query: extern }, { queryType: 'topM' }, []]) {
    expect((await profile(body)).status).toBe(400);
  }
});

test('stops when it is cancelled', async () => {
  const druid = await open({}, EDITS);
  const signal = AbortSignal.abort();
  await expect(druid.profile(TOP_PAGES, [], { signal })).rejects.toMatchObject({ category: 'CANCELED' });
});

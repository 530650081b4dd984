import { expect, test } from 'vitest';
import { serve } from '../server/support.js';
import { CSV, DAY, DAY_ONE, folderWith, jsonLines, nativeTask } from './support.js';

const SAMPLER = '/druid/indexer/v1/sampler';

test('each row shows its input and what became of it, and nothing is stored', async () => {
  const rows = [
    { t: '2024-01-01T01:00', a: 'x', n: 1 },
    { t: '2024-01-01T02:00', a: 'x', n: 2 },
    'bad',
    { t: 'zz', a: 'y' },
    { t: '2024-01-02', a: ['z', 'b'], n: 'q' },
    { t: '2024-01-02', a: 'filtered' },
    { t: '2024-01-03', a: 'w', d: 1.5 },
  ];
  const task = nativeTask(jsonLines(rows), {
    dimensions: { dimensions: ['a'], useSchemaDiscovery: true },
    metrics: [{ type: 'longSum', name: 's', fieldName: 'n' }],
    granularity: { queryGranularity: 'day', rollup: true },
    schema: {
      transformSpec: { filter: { type: 'not', field: { type: 'selector', dimension: 'a', value: 'filtered' } } },
    },
  });
  const { post, get } = await serve();
  const failure = (text) => ({ unparseable: true, error: expect.stringContaining(text) });
  const dimension = (type, name) => ({
    type,
    name,
    multiValueHandling: 'SORTED_ARRAY',
    createBitmapIndex: type !== 'double',
  });
  expect((await post(SAMPLER, task)).json).toEqual({
    numRowsRead: 6,
    numRowsIndexed: 3,
    logicalDimensions: [dimension('string', 'a'), dimension('double', 'd')],
    physicalDimensions: [dimension('string', 'a'), dimension('auto', 'd')],
    logicalSegmentSchema: Object.entries({ __time: 'LONG', a: 'STRING', d: 'DOUBLE', s: 'LONG' }).map(
      ([name, type]) => ({ name, type }),
    ),
    data: [
      { input: rows[0], parsed: { __time: DAY_ONE, a: 'x', d: null, s: 3 } },
      failure('line 3: Invalid JSON'),
      { input: rows[3], ...failure('"zz"') },
      { input: rows[4], parsed: { __time: DAY_ONE + DAY, a: ['b', 'z'], d: null, s: null }, ...failure('"q"') },
      { input: rows[6], parsed: { __time: DAY_ONE + 2 * DAY, a: 'w', d: 1.5, s: null } },
    ],
  });
  expect((await get('/druid/v2/datasources')).json).toEqual([]);
});

test('numRows counts across files, and what follows is not read', async () => {
  const baseDir = folderWith({ 'a.csv': 't,k\n1,\n2,b', 'b.csv': 't,k\n3,c\n4,d', 'c.csv.gz': 'damaged' });
  const { post } = await serve({ listen: { inputRoots: [baseDir] } });
  const task = nativeTask({ type: 'local', baseDir, filter: '*' }, { format: CSV });
  const { json } = await post(SAMPLER, { ...task, samplerConfig: { numRows: 3 } });
  expect(json.data.map(({ input }) => input)).toEqual([
    { t: '1', k: null },
    { t: '2', k: 'b' },
    { t: '3', k: 'c' },
  ]);
  expect((await post(SAMPLER, { ...task, samplerConfig: { numRows: 5001 } })).status).toBe(400);
  expect((await post(SAMPLER, { ...task, samplerConfig: { numRows: 0 } })).json.data).toEqual([]);
});

test('with no dataSchema, the rows show their input', async () => {
  const { post } = await serve();
  const { ioConfig } = nativeTask('{"k":1}').spec;
  const { json } = await post(SAMPLER, { type: 'index', spec: { ioConfig } });
  expect(json).toMatchObject({ numRowsRead: 1, numRowsIndexed: 0, data: [{ input: { k: 1 }, unparseable: true }] });
});

test('a sample reads only below the input roots', async () => {
  const baseDir = folderWith({ 'a.json': '{"t":1}' });
  const { status, text } = await (await serve()).post(SAMPLER, nativeTask({ type: 'local', baseDir, filter: '*' }));
  expect([status, text]).toEqual([403, expect.stringContaining('--input-root')]);
});

test('the rows of an array on one line are told apart', async () => {
  const rows = [
    { t: 1, a: 'x' },
    { t: 'zz', a: 'y' },
    { t: 3, a: 'z' },
  ];
  const { post } = await serve();
  const { data } = (await post(SAMPLER, nativeTask(JSON.stringify(rows), { dimensions: ['a'] }))).json;
  expect(data.map(({ input, parsed }) => [input, parsed?.a])).toEqual([
    [rows[0], 'x'],
    [rows[1], undefined],
    [rows[2], 'z'],
  ]);
});

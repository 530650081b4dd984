/** How the console turns responses into tables and charts. Its views are tested in a browser, in test/integration. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chartShapeOf, linesOf } from '../../console/results/chart-data.js';
import { sortRows } from '../../console/results/sort.js';
import { tableOfNative } from '../../console/results/table.js';
import { prettyJson } from '../../console/ui/format.js';
import { MiniDruid } from '../../src/index.js';

const [DAY_1, DAY_2] = ['2024-03-01T00:00:00.000Z', '2024-03-02T00:00:00.000Z'];
const aggregations = [{ type: 'longSum', name: 'n', fieldName: 'added' }];
const scan = { queryType: 'scan', columns: ['__time', 'added'], limit: 1 };

test.each([
  [
    { queryType: 'timeseries', granularity: 'day', aggregations },
    'timestamp TIMESTAMP, n LONG',
    [
      [DAY_1, 5],
      [DAY_2, 4],
    ],
  ],
  [
    { queryType: 'topN', granularity: 'all', dimension: 'page', metric: 'n', threshold: 1, aggregations },
    'page STRING, n LONG',
    [['Oak', 6]],
  ],
  [
    { queryType: 'groupBy', granularity: 'day', dimensions: ['page'], aggregations },
    'timestamp TIMESTAMP, page STRING, n LONG',
    [
      [DAY_1, 'Elm', 3],
      [DAY_1, 'Oak', 2],
      [DAY_2, 'Oak', 4],
    ],
  ],
  [
    { queryType: 'groupBy', granularity: 'all', dimensions: ['page'], aggregations, context: { resultAsArray: true } },
    '0 STRING, 1 LONG',
    [
      ['Elm', 3],
      ['Oak', 6],
    ],
  ],
  [scan, '__time TIMESTAMP, added LONG', [[DAY_1, 3]]],
  [{ ...scan, resultFormat: 'compactedList' }, '__time TIMESTAMP, added LONG', [[DAY_1, 3]]],
  [
    { queryType: 'search', query: { type: 'contains', value: 'oak' } },
    'dimension STRING, value STRING, count LONG',
    [['page', 'Oak', 2]],
  ],
])('makes a table of %j', async (fields, heading, rows) => {
  await using druid = await MiniDruid.open();
  await druid.load('t', [
    { time: DAY_1, page: 'Elm', added: 3 },
    { time: DAY_1, page: 'Oak', added: 2 },
    { time: DAY_2, page: 'Oak', added: 4 },
  ]);
  const query = { dataSource: 't', intervals: ['2024-03-01/2024-03-03'], ...fields };
  const table = tableOfNative(query, await druid.query(query));
  expect(table.columns.map(({ name, type }) => `${name} ${type}`).join(', ')).toBe(heading);
  expect(table.rows).toEqual(rows);
});

const tableOf = (types, rows) => ({ columns: types.map((type, index) => ({ name: `c${index}`, type })), rows });

test.each([
  [
    ['TIMESTAMP', 'BIGINT'],
    [
      [DAY_1, 1],
      [DAY_2, 2],
    ],
    { time: 0, labels: [], measures: [1] },
  ],
  [
    ['TIMESTAMP', 'VARCHAR', 'DOUBLE'],
    [
      [DAY_1, 'a', 1],
      [DAY_1, 'b', 2],
    ],
    { labels: [1], measures: [2] },
  ],
  [['BIGINT', 'BIGINT'], [[23, 1]], { labels: [0], measures: [1] }],
  [['VARCHAR'], [['a']], undefined],
])('chooses a chart for %j', (types, rows, shape) => {
  expect(chartShapeOf(tableOf(types, rows))).toEqual(shape);
});

test('draws a line for each label, in the order of time, and says when it sums', () => {
  const rows = [
    [DAY_2, 'a', 1],
    [DAY_1, 'b', 5],
    [DAY_1, 'a', 2],
    [DAY_1, 'b', 4],
  ];
  const table = tableOf(['TIMESTAMP', 'VARCHAR', 'BIGINT'], rows);
  expect(linesOf(table, chartShapeOf(table), 0, [2])).toEqual({
    times: [Date.parse(DAY_1), Date.parse(DAY_2)],
    lines: [
      { label: 'b', values: [9, null] },
      { label: 'a', values: [2, 1] },
    ],
    lineCount: 2,
    isSummed: true,
  });
});

test('sorts longs exactly, with null first', () => {
  const rows = [[2n ** 60n + 1n], [10], [null], [2n ** 60n], [9]];
  expect(sortRows(rows, { column: 0, direction: 'ascending' }).flat()).toEqual([
    null,
    9,
    10,
    2n ** 60n,
    2n ** 60n + 1n,
  ]);
});

test('lays out JSON without changing it', async () => {
  const keepsValue = (text) => JSON.stringify(JSON.parse(prettyJson(JSON.parse(text)))) === text;
  await fc.assert(fc.property(fc.json(), keepsValue), { seed: 1 });
});

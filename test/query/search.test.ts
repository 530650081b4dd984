import { expect, test } from 'vitest';
import { ALL_TIME } from '../database/support.js';
import { openVisits } from './visits.js';

async function search(fields) {
  const druid = await openVisits();
  const entries = await druid.query({ queryType: 'search', dataSource: 'visits', intervals: ALL_TIME, ...fields });
  return entries.map(({ timestamp, result }) => [
    timestamp,
    ...result.map(({ dimension, value, count }) => `${dimension} ${JSON.stringify(value)} ${count}`),
  ]);
}

const START = '2024-01-01T00:00:00.000Z';

test.each([
  [
    'every dimension, by value and then by name',
    { query: { type: 'regex', pattern: '^[3bxX]' } },
    ['n "3" 2', 'page "X" 1', 'user "b" 1', 'page "x" 1'],
  ],
  [
    'a row counts once for a value that it repeats, and an empty list is null',
    { searchDimensions: ['tags'] },
    ['tags null 2', 'tags "p" 2', 'tags "q" 1', 'tags "r" 1'],
  ],
  [
    'a missing column gives nothing, nor does a segment in which it is all null',
    { searchDimensions: ['page', 'absent'] },
    ['page "" 1', 'page "X" 1', 'page "x" 1'],
  ],
  [
    'numbers are searched as text, whatever the output type',
    { searchDimensions: [{ type: 'default', dimension: 'total', outputType: 'LONG' }] },
    ['total null 1', 'total "1.0" 1', 'total "3.0" 2'],
  ],
  [
    'values are matched after extraction',
    {
      searchDimensions: [{ type: 'extraction', dimension: 'page', outputName: 'up', extractionFn: { type: 'upper' } }],
      query: { type: 'contains', value: 'X', caseSensitive: true },
    },
    ['up "X" 2'],
  ],
  [
    'a virtual column and a filter',
    {
      searchDimensions: ['twice'],
      virtualColumns: [{ type: 'expression', name: 'twice', expression: 'concat(page, page)' }],
      filter: { type: 'selector', dimension: 'tags', value: 'p' },
    },
    ['twice "XX" 1', 'twice "xx" 1'],
  ],
  [
    'the limit is filled a dimension at a time, and then sorted',
    { searchDimensions: ['user', 'page'], intervals: ['2024-01-01/P1D'], limit: 3, sort: { type: 'strlen' } },
    ['page "" 1', 'user "b" 1', 'user "é😀" 1'],
  ],
  ['no hit', { query: { type: 'contains', value: 'nowhere' } }, []],
])('%s', async (_, fields, hits) => {
  expect(await search(fields)).toEqual([[START, ...hits]]);
});

test('segments in one bucket merge, and a lone one keeps its own start', async () => {
  const granularity = { type: 'period', period: 'P1W', timeZone: 'Asia/Tokyo' };
  expect(await search({ searchDimensions: ['page'], granularity })).toEqual([
    ['2024-01-01T00:00:00.000+09:00', 'page "" 1', 'page "X" 1', 'page "x" 1'],
    ['2024-01-20T00:00:00.000Z'],
  ]);
});

test('a finer granularity leaves each segment whole, with a limit of its own', async () => {
  expect(await search({ searchDimensions: ['user', 'page'], granularity: 'minute', limit: 2 })).toEqual([
    [START, 'user "b" 1', 'user "é😀" 1'],
    ['2024-01-02T00:00:00.000Z', 'page "X" 1'],
    ['2024-01-20T00:00:00.000Z', 'user "c" 1'],
  ]);
});

test('an unknown datasource has no entry', async () => {
  expect(await search({ dataSource: 'absent' })).toEqual([]);
});

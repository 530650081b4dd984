import { expect, test } from 'vitest';
import { ALL_TIME, DAY, load, nativeTask, scan } from './support.js';

/** A segment for each list of JSON values, in the `auto` field `v`. */
function loadDays(days: string[][]) {
  const lines = days.flatMap((values, day) => values.map((value, row) => `{"t":${day * DAY + row},"v":${value}}`));
  return load(nativeTask(lines.join('\n'), { dimensions: [{ type: 'auto', name: 'v' }] }));
}

test('an auto column has a type in each segment', async () => {
  const days = [
    [['9007199254740993', 'null'], 'LONG', [9007199254740993n, null]],
    [['2', '0.5'], 'DOUBLE', [2, 0.5]],
    [['null'], 'STRING', [null]],
    [['"a"', '1'], 'STRING', ['a', 1]],
    [['[]'], 'ARRAY<LONG>', [[]]],
    [['["a"]', '2'], 'ARRAY<STRING>', [['a'], 2]],
    [['{"x":1}', '2'], 'COMPLEX<json>', [{ x: 1 }, 2]],
    [['7'], 'LONG', [7]],
  ] as const;
  const { druid, report } = await loadDays(days.map(([given]) => [...given]));
  const batches = await scan(druid, ['v']);
  expect(batches.map(({ rowSignature, events }) => [rowSignature[0].type, events.flat()])).toEqual(
    days.map(([, type, values]) => [type, values]),
  );
  expect(report.segments).toEqual(batches.map(({ segmentId }) => segmentId));
});

test('a query reads each segment in its own type', async () => {
  const { druid } = await loadDays([['3'], ['3', '0.5'], ['5']]);
  const aggregations = [{ type: 'doubleSum', name: 'halves', expression: 'v / 2' }];
  const query = { queryType: 'timeseries', dataSource: 'd', intervals: ALL_TIME, granularity: 'all', aggregations };
  expect((await druid.query(query))[0].result).toEqual({ halves: 1 + 1.5 + 0.25 + 2 });
});

test('a topN refuses a column of arrays, even where no row passes', async () => {
  const { druid } = await loadDays([['["a"]', '[]']]);
  const ranking = { dimension: 'v', metric: { type: 'dimension' }, threshold: 1 };
  const query = { queryType: 'topN', dataSource: 'd', intervals: ALL_TIME, granularity: 'all', ...ranking };
  for (const filter of [null, { type: 'null', column: 'v' }]) {
    await expect(druid.query({ ...query, filter })).rejects.toThrow(
      '"v" is ARRAY<STRING>, and a topN cannot rank arrays',
    );
  }
});

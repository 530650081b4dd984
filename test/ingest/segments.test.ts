import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  DAY,
  DAY_ONE,
  folderWith,
  HOUR,
  hadoopTask,
  jsonLines,
  load,
  nativeTask,
  open,
  scan,
  storedRows,
} from './support.js';

const onDays = (k, ...days) => jsonLines(days.map((day) => ({ t: DAY_ONE + day * DAY, k })));
const rowCounts = async (druid) => (await scan(druid)).map(({ events }) => events.length);

test('rollup gives the groups that a plain loop finds, in order', async () => {
  const record = fc.record({
    t: fc.integer({ min: -DAY, max: DAY }),
    k: fc.constantFrom(null, '', 'a', 'b'),
    x: fc.constantFrom(null, -1.5, 0, 2),
    n: fc.integer(),
  });
  const options = {
    dimensions: ['k', { type: 'double', name: 'x' }],
    metrics: [
      { type: 'count', name: 'count' },
      { type: 'longSum', name: 'sum', fieldName: 'n' },
    ],
    granularity: { rollup: true, queryGranularity: 'six_hour' },
  };
  const nullsFirst = (a, b) => Number(b === null) - Number(a === null) || Number(a > b) - Number(a < b);
  await fc.assert(
    fc.property(fc.array(record, { minLength: 1, maxLength: 200, size: 'max' }), async (records) => {
      const groups = new Map();
      for (const { t, k, x, n } of records) {
        const key = [Math.floor(t / (6 * HOUR)) * 6 * HOUR, k, x];
        const [, , , count, sum] = groups.get(JSON.stringify(key)) ?? [...key, 0, 0];
        groups.set(JSON.stringify(key), [...key, count + 1, sum + n]);
      }
      const expected = [...groups.values()].sort(
        (a, b) => a[0] - b[0] || nullsFirst(a[1], b[1]) || nullsFirst(a[2], b[2]),
      );
      const { rows, report } = await load(nativeTask(jsonLines(records), options));
      expect(rows).toEqual(expected);
      expect(report.rows).toMatchObject({ stored: groups.size, rolledUp: records.length - groups.size });
    }),
    { seed: 7, numRuns: 30 },
  );
});

test('a multi-value cell rolls up as a whole, and the granularity "all" means the start of the segment', async () => {
  const text = jsonLines([['b', 'a'], ['a', 'b'], 'a'].map((k, hour) => ({ t: DAY_ONE + (hour + 1) * HOUR, k })));
  const options = {
    metrics: [{ type: 'count', name: 'count' }],
    granularity: { rollup: true, queryGranularity: 'all' },
  };
  expect((await load(nativeTask(text, options))).rows).toEqual([
    [DAY_ONE, 'a', 1],
    [DAY_ONE, ['a', 'b'], 2],
  ]);
});

describe('a second load', () => {
  const keys = async (druid) => (await storedRows(druid, ['k'])).flat();

  test('replaces the time chunks that it has rows for, and says so', async () => {
    const { druid, report: first } = await load(
      nativeTask(onDays('old', 0, 1, 2), { granularity: { segmentGranularity: 'month' } }),
    );
    const { replaced } = await druid.ingest(nativeTask(onDays('new', 1)));
    expect(await keys(druid)).toEqual(['old', 'new', 'old']);
    expect(replaced).toEqual([
      { segment: first.segments[0], interval: '2024-01-02T00:00:00.000Z/2024-01-03T00:00:00.000Z' },
    ]);
  });

  test('appends to the chunk that is there, whatever its granularity', async () => {
    const { druid, report: first } = await load(
      nativeTask(onDays('old', 0), { granularity: { segmentGranularity: 'month' } }),
    );
    const { segments, replaced } = await druid.ingest(nativeTask(onDays('new', 5), { io: { appendToExisting: true } }));
    expect({ segments, replaced }).toEqual({ segments: [`${first.segments[0]}_1`], replaced: [] });
    expect(await keys(druid)).toEqual(['old', 'new']);
  });

  test('appends beside finer chunks without hiding them', async () => {
    const { druid } = await load(nativeTask(onDays('old', 1)));
    const options = { io: { appendToExisting: true }, granularity: { segmentGranularity: 'year' } };
    const { segments } = await druid.ingest(nativeTask(onDays('new', 0, 1, 40), options));
    expect(segments.map((id) => id.match(/\d\d-\d\d(?=T00:00:00.000Z)/g).slice(0, 2))).toEqual([
      ['01-01', '01-02'],
      ['01-02', '01-03'],
      ['02-01', '03-01'],
    ]);
    expect(await keys(druid)).toEqual(['new', 'old', 'new', 'new']);
  });

  test('under the same explicit version does not store the rows twice', async () => {
    const tuning = { version: '2020-01-01T00:00:00.000Z', useExplicitVersion: true };
    const task = hadoopTask(folderWith({ 'a.json': onDays('a', 0) }), {}, tuning);
    const { druid } = await load(task);
    const { segments } = await druid.ingest(task);
    expect(segments).toEqual(['d_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z_2020-01-01T00:00:00.000Z']);
    expect(await keys(druid)).toEqual(['a']);
  });
});

describe('partitions', () => {
  const text = jsonLines(
    Array.from({ length: 100 }, (_, n) => ({ t: DAY_ONE + n, k: `k${n % 10}😀`, n: n % 3 || null })),
  );

  test('dynamic ones hold at most maxRowsPerSegment', async () => {
    const { druid } = await load(nativeTask(text, { tuning: { maxRowsPerSegment: 40 } }));
    expect(await rowCounts(druid)).toEqual([40, 40, 20]);
  });

  // The counts are those of Apache Druid 33.
  test.each([
    [{ numShards: 3 }, [35, 38, 27]],
    [{ numShards: 3, partitionDimensions: ['k'] }, [50, 40, 10]],
    [{ targetRowsPerSegment: 30 }, [18, 27, 26, 29]],
  ])("hashed by %j are Druid's", async (partitionsSpec, counts) => {
    const druid = await open();
    await druid.ingest({
      ...nativeTask(text, { tuning: { forceGuaranteedRollup: true, partitionsSpec } }),
      type: 'index',
    });
    expect(await rowCounts(druid)).toEqual(counts);
  });
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALL_TIME, open } from '../database/support.js';
import { openVisits, visitsSpec } from './visits.js';

const SELECT = { queryType: 'select', dataSource: 'visits', intervals: ALL_TIME, pagingSpec: { threshold: 3 } };

test('a page crosses segments, and has every column by default', async () => {
  const druid = await openVisits();
  const [first, second] = await druid.query({
    queryType: 'segmentMetadata',
    dataSource: 'visits',
    intervals: ALL_TIME,
  });
  const [{ timestamp, result }] = await druid.query(SELECT);
  expect(timestamp).toBe('2024-01-01T01:00:00.000Z');
  expect(result).toMatchObject({ dimensions: ['page', 'tags', 'n', 'user'], metrics: ['total'] });
  expect(result.pagingIdentifiers).toEqual({ [first.id]: 1, [second.id]: 0 });
  expect(result.events[0]).toEqual({
    segmentId: first.id,
    offset: 0,
    event: { timestamp, page: 'x', tags: ['p', 'p', 'q'], n: 1, user: 'é😀', total: 1 },
  });
});

test('each bucket has its own page, and extraction applies to each value', async () => {
  const druid = await openVisits();
  const dimensions = [{ type: 'extraction', dimension: 'tags', outputName: 'up', extractionFn: { type: 'upper' } }];
  const pages = await druid.query({ ...SELECT, dimensions, granularity: 'day', pagingSpec: { threshold: 1 } });
  expect(pages.map(({ timestamp, result }) => [timestamp, ...result.events.map(({ event }) => event.up)])).toEqual([
    ['2024-01-01T00:00:00.000Z', ['P', 'P', 'Q']],
    ['2024-01-02T00:00:00.000Z', 'P'],
    ['2024-01-20T00:00:00.000Z', [null, 'R']],
  ]);
});

test('paging gives each passing row once and in order, across days and shards', async () => {
  const rows = Array.from({ length: 30 }, (_, n) => ({ t: n * 3 * 3_600_000, page: `p${n % 7}`, n }));
  const druid = await open();
  const partitionsSpec = { type: 'hashed', numShards: 3 };
  await druid.ingest(visitsSpec(rows, {}, { type: 'index_parallel', forceGuaranteedRollup: true, partitionsSpec }));
  const filter = { type: 'not', field: { type: 'selector', dimension: 'page', value: 'p3' } };
  const passing = rows.filter(({ page }) => page !== 'p3').map(({ n }) => n);

  const readsAll = async (threshold, descending, fromNext) => {
    const step = fromNext ? 0 : descending ? -1 : 1;
    const seen = [];
    let pagingIdentifiers = {};
    while (seen.length <= passing.length) {
      const pagingSpec = { threshold, fromNext, pagingIdentifiers };
      const [{ result }] = await druid.query({ ...SELECT, filter, descending, pagingSpec });
      if (result.events.length === 0) break;
      seen.push(...result.events.map(({ event }) => event.n));
      pagingIdentifiers = Object.fromEntries(
        Object.entries(result.pagingIdentifiers).map(([id, at]) => [id, at + step]),
      );
    }
    expect(seen).toEqual(descending ? passing.toReversed() : passing);
  };
  const property = fc.property(fc.integer({ min: 1, max: 12 }), fc.boolean(), fc.boolean(), readsAll);
  await fc.assert(property, { seed: 1, numRuns: 16 });
});

test('an identifier of data that has been replaced is refused', async () => {
  const druid = await openVisits();
  const [{ result }] = await druid.query(SELECT);
  await druid.ingest(visitsSpec([{ t: '2024-01-01', page: 'new' }]));
  const pagingSpec = { threshold: 3, pagingIdentifiers: result.pagingIdentifiers };
  await expect(druid.query({ ...SELECT, pagingSpec })).rejects.toThrow(/pagingIdentifiers: the query reads no segment/);
});

test('it is not portable', async () => {
  const druid = await openVisits({ strict: true });
  await expect(druid.query(SELECT)).rejects.toThrow(/select-query/);
});

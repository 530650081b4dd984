/** Grafana's Druid plugin builds queries with go-druid, which gives every object its type. */
import { expect, test } from 'vitest';
import { dayOf, EDITS, groups, mostAdded, serveClient, sum, TABLE } from '../support.js';
import { sender } from './support.js';

const send = sender((await serveClient()).url);
const PANEL = {
  dataSource: { type: 'table', name: TABLE },
  intervals: { type: 'intervals', intervals: ['2025-01-01T00:00:00.000Z/2025-01-04T00:00:00.000Z'] },
  context: {},
};
const ask = async (query) => (await send('/druid/v2', { ...PANEL, ...query })).body;
const aggregations = [{ type: 'longSum', name: 'added', fieldName: 'added' }];
const channel = { type: 'default', dimension: 'channel', outputName: 'channel', outputType: 'STRING' };
const DAYS = groups(EDITS, dayOf).map(([day, rows]) => [day, sum(rows, 'added')]);

test('the health check', async () => {
  const { body } = await send('/status');
  expect(body.version).toMatch(/^3\d\.\d+\.\d+$/);
  expect(body.modules).toBeInstanceOf(Array);
  for (const name of ['maxMemory', 'totalMemory', 'freeMemory', 'usedMemory', 'directMemory']) {
    expect(body.memory[name], name).toSatisfy(Number.isInteger);
  }
  expect((await send('/status/health')).body).toBe(true);
  expect((await send('/status/selfDiscovered/status')).body).toEqual({ selfDiscovered: true });
  expect((await send('/status/properties')).body).toMatchObject({ 'druid.service': expect.any(String) });
});

test('timeseries, whose grand total has no timestamp', async () => {
  const granularity = { type: 'duration', duration: 86_400_000, origin: '1970-01-01T00:00:00Z' };
  const rows = await ask({ queryType: 'timeseries', granularity, aggregations, context: { grandTotal: true } });
  expect(rows.map(({ timestamp, result }) => [timestamp, result.added])).toEqual([
    ...DAYS,
    [null, sum(EDITS, 'added')],
  ]);
});

test('topN and groupBy', async () => {
  const shared = { granularity: 'all', aggregations };
  const metric = { type: 'numeric', metric: 'added' };
  const [{ result }] = await ask({ ...shared, queryType: 'topN', dimension: channel, metric, threshold: 3 });
  expect(result).toEqual(mostAdded(EDITS, 'channel', 3));

  const columns = [{ dimension: 'added', direction: 'descending', dimensionOrder: 'numeric' }];
  const limitSpec = { type: 'default', limit: 3, columns };
  const rows = await ask({ ...shared, queryType: 'groupBy', dimensions: [channel], limitSpec });
  expect(rows.map(({ event }) => event)).toEqual(result);
});

test('scan, of which it reads only the first batch', async () => {
  const columns = ['__time', 'added'];
  const [batch] = await ask({ queryType: 'scan', columns, resultFormat: 'compactedList', order: 'none' });
  expect(batch.columns).toEqual(columns);
  // A batch is a segment's rows.
  const [, rows] = groups(EDITS, dayOf)[0];
  expect(batch.events).toEqual(rows.map(({ time, added }) => [Date.parse(time), added]));
});

test('search', async () => {
  const query = { type: 'insensitive_contains', value: 'DE.' };
  const [{ result }] = await ask({ queryType: 'search', granularity: 'all', searchDimensions: [channel], query });
  const count = EDITS.filter((row) => row.channel === '#de.wikipedia').length;
  expect(result).toEqual([{ dimension: 'channel', value: '#de.wikipedia', count }]);
});

test('the three metadata queries', async () => {
  const maxTime = EDITS.at(-1).time;
  expect(await ask({ queryType: 'timeBoundary', bound: 'maxTime' })).toEqual([
    { timestamp: maxTime, result: { maxTime } },
  ]);
  const [{ result }] = await ask({ queryType: 'dataSourceMetadata' });
  expect(result).toEqual({ maxIngestedEventTime: maxTime });
  const toInclude = { type: 'list', columns: ['channel'] };
  const segments = await ask({ queryType: 'segmentMetadata', toInclude, analysisTypes: ['cardinality'] });
  expect(segments.map(({ columns }) => columns.channel.cardinality)).toEqual(
    groups(EDITS, dayOf).map(([, rows]) => new Set(rows.map((row) => row.channel)).size),
  );
});

test('SQL, as arrays under a header', async () => {
  const { body } = await send('/druid/v2/sql', {
    queryType: 'sql',
    query: `SELECT TIME_FLOOR(__time, 'P1D') AS "time", SUM(added) AS added FROM ${TABLE}
      WHERE __time >= MILLIS_TO_TIMESTAMP(${Date.parse('2025-01-02')}) GROUP BY 1`,
    resultFormat: 'array',
    header: true,
    context: {},
  });
  expect(body).toEqual([['time', 'added'], ...DAYS.slice(1)]);
});

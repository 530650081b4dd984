import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  ALL_TIME,
  columnTypes,
  DAY_ONE,
  fileSource,
  HOUR,
  jsonLines,
  nativeTask,
  open,
  storedRows,
} from '../ingest/support.js';
import { compactTask, daily, days, manage, YEAR } from './support.js';

const APPEND = { appendToExisting: true };
const STORED_TIME = { timestampSpec: { column: '__time', format: 'millis' } };
const stored = (fields = {}) => ({ type: 'druid', dataSource: 'd', interval: YEAR, ...fields });
const intervalsOf = (segments) => segments.map(({ interval }) => interval.replaceAll('T00:00:00.000Z', ''));

test('compaction keeps every value and type', async () => {
  const dimensions = [
    's',
    { type: 'string', name: 'tags', multiValueHandling: 'ARRAY' },
    { type: 'long', name: 'n' },
    { type: 'float', name: 'f' },
    { type: 'auto', name: 'list', castToType: 'ARRAY<LONG>' },
    { type: 'json', name: 'nested' },
  ];
  const row = fc.record(
    {
      t: fc.integer({ min: 0, max: 71 }).map((hour) => DAY_ONE + hour * HOUR),
      s: fc.string(),
      tags: fc.array(fc.constantFrom('x', 'y', 'z'), { minLength: 1, maxLength: 3 }),
      n: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String),
      f: fc.constantFrom(0.1, -3, 1e20),
      list: fc.array(fc.nat(9), { maxLength: 3 }),
      nested: fc.record({ x: fc.nat(3) }),
    },
    { requiredKeys: ['t', 'nested'] },
  );
  const loads = fc.array(fc.array(row, { minLength: 1 }), { minLength: 1, maxLength: 3 });
  const property = fc.property(loads, fc.constantFrom(null, 'hour', 'month'), async (batches, segmentGranularity) => {
    const druid = await open();
    for (const rows of batches) await druid.ingest(nativeTask(jsonLines(rows), { dimensions, io: APPEND }));
    const state = async () => [
      await columnTypes(druid),
      (await storedRows(druid)).map((values) => fc.stringify(values)).sort(),
    ];
    const before = await state();
    await druid.ingest(compactTask({ granularitySpec: { segmentGranularity } }));
    expect(await state()).toEqual(before);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('compaction merges every kind of metric as one load would', async () => {
  const metric = (type, fieldName) => ({ type, name: type, fieldName });
  const metrics = [
    { type: 'count', name: 'count' },
    ...['longSum', 'doubleMax', 'longLast', 'doubleFirst', 'quantilesDoublesSketch', 'variance'].map((type) =>
      metric(type, 'n'),
    ),
    ...['hyperUnique', 'thetaSketch', 'HLLSketchBuild', 'stringFirst'].map((type) => metric(type, 'user')),
  ];
  const rows = [3, 1, 4, 8].map((n, hour) => ({ t: DAY_ONE + hour * HOUR, a: 'x', user: `user ${n % 2}`, n }));
  const options = { dimensions: ['a'], metrics, granularity: { rollup: true, queryGranularity: 'day' }, io: APPEND };
  const combiners = { count: 'longSum', HLLSketchBuild: 'HLLSketchMerge' };
  const aggregations = metrics.map(({ type, name }) => ({ type: combiners[type] ?? type, name, fieldName: name }));
  const query = { queryType: 'timeseries', dataSource: 'd', intervals: ALL_TIME, granularity: 'all', aggregations };

  const [whole, pieces] = [await open(), await open()];
  await whole.ingest(nativeTask(jsonLines(rows), options));
  for (const part of [rows.slice(0, 2), rows.slice(2)]) await pieces.ingest(nativeTask(jsonLines(part), options));
  expect((await pieces.ingest(compactTask())).rows).toMatchObject({ read: 2, stored: 1, rolledUp: 1 });
  const result = await pieces.query(query);
  expect(result).toEqual(await whole.query(query));
  expect(result[0].result).toMatchObject({ count: 4, longSum: 16, longLast: 8, doubleFirst: 3, thetaSketch: 2 });
});

test('each chunk keeps its interval and its schema, and is compacted whole', async () => {
  const { druid, segments, values } = await manage(
    daily([
      [1, 'x'],
      [1, 'x'],
    ]),
  );
  const inOslo = { type: 'period', period: 'P1D', timeZone: 'Europe/Oslo' };
  const rolledUp = { granularity: { rollup: true, segmentGranularity: inOslo }, io: APPEND };
  await druid.ingest(daily([[5, 'y']], rolledUp));
  await druid.ingest(daily([[5, 'y']], rolledUp));
  await druid.ingest(compactTask({ interval: '2024-01-01T12/2024-01-05T01' }));
  expect(intervalsOf(await segments())).toEqual([days(1, 2), '2024-01-04T23:00:00.000Z/2024-01-05T23:00:00.000Z']);
  expect(await values()).toEqual(['x', 'x', 'y']);
});

test('a filter empties a chunk only with dropExisting', async () => {
  const { druid, values } = await manage();
  const transformSpec = { filter: { type: 'selector', dimension: 'a', value: 'beech' } };
  await druid.ingest(compactTask({ transformSpec }));
  expect(await values()).toHaveLength(3);
  const ioConfig = { inputSpec: { type: 'interval', interval: days(1, 3) }, dropExisting: true };
  await druid.ingest({ type: 'compact', dataSource: 'd', ioConfig, transformSpec });
  expect(await values()).toEqual(['beech', 'cedar']);
});

test('a compaction that could lose rows is refused', async () => {
  const { druid, segments } = await manage();
  const [first, second, third] = (await segments()).map(({ identifier }) => identifier);
  const ofSegments = (ids) => ({
    type: 'compact',
    dataSource: 'd',
    ioConfig: { inputSpec: { type: 'segments', segments: ids } },
  });
  await expect(druid.ingest(ofSegments([first, third]))).rejects.toThrow(`${second} lies among them`);
  await expect(druid.ingest(compactTask({ interval: days(1, 2), segmentGranularity: 'month' }))).rejects.toThrow(
    'not aligned',
  );
  await expect(druid.ingest(compactTask({ interval: '2000/2001' }))).rejects.toThrow('No segments found');
  expect((await druid.ingest(ofSegments([first, second]))).replaced).toHaveLength(2);
});

test('a column with different types is compacted to one that holds them all', async () => {
  const { druid, values } = await manage(daily([[1, 'x']]));
  await druid.ingest(daily([[2, 7]], { dimensions: [{ type: 'long', name: 'a' }] }));
  await druid.ingest(compactTask({ segmentGranularity: 'year' }));
  expect(await values()).toEqual(['x', '7']);
});

test('reindexing filters and transforms stored rows, and combines them with others', async () => {
  const { druid, values } = await manage();
  const filter = { type: 'not', field: { type: 'selector', dimension: 'a', value: 'aspen' } };
  const delegates = [stored({ filter }), { type: 'inline', data: jsonLines([{ __time: DAY_ONE, a: 'alder' }]) }];
  const transformSpec = { transforms: [{ type: 'expression', name: 'a', expression: 'upper(a)' }] };
  await druid.ingest(nativeTask({ type: 'combining', delegates }, { schema: { ...STORED_TIME, transformSpec } }));
  expect(await values()).toEqual(['ALDER', 'BEECH', 'CEDAR']);
});

test('reindexing can take the time from another column', async () => {
  const { druid } = await manage(
    daily([
      [1, '2024-02-01'],
      [2, 'never'],
    ]),
  );
  const task = (tuning) =>
    nativeTask(stored(), { format: null, schema: { dataSource: 'e', timestampSpec: { column: 'a' } }, tuning });
  await expect(druid.ingest(task({}))).rejects.toThrow('the datasource d, line 2: the field "a" holds "never"');
  expect((await druid.ingest(task({ maxParseExceptions: 1 }))).segments).toEqual([
    expect.stringMatching(/^e_2024-02-01/),
  ]);
});

async function loadRanges(rows, partitionsSpec, granularity = {}) {
  const source = fileSource('rows.json', jsonLines(rows.map((row) => ({ t: DAY_ONE, ...row }))));
  const tuning = { forceGuaranteedRollup: true, partitionsSpec };
  const { druid, segments } = await manage(nativeTask(source, { dimensions: ['a', 'b'], granularity, tuning }));
  const sizes = await druid.sql('SELECT num_rows FROM sys.segments ORDER BY partition_num');
  return { shardSpecs: (await segments()).map(({ shardSpec }) => shardSpec), sizes: sizes.map((row) => row.num_rows) };
}

// The cuts are those that Druid 33 made.
test.each([
  [{ type: 'range', targetRowsPerSegment: 3, partitionDimensions: ['a'] }, [...'cdeh'], [3, 1, 5, 3, 4]],
  [{ type: 'single_dim', maxRowsPerSegment: 4, partitionDimension: 'a' }, [...'bdfi'], [2, 2, 6, 3, 3]],
])('%j cuts at %j', async (partitionsSpec, cuts, expectedSizes) => {
  const { shardSpecs, sizes } = await loadRanges(
    [...'kjihgfedddddcbaa'].map((a) => ({ a })),
    partitionsSpec,
  );
  const common = { type: 'single', dimension: 'a', numCorePartitions: 5 };
  expect(shardSpecs).toEqual(
    [null, ...cuts].map((start, partitionNum) => ({ ...common, start, end: cuts[partitionNum] ?? null, partitionNum })),
  );
  expect(sizes).toEqual(expectedSizes);
});

test('ranges of several dimensions are sized by the rows after rollup', async () => {
  const rows = [{}, {}, {}, {}, { b: 1 }, { a: 'x' }, { a: 'x', b: 1 }];
  const partitionsSpec = { type: 'range', targetRowsPerSegment: 2, partitionDimensions: ['a', 'b'] };
  const { shardSpecs, sizes } = await loadRanges(rows, partitionsSpec, { rollup: true });
  expect(shardSpecs[1]).toMatchObject({ type: 'range', dimensions: ['a', 'b'], start: ['x', null], end: null });
  expect(sizes).toEqual([2, 2]);
  await expect(loadRanges([{ a: ['x', 'y'] }], partitionsSpec)).rejects.toThrow('multi-value dimension "a"');
});

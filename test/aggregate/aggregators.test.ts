/** What the recorded answers cannot cover: the stats extension, large inputs, and the wording of refusals. */
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ALL_TIME, jsonLines, open } from '../database/support.js';

const DAY = 86_400_000;
const timeseries = (dataSource, aggregations, postAggregations = [], context = {}) => ({
  queryType: 'timeseries' as const,
  dataSource,
  intervals: ALL_TIME,
  granularity: 'all',
  aggregations,
  postAggregations,
  context,
});
const inline = (type: string, values: unknown[]) => ({
  type: 'inline',
  columnNames: ['x'],
  columnTypes: [type],
  rows: values.map((value) => [value]),
});
const ofX = (type: string, options = {}) => ({ type, name: type, fieldName: 'x', ...options });
const field = (fieldName: string) => ({ type: 'fieldAccess', fieldName });
const resultOf = async (druid, query) => (await druid.query(query))[0].result;

/** With metrics, the rows of each day roll up into one. */
async function load(rows: object[], metricsSpec: object[] = []) {
  const druid = await open();
  const isRolledUp = metricsSpec.length > 0;
  await druid.ingest({
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource: 'rows',
        timestampSpec: { column: 'time', format: 'millis' },
        dimensionsSpec: { dimensions: isRolledUp ? ['kind'] : [{ type: 'long', name: 'x' }] },
        metricsSpec,
        granularitySpec: { segmentGranularity: 'day', queryGranularity: 'day', rollup: isRolledUp },
      },
      ioConfig: {
        type: 'index_parallel',
        inputSource: { type: 'inline', data: jsonLines(rows) },
        inputFormat: { type: 'json' },
      },
    },
  });
  return druid;
}

describe('variance', () => {
  // The mean is 5, and the squared distances from it add up to 32.
  const VALUES = [2, 4, 4, 4, 5, 5, 7, 9];

  test('agrees with two passes over the values, even far from zero', async () => {
    const druid = await open();
    const samples = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 2, maxLength: 40 });
    const property = fc.property(samples, async (values) => {
      const mean = values.reduce((sum, value) => sum + value) / values.length;
      const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
      const source = inline('DOUBLE', [null, ...values.map((value) => value + 1e9)]);
      const { variance } = await resultOf(druid, timeseries(source, [ofX('variance')]));
      expect(variance).toBeCloseTo(squares / (values.length - 1), 4);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('is null for no values, and 0 for one', async () => {
    const druid = await open();
    const varianceOf = (values) => resultOf(druid, timeseries(inline('LONG', values), [ofX('variance')]));
    expect(await varianceOf([null])).toEqual({ variance: null });
    expect(await varianceOf([3])).toEqual({ variance: 0 });
  });

  test('survives rollup, as do the mean and an expression', async () => {
    const squares = { type: 'expression', name: 'squares', initialValue: '0', fold: '__acc + x * x' };
    const druid = await load(
      VALUES.map((x, at) => ({ time: (at % 3) * DAY, x })),
      [ofX('variance'), ofX('doubleMean'), { ...squares, fields: ['x'], combine: '__acc + squares' }],
    );
    const aggregations = [
      { type: 'varianceFold', name: 'variance', fieldName: 'variance' },
      { type: 'doubleMean', name: 'mean', fieldName: 'doubleMean' },
      { type: 'longSum', name: 'squares', fieldName: 'squares' },
    ];
    const stddev = { type: 'stddev', name: 'stddev', fieldName: 'variance', estimator: 'population' };
    expect(await resultOf(druid, timeseries('rows', aggregations, [stddev]))).toEqual({
      variance: expect.closeTo(32 / 7, 12),
      stddev: expect.closeTo(2, 12),
      mean: 5,
      squares: 232,
    });
  });

  test('is serialized as the count, the sum and the squares, and loads from that', async () => {
    const query = timeseries(inline('LONG', VALUES), [ofX('variance')], [], { finalize: false });
    const { variance: base64 } = await resultOf(await open(), query);
    const bytes = Buffer.from(base64, 'base64');
    expect([bytes.readBigInt64BE(0), bytes.readDoubleBE(8)]).toEqual([8n, 40]);
    expect(bytes.readDoubleBE(16)).toBeCloseTo(32, 12);

    const rows = [base64, '5'].map((x) => ({ time: 0, x }));
    const druid = await load(rows, [ofX('variance', { inputType: 'variance' })]);
    const { variance } = await resultOf(druid, timeseries('rows', [ofX('variance', { fieldName: 'variance' })]));
    expect(variance).toBeCloseTo(32 / 8, 12);
  });
});

test('a z-test gives the z-score and the p-value of the normal distribution', async () => {
  const [successCount1, sample1Size, successCount2, sample2Size] = [300, 500, 450, 600].map((value) => ({
    type: 'constant',
    value,
  }));
  const posts = [
    { type: 'zscore2sample', name: 'z', successCount1, sample1Size, successCount2, sample2Size },
    { type: 'pvalue2tailedZtest', name: 'p', zScore: field('z') },
    { type: 'pvalue2tailedZtest', name: 'usual', zScore: { type: 'constant', value: 1.959963984540054 } },
  ];
  // The p-value is Python's math.erfc(abs(z) / sqrt(2)).
  expect(await resultOf(await open(), timeseries(inline('LONG', [1]), [], posts))).toEqual({
    z: expect.closeTo(-0.15 / Math.sqrt(0.24 / 500 + 0.1875 / 600), 12),
    p: expect.closeTo(9.911650088819e-8, 13),
    usual: expect.closeTo(0.05, 13),
  });
});

test('sketches of many rows stay within their error bounds', async () => {
  const distinct = 20_000;
  const druid = await load(Array.from({ length: 3 * distinct }, (_, n) => ({ time: (n % 7) * DAY, x: n % distinct })));
  const aggregations = [ofX('thetaSketch', { size: 4096 }), ofX('HLLSketchBuild'), ofX('quantilesDoublesSketch')];
  const median = { type: 'quantilesDoublesSketchToQuantile', field: field('quantilesDoublesSketch'), fraction: 0.5 };
  const result = await resultOf(druid, timeseries('rows', aggregations, [{ ...median, name: 'median' }]));
  expect(result.quantilesDoublesSketch).toBe(3 * distinct);
  for (const estimate of [result.thetaSketch, result.HLLSketchBuild, 2 * result.median]) {
    expect(Math.abs(estimate / distinct - 1)).toBeLessThan(0.05);
  }
  // Few enough rows to be hashed one by one, and not from a table of the column's range.
  const values = inline('LONG', [...Array(distinct).keys()]);
  expect(await resultOf(druid, timeseries(values, aggregations.slice(0, 1)))).toEqual({
    thetaSketch: result.thetaSketch,
  });
});

test('an expression aggregator can count with hyperUnique sketches', async () => {
  const druid = await load([1, 2, 2, 3].map((x, at) => ({ time: at * DAY, x })));
  const distinct = {
    type: 'expression',
    name: 'distinct',
    fields: ['x'],
    initialValue: 'hyper_unique()',
    fold: 'hyper_unique_add(x, __acc)',
    finalize: 'hyper_unique_round_estimate(o)',
  };
  expect(await resultOf(druid, timeseries('rows', [distinct]))).toEqual({ distinct: 3 });
});

test.each([
  [[ofX('HLLSketchMerge')], [], /HLLSketchMerge cannot read a column of type LONG.*HLLSketchBuild/],
  [[ofX('singleValue', { columnType: 'LONG' })], [], /more than one row/],
  [[ofX('KllDoublesSketch')], [], /"KllDoublesSketch" is not supported/],
  [[], [{ type: 'arrayOfDoublesSketchToMeans', name: 'means' }], /"arrayOfDoublesSketchToMeans" is not supported/],
  [[], [{ type: 'thetaSketchConstant', name: 'set', value: 'no base64' }], /postAggregations\[0\].value: .*not base64/],
  [
    [ofX('longSum')],
    [{ type: 'thetaSketchEstimate', name: 'estimate', field: field('longSum') }],
    /expected a value of type COMPLEX<thetaSketch> but got LONG/,
  ],
  [
    [
      {
        type: 'expression',
        name: 'text',
        fields: ['x'],
        initialValue: "'123456789'",
        fold: 'concat(__acc, x)',
        maxSizeBytes: 15,
      },
    ],
    [],
    /maxSizeBytes: .* 16 bytes, and the most is 15/,
  ],
])('refuses %j %j', async (aggregations, postAggregations, message) => {
  const druid = await open();
  await expect(druid.query(timeseries(inline('LONG', [1, 2]), aggregations, postAggregations))).rejects.toThrow(
    message,
  );
});

/** SQL's aggregates and sketch functions. Expected values are Druid 33's, or are calculated here. */
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { inlineSpec, jsonLines, open, taskSpec } from '../database/support.js';

const ORDERS = [
  { time: '2024-03-01T01:00:00Z', shop: 'north', tags: ['a', 'b'], items: 6, price: 1.5, code: '10.5' },
  { time: '2024-03-01T02:00:00Z', shop: 'south', tags: ['b', 'c'], items: 3, price: 4, code: 'x' },
  { time: '2024-03-02T03:00:00Z', shop: 'north', tags: 'd', items: 6, price: 2.5, code: '2' },
  { time: '2024-03-03T04:00:00Z', shop: null, tags: [], items: null, price: 8, code: null },
];
const EXACT = 'SET useApproximateCountDistinct = FALSE;';

let druid: MiniDruid;

beforeAll(async () => {
  const task = taskSpec({ type: 'inline', data: jsonLines(ORDERS) }, 'orders');
  const numbers = [
    { type: 'long', name: 'items' },
    { type: 'double', name: 'price' },
  ];
  task.spec.dataSchema.dimensionsSpec.dimensions = ['shop', 'tags', 'code', ...numbers];
  druid = await MiniDruid.open();
  await druid.ingest(task);
});
afterAll(() => druid.close());

async function resultOf(expression: string, { settings = '', where = 'TRUE' } = {}) {
  const [row] = await druid.sql(`${settings} SELECT ${expression} AS answer FROM orders WHERE ${where}`);
  return row.answer;
}

describe('over every row', () => {
  test.each([
    ['COUNT(*)', 4],
    ['COUNT(tags)', 3],
    ['COUNT(DISTINCT tags)', 4],
    ['SUM(items) / 2', 7],
    ['SUM(code)', 12.5],
    ['SUM(STRLEN(tags))', 1],
    ['AVG(items) / 2', 2.5],
    ['AVG(code)', 6.25],
    ['MIN(price)', 1.5],
    ['TIMESTAMP_TO_MILLIS(MAX(__time))', Date.parse('2024-03-03T04:00:00Z')],
    ['VAR_POP(items)', 2],
    ['VARIANCE(items)', 3],
    ['STDDEV_SAMP(items)', Math.sqrt(3)],
    ['BIT_OR(items)', 7],
    ['BIT_XOR(items)', 3],
    ['BIT_XOR(shop)', 0],
    ['BIT_AND(items)', 0],
    ['EARLIEST(shop, 3)', 'nor'],
    ['LATEST(shop)', null],
    ['LATEST(shop) FILTER (WHERE items < 6)', 'south'],
    ['EARLIEST_BY(price, MILLIS_TO_TIMESTAMP(items))', 4],
    ['EARLIEST(__time)', String(Date.parse('2024-03-01T01:00:00Z'))],
    ["EARLIEST(JSON_OBJECT('shop': shop))", '{shop=north}'],
    ['ANY_VALUE(tags)', '[a, b]'],
    ['ANY_VALUE(tags, 100, FALSE)', 'a'],
    ['ARRAY_AGG(items)', [6, 3, 6, null]],
    ['ARRAY_AGG(DISTINCT items)', [null, 3, 6]],
    ['ARRAY_AGG(tags)', ['a', 'b', 'b', 'c', 'd', null]],
    ['ARRAY_AGG(DISTINCT ARRAY[items])', [[null], [3], [6]]],
    ['ARRAY_CONCAT_AGG(MV_TO_ARRAY(tags))', ['a', 'b', 'b', 'c', 'd']],
    ["STRING_AGG(price, '|')", '1.5|4.0|2.5|8.0'],
    ["LISTAGG(DISTINCT items * 2, '|')", '12|6'],
    ['APPROX_COUNT_DISTINCT_DS_HLL(tags, 10)', 4],
    ['APPROX_COUNT_DISTINCT_DS_THETA(items)', 2],
    ['APPROX_QUANTILE_DS(price, 0.5)', 2.5],
    ['HLL_SKETCH_ESTIMATE(HLL_SKETCH_UNION(DS_HLL(shop), DS_HLL(tags)), TRUE)', 6],
    ['THETA_SKETCH_ESTIMATE(THETA_SKETCH_NOT(32, DS_THETA(tags), DS_THETA(tags) FILTER (WHERE items = 3)))', 2],
    [
      'THETA_SKETCH_ESTIMATE_WITH_ERROR_BOUNDS(DS_THETA(shop), 10)',
      { estimate: 2, highBound: 2, lowBound: 2, numStdDev: 10 },
    ],
    ['DS_RANK(DS_QUANTILES_SKETCH(price), 4)', 0.75],
    ['DS_HISTOGRAM(DS_QUANTILES_SKETCH(price), 5)', [3, 1]],
  ])('%s', async (expression, expected) => {
    expect(await resultOf(expression)).toEqual(expected);
  });
});

describe('over no rows', () => {
  test.each([
    ['COUNT(DISTINCT shop)', 0],
    ['AVG(items)', null],
    ['BIT_OR(items)', null],
    ['LATEST(price)', null],
    ['ARRAY_AGG(shop)', null],
    ["STRING_AGG(shop, ',')", null],
    ['APPROX_QUANTILE_DS(price, 0.5)', Number.NaN],
  ])('%s', async (expression, expected) => {
    expect(await resultOf(expression, { where: "shop = 'west'" })).toEqual(expected);
  });
});

describe('without approximation', () => {
  test.each([
    ['COUNT(DISTINCT tags)', 4],
    ['COUNT(DISTINCT ARRAY[shop])', 3],
    ['SUM(DISTINCT items)', 9],
    ['AVG(DISTINCT items)', 4.5],
    ['MAX(DISTINCT items)', 6],
    ['BIT_XOR(DISTINCT items)', 5],
  ])('%s', async (expression, expected) => {
    expect(await resultOf(expression, { settings: EXACT })).toEqual(expected);
  });
});

describe('refuses', () => {
  test.each([
    ['SUM(DISTINCT items)', 'useApproximateCountDistinct'],
    ['SUM(*)', 'Only COUNT takes *'],
    ['SUM(__time)', 'TIMESTAMP'],
    ['MAX(shop)', 'does not support type [STRING]'],
    ['BIT_OR(price)', 'an integer'],
    ['LATEST_BY(shop, items)', 'a TIMESTAMP'],
    ['ANY_VALUE(shop, NULL)', 'argument 2 is a NULL'],
    ['ARRAY_AGG(shop ORDER BY price)', 'ORDER BY'],
    ['ARRAY_AGG(items, 32)', 'more than 32 bytes'],
    ['ARRAY_CONCAT_AGG(tags)', 'an array'],
    ['STRING_AGG(shop, code)', 'must be a literal'],
    ['DS_THETA(shop, 100)', 'size'],
    ['APPROX_QUANTILE_DS(price, 2)', 'fraction'],
    ['TDIGEST_QUANTILE(price, 0.5)', 'not supported by mini-druid'],
  ])('%s', async (expression, message) => {
    await expect(resultOf(expression)).rejects.toThrow(message);
  });

  test('LATEST over rows that have no time', async () => {
    await expect(druid.sql('SELECT LATEST(shop) FROM (SELECT shop FROM orders)')).rejects.toThrow('LATEST_BY');
  });
});

test('the size limit counts 5 bytes for the array, 9 for a number and 1 for a null, in each window frame', async () => {
  expect(await resultOf('ARRAY_AGG(items, 33)')).toHaveLength(4);
  const rows = await druid.sql(
    'SELECT ARRAY_AGG(price, 23) OVER (ORDER BY price ROWS 1 PRECEDING) AS pair FROM orders',
  );
  expect(rows.map(({ pair }) => pair)).toEqual([[1.5], [1.5, 2.5], [2.5, 4], [4, 8]]);
});

test('sqlFinalizeOuterSketches shows the estimate of a result column, and leaves inner sketches whole', async () => {
  const rows = await druid.sql(`
    SET sqlFinalizeOuterSketches = TRUE;
    SELECT DS_HLL(sketch) AS tags FROM (SELECT DS_HLL(tags) AS sketch FROM orders GROUP BY shop)`);
  expect(rows).toEqual([{ tags: 4 }]);
});

test('a sketch in an array prints as it does alone', async () => {
  const [{ sketch }] = await druid.sql('SELECT DS_THETA(shop) AS sketch FROM orders');
  const rows = await druid.sql('SELECT ARRAY_AGG(sketch) AS list FROM (SELECT DS_THETA(shop) AS sketch FROM orders)');
  expect(rows).toEqual([{ list: [sketch] }]);
});

test('gathered values agree with a calculation, however the rows fall into segments', async () => {
  const instance = await open();
  const edit = fc.record({ page: fc.constantFrom('Elm', 'Oak'), added: fc.integer({ min: -5, max: 5 }) });
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 30 }), async (edits) => {
    const dataSource = `edits${(await instance.sql('SELECT * FROM INFORMATION_SCHEMA.TABLES')).length}`;
    const rows = edits.map((row, hour) => ({ ...row, time: hour * 5 * 3_600_000 }));
    await instance.ingest(inlineSpec(rows, dataSource));
    const expected = [...new Set(edits.map(({ page }) => page))].sort().map((page) => {
      const list = edits.filter((row) => row.page === page).map(({ added }) => added);
      const set = [...new Set(list)].sort((a, b) => a - b);
      return { page, list, kinds: set, size: set.length, bits: list.reduce((a, b) => a ^ b) };
    });
    const found = await instance.sql(`${EXACT}
      SELECT page, ARRAY_AGG(added) AS list, ARRAY_AGG(DISTINCT added) AS kinds,
        COUNT(DISTINCT added) AS size, BIT_XOR(added) AS bits
      FROM ${dataSource} GROUP BY page`);
    expect(found).toEqual(expected);
  });
  await fc.assert(property, { seed: 5, numRuns: 10 });
});

test('a row of several values is aggregated alike where another file lacks their column, or has numbers in it', async () => {
  await using other = await MiniDruid.open();
  const load = (row, dimensions) => {
    const task = taskSpec({ type: 'inline', data: jsonLines([row]) }, 'orders');
    task.spec.dataSchema.dimensionsSpec.dimensions = dimensions;
    return other.ingest(task);
  };
  const ask = () => other.sql('SELECT BIT_OR(tags) AS bits, EARLIEST(tags) AS earliest FROM orders');
  const expected = [{ bits: 0, earliest: '[1, 2]' }];
  await load({ time: '2024-03-01', tags: ['1', '2'] }, ['tags']);
  expect(await ask()).toEqual(expected);
  await load({ time: '2024-03-02', shop: 'north' }, ['shop']);
  expect(await ask()).toEqual(expected);
  await load({ time: '2024-03-03', tags: 0 }, [{ type: 'long', name: 'tags' }]);
  await load({ time: '2024-03-04', tags: '0' }, ['tags']);
  expect(await ask()).toEqual(expected);
});

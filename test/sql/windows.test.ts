/** Window functions. Expected values are calculated here, or are Druid 33's. */
import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { compare, greatest, least, present, sum, tables, useDatabase } from './relational-support.js';

const { load, rowsOf, warningsOf } = useDatabase();
const column = async (call, table = 'w') => (await rowsOf(`SELECT ${call} FROM ${table} ORDER BY id`)).flat();

beforeAll(() =>
  load(
    [
      { id: 0, s: 'p', a: 1, x: 1e20, tags: ['u', 'v'] },
      { id: 1, s: 'q', a: 1, x: 1 },
      { id: 2, s: 'p', a: 2, x: 2 },
      { id: 3, s: 'p', a: 2, x: 4 },
    ],
    'w',
  ),
);

const AGGREGATES = {
  'COUNT(*)': (rows) => rows.length,
  'COUNT(b)': (rows) => present(rows.map(({ b }) => b)).length,
  'SUM(b)': (rows) => sum(rows.map(({ b }) => b)),
  'SUM(x)': (rows) => sum(rows.map(({ x }) => x)),
  'MIN(x)': (rows) => least(rows.map(({ x }) => x)),
  'MAX(b)': (rows) => greatest(rows.map(({ b }) => b)),
  'SUM(b) FILTER (WHERE x > 0)': (rows) => sum(rows.filter(({ x }) => x > 0).map(({ b }) => b)),
  'EARLIEST(id)': (rows) => least(rows.map(({ id }) => id)),
  'LATEST(id)': (rows) => greatest(rows.map(({ id }) => id)),
  'ARRAY_AGG(id)': (rows) => (rows.length > 0 ? rows.map(({ id }) => id) : null),
  'APPROX_COUNT_DISTINCT_DS_THETA(b)': (rows) => new Set(present(rows.map(({ b }) => b))).size,
};

function boundText(distance) {
  if (distance === 0) return 'CURRENT ROW';
  return `${Number.isFinite(distance) ? Math.abs(distance) : 'UNBOUNDED'} ${distance < 0 ? 'PRECEDING' : 'FOLLOWING'}`;
}

const bounds = (unit, distances) =>
  fc.record({
    unit: fc.constant(unit),
    start: fc.constantFrom(-Infinity, ...distances),
    end: fc.constantFrom(Infinity, ...distances),
  });
const frames = fc
  .oneof(
    { arbitrary: bounds('ROWS', [-3, -2, -1, 0, 1, 2, 4]), weight: 3 },
    { arbitrary: bounds('RANGE', [0]), weight: 1 },
  )
  .filter(({ start, end }) => Math.sign(start) <= Math.sign(end));

const partitionOf = (row, rows) => rows.filter(({ s }) => s === row.s).sort((p, q) => compare(p.a, q.a));

function frameOf(row, rows, { unit, start, end }) {
  const partition = partitionOf(row, rows);
  return partition.filter((other, index) => {
    const distance = unit === 'ROWS' ? index - partition.indexOf(row) : compare(other.a, row.a);
    return distance >= start && distance <= end;
  });
}

test('every aggregate over every frame agrees with a plain calculation', async () => {
  const property = fc.property(tables(30), fc.array(frames, { minLength: 4, maxLength: 4 }), async (rows, some) => {
    const table = await load(rows);
    for (const frame of some) {
      const window = `PARTITION BY s ORDER BY a ${frame.unit} BETWEEN ${boundText(frame.start)} AND ${boundText(frame.end)}`;
      const calls = Object.keys(AGGREGATES).map((call) => `${call} OVER w`);
      const expected = rows.map((row) => Object.values(AGGREGATES).map((fold) => fold(frameOf(row, rows, frame))));
      expect(await rowsOf(`SELECT ${calls} FROM ${table} WINDOW w AS (${window}) ORDER BY id`)).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

const BY_POSITION = {
  'ROW_NUMBER()': (row, rows) => rows.indexOf(row) + 1,
  'RANK()': (row, rows) => rows.findIndex(({ a }) => a === row.a) + 1,
  'DENSE_RANK()': (row, rows) => [...new Set(rows.map(({ a }) => a))].indexOf(row.a) + 1,
  'PERCENT_RANK()': (row, rows) => rows.findIndex(({ a }) => a === row.a) / (rows.length - 1 || 1),
  'CUME_DIST()': (row, rows) => (rows.findLastIndex(({ a }) => a === row.a) + 1) / rows.length,
  'NTILE(3)': (row, rows) => rows.map((_, index) => (index % 3) + 1).sort()[rows.indexOf(row)],
  'LAG(x)': (row, rows) => rows[rows.indexOf(row) - 1]?.x ?? null,
  'LEAD(b, 2, 9)': (row, rows) => (rows[rows.indexOf(row) + 2] ?? { b: 9 }).b,
  'FIRST_VALUE(x)': (_, rows) => rows[0].x,
};

test('rankings and offsets agree with a plain calculation', async () => {
  const property = fc.property(tables(30), async (rows) => {
    const calls = Object.keys(BY_POSITION).map((call) => `${call} OVER (PARTITION BY s ORDER BY a)`);
    const expected = rows.map((row) => Object.values(BY_POSITION).map((of) => of(row, partitionOf(row, rows))));
    expect(await rowsOf(`SELECT ${calls} FROM ${await load(rows)} ORDER BY id`)).toEqual(expected);
  });
  await fc.assert(property, { seed: 2, numRuns: 20 });
});

test('a sliding sum forgets a huge value that has left its frame', async () => {
  expect(await column('SUM(x) OVER (ORDER BY id ROWS 1 PRECEDING)')).toEqual([1e20, 1e20, 3, 6]);
});

test('a sum of longs wraps at 64 bits', async () => {
  const sums = await column('SUM(4611686018427387904 + id) OVER (ORDER BY id ROWS 1 PRECEDING)');
  expect(sums).toEqual([2n ** 62n, -(2n ** 63n) + 1n, -(2n ** 63n) + 3n, -(2n ** 63n) + 5n]);
});

test('frames run on from one morsel to the next', async () => {
  const digits = (name) => `(VALUES ${Array.from({ length: 42 }, (_, digit) => `(${digit})`)}) AS ${name}(d)`;
  const numbers = `SELECT p.d * 1764 + q.d * 42 + r.d AS n FROM ${['p', 'q', 'r'].map(digits)}`;
  const windows = `SELECT n, SUM(n) OVER (ORDER BY n) AS total, MIN(n) OVER (ORDER BY n ROWS 999 PRECEDING) AS low,
    COUNT(*) OVER (ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS rest FROM (${numbers})`;
  const isRight = 'total = CAST(n AS BIGINT) * (n + 1) / 2 AND low = GREATEST(0, n - 999) AND rest = 74088 - n';
  expect(await rowsOf(`SELECT COUNT(*) FROM (${windows}) WHERE ${isRight}`)).toEqual([[74_088]]);
});

test.each([
  ['LAST_VALUE(id) OVER (ORDER BY a)', [0, 1, 2, 3]],
  ['LAST_VALUE(id) OVER (PARTITION BY s)', [3, 1, 3, 3]],
  ['SUM(id) OVER (ROWS 1 PRECEDING)', [6, 6, 6, 6]],
  ['SUM(id) OVER (ORDER BY id ROWS 1 FOLLOWING)', [1, 3, 5, 3]],
  ['LAG(id, -1) OVER (ORDER BY id)', [1, 2, 3, null]],
])('as in Druid, %s', async (call, expected) => {
  expect(await column(call)).toEqual(expected);
});

test('rows come in the order of the last window that has partitions', async () => {
  const rows = await rowsOf('SELECT id, COUNT(*) OVER (PARTITION BY s), RANK() OVER (ORDER BY id DESC) FROM w');
  expect(rows.map(([id]) => id)).toEqual([3, 2, 0, 1]);
});

test('windows see groups, and no rows', async () => {
  expect(await rowsOf('SELECT s, SUM(COUNT(*)) OVER (ORDER BY s) FROM w GROUP BY s')).toEqual([
    ['p', 3],
    ['q', 4],
  ]);
  expect(await rowsOf('SELECT SUM(a) OVER (), RANK() OVER (ORDER BY s) FROM w WHERE id > 9')).toEqual([]);
});

test('QUALIFY filters by a window function', async () => {
  const latest = 'SELECT id FROM w QUALIFY ROW_NUMBER() OVER (PARTITION BY s ORDER BY id DESC) = 1';
  expect(await rowsOf(latest)).toEqual([[3], [1]]);
});

test.each([
  ['RANK() OVER ()', /needs an ORDER BY/],
  ['NTILE(0) OVER ()', /tiles is 0; give 1 or more/],
  ['LAG(id) OVER (ORDER BY id ROWS 1 PRECEDING)', /leave the frame out/],
  ['SUM(id) OVER (ORDER BY id RANGE 1 PRECEDING)', /use ROWS/],
  ['SUM(id) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW)', /cannot run from FOLLOWING to CURRENT ROW/],
  ['SUM(id) OVER nowhere', /Window 'nowhere' not found/],
  ['COUNT(DISTINCT id) OVER ()', /DISTINCT is not supported/],
  ['COUNT(*) OVER (PARTITION BY tags)', /multi value column; use UNNEST/],
])('%s is refused', async (call, message) => {
  await expect(column(call)).rejects.toThrow(message);
});

test.each(['LAG(id, 1, 0) OVER ()', 'SUM(id) FILTER (WHERE a = 1) OVER ()'])('%s is not portable', async (call) => {
  expect(await warningsOf(`SELECT ${call} FROM w`)).toEqual(['sql-feature']);
});

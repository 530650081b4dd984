/** The clauses of a query. Expected values are calculated here, or follow what Druid 33 answers. */
import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { compare, inAnyOrder, sum, tables, useDatabase } from './relational-support.js';

const { load, rowsOf, warningsOf } = useDatabase();
const firstColumn = async (sql, context = {}) => (await rowsOf(sql, context)).map(([value]) => value);

beforeAll(() =>
  load(
    [
      { id: 0, s: 'q', a: 1, b: 5 },
      { id: 1, s: 'p', a: 2, b: null },
      { id: 2, s: 'q', a: 0, b: 1 },
      { id: 3, s: null, a: 3, b: 2 },
    ],
    'e',
  ),
);

function groupsOf(rows, keys) {
  const groups = new Map();
  for (const row of rows) {
    const key = JSON.stringify(['s', 'a'].map((name) => (keys.includes(name) ? row[name] : null)));
    groups.set(key, [...(groups.get(key) ?? []), row.b]);
  }
  const totals = [...groups].map(([key, values]) => [...JSON.parse(key), sum(values)]);
  return totals.sort((p, q) => compare(p[0], q[0]) || compare(p[1], q[1]));
}

test('grouping sets come in Druid’s order, each in order of its keys', async () => {
  const property = fc.property(tables(20), async (rows) => {
    const select = `SELECT s, a, SUM(b) FROM ${await load(rows)} GROUP BY`;
    const cube = [['s', 'a'], ['s'], ['a'], []].flatMap((keys) => groupsOf(rows, keys));
    expect(await rowsOf(`${select} CUBE (s, a)`)).toEqual(cube);
    expect(await rowsOf(`${select} GROUPING SETS ((), (s), (a), (s, a))`)).toEqual(cube);
    expect(await rowsOf(`${select} CUBE (s, a) HAVING s IS NULL`)).toEqual(cube.filter(([s]) => s === null));
  });
  await fc.assert(property, { seed: 8, numRuns: 10 });
});

test('a filter above a limit, a window or a union sees the rows that they give', async () => {
  const property = fc.property(tables(20), fc.nat(8), fc.nat(3), async (rows, count, offset) => {
    const table = await load(rows);
    const passing = (some) => some.filter(({ b }) => b > 0).map(({ id }) => id);
    const ordered = rows.toSorted((p, q) => compare(q.a, p.a));
    const page = `SELECT * FROM ${table} ORDER BY a DESC LIMIT ${count} OFFSET ${offset}`;
    expect(await firstColumn(`SELECT id FROM (${page}) WHERE b > 0`)).toEqual(
      passing(ordered.slice(offset, offset + count)),
    );
    const numbered = `SELECT b, ROW_NUMBER() OVER () - 1 AS id FROM ${table}`;
    expect(await firstColumn(`SELECT id FROM (${numbered}) WHERE b > 0`)).toEqual(passing(rows));
    const union = `SELECT id, b FROM ${table} UNION ALL SELECT id, x FROM ${table}`;
    const both = [...rows, ...rows.map(({ id, x }) => ({ id, b: x }))];
    expect(await firstColumn(`SELECT id FROM (${union}) WHERE b > 0`)).toEqual(passing(both));
  });
  await fc.assert(property, { seed: 9, numRuns: 15 });
});

test('set operations agree with sets', async () => {
  const property = fc.property(tables(), async (rows) => {
    const table = await load(rows);
    const [left, right] = ['a', 'b'].map((name) => rows.map((row) => row[name]));
    const expected = {
      UNION: [...left, ...right],
      INTERSECT: left.filter((value) => right.includes(value)),
      EXCEPT: left.filter((value) => !right.includes(value)),
    };
    for (const [operator, values] of Object.entries(expected)) {
      const actual = await firstColumn(`SELECT a FROM ${table} ${operator} SELECT b FROM ${table}`);
      expect(inAnyOrder(actual)).toEqual(inAnyOrder([...new Set(values)]));
    }
  });
  await fc.assert(property, { seed: 10, numRuns: 10 });
});

test.each([
  ['SELECT a, s FROM e GROUP BY a, s', [0, 1, 2, 3]],
  ['SELECT a, s, COUNT(*) + 1 FROM e GROUP BY a, s', [3, 2, 0, 1]],
  ['SELECT s, SUM(b) FROM e GROUP BY s ORDER BY 2', ['p', null, 'q']],
  ['SELECT s, SUM(b) FROM e GROUP BY s ORDER BY 2 LIMIT 9', [null, 'q', 'p']],
  ['SELECT s, SUM(b) AS b FROM e GROUP BY s HAVING b > 5', ['q']],
  ['SELECT id FROM (SELECT id FROM e ORDER BY __time DESC) LIMIT 2', [0, 1]],
  ['(SELECT id FROM e ORDER BY __time DESC)', [3, 2, 1, 0]],
  ['SELECT DISTINCT a FROM e ORDER BY -a', [3, 2, 1, 0]],
  ['SELECT COUNT(*) FROM e WHERE id > 9', [0]],
  ['SELECT COUNT(*) FROM e WHERE id > 9 GROUP BY ROLLUP (s)', []],
  ['SELECT GROUPING(s) FROM e GROUP BY ROLLUP (s) ORDER BY GROUPING(s) DESC', [1, 0, 0, 0]],
  ["SELECT id FROM TABLE(APPEND('e', 'e')) WHERE id < 2", [0, 1, 0, 1]],
  ['SELECT * FROM (VALUES (1), (2.5), (NULL))', [1, 2.5, null]],
])('%s', async (sql, expected) => {
  expect(await firstColumn(sql)).toEqual(expected);
});

test.each([
  ['SELECT id FROM e OFFSET 1', { sqlOuterLimit: 2 }, [1, 2]],
  ['SELECT COUNT(*) FROM e WHERE id > 9', { skipEmptyBuckets: true }, []],
  ["SELECT COUNT(*) FROM e WHERE id <> 1 GROUP BY TIME_FLOOR(__time, 'PT4H')", {}, [1, 1, 1]],
  [
    "SELECT COUNT(*) FROM e WHERE id <> 1 GROUP BY TIME_FLOOR(__time, 'PT4H')",
    { skipEmptyBuckets: false },
    [1, 0, 1, 1],
  ],
  ['SELECT s FROM e GROUP BY s ORDER BY s DESC LIMIT 9', {}, ['q', 'p', null]],
  ['SELECT s FROM e GROUP BY s ORDER BY s DESC LIMIT 9', { useLexicographicTopN: true }, [null, 'q', 'p']],
  ['SELECT s FROM e GROUP BY s ORDER BY SUM(b) LIMIT 9', { useApproximateTopN: false }, ['p', null, 'q']],
])('%s with %j', async (sql, context, expected) => {
  expect(await firstColumn(sql, context)).toEqual(expected);
});

test.each([
  ['SELECT idd FROM e', /did you mean "id"\? \(line \[1], column \[8]\)/],
  ['SELECT 1 FROM ee', /'ee' not found; did you mean "e"/],
  ['SELECT s AS a FROM e GROUP BY a', /'s' is not being grouped/],
  ['SELECT s FROM e ORDER BY 2', /Ordinal 2 is out of range/],
  ['SELECT DISTINCT s FROM e ORDER BY a', /not in the select clause/],
  ['SELECT 1 FROM e WHERE COUNT(*) > 1', /illegal in the WHERE clause/],
  ['SELECT s FROM e UNION ALL SELECT s, a FROM e', /1 and 2 columns/],
  ['VALUES (1, 2), (3)', /has 1 values; give 2/],
])('%s is refused', async (sql, message) => {
  await expect(rowsOf(sql)).rejects.toThrow(message);
});

test.each([
  ['SELECT id FROM e ORDER BY a', ['scan-order']],
  ['SELECT id FROM e ORDER BY __time DESC', []],
  ['SELECT id FROM (SELECT id FROM e LIMIT 3) ORDER BY id', []],
  ['SELECT s FROM e GROUP BY s ORDER BY s NULLS LAST', ['null-order']],
  ['SELECT s FROM e UNION SELECT s FROM e', ['set-operation']],
  ['SELECT SUM(a) FROM (SELECT a FROM e UNION ALL SELECT b FROM e)', ['nested-union']],
  ['SELECT SUM(a) FROM (SELECT a FROM e UNION ALL SELECT a FROM e)', []],
  ['SELECT id FROM e GROUP BY id ORDER BY SUM(a) LIMIT 1', ['approximate-top-n']],
  ['SELECT s FROM e GROUP BY s ORDER BY SUM(a) LIMIT 1', []],
])('the warnings of %s', async (sql, expected) => {
  expect(await warningsOf(sql, { minTopNThreshold: 3 })).toEqual(expected);
});

test('EXPLAIN names every datasource, and shows a condition on time as the scan’s intervals', async () => {
  const [[plan, resources]] = await rowsOf("EXPLAIN PLAN FOR SELECT id FROM e WHERE __time < '2024-03-01 06:00:00'");
  expect(JSON.parse(resources)).toEqual([{ name: 'e', type: 'DATASOURCE' }]);
  expect(plan).toContain('"intervals":["2024-03-01T00:00:00.000Z/2024-03-01T06:00:00.000Z"]');
  expect(plan).not.toContain('"filter"');
});

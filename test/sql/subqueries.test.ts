/** Subqueries, alone and correlated. Expected values are calculated here. */
import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { equal, every, greatest, inAnyOrder, less, not, some, sum, tables, useDatabase } from './relational-support.js';

const { load, rowsOf, warningsOf } = useDatabase();

beforeAll(() =>
  load(
    [0, 1, 2, 3].map((id) => ({ id, a: id % 2, s: 'v', tags: ['u', 'v'] })),
    'q',
  ),
);

const sameS = (o, rows) => rows.filter((i) => equal(i.s, o.s));
const isRowIn = (o, rows) => some(rows.map((i) => every([equal(o.a, i.a), equal(o.b, i.b)])));

/** Each gives the value for the outer row `o`, from the rows of the table `i`. */
const CONDITIONS = {
  'o.a IN (SELECT b FROM i)': (o, rows) => some(rows.map((i) => equal(o.a, i.b))),
  'o.x NOT IN (SELECT b FROM i WHERE a = 2)': (o, rows) =>
    not(some(rows.filter((i) => i.a === 2).map((i) => equal(o.x, i.b)))),
  'o.a < ANY (SELECT x FROM i)': (o, rows) => some(rows.map((i) => less(o.a, i.x))),
  'o.a < ALL (SELECT b FROM i WHERE x > 0)': (o, rows) => every(rows.filter((i) => i.x > 0).map((i) => less(o.a, i.b))),
  '(o.a, o.b) IN (SELECT a, b FROM i)': isRowIn,
  '(o.a, o.b) NOT IN (SELECT a, b FROM i WHERE i.s = o.s)': (o, rows) => not(isRowIn(o, sameS(o, rows))),
  'o.a IN (SELECT b FROM i WHERE i.s = o.s)': (o, rows) => some(sameS(o, rows).map((i) => equal(o.a, i.b))),
  'EXISTS (SELECT 1 FROM i WHERE i.a < o.b AND i.s = o.s)': (o, rows) => sameS(o, rows).some((i) => less(i.a, o.b)),
  'NOT EXISTS (SELECT 1 FROM i WHERE o.a IS NULL OR i.b = o.a)': (o, rows) =>
    !rows.some((i) => o.a === null || i.b === o.a),
  'EXISTS (SELECT 1 FROM i WHERE i.s = o.s GROUP BY a HAVING COUNT(*) > 1)': (o, rows) =>
    new Set(sameS(o, rows).map(({ a }) => a)).size < sameS(o, rows).length,
  'EXISTS (SELECT 1 FROM i WHERE EXISTS (SELECT 1 FROM i k WHERE k.a = i.b AND k.s = o.s))': (o, rows) =>
    rows.some((i) => sameS(o, rows).some((k) => equal(k.a, i.b))),
  'EXISTS (SELECT 1 FROM i JOIN i k ON k.a = i.b AND k.s = o.s)': (o, rows) =>
    rows.some((i) => sameS(o, rows).some((k) => equal(k.a, i.b))),
};
const VALUES = {
  '(SELECT MAX(x) FROM i)': (_, rows) => greatest(rows.map(({ x }) => x)),
  '(SELECT COUNT(*) FROM i WHERE i.s = o.s)': (o, rows) => sameS(o, rows).length,
  '(SELECT SUM(i.b) + o.id FROM i WHERE i.a < o.a)': (o, rows) => {
    const total = sum(rows.filter((i) => less(i.a, o.a)).map(({ b }) => b));
    return total === null ? null : total + o.id;
  },
  '(SELECT x FROM i WHERE i.s = o.s ORDER BY id DESC LIMIT 1 OFFSET 1)': (o, rows) => sameS(o, rows).at(-2)?.x ?? null,
  '(SELECT MAX(n) FROM (SELECT ROW_NUMBER() OVER () AS n FROM i WHERE i.s = o.s))': (o, rows) =>
    sameS(o, rows).length || null,
  '(SELECT COUNT(*) FROM (SELECT a FROM i WHERE i.s = o.s UNION ALL SELECT b FROM i))': (o, rows) =>
    sameS(o, rows).length + rows.length,
  '(SELECT COUNT(*) FROM UNNEST(ARRAY[o.a, o.b]) u(n) WHERE n > 0)': (o) => [o.a, o.b].filter((n) => n > 0).length,
};

function overTables(check, seed) {
  const property = fc.property(tables(), tables(), async (outer, inner) => {
    const prefix = `WITH o AS (SELECT * FROM ${await load(outer)}), i AS (SELECT * FROM ${await load(inner)})`;
    await check((sql) => rowsOf(`${prefix} ${sql}`), outer, inner);
  });
  return fc.assert(property, { seed, numRuns: 10, endOnFailure: true });
}

test('a subquery in the SELECT list agrees with a plain calculation', () =>
  overTables(async (query, outer, inner) => {
    for (const [text, calculate] of Object.entries({ ...CONDITIONS, ...VALUES })) {
      expect((await query(`SELECT ${text} FROM o`)).flat(), text).toEqual(outer.map((o) => calculate(o, inner)));
    }
  }, 5));

test('a subquery in WHERE agrees with a plain calculation', () =>
  overTables(async (query, outer, inner) => {
    for (const [text, calculate] of Object.entries(CONDITIONS)) {
      const expected = outer.filter((o) => calculate(o, inner)).map(({ id }) => id);
      expect((await query(`SELECT id FROM o WHERE ${text}`)).flat(), text).toEqual(expected);
    }
  }, 6));

test('a subquery can read the keys of the outer groups, or stand LATERAL', () =>
  overTables(async (query, outer, inner) => {
    const counts = [...new Set(outer.map(({ s }) => s))].map((s) => [s, sameS({ s }, inner).length]);
    const overGroups = await query('SELECT s, (SELECT COUNT(*) FROM i WHERE i.s = o.s) FROM o GROUP BY s');
    expect(inAnyOrder(overGroups)).toEqual(inAnyOrder(counts));

    const firstTwo = 'LATERAL (SELECT id AS partner FROM i WHERE i.s = o.s ORDER BY id LIMIT 2) AS k';
    const pairs = outer.flatMap((o) => sameS(o, inner).flatMap((i, place) => (place < 2 ? [[o.id, i.id]] : [])));
    expect(await query(`SELECT id, partner FROM o, ${firstTwo}`)).toEqual(pairs);
  }, 7));

test('IN sees each value of a multi-value string', async () => {
  expect(await rowsOf('SELECT COUNT(*) FROM q WHERE s IN (SELECT tags FROM q)')).toEqual([[4]]);
  expect(await rowsOf('SELECT COUNT(*) FROM q WHERE tags IN (SELECT s FROM q)')).toEqual([[4]]);
});

test.each([
  ['SELECT (SELECT id FROM q)', /more than one row/],
  ['SELECT (SELECT id FROM q i WHERE i.a = q.a) FROM q', /more than one row/],
  ['SELECT 1 FROM q WHERE a IN (SELECT a, id FROM q)', /returns 2 columns; select exactly 1/],
  ['SELECT (SELECT MAX(id) FROM q i WHERE i.a = q.a) FROM q GROUP BY s', /'a' is not being grouped/],
  ['WITH unread AS (SELECT idd FROM q) SELECT 1', /'idd' not found/],
])('%s is refused', async (sql, message) => {
  await expect(rowsOf(sql)).rejects.toThrow(message);
});

test.each([
  ['SELECT COUNT(*) FROM q WHERE id IN (SELECT id FROM q)', ['subquery-rows']],
  ['SELECT COUNT(*) FROM q WHERE id IN (SELECT a FROM q)', []],
  ['SELECT COUNT(*) FROM q l JOIN q r ON l.id = r.id', ['subquery-rows']],
  ['SELECT COUNT(*) FROM q l JOIN q r ON l.id = r.id WHERE r.a = 1', []],
  ['SELECT COUNT(*) FROM (SELECT id FROM q LIMIT 9)', ['subquery-rows']],
  ['SELECT COUNT(*) FROM (SELECT id FROM q GROUP BY id)', []],
  ['SELECT COUNT(*) OVER () FROM q', ['subquery-rows']],
])('with room for three rows, the warnings of %s', async (sql, expected) => {
  expect(await warningsOf(sql, { maxSubqueryRows: 3 })).toEqual(expected);
});

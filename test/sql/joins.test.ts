/** Joins, and the optimizer's moving of conditions around them. Expected values are calculated here. */
import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { equal, every, inAnyOrder, less, some, tables, useDatabase } from './relational-support.js';

const { load, rowsOf, warningsOf } = useDatabase();

beforeAll(async () => {
  const rows = [
    { id: 0, s: 'u', a: 1, tags: ['u', 'v'] },
    { id: 1, s: 'v', a: 2, tags: ['v'] },
    { id: 2, s: null, a: 4, tags: [] },
  ];
  await load(rows, 'j');
});

const times = (value, factor) => (value === null ? null : value * factor);
const CONDITIONS = {
  'l.s = r.s': (l, r) => equal(l.s, r.s),
  'r.a = l.b': (l, r) => equal(l.b, r.a),
  'l.x = r.x': (l, r) => equal(l.x, r.x),
  'l.x = r.b': (l, r) => equal(l.x, r.b),
  'l.a = r.x': (l, r) => equal(l.a, r.x),
  'l.id = r.id': (l, r) => equal(l.id, r.id),
  'l.a * 1000000007 = r.b * 1000000007': (l, r) => equal(l.a, r.b),
  'l.a * 2305843009213693953 = r.b * 2305843009213693953': (l, r) => equal(l.a, r.b),
  'l.s IS NOT DISTINCT FROM r.s': (l, r) => l.s === r.s,
  'l.a IS NOT DISTINCT FROM r.a': (l, r) => l.a === r.a,
  'l.a * 2 < r.b': (l, r) => less(times(l.a, 2), r.b),
  '(l.a = 1 OR r.b = 1)': (l, r) => some([equal(l.a, 1), equal(r.b, 1)]),
  'l.b < 2': (l) => less(l.b, 2),
  'r.a < 1': (_, r) => less(r.a, 1),
  'l.s IS NULL': (l) => l.s === null,
  'COALESCE(r.b, 0) = 0': (_, r) => !r.b,
  "l.__time < TIMESTAMP '2024-03-02 00:00:00'": (l) => less(l.id, 5),
  '1 = 0': () => false,
};
const ABSENT = { id: null, s: null, a: null, b: null, x: null };

const passes = (conditions, l, r) => every(conditions.map((condition) => CONDITIONS[condition](l, r))) === true;
const textOf = (conditions) => conditions.join(' AND ') || 'TRUE';

function join(type, left, right, on) {
  const pairs = left.flatMap((l) => right.filter((r) => passes(on, l, r)).map((r) => [l, r]));
  const unmatched = (rows, side) => rows.filter((row) => !pairs.some((pair) => pair[side] === row));
  const keptLeft = ['LEFT', 'FULL'].includes(type) ? unmatched(left, 0).map((l) => [l, ABSENT]) : [];
  const keptRight = ['RIGHT', 'FULL'].includes(type) ? unmatched(right, 1).map((r) => [ABSENT, r]) : [];
  return [...pairs, ...keptLeft, ...keptRight];
}

const conditions = (maxLength) => fc.subarray(Object.keys(CONDITIONS), { maxLength });
const joins = fc.record({
  type: fc.constantFrom('INNER', 'LEFT', 'RIGHT', 'FULL'),
  on: conditions(3),
  where: conditions(1),
});

test('every kind of join, with conditions on it and above it, agrees with nested loops', async () => {
  const statements = fc.array(joins, { minLength: 25, maxLength: 25 });
  const property = fc.property(tables(), tables(), statements, async (left, right, some) => {
    const [leftTable, rightTable] = [await load(left), await load(right)];
    for (const { type, on, where } of some) {
      const from = `${leftTable} l ${type} JOIN ${rightTable} r ON ${textOf(on)}`;
      const sql = `SELECT l.id AS i, l.x, r.id, r.s FROM ${from} WHERE ${textOf(where)}`;
      const pairs = join(type, left, right, on).filter(([l, r]) => passes(where, l, r));
      expect(inAnyOrder(await rowsOf(sql)), sql).toEqual(inAnyOrder(pairs.map(([l, r]) => [l.id, l.x, r.id, r.s])));
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 20, endOnFailure: true });
});

test.each(['INNER', 'LEFT'])('a %s join to one row for each string keeps the order of the left rows', async (type) => {
  const property = fc.property(tables(40), async (rows) => {
    const names = "(VALUES ('p', 1), ('', 2), (NULL, 3), ('z', 4)) AS r(s, n)";
    const sql = `SELECT id, n FROM ${await load(rows)} l ${type} JOIN ${names} ON l.s = r.s WHERE a <> 0`;
    const looked = rows.filter(({ a }) => a).map(({ id, s }) => [id, { p: 1, '': 2 }[s] ?? null]);
    expect(await rowsOf(sql)).toEqual(looked.filter(([, n]) => type === 'LEFT' || n !== null));
  });
  await fc.assert(property, { seed: 4, numRuns: 8 });
});

test('USING gives one column for both sides', async () => {
  const sql = 'SELECT * FROM (SELECT a, id FROM j) l FULL JOIN (SELECT a * 2 AS a, s FROM j) r USING (a)';
  expect(await rowsOf(sql)).toEqual([
    [1, 0, null],
    [2, 1, 'u'],
    [4, 2, 'v'],
    [8, null, null],
  ]);
});

test('as in Druid, several values are refused in a left key and match nothing in a right key', async () => {
  await expect(rowsOf('SELECT 1 FROM j l JOIN j r ON l.tags = r.s')).rejects.toThrow(/multi-value.*unnest it/);
  expect(await rowsOf('SELECT r.id FROM j l JOIN j r ON l.tags = r.s WHERE l.id > 0')).toEqual([[1]]);
  expect(await rowsOf('SELECT r.id FROM j l JOIN j r ON l.s = r.tags')).toEqual([[1]]);
});

test('UNNEST keeps a multi-value row that has no values, and drops an empty array', async () => {
  expect((await rowsOf('SELECT tag FROM j, UNNEST(MV_TO_ARRAY(tags)) u(tag)')).flat()).toEqual(['u', 'v', 'v', null]);
  expect((await rowsOf("SELECT id FROM j, UNNEST(STRING_TO_ARRAY(s, ',')) u(part)")).flat()).toEqual([0, 1]);
});

test.each([
  ['SELECT id FROM j l, j r', /'id' is ambiguous/],
  ['SELECT 1 FROM j, j', /Duplicate relation name 'j'.*alias/],
  ['SELECT 1 FROM j l JOIN j r USING (idd)', /'idd' not found.*did you mean "id"/],
  ['SELECT 1 FROM j, UNNEST(tags) u', /MV_TO_ARRAY/],
])('%s is refused', async (sql, message) => {
  await expect(rowsOf(sql)).rejects.toThrow(message);
});

test.each([
  ['j l LEFT JOIN j r ON l.a = r.a AND l.id < r.id', ['join-condition']],
  ["j l LEFT JOIN j r ON l.a = r.a AND r.s = 'u'", []],
  ['j l JOIN j r ON l.id < r.id', []],
])('the warnings of %s', async (from, expected) => {
  expect(await warningsOf(`SELECT COUNT(*) FROM ${from}`)).toEqual(expected);
});

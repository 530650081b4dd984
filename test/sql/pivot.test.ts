/** PIVOT and UNPIVOT, against plain calculations. The names of the columns are Druid 33's. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare, sum, tables, useDatabase } from './relational-support.js';

const { load, rowsOf } = useDatabase();

test('PIVOT groups by the other columns, with a column for each choice and measure', async () => {
  const agrees = async (rows) => {
    const table = await load(rows);
    const keys = [...new Set(rows.map(({ s }) => s))].sort(compare);
    const cellsOf = (key, choice) => {
      const matching = rows.filter(({ s, a }) => s === key && a === choice);
      return [sum(matching.map(({ b }) => b)), matching.length];
    };
    const answer = await rowsOf(`
      SELECT s, "-1_total", "-1_n", two_total, two_n
      FROM (SELECT s, a, b FROM ${table}) PIVOT (SUM(b) AS total, COUNT(*) n FOR a IN (-1, 2 AS two))`);
    expect(answer).toEqual(keys.map((key) => [key, ...cellsOf(key, -1), ...cellsOf(key, 2)]));
  };
  await fc.assert(fc.asyncProperty(tables(), agrees), { seed: 1, numRuns: 10 });
});

test.each(['', 'EXCLUDE NULLS', 'INCLUDE NULLS'])('UNPIVOT %s gives a row for each column', async (nulls) => {
  const agrees = async (rows) => {
    const table = await load(rows);
    const pairs = rows.flatMap(({ id, a, b }) => [
      [id, 'a', a],
      [id, 'other', b],
    ]);
    const answer = await rowsOf(
      `SELECT u.id, source, amount FROM ${table} UNPIVOT ${nulls} (amount FOR source IN (a, b AS 'other')) AS u`,
    );
    expect(answer).toEqual(pairs.filter(([, , amount]) => amount !== null || nulls === 'INCLUDE NULLS'));
  };
  await fc.assert(fc.asyncProperty(tables(), agrees), { seed: 2, numRuns: 5 });
});

test('several columns can choose together, and PIVOT can still be an alias', async () => {
  const table = await load([{ id: 0, s: 'p', a: 1, b: 7 }]);
  const pivot = `(SELECT s, a, b FROM ${table}) PIVOT (MAX(b) FOR (s, a) IN (('p', 1), ('p', 2) AS other))`;
  expect(await rowsOf(`SELECT "'p'_1", other FROM ${pivot}`)).toEqual([[7, null]]);
  expect(await rowsOf(`SELECT pivot.b FROM ${table} pivot`)).toEqual([[7]]);
});

test.each([
  ['PIVOT (ABS(a) FOR s IN (1))', 'PIVOT takes an aggregate'],
  ['PIVOT (SUM(a) FOR (s, b) IN (1))', 'has 1 values; give 2'],
  ['PIVOT (SUM(a) FOR ss IN (1))', 'did you mean "s"?'],
  ['UNPIVOT (v FOR k IN (a, s))', "The columns of 'v' differ in type"],
  ['UNPIVOT (v FOR (k, l) IN (a, b))', 'Give a label after AS for each of k, l'],
])('%s is refused', async (clause, message) => {
  await expect(rowsOf(`SELECT * FROM ${await load([{ id: 0 }])} ${clause}`)).rejects.toThrow(message);
});

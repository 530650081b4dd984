/** Statements that Druid 33 refuses, each beside a like one that it answers. */
import { beforeAll, expect, test } from 'vitest';
import { useDatabase } from './relational-support.js';

const { load, warningsOf } = useDatabase();
const EXACT = 'SET useApproximateCountDistinct = false;';

beforeAll(() => load([{ id: 0, s: 'p', a: 1 }], 't'));

test.each([
  [
    'SELECT COUNT(*) FROM (SELECT s, s FROM t GROUP BY s ORDER BY s LIMIT 1)',
    'SELECT COUNT(*) FROM (SELECT s, s AS other FROM t GROUP BY s ORDER BY s LIMIT 1)',
  ],
  ['SELECT UPPER(s) AS u FROM t GROUP BY u', 'SELECT UPPER(s) AS u FROM t GROUP BY 1'],
  ['SELECT (a = 1) IS UNKNOWN FROM t', 'SELECT (a = 1) IS NULL FROM t'],
  ['SELECT GROUPING(s, s) FROM t GROUP BY ROLLUP (s)', 'SELECT GROUPING(s) FROM t GROUP BY ROLLUP (s)'],
  [
    `${EXACT} SELECT COUNT(DISTINCT a) FROM t GROUP BY ROLLUP (s)`,
    `${EXACT} SELECT COUNT(DISTINCT a) FROM t GROUP BY s`,
  ],
  [
    `${EXACT} SELECT COUNT(DISTINCT a), STRING_AGG(DISTINCT s, '-') FROM t`,
    `SELECT COUNT(DISTINCT a), STRING_AGG(DISTINCT s, '-') FROM t`,
  ],
])('%s is not portable', async (refused, answered) => {
  expect(await warningsOf(refused)).toEqual(['sql-feature']);
  expect(await warningsOf(answered)).toEqual([]);
});

/** SQL's scalar functions and operators. Expected values are Druid 33's, or are calculated here. */
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { jsonLines, open, taskSpec } from '../database/support.js';
import { clientOf } from '../server/support.js';
import { FILTERS, TREES, VALUES, VALUES_IN_NEW_YORK } from './function-answers.js';

let druid: MiniDruid;
let client: ReturnType<typeof clientOf>;

beforeAll(async () => {
  const task = taskSpec({ type: 'inline', data: jsonLines(TREES) }, 'trees');
  const typed = Object.entries({ height: 'long', share: 'float', info: 'json' }).map(([name, type]) => ({
    name,
    type,
  }));
  task.spec.dataSchema.dimensionsSpec.dimensions = ['name', 'code', 'tags', ...typed];
  task.spec.dataSchema.granularitySpec.segmentGranularity = 'year';
  druid = await MiniDruid.open();
  await druid.ingest(task);
  client = clientOf((await druid.listen({ port: 0 })).url);
});
afterAll(() => druid.close());

async function select(expression, { where = 'TRUE', context = {}, parameters = [] } = {}) {
  const { status, json } = await client.post('/druid/v2/sql', {
    query: `SELECT ${expression} FROM trees WHERE ${where}`,
    parameters,
    context: { sqlStringifyArrays: false, ...context },
    resultFormat: 'array',
    header: true,
    sqlTypesHeader: true,
  });
  if (status !== 200) return { status, error: json.errorMessage };
  const [, [type], ...rows] = json;
  return { type, values: rows.map(([value]) => value) };
}

const namesWhere = async (where, options = {}) => (await select('name', { where, ...options })).values;

describe('values and their types', () => {
  test.each(VALUES)('%s', async (expression, type, values) => {
    expect(await select(expression)).toEqual({ type, values });
  });

  test.each(VALUES_IN_NEW_YORK)('%s, in the zone of the session', async (expression, type, values) => {
    expect(await select(expression, { context: { sqlTimeZone: 'America/New_York' } })).toEqual({ type, values });
  });
});

describe('filters', () => {
  test.each(FILTERS)('%s', async (where, names) => {
    expect(await namesWhere(where)).toEqual(names);
  });

  test('a list of 100,000 literals', async () => {
    const evens = Array.from({ length: 100_000 }, (_, n) => 2 * n);
    expect(await namesWhere(`height IN (${evens.join(',')})`)).toEqual(['Oak']);
  });

  test('a floor compares as the floored time does', async () => {
    const HOUR = 3_600_000;
    const lengths = { HOUR, DAY: 24 * HOUR };
    const signs = { '=': [0], '<>': [-1, 1], '<': [-1], '<=': [-1, 0], '>': [1], '>=': [0, 1] };
    const limits = fc.integer({ min: -2, max: 50 }).map((halves) => Date.parse('2024-03-10') + (halves * HOUR) / 2);
    const keyOf = (table) => fc.constantFrom(...Object.keys(table));
    const property = fc.property(keyOf(lengths), keyOf(signs), limits, async (unit, operator, limit) => {
      const floorOf = ({ time }) => Math.floor(Date.parse(time) / lengths[unit]) * lengths[unit];
      const passing = TREES.filter((tree) => signs[operator].includes(Math.sign(floorOf(tree) - limit)));
      const where = `FLOOR(__time TO ${unit}) ${operator} MILLIS_TO_TIMESTAMP(${limit})`;
      expect(await namesWhere(where)).toEqual(passing.map(({ name }) => name));
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('parameters', () => {
  test.each([
    ['name = ?', 'VARCHAR', 'Elm', ['Elm']],
    ['height > ?', 'DOUBLE', 0.5, ['Oak']],
    ['__time >= ?', 'TIMESTAMP', '2024-03-10 03:00:01', ['Yew']],
    ['__time < ?', 'DATE', '2024-03-10', ['Oak']],
    ['SCALAR_IN_ARRAY(height, ?)', 'ARRAY', [30, 1.5], ['Oak']],
  ])('%s as %s', async (where, type, value, names) => {
    expect(await namesWhere(where, { parameters: [{ type, value }] })).toEqual(names);
  });

  test('one that does not fit its type is refused', async () => {
    const { error } = await select('?', { parameters: [{ type: 'BIGINT', value: 'many' }] });
    expect(error).toContain('"many" is no BIGINT');
  });
});

describe('refusals', () => {
  test.each([
    ['LEFT(height, 1)', 'argument 1 is of type BIGINT; give a string'],
    ['REGEXP_LIKE(name, NULL)', 'argument 2 is a NULL without a type'],
    ['REGEXP_LIKE(name, code)', 'must be a literal'],
    ['__time - __time', 'TIMESTAMPDIFF'],
    ['__time > 5', 'Cannot compare values of the types TIMESTAMP and INTEGER'],
    ["__time > 'soon'", 'Illegal TIMESTAMP constant "soon"'],
    ['CAST(height > 0 AS BIGINT)', 'use CASE WHEN'],
    ['CAST(name AS VARCHR)', 'did you mean "VARCHAR"?'],
    ["COALESCE(tags, ARRAY['a'])", 'Cannot mix'],
    ["ARRAY[1, 'a']", 'CAST them to one type'],
    ["DATE_TRUNC('fortnight', __time)", 'no unit fortnight'],
    ["tags = 'red'", 'several values where one BOOLEAN is wanted'],
    ['1e0 / 0', 'Infinity'],
  ])('%s', async (expression, message) => {
    expect(await select(expression)).toEqual({ status: 400, error: expect.stringContaining(message) });
  });

  test('in strict mode, an interval that Druid misreads', async () => {
    const strict = await open({ strict: true });
    await expect(strict.sql("SELECT CURRENT_TIMESTAMP - INTERVAL '1' WEEK")).rejects.toThrow('write it in DAYs');
  });
});

describe('BOOLEAN', () => {
  const FLAGS = `(VALUES ('true', 0.5), ('TRUE', -1), ('false', 0), ('1', 2), (NULL, NULL)) AS t (flag, x)`;

  test.each([
    ['flag = TRUE', 2],
    ['flag = FALSE', 2],
    ['TRUE <> flag', 2],
    ['flag IN (TRUE, FALSE)', 4],
    ['flag IS DISTINCT FROM TRUE', 3],
    ['CAST(flag AS BOOLEAN)', 2],
    ['CAST(x AS BOOLEAN)', 3],
    ['CAST(x AS BOOLEAN) = FALSE', 1],
  ])('%s holds for %d rows', async (condition, n) => {
    expect(await druid.sql(`SELECT COUNT(*) AS n FROM ${FLAGS} WHERE ${condition}`)).toEqual([{ n }]);
  });

  test('a sum counts the strings that are "true"', async () => {
    const flags = `(VALUES ('true'), ('false'), ('true'), ('2.5'), ('x')) AS t (flag)`;
    expect(await druid.sql(`SELECT SUM(flag) AS n, AVG(flag) AS mean FROM ${flags}`)).toEqual([
      { n: 4.5, mean: 1.125 },
    ]);
  });

  test('a stored string that is not "true" equals FALSE', async () => {
    expect(await namesWhere('name = FALSE')).toEqual(await namesWhere('name IS NOT NULL'));
  });
});

test.each([
  ["{fn UCASE('a')}", 'A'],
  ["{fn LOCATE('a', 'bab')}", 2],
  ['{fn LOG(1)}', 0],
  ['{fn CONVERT(154, SQL_VARCHAR)}', '154'],
  ["{fn DAYOFMONTH({d '2024-02-29'})}", 29],
])("JDBC's %s is %s", async (expression, value) => {
  expect(await druid.sql(`SELECT ${expression} AS x`)).toEqual([{ x: value }]);
});

test.each([
  ['NOW()', 'use CURRENT_TIMESTAMP'],
  ['YEAR(__time)', 'use EXTRACT(unit FROM time)'],
  ['DENSE_RNK()', 'did you mean "DENSE_RANK"?'],
  ['NOTHING_LIKE_IT()', 'INFORMATION_SCHEMA.ROUTINES lists the functions'],
  ["name IN (ARRAY['a', 'b'])", 'write SCALAR_IN_ARRAY(value, array)'],
])('the mistake in %s gets a cure', async (expression, cure) => {
  expect((await select(expression)).error).toContain(cure);
});

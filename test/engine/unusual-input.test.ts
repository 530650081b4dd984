/** Expressions and tables that take the engine's rarer ways, against a plain calculation. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';

const DAY = 86_400_000;
const ROW_COUNT = 6000;
const ROWS = Array.from({ length: ROW_COUNT }, (_, row) => ({
  time: row,
  letter: 'abc'[row % 3],
  n: row,
  x: row + 0.5,
  tags: [`t${row % 5}`, 'u'],
}));
const OVER_ROWS = { dataSource: 'rows', intervals: ['1970/1971'], granularity: 'all' };
const COUNT = { type: 'count', name: 'rows' };

let druid: MiniDruid;

beforeAll(async () => {
  druid = await MiniDruid.open({ threads: 1 });
  const dimensions = ['letter', 'tags', { type: 'long', name: 'n' }, { type: 'double', name: 'x' }];
  const data = ROWS.map((row) => JSON.stringify(row)).join('\n');
  await druid.ingest({
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource: 'rows',
        timestampSpec: { column: 'time', format: 'millis' },
        dimensionsSpec: { dimensions },
        granularitySpec: { rollup: false },
      },
      ioConfig: { inputSource: { type: 'inline', data }, inputFormat: { type: 'json' } },
    },
  });
});
afterAll(() => druid.close());

/** The expressions are named v0, v1 and so on. Gives each value of the last one, with its number of rows. */
async function countsOf(expressions, outputType, rest = {}) {
  const virtualColumns = expressions.map((expression, index) => ({
    type: 'expression',
    name: `v${index}`,
    expression,
  }));
  const dimensions = [{ type: 'default', dimension: `v${expressions.length - 1}`, outputName: 'key', outputType }];
  const query = { queryType: 'groupBy', ...OVER_ROWS, virtualColumns, dimensions, aggregations: [COUNT], ...rest };
  return (await druid.query(query)).map(({ event }) => [event.key, event.rows]);
}

const chain = (first, length, next) => Array.from({ length }, (_, index) => first[index] ?? next(index));

describe('keys', () => {
  test('a time that is computed from one string column', async () => {
    expect(await countsOf([`timestamp_format(if(letter == 'a', ${DAY}, 0), 'yyyy-MM-dd')`], 'STRING')).toEqual([
      ['1970-01-01', 4000],
      ['1970-01-02', 2000],
    ]);
  });

  test('every NaN is one group, whatever its bits', async () => {
    const counts = await countsOf(
      ['if(n % 3 == 0, (x - x) / 0.0, if(n % 3 == 1, -((x - x) / 0.0), sqrt(-x)))'],
      'DOUBLE',
    );
    expect(counts).toEqual([[Number.NaN, ROW_COUNT]]);
    const ofFewInputs = await countsOf(
      ["if(letter == 'a', 1.0, -1.0) * 0.0 / 0.0", "if(letter == 'b', v0, -v0)"],
      'DOUBLE',
    );
    expect(ofFewInputs).toEqual([[Number.NaN, ROW_COUNT]]);
  });
});

describe('a missing column', () => {
  test('raises no error from a branch that no row takes', async () => {
    expect(await countsOf(['if(nvl(absent, 0) == 0, n % 2, 100 / nvl(absent, 0))'], 'LONG')).toEqual([
      [0, 3000],
      [1, 3000],
    ]);
    expect(await countsOf(['if(nvl(absent, 0) == 0, 7, 100 / nvl(absent, 0))'], 'LONG')).toEqual([[7, ROW_COUNT]]);
  });

  test('raises the error of a branch that a row takes', async () => {
    await expect(countsOf(['if(n < 5, 7, 100 / nvl(absent, 0))'], 'LONG')).rejects.toThrow(/zero/);
    await expect(countsOf(['100 / nvl(absent, 0)'], 'LONG')).rejects.toThrow(/zero/);
  });
});

describe('expressions that would double at each step', () => {
  test('virtual columns that each read the two before', async () => {
    const expressions = chain(['n % 2', '1'], 60, (index) => `(v${index - 1} + v${index - 2}) % 1000`);
    const last = (first) => chain([], 58, () => 0).reduce(([a, b]) => [b, (a + b) % 1000], [first, 1])[1];
    const expected = [last(0), last(1)].sort((a, b) => a - b).map((key) => [key, 3000]);
    expect(await countsOf(expressions, 'LONG')).toEqual(expected);
  });

  test('conditions that are used as numbers, in a lambda too', async () => {
    const nest = (inner) =>
      chain([], 24, () => 0).reduce((text) => `((${text} && nvl(if(n < 0, null, 1), null)) == 1)`, inner);
    expect(await countsOf([nest('n % 2')], 'LONG')).toEqual([
      [0, 3000],
      [1, 3000],
    ]);
    expect(await countsOf([`fold((e, sum) -> sum + ${nest('e % 2')}, array(n, 1, 2, 3), 0)`], 'LONG')).toEqual([
      [2, 3000],
      [3, 3000],
    ]);
  });

  test('a multi-value string that is read twice at each step', async () => {
    const nested = chain([], 30, () => 0).reduce((text) => `case_simple(${text}, 'a', 'b', 'u', 'u', 'other')`, 'tags');
    expect(await countsOf([nested], 'STRING')).toEqual([
      ['other', ROW_COUNT],
      ['u', ROW_COUNT],
    ]);
  });

  test('subqueries that each read a condition twice', async () => {
    const first = 'SELECT n < 10 AS passes FROM "rows"';
    const nested = chain([], 30, () => 0).reduce(
      (inner) => `SELECT passes AND passes AS passes FROM (${inner})`,
      first,
    );
    expect(await druid.sql(`SELECT COUNT(*) AS total FROM (${nested}) WHERE passes`)).toEqual([{ total: 10 }]);
  });

  test('lambdas that each read the two before are refused', async () => {
    const read = (index) => `array_offset(map((e) -> e + v${index}, array(n)), 0)`;
    const expressions = chain(['n', 'n'], 60, (index) => `${read(index - 1)} + ${read(index - 2)}`);
    await expect(countsOf(expressions, 'LONG')).rejects.toThrow(/too large/);
  });

  test('a very long chain of virtual columns is refused', async () => {
    const expressions = chain(['n'], 1500, (index) => `v${index - 1} + 1`);
    await expect(countsOf(expressions, 'LONG')).rejects.toMatchObject({ category: 'INVALID_INPUT' });
  });
});

describe('rows that each take long', () => {
  // All the rows together would take minutes.
  const SLOW = "strlen(reverse(repeat(concat(x, 'y'), 100000)))";

  test.each([
    ['an aggregator', { aggregations: [{ type: 'longSum', name: 'sum', expression: SLOW }] }],
    ['a filter', { aggregations: [COUNT], filter: { type: 'expression', expression: `${SLOW} > 0` } }],
  ])('a timeout stops %s within a morsel', async (_, fields) => {
    const query = { queryType: 'timeseries', ...OVER_ROWS, ...fields, context: { timeout: 30 } };
    await expect(druid.query(query)).rejects.toMatchObject({ category: 'TIMEOUT' });
  });
});

test('a filter that calls a function keeps every row of an unnest, and of a scan', async () => {
  const filter = { type: 'expression', expression: "strlen(concat(x, '')) % 2 == 0" };
  const kept = ROWS.filter(({ x }) => String(x).length % 2 === 0);
  const [{ events }] = await druid.query({ queryType: 'scan', ...OVER_ROWS, filter, columns: ['n'] });
  expect(events).toEqual(kept.map(({ n }) => ({ n })));
  const dataSource = {
    type: 'unnest',
    base: { type: 'filter', base: 'rows', filter },
    virtualColumn: { type: 'expression', name: 'tag', expression: 'tags' },
  };
  const batches = await druid.query({ queryType: 'scan', ...OVER_ROWS, dataSource, columns: ['n', 'tag'] });
  expect(batches.flatMap((batch) => batch.events)).toEqual(
    kept.flatMap(({ n, tags }) => tags.map((tag) => ({ n, tag }))),
  );
});

test('a call with more arguments than JavaScript allows is refused', async () => {
  await expect(countsOf([`array_length(array(${'n, '.repeat(70_000)} n))`], 'LONG')).rejects.toThrow(/too large/);
});

test('a list that is repeated past what a column can hold is refused', async () => {
  const row = [Array.from({ length: 66_000 }, () => 'a')];
  const base = { type: 'inline', columnNames: ['list'], columnTypes: ['STRING'], rows: [row] };
  const dataSource = { type: 'unnest', base, virtualColumn: { type: 'expression', name: 'item', expression: 'list' } };
  const query = { queryType: 'scan', dataSource, intervals: ['1000/3000'], columns: ['list'], batchSize: 66_000 };
  await expect(druid.query(query)).rejects.toMatchObject({ code: 'resourceLimit' });
});

test('a task or SQL that is sent as a native query is told where it belongs', async () => {
  await expect(druid.query({ type: 'index_parallel', spec: {} })).rejects.toThrow(/This is a task/);
  await expect(druid.query({ query: 'SELECT 1' })).rejects.toThrow(/This is SQL/);
});

test('a mistake that is found while a query is lowered names its field once', async () => {
  const query = {
    queryType: 'topN',
    ...OVER_ROWS,
    dimension: 'letter',
    metric: 'row',
    threshold: 1,
    aggregations: [COUNT],
  };
  await expect(druid.query(query)).rejects.toThrow(/^metric: /);
});

describe('conversions', () => {
  test("a join reads the left key as a dimension of the right's type, so the text 2.5 is no long", async () => {
    const inline = (columnType, values) => ({
      type: 'inline',
      columnNames: ['k'],
      columnTypes: [columnType],
      rows: values.map((value) => [value]),
    });
    const dataSource = {
      type: 'join',
      left: inline('STRING', ['1', '2.5', '3.0']),
      right: inline('LONG', [1, 2, 3]),
      rightPrefix: 'r.',
      condition: 'k == "r.k"',
      joinType: 'INNER',
    };
    const query = { queryType: 'scan', dataSource, intervals: ['1970/1971'], columns: ['k', 'r.k'] };
    expect((await druid.query(query)).flatMap(({ events }) => events)).toEqual([
      { k: '1', 'r.k': 1 },
      { k: '3.0', 'r.k': 3 },
    ]);
  });

  test.each([
    [1251.90625, 1251.9062],
    [-3333333.25, -3333333.2],
    [3333333.75, 3333333.8],
  ])('the float %d, halfway between two decimals, prints with the even digit', async (value, printed) => {
    expect(await countsOf([String(value)], 'FLOAT')).toEqual([[printed, ROW_COUNT]]);
  });
});

test("a column whose name starts with a space keeps its values beside the engine's own", async () => {
  const row = { a: 'x', ' has a': 'mine', ' piece': 'p', ' entry': 'e' };
  const data = JSON.stringify({ time: 0, ...row });
  await druid.ingest({
    type: 'index_parallel',
    spec: {
      dataSchema: {
        dataSource: 'spaced',
        timestampSpec: { column: 'time', format: 'millis' },
        dimensionsSpec: { dimensions: Object.keys(row) },
      },
      ioConfig: { inputSource: { type: 'inline', data }, inputFormat: { type: 'json' } },
    },
  });
  const over = { dataSource: 'spaced', intervals: ['1970/1971'] };
  const [{ events }] = await druid.query({ queryType: 'scan', ...over, columns: Object.keys(row) });
  expect(events).toEqual([row]);
  const [{ result }] = await druid.query({ queryType: 'search', ...over, searchDimensions: [' entry'] });
  expect(result).toEqual([{ dimension: ' entry', value: 'e', count: 1 }]);
});

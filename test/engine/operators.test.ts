/** Each way that the engine has of filtering, grouping and ranking, against a plain calculation. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { MiniDruid } from '../../src/index.js';
import { DAY, EDITS, openWithEdits } from './edits.js';

const HOUR = DAY / 24;
const OVER_EDITS = { dataSource: 'edits', intervals: ['2024/2025'], granularity: 'all' };
const AGGREGATIONS = [
  { type: 'count', name: 'rows' },
  { type: 'longSum', name: 'sum', fieldName: 'added' },
  { type: 'doubleMax', name: 'dearest', fieldName: 'price' },
  { type: 'stringLast', name: 'lastUser', fieldName: 'user' },
  {
    type: 'filtered',
    filter: { type: 'like', dimension: 'user', pattern: '%7' },
    aggregator: { type: 'longSum', name: 'bySevens', fieldName: 'added' },
  },
];

const present = (rows, name) => rows.map((row) => row[name]).filter((value) => value !== null);
const fold = (values, combine) => (values.length === 0 ? null : values.reduce((a, b) => combine(a, b)));
const sumOf = (values) => fold(values, (a, b) => a + b);

function aggregated(rows) {
  const bySevens = rows.filter(({ user }) => user.endsWith('7'));
  return {
    rows: rows.length,
    sum: sumOf(present(rows, 'added')),
    dearest: fold(present(rows, 'price'), Math.max),
    lastUser: rows.at(-1).user,
    bySevens: sumOf(present(bySevens, 'added')),
  };
}

function compare(a, b) {
  if (a === b) return 0;
  return a === null || (b !== null && a < b) ? -1 : 1;
}

const inOrder = (a, b) => a.reduce((order, value, index) => order || compare(value, b[index]), 0);

/** `keysOf` gives the list of keys for each group that a row is in. */
function groups(rows, keysOf) {
  const found = new Map();
  for (const row of rows) {
    for (const keys of keysOf(row)) {
      const text = JSON.stringify(keys);
      if (!found.has(text)) found.set(text, { keys, rows: [] });
      found.get(text).rows.push(row);
    }
  }
  return [...found.values()].sort((a, b) => inOrder(a.keys, b.keys));
}

const typed = (dimension, outputType) => ({ type: 'default', dimension, outputType });
const computed = (expression, outputType) => ({
  dimensions: [typed('key', outputType)],
  virtualColumns: [{ type: 'expression', name: 'key', expression, outputType }],
});

const GROUPINGS = [
  ['a few strings', { dimensions: ['channel'] }, (row) => [[row.channel]]],
  ['many strings', { dimensions: ['page'] }, (row) => [[row.page]]],
  ['more pairs than rows', { dimensions: ['page', 'user'] }, (row) => [[row.page, row.user]]],
  ['a long with nulls', { dimensions: [typed('added', 'LONG')] }, (row) => [[row.added]]],
  [
    'a wide long and a double',
    { dimensions: [typed('id', 'LONG'), typed('price', 'DOUBLE')] },
    (row) => [[row.id, row.price]],
  ],
  ['a multi-value string', { dimensions: ['tags', 'channel'] }, (row) => row.tags.map((tag) => [tag, row.channel])],
  ['a function of one column', computed('substring(page, 5, 2)', 'STRING'), (row) => [[row.page.slice(5, 7)]]],
  ['a function of two', computed('concat(substring(page, 5, 1), user)', 'STRING'), (row) => [[row.page[5] + row.user]]],
  ['a function of each value', computed('upper(tags)', 'STRING'), (row) => row.tags.map((tag) => [tag.toUpperCase()])],
  ['a nested field', computed("json_value(parcel, '$.grams', 'LONG')", 'LONG'), (row) => [[row.parcel.grams]]],
  ['a fold', computed('fold((x, total) -> total + x * 2, sizes, 0)', 'LONG'), (row) => [[2 * (sumOf(row.sizes) ?? 0)]]],
  [
    'the hour of a shifted time',
    computed("timestamp_extract(timestamp_shift(__time, 'PT1M', 17), 'HOUR')", 'LONG'),
    (row) => [[new Date(row.time + 17 * 60_000).getUTCHours()]],
  ],
  [
    'the elements of an array',
    {
      dataSource: {
        type: 'unnest',
        base: 'edits',
        virtualColumn: { type: 'expression', name: 'size', expression: 'sizes' },
      },
      dimensions: [typed('size', 'LONG')],
    },
    (row) => row.sizes.map((size) => [size]),
  ],
  [
    'the name of the day',
    computed("timestamp_format(__time, 'EEE')", 'STRING'),
    (row) => [[new Date(row.time).toUTCString().slice(0, 3)]],
  ],
  [
    'a joined column',
    {
      dataSource: {
        type: 'join',
        left: 'edits',
        right: {
          type: 'inline',
          columnNames: ['k', 'v'],
          rows: [
            ['#a0', 'x'],
            ['#a1', 'y'],
            ['#é0', 'x'],
          ],
        },
        rightPrefix: 'r.',
        condition: 'channel == "r.k"',
        joinType: 'INNER',
      },
      dimensions: ['r.v'],
    },
    (row) => ({ '#a0': [['x']], '#a1': [['y']], '#é0': [['x']] })[row.channel] ?? [],
  ],
];

const FILTERS = [
  ['every row', null, () => true],
  [
    'some rows',
    {
      type: 'and',
      fields: [
        { type: 'not', field: { type: 'selector', dimension: 'channel', value: '#a2' } },
        { type: 'search', dimension: 'page', query: { type: 'insensitive_contains', value: 'GE 1' } },
        { type: 'regex', dimension: 'user', pattern: '[1-8]$' },
      ],
    },
    ({ channel, page, user }) => channel !== null && channel !== '#a2' && page.includes('ge 1') && /[1-8]$/.test(user),
  ],
];

/** Comparing text is far quicker than comparing tens of thousands of objects, and a failure still shows the row. */
function expectRows(actual, expected) {
  const wrong = expected.findIndex((row, index) => JSON.stringify(row) !== JSON.stringify(actual[index]));
  if (wrong >= 0) expect(actual[wrong]).toEqual(expected[wrong]);
  expect(actual).toHaveLength(expected.length);
  expect(actual.length).toBeGreaterThan(0);
}

describe.each([
  ['one file on three threads', { threads: 3, loads: 1 }, FILTERS],
  ['three files on one thread, in little memory', { threads: 1, loads: 3, memoryLimit: '64MB' }, FILTERS.slice(1)],
])('%s', (_, options, filters) => {
  let druid: MiniDruid;
  beforeAll(async () => {
    druid = await openWithEdits(options);
  }, 120_000);
  afterAll(() => druid.close());

  describe.each(filters)('over %s', (_, filter, passes) => {
    const rows = EDITS.filter(passes);

    test.each(GROUPINGS)('groups by %s', async (_, fields, keysOf) => {
      const context = { resultAsArray: true };
      const query = { queryType: 'groupBy', ...OVER_EDITS, filter, aggregations: AGGREGATIONS, context, ...fields };
      const expected = groups(rows, keysOf).map((group) => [...group.keys, ...Object.values(aggregated(group.rows))]);
      expectRows(await druid.query(query), expected);
    });

    test('ranks the users of each hour', async () => {
      const ranking = { dimension: 'user', metric: 'rows', threshold: 3, aggregations: [AGGREGATIONS[0]] };
      const buckets = await druid.query({ queryType: 'topN', ...OVER_EDITS, granularity: 'hour', filter, ...ranking });
      const expected = groups(rows, ({ time }) => [[Math.floor(time / HOUR)]]).map((hour) =>
        groups(hour.rows, ({ user }) => [[user]])
          .map(({ keys: [user], rows }) => ({ user, rows: rows.length }))
          .sort((a, b) => b.rows - a.rows)
          .slice(0, 3),
      );
      expect(buckets.map(({ result }) => result)).toEqual(expected);
    });

    test.each(['ascending', 'descending'])('takes the first rows by a number, %s', async (order) => {
      const orderBy = [
        { columnName: 'added', order },
        { columnName: '__time', order: 'ascending' },
      ];
      const scan = {
        queryType: 'scan',
        ...OVER_EDITS,
        filter,
        columns: ['added', '__time'],
        orderBy,
        offset: 5,
        limit: 50,
      };
      const batches = await druid.query({ ...scan, resultFormat: 'compactedList' });
      const sign = order === 'ascending' ? 1 : -1;
      const expected = rows.toSorted((a, b) => sign * compare(a.added, b.added)).slice(5, 55);
      expect(batches.flatMap(({ events }) => events)).toEqual(expected.map(({ added, time }) => [added, time]));
    });

    test('accumulates an expression in each segment, through null and past 2^53', async () => {
      const steps = (name, initialValue, fold, combine) => ({
        type: 'expression',
        name,
        fields: [],
        initialValue,
        fold,
        combine,
      });
      const aggregations = [
        steps('wide', '0', '__acc + id * 8', '__acc + wide'),
        steps('latest', '0.0', 'price', 'latest'),
        steps('letters', '0', '__acc + strlen(tags)', '__acc + letters'),
        steps('days', '0', '1', '__acc + days'),
      ];
      const query = { queryType: 'groupBy', ...OVER_EDITS, filter, dimensions: ['channel'], aggregations };
      const expected = groups(rows, ({ channel }) => [[channel]]).map(({ rows }) => ({
        wide: BigInt.asIntN(64, sumOf(rows.map(({ id }) => BigInt(id) * 8n))),
        letters: sumOf(rows.map(({ tags }) => tags.join('').length)),
        days: new Set(rows.map(({ time }) => Math.floor(time / DAY))).size,
        ...(options.loads === 1 && { latest: rows.at(-1).price }),
      }));
      const events = (await druid.query(query)).map(({ event }) => ({ ...event, wide: BigInt(event.wide) }));
      expect(events).toMatchObject(expected);
    });

    test('sums a function of one column', async () => {
      const aggregations = [
        { type: 'longSum', name: 'sizes', expression: 'fold((x, total) -> total + x, sizes, 0)' },
        { type: 'longMax', name: 'longest', expression: 'strlen(channel)' },
      ];
      const [{ result }] = await druid.query({ queryType: 'timeseries', ...OVER_EDITS, filter, aggregations });
      const longest = fold(
        present(rows, 'channel').map(({ length }) => length),
        Math.max,
      );
      expect(result).toEqual({ sizes: sumOf(rows.flatMap(({ sizes }) => sizes)), longest });
    });

    test.each([16, 1024, 65_536])('makes the same theta sketch of size %d from a set as row by row', async (size) => {
      const sketchOf = (fieldName) => ({
        type: 'thetaSketch',
        name: fieldName,
        fieldName,
        size,
        shouldFinalize: false,
      });
      const query = {
        queryType: 'groupBy',
        ...OVER_EDITS,
        filter,
        dimensions: ['channel'],
        aggregations: [sketchOf('whole'), { ...AGGREGATIONS[4], aggregator: sketchOf('start') }],
      };
      // With `id`, the expressions have too many combinations of input for a set.
      const [fromSets, byRow] = await Promise.all(
        ["''", "if(id == 1, 'never', '')"].map((suffix) => {
          const virtualColumns = [
            { type: 'expression', name: 'whole', expression: `concat(user, ${suffix})` },
            {
              type: 'expression',
              name: 'start',
              expression: `concat(substring(if(user == 'user7', null, user), 0, 6), ${suffix})`,
            },
          ];
          return druid.query({ ...query, virtualColumns });
        }),
      );
      expectRows(fromSets, byRow);
    });

    test('sums longs past 2^53 exactly', async () => {
      const aggregations = [{ type: 'longSum', name: 'sum', fieldName: 'id' }];
      const [{ result }] = await druid.query({ queryType: 'timeseries', ...OVER_EDITS, filter, aggregations });
      expect(BigInt(result.sum)).toBe(BigInt.asIntN(64, sumOf(rows.map(({ id }) => BigInt(id)))));
    });
  });

  test('counts distinct values exactly, beside other aggregates', async () => {
    const answer = await druid.sql(`SET useApproximateCountDistinct = FALSE;
      SELECT channel, COUNT(DISTINCT page), COUNT(DISTINCT price), COUNT(DISTINCT tags),
        COUNT(DISTINCT "user") FILTER (WHERE added > 4895), SUM(added), LATEST("user"),
        ARRAY_LENGTH(ARRAY_AGG(DISTINCT added > 0))
      FROM edits GROUP BY 1`);
    const count = (values) => new Set(values).size;
    const expected = groups(EDITS, ({ channel }) => [[channel]]).map(({ keys, rows }) => [
      ...keys,
      count(present(rows, 'page')),
      count(present(rows, 'price')),
      count(rows.flatMap(({ tags }) => tags)),
      count(
        present(
          rows.filter(({ added }) => added > 4895),
          'user',
        ),
      ),
      sumOf(present(rows, 'added')),
      rows.at(-1).user,
      count(rows.map(({ added }) => (added === null ? null : added > 0))),
    ]);
    expectRows(answer.map(Object.values), expected);
  });

  test.each(['price DESC', 'added, id DESC', 'page'])('keeps the top of each partition by %s', async (order) => {
    const ranked = `SELECT __time, RANK() OVER w AS place, ROW_NUMBER() OVER w AS line
      FROM edits WINDOW w AS (PARTITION BY channel, added > 0 ORDER BY ${order}, __time)`;
    const [thinned, whole] = await Promise.all(
      ['place', 'place + 0'].map((place) => druid.sql(`SELECT * FROM (${ranked}) WHERE ${place} BETWEEN 2 AND 9`)),
    );
    expectRows(thinned, whole);
  });

  test('reports an error only for a row that passes the filter', async () => {
    const aggregations = [{ type: 'longSum', name: 'sum', expression: '100 / added' }];
    const query = { queryType: 'timeseries', ...OVER_EDITS, aggregations };
    await expect(druid.query(query)).rejects.toThrow('/ by zero');
    const filter = { type: 'range', column: 'added', matchValueType: 'LONG', lower: 1 };
    const [{ result }] = await druid.query({ ...query, filter });
    expect(result.sum).toBe(sumOf(EDITS.filter(({ added }) => added > 0).map(({ added }) => Math.trunc(100 / added))));
  });

  test('answers queries that run at the same time as it answers them alone', async () => {
    const queries = [GROUPINGS[0], GROUPINGS[3]].map(([, fields]) => ({
      queryType: 'groupBy',
      ...OVER_EDITS,
      aggregations: AGGREGATIONS,
      ...fields,
    }));
    const together = await Promise.all([...queries, ...queries].map((query) => druid.query(query)));
    for (const [index, answer] of together.entries()) expectRows(answer, await druid.query(queries[index % 2]));
  });
});

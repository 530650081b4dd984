/** Superset 4 writes a chart's SQL, and sends it through pydruid's SQLAlchemy dialect. */
import { expect, test } from 'vitest';
import { dayOf, EDITS, groups, mostAdded, serveClient, sum, TABLE } from '../support.js';
import { sender } from './support.js';

const send = sender((await serveClient()).url);
const ask = async (query) => (await send('/druid/v2/sql/', { query, context: {}, header: false })).body;

const FROM = `FROM "druid"."${TABLE}"`;
const TIME_RANGE = `"__time" >= '2025-01-01 12:00:00.000000' AND "__time" < '2025-01-03 00:00:00.000000'`;
const IN_RANGE = EDITS.filter(({ time }) => time >= '2025-01-01T12' && time < '2025-01-03');

const TIME = 'CAST("__time" AS TIMESTAMP)';
const floorTo = (period) => `TIME_FLOOR(${TIME}, '${period}')`;
const every = (millis) => (row) => new Date(Date.parse(row.time) - (Date.parse(row.time) % millis)).toISOString();
const always = (day) => () => `${day}T00:00:00.000Z`;

test.each([
  [floorTo('PT1S'), every(1000)],
  [floorTo('PT15M'), every(900_000)],
  [floorTo('PT6H'), every(21_600_000)],
  [floorTo('P1D'), dayOf],
  [floorTo('P1W'), always('2024-12-30')],
  [floorTo('P3M'), always('2025-01-01')],
  [floorTo('P1Y'), always('2025-01-01')],
  // Weeks that start on Sunday, and that end on Saturday.
  [`TIME_SHIFT(TIME_FLOOR(TIME_SHIFT(${TIME}, 'P1D', 1), 'P1W'), 'P1D', -1)`, always('2024-12-29')],
  [`TIME_SHIFT(TIME_FLOOR(TIME_SHIFT(${TIME}, 'P1D', 1), 'P1W'), 'P1D', 5)`, always('2025-01-04')],
  // As older releases write it.
  ['FLOOR("__time" TO HOUR)', every(3_600_000)],
  ['TIMESTAMPADD(DAY, -1, FLOOR(TIMESTAMPADD(DAY, 1, "__time") TO WEEK))', always('2024-12-29')],
])('a line chart by %s', async (grain, bucketOf) => {
  const rows = await ask(`
    SELECT ${grain} AS "__time", COUNT(*) AS "count" ${FROM} WHERE ${TIME_RANGE}
    GROUP BY ${grain} ORDER BY "count" DESC LIMIT 10000`);
  const expected = groups(IN_RANGE, bucketOf).map(([__time, group]) => ({ __time, count: group.length }));
  expect(rows.map(({ count }) => count)).toEqual(expected.map(({ count }) => count).sort((a, b) => b - a));
  expect(rows.sort((a, b) => a.__time.localeCompare(b.__time))).toEqual(expected);
});

test('a limit on the series is two queries', async () => {
  const top = await ask(`
    SELECT "channel" AS "channel", sum("added") AS "SUM(added)" ${FROM} WHERE ${TIME_RANGE}
    GROUP BY "channel" ORDER BY "SUM(added)" DESC LIMIT 2`);
  const channels = mostAdded(IN_RANGE, 'channel', 2).map(({ channel }) => channel);
  expect(top.map(({ channel }) => channel)).toEqual(channels);

  const rows = await ask(`
    SELECT ${floorTo('P1D')} AS "__time", "channel" AS "channel", sum("added") AS "SUM(added)" ${FROM}
    WHERE ${TIME_RANGE} AND ("channel" = '${channels[0]}' OR "channel" = '${channels[1]}')
    GROUP BY ${floorTo('P1D')}, "channel" ORDER BY "SUM(added)" DESC LIMIT 10000`);
  const kept = IN_RANGE.filter(({ channel }) => channels.includes(channel));
  const series = groups(kept, (row) => `${dayOf(row)},${row.channel}`);
  expect(rows.map((row) => Object.values(row).join()).sort()).toEqual(
    series.map(([key, group]) => `${key},${sum(group, 'added')}`),
  );
});

test("a filter's choices, and a search among them", async () => {
  const rows = await ask(`
    SELECT DISTINCT "namespace" AS "column_values" ${FROM} WHERE lower("namespace") LIKE lower('%A%') LIMIT 10000`);
  const names = groups(EDITS, (row) => row.namespace).map(([name]) => name);
  expect(rows.map((row) => row.column_values).sort()).toEqual(names.filter((name) => /a/i.test(name)));
});

test('a virtual dataset, with times that were text and numbers', async () => {
  const rows = await ask(`
    SELECT TIME_FLOOR(CAST(MILLIS_TO_TIMESTAMP("millis") AS TIMESTAMP), 'P1D') AS "day", max("added") AS "MAX(added)"
    FROM (SELECT TIMESTAMP_TO_MILLIS(__time) AS millis, __time, added FROM ${TABLE}) AS "virtual_table"
    WHERE "__time" >= CAST(TIME_PARSE('2025-01-02') AS DATE) AND "__time" < TIME_PARSE('2025-01-03T00:00:00')
    GROUP BY TIME_FLOOR(CAST(MILLIS_TO_TIMESTAMP("millis") AS TIMESTAMP), 'P1D') LIMIT 1000`);
  const [day, group] = groups(EDITS, dayOf)[1];
  expect(rows).toEqual([{ day, 'MAX(added)': Math.max(...group.map(({ added }) => added)) }]);
});

test('a table of raw rows', async () => {
  const rows = await ask(`SELECT "__time" AS "__time", "page" AS "page" ${FROM} ORDER BY "__time" DESC LIMIT 3`);
  const latest = EDITS.slice(-3).reverse();
  expect(rows).toEqual(latest.map(({ time, page }) => ({ __time: time, page })));
});

/** The ways that only a large table takes, over three files whose days interleave, against a plain calculation. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { MiniDruid } from '../../src/index.js';
import { EDITS, openWithEdits } from './edits.js';

let druid: MiniDruid;
beforeAll(async () => {
  druid = await openWithEdits({ threads: 3, loads: 3 });
}, 120_000);
afterAll(() => druid.close());

const sumOf = (rows, amountOf) => rows.reduce((total, row) => total + amountOf(row), 0);
const countOf = (rows, name) => new Set(rows.map((row) => row[name]).filter((value) => value !== null)).size;

/** The rows may come in any order. */
async function expectRows(sql, expected) {
  const answer = await druid.sql(`SET useApproximateCountDistinct = FALSE; ${sql}`);
  const wanted = new Set(expected.map((row) => JSON.stringify(row)));
  const unwanted = answer.map((row) => JSON.stringify(Object.values(row))).filter((text) => !wanted.delete(text));
  expect({ unwanted: unwanted.slice(0, 3), missing: [...wanted].slice(0, 3) }).toEqual({ unwanted: [], missing: [] });
}

const perGroup = (rows, name, valuesOf) =>
  [...Map.groupBy(rows, (row) => row[name])].map(([key, group]) => [key, ...valuesOf(group)]);

test.each([0, EDITS[50_001].time])('groups the files as one by a string of many values, from %d', async (start) => {
  const rows = EDITS.filter(({ time, tags }) => time >= start && tags.includes('t0'));
  await expectRows(
    `SELECT page, COUNT(added), MAX(id), LATEST("user"), SUM(JSON_VALUE(parcel, '$.grams' RETURNING BIGINT))
      FROM edits WHERE __time >= MILLIS_TO_TIMESTAMP(${start}) AND tags = 't0' GROUP BY 1`,
    perGroup(rows, 'page', (group) => [
      group.filter(({ added }) => added !== null).length,
      Math.max(...group.map(({ id }) => id)),
      group.at(-1).user,
      sumOf(group, ({ parcel }) => parcel.grams),
    ]),
  );
});

test('counts distinct strings and longs exactly, with a filter that leaves some groups none', async () => {
  await expectRows(
    `SELECT channel, COUNT(DISTINCT page), COUNT(DISTINCT added), COUNT(DISTINCT "user") FILTER (WHERE added > 4895)
      FROM edits GROUP BY 1`,
    perGroup(EDITS, 'channel', (group) => [
      countOf(group, 'page'),
      countOf(group, 'added'),
      countOf(
        group.filter(({ added }) => added > 4895),
        'user',
      ),
    ]),
  );
});

test.each([1, -1])('sums longs that go far past 32 bits, times %d', async (sign) => {
  const factor = sign * 219_000;
  await expectRows(
    `SELECT channel, SUM(added * ${factor}), SUM((added - 600) * ${factor}), AVG(CAST(added AS DOUBLE))
      FROM edits GROUP BY 1`,
    perGroup(EDITS, 'channel', (group) => {
      const amounts = group.map(({ added }) => added).filter((added) => added !== null);
      const total = sumOf(amounts, (added) => added);
      return [total * factor, (total - 600 * amounts.length) * factor, total / amounts.length];
    }),
  );
});

test.each(['tags', 'sizes'])('unnests %s in the same way when that has been kept', async (name) => {
  const rows = EDITS.flatMap((row) => row[name].map((item) => ({ item, id: row.id / 2 ** 37 })));
  const expected = perGroup(rows, 'item', (group) => [sumOf(group, ({ id }) => id)]);
  const array = name === 'tags' ? 'MV_TO_ARRAY(tags)' : name;
  const sql = `SELECT item, SUM(id / ${2 ** 37}) FROM edits, UNNEST(${array}) AS items(item) GROUP BY 1`;
  await expectRows(sql, expected);
  await expectRows(sql, expected);
});

test.each([4895, 1000])('finds the members of a subquery, for added > %d', async (least) => {
  const members = new Set(EDITS.filter(({ added }) => added > least).map(({ page }) => page));
  await expectRows(`SELECT COUNT(*) FROM edits WHERE page IN (SELECT page FROM edits WHERE added > ${least})`, [
    [EDITS.filter(({ page }) => members.has(page)).length],
  ]);
});

test('joins to a summary that lacks some keys, and reads no partner for those', async () => {
  const summary = Map.groupBy(
    EDITS.filter(({ added }) => added > 4000),
    ({ page }) => page,
  );
  const matched = EDITS.filter(({ page }) => summary.has(page));
  const sql = (kind) => `SELECT COUNT(*), SUM(edit_count) FROM edits e ${kind} JOIN
    (SELECT page, COUNT(*) AS edit_count FROM edits WHERE added > 4000 GROUP BY 1) s ON e.page = s.page`;
  const total = sumOf(matched, ({ page }) => summary.get(page).length);
  await expectRows(sql('INNER'), [[matched.length, total]]);
  await expectRows(sql('LEFT'), [[EDITS.length, total]]);
});

test.each(['channel', 'page', 'id'])('ranks every row within its %s', async (name) => {
  const expected = [...Map.groupBy(EDITS, (row) => row[name]).values()].flatMap((partition) => {
    const sorted = partition.toSorted((a, b) => (b.price ?? -1) - (a.price ?? -1));
    let place = 0;
    return sorted.map((row, index) => {
      if (index === 0 || row.price !== sorted[index - 1].price) place = index + 1;
      return { place, line: index + 1, grams: row.parcel.grams };
    });
  });
  await expectRows(
    `SELECT SUM(place * grams), SUM(line * grams) FROM (
      SELECT RANK() OVER w AS place, ROW_NUMBER() OVER w AS line, JSON_VALUE(parcel, '$.grams' RETURNING BIGINT) AS grams
      FROM edits WINDOW w AS (PARTITION BY ${name} ORDER BY price DESC))`,
    [[sumOf(expected, ({ place, grams }) => place * grams), sumOf(expected, ({ line, grams }) => line * grams)]],
  );
});

test.each([
  [`"user" = 'user7'`, ({ user }) => user === 'user7'],
  [`"user" = 'nobody'`, () => false],
  [`"user" IN ('user9000', 'user12000', 'user900')`, ({ user }) => ['user9000', 'user12000', 'user900'].includes(user)],
  [`page LIKE 'Page 3999%' AND added > 0`, ({ page, added }) => page.startsWith('Page 3999') && added > 0],
  [`tags = 't9' AND page LIKE '%7'`, ({ tags, page }) => tags.includes('t9') && page.endsWith('7')],
  [`NOT page = 'Page 5' AND "user" = 'user0'`, ({ page, user }) => page !== 'Page 5' && user === 'user0'],
])('gives the same answer to %s once the column has an index', async (condition, passes) => {
  const start = EDITS[1001].time;
  const rows = EDITS.filter((row) => row.time >= start && passes(row));
  const from = `FROM edits WHERE __time >= MILLIS_TO_TIMESTAMP(${start}) AND ${condition}`;
  const byChannel = perGroup(rows, 'channel', (group) => [group.length, group.at(-1).page]);
  for (let use = 0; use < 3; use++)
    await expectRows(`SELECT channel, COUNT(*), LATEST(page) ${from} GROUP BY 1`, byChannel);
  await expectRows(
    `SELECT TIMESTAMP_TO_MILLIS(__time) ${from}`,
    rows.map(({ time }) => [time]),
  );
});

test('keeps a group whose sum is zero, of either sign', async () => {
  await expectRows(
    `SELECT channel, SUM(COALESCE(price, 1.0) * -0.0E0) = 0 FROM edits GROUP BY 1`,
    perGroup(EDITS, 'channel', () => [true]),
  );
  await expectRows(
    `SELECT channel, SUM(TIMESTAMP_TO_MILLIS(__time) * 0 * -1) FROM edits GROUP BY 1`,
    perGroup(EDITS, 'channel', () => [0]),
  );
});

test('sums wide longs exactly, through nulls and past 2^53', async () => {
  const rows = await druid.sql(`SELECT channel, SUM(added * 1099511627777) AS total,
    SUM(id) FILTER (WHERE added > 4898) AS few FROM edits GROUP BY 1`);
  const exactSum = (values) =>
    values.length === 0
      ? null
      : BigInt.asIntN(
          64,
          values.reduce((a, b) => a + b),
        );
  const expected = perGroup(EDITS, 'channel', (group) => [
    exactSum(group.flatMap(({ added }) => (added === null ? [] : BigInt(added) * 1_099_511_627_777n))),
    exactSum(group.flatMap(({ added, id }) => (added > 4898 ? BigInt(id) : []))),
  ]);
  const found = rows.map(({ channel, total, few }) => [channel, BigInt(total), few === null ? null : BigInt(few)]);
  expect(new Set(found)).toEqual(new Set(expected));
});

/** A data folder of format 1 must open for ever. What it holds is in `storage-fixture.ts`. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../cluster/support.js';
import { open } from '../database/support.js';
import { COORDINATOR } from '../manage/support.js';
import { serve } from '../server/support.js';
import { FIXTURE, LARGE_ROWS, RULES } from './storage-fixture.js';
import { contentsOf, copyOfFixture, rowsOf } from './storage-support.js';

test('has every kind of dimension and metric', async () => {
  const druid = await open({ dataDir: copyOfFixture() });
  expect(await druid.sql('SELECT * FROM kinds')).toMatchObject([
    {
      __time: '2024-01-01T00:00:00.000Z',
      ...{ text: 'Zoë 😀', tags: ['a', 'b'], a_long: -7, a_float: 1.5, a_double: 0.1, a_json: { k: [1, { x: null }] } },
      ...{ huge: 9007199254740993n, texts: ['x', null], longs: [1, 2], doubles: [0.5], mixed: '1' },
      ...{ n: 2, longSum: 8, floatMin: 2, doubleMax: 6 },
    },
    { __time: '2024-01-01T01:00:00.000Z', text: '', tags: 'c', a_long: null, a_json: null, longs: null, mixed: 'one' },
  ]);

  const expected = {
    ...{ longFirst: 2, floatLast: 10, doubleLast: 10, stringFirst: '2', variance: 16, doubleMean: 6 },
    ...{
      hyperUnique: expect.closeTo(3, 1),
      thetaSketch: 3,
      HLLSketchBuild: expect.closeTo(3),
      quantilesDoublesSketch: 3,
    },
  };
  const readers = { variance: 'varianceFold', HLLSketchBuild: 'HLLSketchMerge' };
  const aggregations = Object.keys(expected).map((name) => ({ type: readers[name] ?? name, name, fieldName: name }));
  const query = { queryType: 'timeseries', dataSource: 'kinds', intervals: ['2024/2025'], granularity: 'all' };
  expect((await druid.query({ ...query, aggregations }))[0].result).toEqual(expected);
});

test('has the encodings of large columns', async () => {
  const druid = await open({ dataDir: copyOfFixture() });
  const totalOf = (name) => LARGE_ROWS.reduce((total, row) => total + row[name], 0);
  const totals = await rowsOf(druid, 'SELECT COUNT(*), SUM("count"), SUM(price), MAX(__time) FROM "large"');
  expect(totals).toEqual([[LARGE_ROWS.length, totalOf('count'), totalOf('price'), '2024-01-01T00:00:00.000Z']]);
  const notes = await rowsOf(druid, `SELECT note FROM "large" WHERE JSON_VALUE(note, '$.row') = '39'`);
  expect(notes).toEqual([[LARGE_ROWS[39].note]]);
});

test('has versions, lookups, rules, supervisors and tasks, and takes more', async () => {
  const { druid, get, post } = await serve({ dataDir: copyOfFixture() });
  const trees = async () => (await rowsOf(druid, "SELECT COALESCE(LOOKUP(tree, 'latin'), tree) FROM trees")).flat();
  expect(await trees()).toEqual(['Populus', 'alder', 'Betula']);
  expect((await get(`${COORDINATOR}/rules/trees`)).json).toMatchObject(RULES);
  expect(await rowsOf(druid, 'SELECT supervisor_id, source FROM sys.supervisors')).toEqual([['trees', 'seeds']]);
  expect(await rowsOf(druid, 'SELECT task_id, status FROM sys.tasks')).toEqual([
    ['fail', 'FAILED'],
    ...['append', 'replace', 'plant', 'large', 'kinds'].map((id) => [id, 'SUCCESS']),
  ]);

  // Without the tombstone that hides it, the third day comes back.
  for (const how of ['markUnused', 'markUsed']) {
    const versions = how === 'markUsed' ? ['2025-01-01T00:00:00.000Z'] : undefined;
    await post(`${COORDINATOR}/datasources/trees/${how}`, { interval: '2024-01-03/P1D', versions });
  }
  await druid.sql("INSERT INTO trees SELECT TIMESTAMP '2024-01-04' AS __time, 'yew' AS tree PARTITIONED BY DAY");
  expect(await trees()).toEqual(['Populus', 'alder', 'Betula', 'cedar', 'yew']);
});

test('is verified without being changed', async () => {
  const before = contentsOf(FIXTURE);
  expect(await command('verify', FIXTURE)).toBe(`${FIXTURE} is sound: 12 files, 7 segments, 66,007 rows\n`);
  expect(contentsOf(FIXTURE)).toEqual(before);
  await expect(command('verify', import.meta.dirname)).rejects.toThrow('There is no data folder at');
});

test('a folder of a newer format is refused, and left as it is', async () => {
  const dataDir = copyOfFixture();
  const catalog = join(dataDir, 'mini-druid.catalog');
  writeFileSync(catalog, 'mini-druid format 2 whatever comes then');
  writeFileSync(`${catalog}.next`, readFileSync(catalog));
  const before = contentsOf(dataDir);
  const message = `${catalog} has format 2, and this mini-druid reads up to format 1; upgrade mini-druid`;
  await expect(open({ dataDir })).rejects.toThrow(message);
  await expect(command('verify', '--data', dataDir)).rejects.toThrow(message);
  expect([contentsOf(dataDir), readdirSync(join(dataDir, 'mini-druid.lock'))]).toEqual([before, []]);
});

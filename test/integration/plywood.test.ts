import { createRequire } from 'node:module';
import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { dayOf, EDITS, groups, mostAdded, serveClient, sum, TABLE } from './support.js';

const require = createRequire(import.meta.url);
const { $, External, ply, r } = require('plywood');
const { druidRequesterFactory } = require('plywood-druid-requester');

const { host } = await serveClient();
const requester = druidRequesterFactory({ host });
const edits = $('edits');
const ADDED = edits.sum('$added');

describe.each(['druid', 'druidsql'])('the engine %s', async (engine) => {
  const options = { engine, source: TABLE, timeAttribute: '__time', allowEternity: true, allowSelectQueries: true };
  const external = await External.fromJS(options, requester).introspect();
  const compute = async (expression) => {
    const result = await expression.compute({ edits: external });
    return result.toJS?.().data ?? result;
  };

  test("finds the version, the datasource and its columns' types", async () => {
    expect(external.version).toMatch(/^3\d\./);
    expect(await external.constructor.getSourceList(requester)).toContain(TABLE);
    const types = Object.fromEntries(external.attributes.map(({ name, type }) => [name, type]));
    expect(types).toMatchObject({ __time: 'TIME', channel: 'STRING', added: 'NUMBER' });
  });

  test('totals', async () => {
    const totals = ply()
      .apply('count', edits.count())
      .apply('mean', edits.average('$added'))
      .apply('least', edits.min('$delta'))
      .apply('byRobots', edits.filter('$isRobot == "true"').sum('$added'))
      .apply('channels', edits.countDistinct('$channel'));
    const [row] = await compute(totals);
    const robots = EDITS.filter((edit) => edit.isRobot);
    expect(row).toMatchObject({
      count: EDITS.length,
      least: Math.min(...EDITS.map((edit) => edit.delta)),
      byRobots: sum(robots, 'added'),
    });
    expect(row.mean).toBeCloseTo(sum(EDITS, 'added') / EDITS.length);
    expect(Math.abs(row.channels - new Set(EDITS.map((edit) => edit.channel)).size)).toBeLessThanOrEqual(1);
  });

  test('the latest time', async () => {
    expect(new Date(await compute(edits.max('$__time')))).toEqual(new Date(EDITS.at(-1).time));
  });

  const DAY_TWO = { start: new Date('2025-01-02'), end: new Date('2025-01-03') };
  test.each([
    ['in', $('namespace').in(['Main', 'User']), (row) => ['Main', 'User'].includes(row.namespace)],
    ['a range', $('added').greaterThan(100).and('$added <= 900'), (row) => row.added > 100 && row.added <= 900],
    ['a day', $('__time').overlap(DAY_TWO), (row) => row.time.startsWith('2025-01-02')],
    ['a pattern', $('channel').match('^#[de]'), (row) => /^#[de]/.test(row.channel)],
    ['a substring', $('comment').contains(r('VEL'), 'ignoreCase'), (row) => /vel/i.test(row.comment)],
    ['null', $('countryName').is(null), (row) => row.countryName === null],
    ['an expression', $('added').add('$deleted').greaterThan(500), (row) => row.added + row.deleted > 500],
  ])('a filter: %s', async (_name, filter, passes) => {
    expect(await compute(edits.filter(filter).count())).toBe(EDITS.filter(passes).length);
  });

  test('the top values, and the bottom ones', async () => {
    const byChannel = edits.split('$channel', 'channel').apply('added', ADDED);
    const all = mostAdded(EDITS, 'channel', Number.POSITIVE_INFINITY);
    expect(await compute(byChannel.sort('$added', 'descending').limit(4))).toEqual(all.slice(0, 4));
    expect(await compute(byChannel.sort('$added', 'ascending').limit(1))).toEqual(all.slice(-1));
  });

  test('days in a time zone', async () => {
    const byDay = edits.split($('__time').timeBucket('P1D', 'Asia/Tokyo'), 'day').apply('added', ADDED);
    const rows = await compute(byDay.sort('$day', 'ascending'));
    const [DAY, OFFSET] = [86_400_000, 9 * 3_600_000];
    const days = groups(EDITS, (row) => Math.floor((Date.parse(row.time) + OFFSET) / DAY) * DAY - OFFSET);
    expect(rows.map(({ day, added }) => [day.start.getTime(), added])).toEqual(
      days.map(([day, group]) => [day, sum(group, 'added')]),
    );
  });

  test.each([
    ['a substring', $('channel').substr(1, 2), (row) => row.channel.slice(1, 3)],
    ['a match', $('channel').extract('#(.)'), (row) => row.channel[1]],
    ['a length', $('namespace').length(), (row) => row.namespace.length],
    ['the hour', $('__time').timePart('HOUR_OF_DAY', 'Etc/UTC'), (row) => new Date(row.time).getUTCHours()],
    ['a fallback', $('countryName').fallback(r('none')), (row) => row.countryName ?? 'none'],
  ])('a split by %s', async (_name, key, keyOf) => {
    const rows = await compute(edits.split(key, 'key').apply('count', edits.count()));
    expect(new Map(rows.map((row) => [row.key, row.count]))).toEqual(
      new Map(groups(EDITS, keyOf).map(([value, group]) => [value, group.length])),
    );
  });

  test('two keys, with a condition on the groups', async () => {
    const pairs = edits.split({ channel: '$channel', isNew: '$isNew' }).apply('count', edits.count());
    const rows = await compute(pairs.filter('$count > 100'));
    const expected = groups(EDITS, (row) => `${row.channel} ${row.isNew}`).filter(([, group]) => group.length > 100);
    expect(rows.map((row) => `${row.channel} ${row.isNew} ${row.count}`).sort()).toEqual(
      expected.map(([key, group]) => `${key} ${group.length}`),
    );
  });

  test('a split inside a split', async () => {
    const top = edits.split('$channel', 'channel').apply('added', ADDED).sort('$added', 'descending').limit(2);
    const byDay = edits.split($('__time').timeBucket('P1D', 'Etc/UTC'), 'day').apply('top', top);
    const rows = await compute(byDay.sort('$day', 'ascending'));
    expect(rows.map((row) => row.top.data)).toEqual(
      groups(EDITS, dayOf).map(([, day]) => mostAdded(day, 'channel', 2)),
    );
  });

  test('the latest rows', async () => {
    const rows = await compute(edits.select('__time', 'page', 'added').sort('$__time', 'descending').limit(3));
    const latest = EDITS.slice(-3).reverse();
    expect(rows).toEqual(latest.map(({ time, page, added }) => ({ __time: new Date(time), page, added })));
  });

  // Plywood cannot write this in SQL.
  if (engine === 'druidsql') return;
  test('an aggregate of groups', async () => {
    const busiest = edits.split('$user', 'user').apply('added', ADDED).max('$added');
    expect(await compute(ply().apply('most', busiest))).toEqual([{ most: mostAdded(EDITS, 'user', 1)[0].added }]);
  });
});

test('the requester tells an empty result from a datasource that does not exist', async () => {
  const query = { queryType: 'topN', intervals: '1999/2000', granularity: 'all', dimension: 'page', threshold: 1 };
  const ask = async (dataSource) => {
    const rows = new PassThrough({ objectMode: true });
    const response = requester({ query: { ...query, dataSource, metric: { type: 'dimension' } } });
    return response
      .on('error', (error) => rows.destroy(error))
      .pipe(rows)
      .toArray();
  };
  expect(await ask(TABLE)).toEqual([]);
  await expect(ask('nothing')).rejects.toThrow(/No such datasource/);
});

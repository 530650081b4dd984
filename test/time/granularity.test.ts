import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRequest } from '../../src/base/schema.js';
import { bucketsOf, granularityToJson, isFinerThan, namedGranularity, zoneOf } from '../../src/time/granularity.js';
import { ETERNITY } from '../../src/time/interval.js';
import { formatIso } from '../../src/time/iso.js';
import { granularitySchema } from '../../src/time/schema.js';
import { at, check, LA, modernInstants, zones } from './support.js';

const read = (json: unknown) => parseRequest(granularitySchema, json, 'granularity', () => {});
const period = (text: string, timeZone?: string, origin?: string | number) => ({
  type: 'period',
  period: text,
  timeZone,
  origin,
});

test.each([
  ['fifteen_minute', '2015-09-12T00:46Z', '2015-09-12T00:45Z', '2015-09-12T01:00Z'],
  ['six_hour', '1969-12-31T20:00Z', '1969-12-31T18:00Z', '1970-01-01T00:00Z'],
  ['WEEK', '1970-01-01T00:00Z', '1969-12-29T00:00Z', '1970-01-05T00:00Z'],
  ['quarter', '1969-11-30T00:00Z', '1969-10-01T00:00Z', '1970-01-01T00:00Z'],
  [{ type: 'year' }, '2016-12-31T23:59Z', '2016-01-01T00:00Z', '2017-01-01T00:00Z'],
  [
    { type: 'duration', duration: 7_200_000, origin: 1_800_000 },
    '2015-09-12',
    '2015-09-11T22:30Z',
    '2015-09-12T00:30Z',
  ],
  [period('P2W'), '1970-01-20', '1970-01-15', '1970-01-29'],
  [period('P1W', LA), '2015-03-08T12:00Z', '2015-03-02T00:00-08:00', '2015-03-09T00:00-07:00'],
  [period('P1D', LA), '2015-11-01T12:00Z', '2015-11-01T00:00-07:00', '2015-11-02T00:00-08:00'],
  [period('PT1H', LA), '2015-11-01T01:30-07:00', '2015-11-01T01:00-07:00', '2015-11-01T01:00-08:00'],
  [period('PT6H', LA), '2015-07-01T06:00-07:00', '2015-07-01T01:00-07:00', '2015-07-01T07:00-07:00'],
  [period('P1D', 'America/Sao_Paulo'), '2016-10-16T12:00Z', '2016-10-16T01:00-02:00', '2016-10-17T00:00-02:00'],
  [period('PT1H', 'Asia/Kolkata'), '2015-09-12T00:00Z', '2015-09-12T05:00+05:30', '2015-09-12T06:00+05:30'],
  [period('PT2H', 'Asia/Kathmandu'), '2015-09-12T05:00+05:45', '2015-09-12T04:00+05:45', '2015-09-12T06:00+05:45'],
  [period('P1M', 'UTC', '2015-01-31'), '2015-03-01', '2015-02-28', '2015-03-31'],
  [period('P1Y', 'UTC', '2020-04-06'), '2015-04-05', '2014-04-06', '2015-04-06'],
  [period('P1M2D'), '1970-03-06', '1970-03-05', '1970-04-07'],
  [period('P1M2D'), '1969-11-28', '1969-10-27', '1969-11-29'],
  [period('PT1H30M'), '1969-12-31T23:00Z', '1969-12-31T22:30Z', '1970-01-01T00:00Z'],
])('%j around %s', (json, instant, start, end) => {
  const buckets = bucketsOf(read(json));
  expect(formatIso(buckets.start(at(instant)))).toBe(new Date(start).toISOString());
  expect(formatIso(buckets.next(at(start)))).toBe(new Date(end).toISOString());
});

const PERIODS = ['PT0.25S', 'PT5M', 'PT7H', 'P1D', 'P3D', 'P1W', 'P2W', 'P1M', 'P5M', 'P1Y', 'P1M2D', 'P20DT12H'];

test('buckets hold their instants, follow on from each other, and are what `fixed` says', async () => {
  const origins = fc.option(modernInstants, { nil: undefined, freq: 2 });
  await check(
    fc.property(fc.constantFrom(...PERIODS), zones, origins, modernInstants, (text, zone, origin, millis) => {
      const buckets = bucketsOf(read(period(text, zone, origin)));
      const start = buckets.start(millis);
      const end = buckets.next(start);
      expect(start <= millis && millis < end).toBe(true);
      expect([end, start, end - 1].map(buckets.start)).toEqual([end, start, start]);
      if (!buckets.fixed) return;
      expect(end - start).toBe(buckets.fixed.length);
      expect(Math.abs((start - buckets.fixed.origin) % buckets.fixed.length)).toBe(0);
    }),
  );
});

test.each(PERIODS)('%s has a bucket near each end of eternity', (text) => {
  const twoYears = 2 * 366 * 86_400_000;
  for (const millis of [ETERNITY.start, ETERNITY.end]) {
    expect(Math.abs(bucketsOf(read(period(text, LA))).start(millis) - millis)).toBeLessThan(twoYears);
  }
});

test('all is one bucket, and none has one for each millisecond', () => {
  const [all, none] = [bucketsOf(read('all')), bucketsOf(read({ type: 'none' }))];
  expect({ start: all.start(5), end: all.next(ETERNITY.start) }).toEqual(ETERNITY);
  expect([none.start(-5), none.next(-5)]).toEqual([-5, -4]);
});

test.each([
  ['all', { type: 'all' }],
  ['NONE', { type: 'none' }],
  [period('P3M'), 'QUARTER'],
  [period('P1D', LA), { type: 'period', period: 'P1D', timeZone: LA, origin: null }],
  [period('PT1H', 'UTC', 0), { type: 'period', period: 'PT1H', timeZone: 'UTC', origin: '1970-01-01T00:00:00.000Z' }],
  [
    { type: 'duration', duration: 1000, origin: 2500 },
    { type: 'duration', duration: 1000, origin: '1970-01-01T00:00:00.500Z' },
  ],
])('writes %j', (json, expected) => {
  expect(granularityToJson(structuredClone(read(json)))).toEqual(expected);
});

test('orders granularities by fineness', () => {
  const ordered = ['none', 'second', 'hour', 'day', 'week', 'month', 'year', 'all'].map(namedGranularity);
  for (const [i, a] of ordered.entries()) {
    for (const [j, b] of ordered.entries()) expect(isFinerThan(a, b)).toBe(i < j);
  }
});

test('only a period has a zone', () => {
  expect([zoneOf(read(period('P1D', LA))), zoneOf(read('all'))]).toEqual([LA, 'UTC']);
});

test.each([
  ['hours', 'did you mean "hour"?'],
  [period('PT0S'), 'the period PT0S makes no buckets'],
  [period('P-1D'), 'the period P-1D makes no buckets'],
  [period('P1D', 'Mars/Olympus'), 'timeZone: there is no time zone "Mars/Olympus"'],
  [period('P1D', LA, 'soon'), 'origin: expected a time'],
  [{ type: 'duration', duration: 0 }, 'duration: expected a whole number of at least 1'],
  [{ type: 'day', timeZone: LA }, 'use the type "period"'],
  [{ type: 'perod' }, 'did you mean "period"?'],
])('refuses %j', (json, message) => {
  expect(() => read(json)).toThrow(message);
});

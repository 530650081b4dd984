import { expect, test } from 'vitest';
import { addPeriod, formatPeriod, monthsBetween, parsePeriod } from '../../src/time/period.js';
import { at, LA } from './support.js';

test.each([
  ['P1Y2M3W4DT5H6M7.008S', 'P1Y2M3W4DT5H6M7.008S'],
  ['pt90m', 'PT90M'],
  ['PT-0,25S', 'PT-0.250S'],
  ['PT.5S', 'PT0.500S'],
  ['P-1M', 'P-1M'],
  ['P0D', 'PT0S'],
])('%s prints as %s', (text, expected) => {
  expect(formatPeriod(parsePeriod(text))).toBe(expected);
});

test.each(['', '1D', 'PT', 'P1H', 'P1.5D', 'P1D1M', 'PT9999999999S'])('refuses "%s"', (text) => {
  expect(() => parsePeriod(text)).toThrow(`"${text}"`);
});

test.each([
  ['2016-01-31T00:00Z', 'P1M', 1, 'UTC', '2016-02-29T00:00Z'],
  ['2016-01-31T00:00Z', 'P1M', 2, 'UTC', '2016-03-31T00:00Z'],
  ['2016-02-29T00:00Z', 'P1Y1M', 1, 'UTC', '2017-03-28T00:00Z'],
  ['1970-01-01T00:00Z', 'P1M1W', -2, 'UTC', '1969-10-18T00:00Z'],
  ['2015-03-07T12:00-08:00', 'P1D', 1, LA, '2015-03-08T12:00-07:00'],
  ['2015-03-07T12:00-08:00', 'PT24H', 1, LA, '2015-03-08T13:00-07:00'],
  ['2015-03-07T02:30-08:00', 'P1D', 1, LA, '2015-03-08T03:30-07:00'],
  ['2015-11-01T01:30-08:00', 'PT1M', 1, LA, '2015-11-01T01:31-08:00'],
])('%s plus %s times %i in %s', (start, period, times, zone, expected) => {
  expect(addPeriod(at(start), parsePeriod(period), times, zone)).toBe(at(expected));
});

test.each([
  ['2015-01-31T00:00Z', '2015-02-28T00:00Z', 'UTC', 1],
  ['2015-01-15T00:01Z', '2016-01-15T00:00Z', 'UTC', 11],
  ['2015-03-20T00:00Z', '2015-01-15T00:00Z', 'UTC', -2],
  ['2015-03-01T08:00Z', '2015-04-01T07:00Z', LA, 1],
])('months from %s to %s in %s', (start, end, zone, expected) => {
  expect(monthsBetween(at(start), at(end), zone)).toBe(expected);
});

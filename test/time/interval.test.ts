import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  condense,
  ETERNITY,
  formatInterval,
  type Interval,
  intersect,
  overlaps,
  parseInterval,
  subtract,
} from '../../src/time/interval.js';
import { at, check } from './support.js';

test.each([
  ['1000/3000', '1000-01-01', '3000-01-01'],
  ['2013-06-14/pt1h', '2013-06-14', '2013-06-14T01:00Z'],
  ['P1M/2015-03-31', '2015-02-28', '2015-03-31'],
  ['2015-09-12T00-07:00/P1D', '2015-09-12T07:00Z', '2015-09-13T07:00Z'],
  ['2015/2015', '2015-01-01', '2015-01-01'],
])('reads %s', (text, start, end) => {
  expect(parseInterval(text)).toEqual({ start: at(start), end: at(end) });
});

test.each([
  ['2015', 'is not an interval'],
  ['P1D/P1D', 'is not an interval'],
  ['2015/2014', 'ends before it starts'],
  ['2015-02-30/2016', '"2015-02-30" in the interval'],
  ['2015/P1H', '"P1H" is not a period'],
])('refuses %s', (text, message) => {
  expect(() => parseInterval(text)).toThrow(message);
});

test('eternity is printed and read as in Druid', () => {
  const text = '-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z';
  expect(formatInterval(ETERNITY)).toBe(text);
  expect(parseInterval(text)).toEqual(ETERNITY);
});

const interval = fc.tuple(fc.nat(30), fc.nat(10)).map(([start, length]) => ({ start, end: start + length }));

function instantsIn(intervals: Interval[]): number[] {
  return [...Array(40).keys()].filter((instant) =>
    intervals.some(({ start, end }) => start <= instant && instant < end),
  );
}

test('intersecting agrees with sets of instants', async () => {
  await check(
    fc.property(interval, interval, (a, b) => {
      const shared = instantsIn([a]).filter((instant) => instantsIn([b]).includes(instant));
      expect(overlaps(a, b)).toBe(shared.length > 0);
      expect(intersect(a, b)).toEqual(shared.length ? { start: shared[0], end: shared[0] + shared.length } : undefined);
    }),
  );
});

test('condensing and subtracting agree with sets of instants, and leave gaps between their results', async () => {
  const isSpacedOut = (list: Interval[]) => list.slice(1).every(({ start }, index) => list[index].end < start);
  await check(
    fc.property(interval, fc.array(interval.map((each) => Object.freeze(each))), (whole, others) => {
      const covered = instantsIn(others);
      expect(instantsIn(condense(others))).toEqual(covered);
      expect(instantsIn(subtract(whole, others))).toEqual(
        instantsIn([whole]).filter((each) => !covered.includes(each)),
      );
      expect([condense(others), subtract(whole, others)].every(isSpacedOut)).toBe(true);
    }),
  );
});

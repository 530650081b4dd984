import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jodaFormatter, jodaParser, minutesMeantAsMonths, patternResolution } from '../../src/time/joda.js';
import { at, check, instantsBetween, LA, modernInstants, zones } from './support.js';

const NEW_YEAR = at('2016-01-03T08:05:09.070Z');

test.each([
  ["yyyy-MM-dd'T'HH:mm:ss.SSSZZ", '2016-01-03T00:05:09.070-08:00'],
  ['G C Y yy', 'AD 20 2016 16'],
  ['xxxx-ww-e DDD', '2015-53-7 003'],
  ['E EEEE MMM MMMM M', 'Sun Sunday Jan January 1'],
  ['H k K h a', '0 24 0 12 AM'],
  ['S SS SSSSSS', '0 07 070000'],
  ['z zzzz Z ZZZ', `PST Pacific Standard Time -0800 ${LA}`],
  ["h 'o''clock' ''yy", "12 o'clock '16"],
])('prints %s', (pattern, expected) => {
  expect(jodaFormatter(pattern, LA)(NEW_YEAR)).toBe(expected);
});

test.each([
  ['fr', 'dimanche janvier'],
  ['ru', 'воскресенье января'],
  ['ja', '日曜日 1月'],
])('prints names in %s', (locale, expected) => {
  expect(jodaFormatter('EEEE MMMM', 'UTC', locale)(NEW_YEAR)).toBe(expected);
});

test('prints years before the common era', () => {
  expect(jodaFormatter('yyyy Y G')(at('-000043-03-15T00:00Z'))).toBe('-0043 44 BC');
});

test.each([
  ['yyyyMMddHH', '2015091207', '2015-09-12T07:00Z'],
  ['dd/MM/yyyy HH:mm', '2/9/2015 7:5', '2015-09-02T07:05Z'],
  ['yyMMdd', '150912', '2015-09-12'],
  ['d/M/yy', '1/2/1875', '1875-02-01'],
  ['d MMM yyyy h:mm a', '1 SEPTEMBER 2015 12:30 am', '2015-09-01T00:30Z'],
  ['yyyy-mm-dd', '2015-09-12', '2015-01-12T00:09Z'],
  ['MM-dd', '02-29', '2000-02-29'],
  ['HH:mm:ss.SSS', '10:20:30.5', '1970-01-01T10:20:30.500Z'],
  ['xxxx-ww', '2025-01', '2024-12-30'],
  ['yyyy-DDD', '2016-366', '2016-12-31'],
  ['E yyyy-MM-dd', 'Mon 2015-09-12', '2015-09-07'],
  ['Y G', '44 BC', '-000043-01-01T00:00Z'],
  ['yyyy-MM-dd HHZ', '2015-09-12 10+05:30', '2015-09-12T04:30Z'],
  ['yyyy-MM-dd z', '2015-07-01 PST', '2015-07-01T07:00Z'],
  ['yyyy-MM-dd zZ', '2015-07-01 GMT-0300', '2015-07-01T03:00Z'],
  ['yyyy-MM-dd ZZZ', '2015-07-01 Asia/Tokyo', '2015-06-30T15:00Z'],
])('%s reads %s', (pattern, text, expected) => {
  expect(jodaParser(pattern)(text)).toBe(at(expected));
});

test.each([
  ['yyyy-MM-dd', '2015-02-29'],
  ['yyyy-MM-dd', '2015-09-12 '],
  ['yyyy-MM-dd', '2015-09'],
  ['h a', '13 PM'],
  ['ss.SSS', '01.1234'],
  ['yyyy ZZZ', '2015 Mars/Olympus'],
  ['yyyy-MM-dd HH:mm', '2015-03-08 02:30'],
])('%s refuses "%s"', (pattern, text) => {
  expect(jodaParser(pattern, LA)(text)).toBeUndefined();
});

test('a bad pattern or locale is a mistake', () => {
  expect(() => jodaParser('yyyy-MM-ddTHH')).toThrow(`put any other text in single quotes: 'T'`);
  expect(() => jodaParser('zzzz')).toThrow('can only be printed');
  expect(() => jodaFormatter('')).toThrow('empty');
  expect(() => jodaFormatter('E', 'UTC', 'en_US')).toThrow('"en_US" is not a locale');
});

test('reads back what it prints', async () => {
  const patterns = fc.constantFrom('yyyyMMddHHmmssSSSZ', 'E, d MMMM y h:m:s.SSS a ZZ', 'xxxx-ww-e k:m:s.SSSZ');
  // Before the 1970s some offsets have seconds, which Z does not print.
  await check(
    fc.property(patterns, zones, instantsBetween('1973-01-01', '2200-01-01'), (pattern, zone, millis) => {
      expect(jodaParser(pattern)(jodaFormatter(pattern, zone)(millis))).toBe(millis);
    }),
  );
});

test.each([
  ['ss.SSS', 1],
  ['ss.S', 100],
  ['HH:mm:ss', 1000],
  ['HH:mm', 60_000],
  ["yyyy-MM-dd HH 'ms'", 900_000],
])('%s prints the same throughout %i ms', async (pattern, step) => {
  expect(patternResolution(pattern)).toBe(step);
  const format = jodaFormatter(pattern);
  await check(fc.property(modernInstants, (millis) => format(millis) === format(Math.floor(millis / step) * step)));
});

test.each([
  ['yyyy-mm-dd', 'yyyy-MM-dd'],
  ["'mm' dd/m/yy", "'mm' dd/M/yy"],
  ['yyyymm', 'yyyyMM'],
  ['yyyy-MM-dd mm', undefined],
  ['yyyy-mm-dd HH', undefined],
  ['dd mm:ss', undefined],
  ['mm', undefined],
])('%s was meant as %s', (pattern, meant) => {
  expect(minutesMeantAsMonths(pattern)).toBe(meant);
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, dateOf, dayOfDate, dayOfWeek, dayOfWeekDate, weekOf, weekYearOf } from '../../src/time/calendar.js';
import { timeUnit } from '../../src/time/extract.js';
import { at, check, LA } from './support.js';

const days = fc.oneof(fc.integer({ min: -1e8, max: 1e8 }), fc.integer({ min: -30_000, max: 50_000 }));

test('dates agree with Date over its whole range', async () => {
  await check(
    fc.property(days, (day) => {
      const date = new Date(day * DAY);
      const [year, month, dayOfMonth] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
      expect(dateOf(day)).toEqual({ year, month, dayOfMonth });
      expect(dayOfDate(year, month, dayOfMonth)).toBe(day);
      expect(dayOfWeek(day)).toBe(date.getUTCDay() || 7);
      expect(dayOfWeekDate(weekYearOf(day), weekOf(day), dayOfWeek(day))).toBe(day);
    }),
    3000,
  );
});

test.each([
  ['2024-12-29', 2024, 52],
  ['2024-12-30', 2025, 1],
  ['2021-01-03', 2020, 53],
  ['1969-12-29', 1970, 1],
])('%s is in the year %i and the week %i', (date, weekYear, week) => {
  expect([weekYearOf(at(date) / DAY), weekOf(at(date) / DAY)]).toEqual([weekYear, week]);
});

test.each([
  ['epoch', 946723905, 946723905],
  ['MILLISECOND', 695, 695],
  ['SECOND', 45, 45],
  ['MINUTE', 51, 51],
  ['HOUR', 10, 23],
  ['DAY', 1, 31],
  ['DOW', 6, 5],
  ['ISODOW', 6, 5],
  ['DOY', 1, 365],
  ['WEEK', 52, 52],
  ['MONTH', 1, 12],
  ['QUARTER', 1, 4],
  ['YEAR', 2000, 1999],
  ['ISOYEAR', 2000, 1999],
  ['DECADE', 200, 199],
  ['CENTURY', 20, 20],
  ['MILLENNIUM', 2, 2],
])('extracts %s', (name, inUtc, inSamoa) => {
  const millis = at('2000-01-01T10:51:45.695Z');
  expect(timeUnit(name).extract(millis, 'UTC')).toBe(inUtc);
  expect(timeUnit(name).extract(millis, 'Pacific/Pago_Pago')).toBe(inSamoa);
});

test('EPOCH rounds towards zero', () => {
  expect([-1, -1500].map((millis) => timeUnit('EPOCH').extract(millis, LA))).toEqual([0, -1]);
});

test('an unknown unit gets a suggestion', () => {
  expect(() => timeUnit('hours')).toThrow('there is no time unit "hours"; did you mean "HOUR"?');
});

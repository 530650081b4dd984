import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOUR } from '../../src/time/calendar.js';
import { checkZone, localToUtc, offsetAt, utcToLocal } from '../../src/time/zone.js';
import { at, check, instantsBetween, LA, modernInstants, zones } from './support.js';

test.each([
  ['Etc/UTC', 'UTC'],
  ['GMT', 'UTC'],
  ['-00:00', 'UTC'],
  ['+0530', '+05:30'],
  ['GMT-8', '-08:00'],
  ['Asia/Kolkata', 'Asia/Kolkata'],
])('the zone %s is known as %s', (id, canonical) => {
  expect(checkZone(id)).toBe(canonical);
});

test.each([
  ['America/Los Angeles', `did you mean "${LA}"?`],
  ['america/los_angeles', `did you mean "${LA}"?`],
  ['+25:00', 'an offset such as -08:00'],
  ['', 'there is no time zone ""'],
])('refuses the zone "%s"', (id, message) => {
  expect(() => checkZone(id)).toThrow(message);
});

test('the offset changes at the very millisecond', () => {
  const change = at('2015-03-08T10:00Z');
  expect([offsetAt(LA, change - 1), offsetAt(LA, change)]).toEqual([-8 * HOUR, -7 * HOUR]);
});

test("local time agrees with Intl's clock", async () => {
  const namedZones = zones.filter((zone) => !zone.startsWith('+'));
  await check(
    fc.property(namedZones, fc.oneof(modernInstants, instantsBetween('1001-01-01', '9000-01-01')), (zone, millis) => {
      const clock = new Date(millis).toLocaleString('sv', { timeZone: zone });
      expect(new Date(utcToLocal(zone, millis)).toISOString().slice(0, 19)).toBe(clock.replace(' ', 'T'));
    }),
  );
});

test.each([
  ['skipped', LA, '2015-03-08T02:30', '2015-03-08T03:30-07:00'],
  ['skipped', 'Europe/Berlin', '2015-03-29T02:30', '2015-03-29T03:30+02:00'],
  ['skipped', 'Pacific/Apia', '2011-12-30T12:00', '2011-12-31T12:00+14:00'],
  ['repeated', LA, '2015-11-01T01:30', '2015-11-01T01:30-07:00'],
  ['repeated', 'Europe/Berlin', '2015-10-25T02:30', '2015-10-25T02:30+02:00'],
  ['later', LA, '2015-11-01T02:00', '2015-11-01T02:00-08:00'],
])('a %s time in %s', (_, zone, local, expected) => {
  expect(localToUtc(zone, at(`${local}Z`))).toBe(at(expected));
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatIso, parseIso, readPlainIso } from '../../src/time/iso.js';
import { at, check, instantsBetween, LA, zones } from './support.js';

const fourDigitYears = instantsBetween('0000-01-01', '9999-12-31');

test.each([
  ['2015', '2015-01-01T00:00Z'],
  ['2015-9', '2015-09-01T00:00Z'],
  ['2015-09-12T', '2015-09-12T00:00Z'],
  ['2015-9-2 1:2:3', '2015-09-02T01:02:03Z'],
  ['2015-09-12t10z', '2015-09-12T10:00Z'],
  ['2015-09-12T10.5', '2015-09-12T10:30Z'],
  ['2015-09-12T10:20,25', '2015-09-12T10:20:15Z'],
  ['2015-09-12T10:20:30.123999999', '2015-09-12T10:20:30.123Z'],
  ['2015-09-12T10:20-07', '2015-09-12T17:20Z'],
  ['2015-09-12T10:20+0530', '2015-09-12T04:50Z'],
  ['2015-255', '2015-09-12T00:00Z'],
  ['2025-W01-2', '2024-12-31T00:00Z'],
  ['-1-03-01', '-000001-03-01T00:00Z'],
  ['201509', '+201509-01-01T00:00Z'],
])('reads %s', (text, expected) => {
  expect(parseIso(text)).toBe(at(expected));
});

test.each([
  '',
  '2015/09/12',
  '2015-02-29',
  '2015-13',
  '2015-366',
  '2014-W53',
  '2015-09-12Z',
  '2015-09-12T24:00',
  '2015-09-12T10:00:60',
  '2015-09-12T10:00+24:00',
  '999999999',
])('refuses "%s"', (text) => {
  expect(parseIso(text)).toBeUndefined();
});

test('the zone applies only to text with no offset, and must show that time', () => {
  expect(parseIso('2015-09-12', LA)).toBe(at('2015-09-12T07:00Z'));
  expect(parseIso('2015-09-12T00:00Z', LA)).toBe(at('2015-09-12T00:00Z'));
  expect(parseIso('2015-03-08T02:30', LA)).toBeUndefined();
});

test.each([
  ['2015-09-12T00:00Z', LA, '2015-09-11T17:00:00.000-07:00'],
  ['2015-01-01T00:00Z', 'Europe/London', '2015-01-01T00:00:00.000Z'],
  ['1000-01-01T00:00Z', LA, '0999-12-31T16:07:02.000-07:52:58'],
  ['-000001-03-01T00:00Z', 'UTC', '-0001-03-01T00:00:00.000Z'],
  ['+010000-01-01T00:00Z', 'UTC', '10000-01-01T00:00:00.000Z'],
])('prints %s in %s', (instant, zone, expected) => {
  expect(formatIso(at(instant), zone)).toBe(expected);
});

test('prints as Date does, and reads back what it prints in any zone', async () => {
  await check(
    fc.property(fourDigitYears, zones, (millis, zone) => {
      expect(formatIso(millis)).toBe(new Date(millis).toISOString());
      expect(parseIso(formatIso(millis, zone))).toBe(millis);
    }),
  );
});

function readAmidDigits(text: string): number {
  return readPlainIso(Buffer.from(`12${text}34`), 2, 2 + text.length);
}

const plainTexts = fc
  .tuple(fourDigitYears, fc.constantFrom(10, 19, 23), fc.constantFrom('T', ' '), fc.constantFrom('', 'Z'))
  .map(([millis, length, separator, suffix]) => {
    const text = new Date(millis).toISOString().slice(0, length).replace('T', separator);
    return length === 10 ? text : text + suffix;
  });

test('the shortcut reads every plain form', async () => {
  await check(fc.property(plainTexts, (text) => readAmidDigits(text) === parseIso(text)));
});

test('on damaged text the shortcut gives up or agrees with the parser', async () => {
  const damage = fc.constantFrom('', ...'01369-:./ TZx');
  await check(
    fc.property(plainTexts, fc.nat(24), damage, (plain, index, replacement) => {
      const text = plain.slice(0, index) + replacement + plain.slice(index + 1);
      return Number.isNaN(readAmidDigits(text)) || readAmidDigits(text) === parseIso(text);
    }),
    20_000,
  );
});

import type * as v from 'valibot';
import { expect, test } from 'vitest';
import { parseRequest } from '../../src/base/schema.js';
import { instantSchema, intervalsSchema } from '../../src/time/schema.js';
import { at } from './support.js';

const read = (schema: v.GenericSchema, json: unknown) => parseRequest(schema, json, 'field', () => {});

test('intervals come in three spellings, and keep their order', () => {
  const early = { start: at('2015'), end: at('2016') };
  const late = { start: at('2016'), end: at('2017') };
  expect(read(intervalsSchema, '2015/2016')).toEqual([early]);
  expect(read(intervalsSchema, ['2016/P1Y', '2015/2016'])).toEqual([late, early]);
  expect(read(intervalsSchema, { type: 'intervals', intervals: ['2015/2016'] })).toEqual([early]);
});

test('a bad interval is reported at its place', () => {
  expect(() => read(intervalsSchema, ['2015/2016', 'today'])).toThrow('[1]: "today" is not an interval');
});

test('an instant is ISO text or milliseconds', () => {
  expect(read(instantSchema, 2015)).toBe(2015);
  expect(read(instantSchema, '2015')).toBe(at('2015'));
  expect(() => read(instantSchema, 1.5)).toThrow('field: expected a time');
});

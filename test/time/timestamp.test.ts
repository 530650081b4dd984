import { expect, test } from 'vitest';
import { type Json, WholeDouble } from '../../src/base/json.js';
import { timestampParser } from '../../src/time/timestamp.js';
import { at } from './support.js';

test.each<[string, Json, string]>([
  ['auto', 1442018818771, '2015-09-12T00:46:58.771Z'],
  ['auto', '20150912', '1970-01-01T05:35:50.912Z'],
  ['AUTO', ' " 2015-09-12 01:02 " ', '2015-09-12T01:02Z'],
  ['auto', '2015-09-12 01:02:03 UTC', '2015-09-12T01:02:03Z'],
  ['auto', '2015-09-12 01:02:03 Asia/Tokyo', '2015-09-12T01:02:03Z'],
  ['iso', '2015', '2015-01-01'],
  ['iso', 1442018818771, '2015-09-12T00:46:58.771Z'],
  ['millis', ' -1 ', '1969-12-31T23:59:59.999Z'],
  ['posix', 1442018818.9, '2015-09-12T00:46:58Z'],
  ['posix', new WholeDouble(60), '1970-01-01T00:01Z'],
  ['micro', -1999, '1969-12-31T23:59:59.999Z'],
  ['nano', 1442018818771999999n, '2015-09-12T00:46:58.771Z'],
  ['nano', '1442018818771999999', '2015-09-12T00:46:58.771Z'],
  ['ruby', '1442018818.7715', '2015-09-12T00:46:58.771Z'],
  ['yyyyMMdd', 20150912, '2015-09-12'],
  ['dd/MM/yyyy', '"12/09/2015"', '2015-09-12'],
])('%s reads %s', (format, value, expected) => {
  expect(timestampParser(format)(value)).toBe(at(expected));
});

test.each<[string, Json]>([
  ['auto', '2015/09/12'],
  ['auto', '2015-09-12 01:02:03 Nowhere'],
  ['auto', '2015-09-12 01:02:03 +02:00'],
  ['auto', '99999999999999999999'],
  ['iso', '2015-09-12 01:02'],
  ['posix', '1442018818.9'],
])('%s refuses %s', (format, value) => {
  expect(timestampParser(format)(value)).toBeUndefined();
});

test.each(['auto', 'iso', 'millis', 'posix', 'micro', 'nano', 'ruby', 'yyyy'])('%s refuses non-times', (format) => {
  for (const value of [null, '', ' ', '"', true, [1], {}, Number.NaN]) {
    expect(timestampParser(format)(value)).toBeUndefined();
  }
});

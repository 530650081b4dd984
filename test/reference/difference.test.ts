import { expect, test } from 'vitest';
import { findDifference } from './difference.js';

const COUNT = '{"queryType":"timeseries"}';
const SUM = '{"queryType":"timeseries","aggregations":[{"type":"doubleSum"}]}';
const SCAN = '{"queryType":"scan"}';
const ORDERED_SCAN = '{"queryType":"scan","order":"ascending"}';
const ERROR = '{"error":"Unknown exception","errorMessage":"no"}';

const kindOf = (query, expected, actual) =>
  findDifference(query, { status: 200, text: expected }, { status: 200, text: actual })?.kind;
const batches = (...ids) => JSON.stringify(ids.map((segmentId) => ({ segmentId })));

test.each([
  [COUNT, '[1.0]', '[1]', 'timeseries: number spelling at body[]'],
  [COUNT, '[1.0E7]', '[10000000.0]', 'timeseries: number spelling at body[]'],
  [COUNT, '[9007199254740993]', '[9007199254740992]', 'timeseries: value at body[]'],
  [COUNT, '["1"]', '[1]', 'timeseries: value at body[]'],
  [COUNT, '["\\uD83D\\uDE00"]', '["😀"]', 'timeseries: value at body[]'],
  [COUNT, '[null]', '[""]', 'timeseries: value at body[]'],
  [COUNT, '[1]', '[1,1]', 'timeseries: length at body'],
  [COUNT, '{"a":null}', '{"b":null}', 'timeseries: keys at body'],
  [COUNT, '{"2":0,"1":0}', '{"1":0,"2":0}', 'timeseries: key order at body'],
  [COUNT, '{"a":0,"b":0}', '{"b":1,"a":0}', 'timeseries: value at body.b'],
  [COUNT, '[0.3]', '[0.30000000000000004]', 'timeseries: last digits at body[]'],
  [SUM, '[0.3]', '[0.3000001]', 'timeseries: last digits at body[]'],
  [ORDERED_SCAN, batches('a', 'b'), batches('b', 'a'), 'scan: value at body[].segmentId'],
])('%s tells %s from %s', (query, expected, actual, kind) => {
  expect(kindOf(query, expected, actual)).toBe(kind);
});

test.each([
  [SUM, '[0.3]', '[0.30000000000000004]'],
  [SCAN, batches('a', 'b'), batches('b', 'a')],
  [SCAN, batches('t_2000Z_2001Z_2026Z_1'), batches('t_2000Z_2001Z_2027Z_1')],
])('%s takes %s for %s', (query, expected, actual) => {
  expect(kindOf(query, expected, actual)).toBeUndefined();
});

test('a refusal must meet a refusal with the same status and an error body', () => {
  const against = (status, text) => findDifference(COUNT, { status: 400, text: ERROR }, { status, text })?.kind;
  expect(against(400, ERROR.replace('"no"', '"other words"'))).toBeUndefined();
  expect(against(200, '[]')).toBe('only Druid refuses: 400 no');
  expect(against(500, ERROR)).toBe('refused with 500, but by Druid with 400');
  expect(against(400, '{}')).toBe("a refusal lacks Druid's error body");
});

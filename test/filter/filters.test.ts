import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { MiniDruid } from '../../src/index.js';
import { DIMENSION_ANSWERS, FILTER_ANSWERS } from './druid-answers.js';
import { ALWAYS, DIMENSIONS, groupsOf, idsWhere, openWith, ROWS } from './support.js';

let druid: MiniDruid;
beforeAll(async () => {
  druid = await openWith(ROWS, DIMENSIONS);
});
afterAll(() => druid.close());

describe("Druid's answers", () => {
  test.each(FILTER_ANSWERS)('the filter %j', async (filter, whereTrue, whereFalse) => {
    expect(await idsWhere(druid, filter)).toEqual(whereTrue);
    expect(await idsWhere(druid, { type: 'not', field: filter })).toEqual(whereFalse);
  });

  test.each(DIMENSION_ANSWERS)('the dimension %j', async (dimension, keys) => {
    expect(await groupsOf(druid, dimension)).toEqual(keys);
  });
});

test('longs that a double cannot tell apart stay apart', async () => {
  const big = 2n ** 60n;
  const rows = [big, big + 1n, big + 2n].map((value, id) => [id, value]);
  const table = { type: 'inline', columnNames: ['id', 'n'], columnTypes: ['LONG', 'LONG'], rows };
  const where = (filter) => idsWhere(druid, filter, table);
  expect(await where({ type: 'selector', dimension: 'n', value: `${big + 1n}` })).toEqual([1]);
  expect(await where({ type: 'equals', column: 'n', matchValueType: 'LONG', matchValue: big + 1n })).toEqual([1]);
  expect(await where({ type: 'range', column: 'n', matchValueType: 'LONG', lower: big + 1n })).toEqual([1, 2]);
  expect(await where({ type: 'bound', dimension: 'n', upper: `${big + 1n}.5`, ordering: 'numeric' })).toEqual([0, 1]);
});

test('a topN leaves out the rows whose values a dimension spec has all filtered out', async () => {
  const [{ result }] = await druid.query({
    queryType: 'topN',
    dataSource: 'rows',
    intervals: ALWAYS,
    granularity: 'all',
    dimension: { type: 'listFiltered', delegate: 'tags', values: ['a'] },
    aggregations: [{ type: 'count', name: 'rows' }],
    metric: 'rows',
    threshold: 5,
  });
  expect(result).toEqual([{ tags: 'a', rows: 2 }]);
});

test('doubles are in the order of Java, where -0.0 is below 0.0 and NaN above everything', async () => {
  const rows = ['-Infinity', '-1e-320', '-0.0', '0.0', '1e-320', 'Infinity', 'NaN'].map((value, id) => [id, value]);
  const table = { type: 'inline', columnNames: ['id', 'n'], columnTypes: ['LONG', 'DOUBLE'], rows };
  const where = (ends) => idsWhere(druid, { type: 'range', column: 'n', matchValueType: 'DOUBLE', ...ends }, table);
  expect(await where({ upper: 0, upperOpen: true })).toEqual([0, 1, 2]);
  expect(await where({ upper: 0 })).toEqual([0, 1, 2, 3]);
  expect(await where({ lower: 0 })).toEqual([3, 4, 5, 6]);
  expect(await where({ lower: 0, lowerOpen: true })).toEqual([4, 5, 6]);
});

test.each([
  ['array_to_mv(words)', 'STRING', { type: 'null', column: 'v' }, [2, 4]],
  ['double + 1', 'FLOAT', { type: 'equals', column: 'v', matchValueType: 'FLOAT', matchValue: Math.fround(1.1) }, [0]],
])('a filter sees the virtual column %s as %s', async (expression, outputType, filter, ids) => {
  const virtualColumns = [{ type: 'expression', name: 'v', expression, outputType }];
  const [{ events }] = await druid.query({
    queryType: 'scan',
    dataSource: 'rows',
    intervals: ALWAYS,
    virtualColumns,
    filter,
  });
  expect(events.map(({ id }) => id)).toEqual(ids);
});

describe('refusals', () => {
  const extracting = (extractionFn) => ({ type: 'selector', dimension: 'text', value: 'a', extractionFn });
  const map = { type: 'map', map: {} };

  test.each([
    [{ type: 'selecter' }, 'did you mean "selector"?'],
    [{ type: 'and', fields: [] }, 'at least one filter'],
    [{ type: 'not', field: { type: 'in', dimension: 'text' } }, 'filter.field.values: this field is required'],
    [{ type: 'equals', column: 'text', matchValueType: 'STRING', matchValue: null }, 'use a null filter'],
    [{ type: 'range', column: 'long', matchValueType: 'LONG', lower: 'x' }, 'lower: "x" cannot be parsed'],
    [{ type: 'range', column: 'long', matchValueType: 'ARRAY<LONG>', lower: [1, 2] }, 'give a single value'],
    [{ type: 'bound', dimension: 'text' }, 'give at least one'],
    [{ type: 'bound', dimension: 'text', lower: 'a', ordering: 'numeric', alphaNumeric: true }, 'contradicts'],
    [{ type: 'inType', column: 'text', matchValueType: 'STRING' }, 'exactly one of values and sortedValues'],
    [{ type: 'like', dimension: 'text', pattern: 'a', escape: '!!' }, 'a single character'],
    [{ type: 'regex', dimension: 'text', pattern: '(a' }, 'filter.pattern: "(a" is not a valid regular expression'],
    [{ type: 'selector', dimension: 'longs', value: '1' }, '"longs" is ARRAY<LONG>'],
    [{ type: 'columnComparison', dimensions: ['text'] }, 'at least 2'],
    [{ type: 'javascript', dimension: 'text', function: 'x => true' }, 'JavaScript is disabled'],
    [extracting({ type: 'regex', expr: 'A' }), 'has no group 1'],
    [extracting({ type: 'substring', index: 0, length: 0 }), 'filter.extractionFn.length'],
    [extracting({ type: 'timeFormat', asMillis: true, timeZone: 'UTC' }), 'timeZone requires a format'],
    [extracting({ type: 'registeredLookup', lookup: 'absent' }), 'Lookup [absent] not found'],
    [extracting({ type: 'lookup', lookup: map, retainMissingValue: true, replaceMissingValueWith: 'a' }), 'Cannot'],
  ])('%j', async (filter, message) => {
    const refusal = { category: 'INVALID_INPUT', message: expect.stringContaining(message) };
    await expect(idsWhere(druid, filter)).rejects.toMatchObject(refusal);
  });

  test.each(['spatial', 'bloom'])('the %s filter is not supported', async (type) => {
    await expect(idsWhere(druid, { type })).rejects.toMatchObject({ category: 'UNSUPPORTED' });
  });
});

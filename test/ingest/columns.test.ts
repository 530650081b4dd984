import { describe, expect, test } from 'vitest';
import { columnTypes, DAY_ONE, jsonLines, load, nativeTask } from './support.js';

/** A row for each JSON value, in the field `v`. */
const linesOf = (values) => values.map((value, time) => `{"t":${time},"v":${value}}`).join('\n');

async function stored(values, options) {
  const { values: rows, report } = await load(nativeTask(linesOf(values), options));
  return { values: rows.map((row) => row.at(-1)), errors: report.rows.processedWithError };
}

describe('a dimension', () => {
  test.each([
    [
      'string',
      ['true', '501', '1.0', '1e7', '9223372036854775807', '""'],
      ['true', '501', '1.0', '1.0E7', '9223372036854775807', ''],
      0,
    ],
    ['string', ['["b",null,2]', '["x"]', '[]', '{"a":[1,"b"]}'], [[null, '2', 'b'], 'x', null, '{a=[1, b]}'], 0],
    ['long', ['2.9', '"7.0"', '"1e3"', 'true', '"9007199254740993"'], [2, 7, 1000, 1, 9007199254740993n], 0],
    ['long', ['"2.9"', '" 1"', '""', '[1]', '3'], [null, null, null, null, 3], 4],
    ['double', ['2', '2.5', '"1e-2"', '"x"', 'null'], [2, 2.5, 0.01, null, null], 1],
    ['float', ['0.1', '16777217'], [0.1, 16777216], 0],
  ])('of type %s reads %j', async (type, given, values, errors) => {
    expect(await stored(given, { dimensions: [{ type, name: 'v' }] })).toEqual({ values, errors });
  });

  test.each([
    ['SORTED_ARRAY', ['a', 'c', 'c']],
    ['SORTED_SET', ['a', 'c']],
    ['ARRAY', ['c', 'a', 'c']],
  ])('orders a list as %s', async (multiValueHandling, list) => {
    const dimensions = [{ name: 'v', multiValueHandling }];
    expect((await stored(['["c","a","c"]'], { dimensions })).values).toEqual([list]);
  });

  test.each([
    ['LONG', ['1', 'true', 'null'], [1, 1, null]],
    ['DOUBLE', ['1', '2.5'], [1, 2.5]],
    ['STRING', ['1', '2.0', '"x"'], [1, 2, 'x']],
    ['ARRAY<DOUBLE>', ['[2,null]', '[]', '1.5'], [[2, null], [], 1.5]],
    ['COMPLEX<json>', ['{"a":[1]}', '"x"', '2'], [{ a: [1] }, 'x', 2]],
    ['COMPLEX<json>', ['[[1],[2]]'], [[[1], [2]]]],
  ])('of type auto becomes %s for %j', async (type, given, expected) => {
    const { druid, values } = await load(nativeTask(linesOf(given), { dimensions: [{ type: 'auto', name: 'v' }] }));
    expect(await columnTypes(druid)).toEqual([`v ${type}`]);
    expect(values.map(([value]) => value)).toEqual(expected);
  });

  test('of type auto obeys castToType', async () => {
    const dimensions = [{ type: 'auto', name: 'v', castToType: 'LONG' }];
    expect(await stored(['"3"', '[4]', '[1,2]'], { dimensions })).toEqual({ values: [3, 4, null], errors: 1 });
  });
});

describe('a metric', () => {
  test('reads text leniently, and reports what is no number', async () => {
    const options = { metrics: [{ type: 'longSum', name: 'sum', fieldName: 'v' }] };
    const given = ['" 1,200 "', '"2.9"', '-2.9', '"x"', 'true'];
    expect(await stored(given, options)).toEqual({ values: [1200, 2, -2, null, null], errors: 2 });
  });

  test('may be an expression', async () => {
    const options = { metrics: [{ type: 'doubleSum', name: 'sum', expression: 'v * 2' }] };
    expect((await stored(['1.5', '4'], options)).values).toEqual([3, 8]);
  });
});

describe('discovery', () => {
  const text = jsonLines([
    { t: 1, late: null, id: 1, tags: ['b', 'a'], box: { kg: 2 }, price: 2, never: null },
    { t: 2, late: 'x', id: 2 },
  ]);
  const metrics = [{ type: 'longSum', name: 'total', fieldName: 'price' }];

  test.each([
    [{}, ['id STRING', 'tags STRING', 'late STRING', 'total LONG']],
    [{ dimensionExclusions: ['tags', 'late'] }, ['id STRING', 'total LONG']],
    [{ dimensions: ['late'], includeAllDimensions: true }, ['late STRING', 'id STRING', 'tags STRING', 'total LONG']],
    [
      { useSchemaDiscovery: true },
      ['late STRING', 'id LONG', 'tags ARRAY<STRING>', 'box COMPLEX<json>', 'never STRING', 'total LONG'],
    ],
  ])('with %j', async (dimensions, columns) => {
    expect(await columnTypes((await load(nativeTask(text, { dimensions, metrics }))).druid)).toEqual(columns);
  });
});

describe('a transformSpec', () => {
  const transform = (name, expression) => ({ type: 'expression', name, expression });
  const withSpec = (transformSpec, dimensions = ['v']) => ({ dimensions, schema: { transformSpec } });

  test('types an expression by the values of each row', async () => {
    const options = withSpec({ transforms: [transform('v', 'v / 2')] });
    expect((await stored(['5', '5.0', 'null'], options)).values).toEqual(['2', '2.5', null]);
  });

  test('types a list by its own elements, whatever the other rows hold', async () => {
    const transforms = [
      { type: 'expression', name: 'text', expression: "array_to_string(array_append(list, '7'), '|')" },
    ];
    const lines = '{"t":1,"list":[1,2]}\n{"t":2,"list":[1.5,2]}\n{"t":3,"list":["a"]}\n{"t":4,"list":[]}';
    const { values } = await load(
      nativeTask(lines, { dimensions: ['text'], schema: { transformSpec: { transforms } } }),
    );
    expect(values).toEqual([['1|2|7'], ['1.5|2.0|7.0'], ['a|7'], ['7']]);
  });

  test('shows a transform only the input, and the filter its result', async () => {
    const transforms = [transform('v', 'v * 10'), transform('w', 'v + 1')];
    const filter = { type: 'range', column: 'v', matchValueType: 'LONG', lower: 20 };
    const { values, report } = await load(nativeTask(linesOf([1, 2]), withSpec({ transforms, filter }, ['v', 'w'])));
    expect(values).toEqual([['20', '3']]);
    expect(report.rows).toMatchObject({ read: 2, filtered: 1, stored: 1 });
  });

  test('does not evaluate a transform for a row that is filtered out', async () => {
    const filter = { type: 'expression', expression: 'v != 0' };
    const options = withSpec({ transforms: [transform('w', '6 / v')], filter }, ['w']);
    expect((await stored([0, 3], options)).values).toEqual(['2']);
  });

  test.each([
    [{ type: 'selector', dimension: 'v', value: 'true' }, ['true', 'false']],
    [{ type: 'expression', expression: 'v == 1' }, ['true', 'false']],
    [{ type: 'selector', dimension: 'v', value: 'a' }, ['["a","b"]', '["c"]', '"d"']],
  ])('filters booleans and lists with %j', async (filter, given) => {
    expect((await load(nativeTask(linesOf(given), withSpec({ filter })))).rows.map(([time]) => time)).toEqual([0]);
  });

  test('replaces the time, and rejects a row that it gives none', async () => {
    const options = {
      ...withSpec({ transforms: [transform('__time', 'v * 1000')] }, ['x']),
      tuning: { maxParseExceptions: 1 },
    };
    const { rows, report } = await load(nativeTask(linesOf([DAY_ONE / 1000, null]), options));
    expect(rows).toEqual([[DAY_ONE, null]]);
    expect(report.badRows).toMatchObject([{ line: 2, kept: false }]);
  });
});

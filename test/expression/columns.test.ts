/** Virtual columns over stored rows. The values are those that Apache Druid 33 gave. */
import { describe, expect, test } from 'vitest';
import { useDruid, valuesOf } from './support.js';

const GROUPS = {
  'multi-value strings': [
    ["concat(tags, '!')", [['a!', 'b!'], 'b!', ['1!', '2!', 'cd!'], null, ['ab!', 'c!']]],
    ['concat(tags, tags)', [['aa', 'bb'], 'bb', ['11', '22', 'cdcd'], null, ['abab', 'cc']]],
    ['concat(tags, other)', [['ax', 'ay', 'bx', 'by'], 'bz', [null, null, null], null, [null, null]]],
    ["nvl(tags, 'none')", [['a', 'b'], 'b', ['1', '2', 'cd'], 'none', ['ab', 'c']]],
    ['array_length(tags)', [2, 1, 3, null, 2]],
    ["array_to_string(concat(tags, '!'), '')", ['a!b!', 'b!', '1!2!cd!', null, 'ab!c!']],
    ["array_contains(tags, 'b')", [1, 1, 0, null, 0]],
    ["array_append(tags, 'z')", [['a', 'b', 'z'], ['b', 'z'], ['1', '2', 'cd', 'z'], null, ['ab', 'c', 'z']]],
    ["filter(x -> x > 'a', tags)", ['b', 'b', 'cd', null, ['ab', 'c']]],
    ["cast(tags, 'ARRAY<STRING>')", [['a', 'b'], 'b', ['1', '2', 'cd'], null, ['ab', 'c']]],
    ['map(x -> concat(x, text), tags)', [['aé😀', 'bé😀'], 'bplain', ['1', '2', 'cd'], null, ['ab12', 'c12']]],
  ],
  'single values': [
    ['strlen(text)', [3, 5, 0, null, 2]],
    ['n * 2 + 1', [3, 5, -9, null, 1]],
    ["nvl(n, 'none')", [1, 2, -5, 'none', 0]],
    ["concat(mixed, '!')", ['x!', '10!', '2.5!', '10!', null]],
    ['mixed + 1', [null, 11, 3.5, 11, null]],
    ['mixed + mixed', ['xx', '1010', '2.52.5', '1010', null]],
    ["mixed == '10'", [0, 1, 0, 1, null]],
    ["mixed > '3'", [1, 0, 0, 0, null]],
    ['abs(mixed)', [null, null, null, null, null]],
    ['array_length(mixed)', [1, 1, 1, 1, null]],
    ["cast(mixed, 'LONG')", [null, 10, 2, 10, null]],
  ],
  'JSON fields': [
    ["json_query(doc, '$.a')", [1, '7', 2.5, null, [5]]],
    ["json_value(doc, '$.a', 'LONG')", [1, 7, 2, null, 5]],
    ["json_value(doc, '$.a') + 1", [2, 8, 3.5, null, 6]],
    ["json_value(doc, '$.b.a')", [null, null, null, null, '},']],
    ["json_value(doc, '$[0].a')", [null, null, null, 1, null]],
    ["json_query(doc, '$.b.c[-1]')", [3, { d: 4 }, null, null, null]],
    ["json_query(doc, '$.b.c[1].d')", [null, 4, null, null, null]],
    ["json_query(doc, '$.b')", [{ c: [1, 2, 3] }, { c: ['p', { d: 4 }] }, [], null, { a: '},' }]],
  ],
  'virtual columns': [
    [
      { type: 'nested-field', columnName: 'doc', path: '$.b.c[1].d', expectedType: 'LONG' },
      [null, 4, null, null, null],
    ],
    [{ type: 'nested-field', columnName: 'doc', path: '$.a' }, [1, '7', 2.5, null, [5]]],
    [
      { type: 'nested-field', columnName: 'doc', path: '$.b.c', expectedType: 'ARRAY<LONG>' },
      [[1, 2, 3], null, null, null, null],
    ],
    [
      { type: 'nested-field', columnName: 'doc', path: '."b".a', useJqSyntax: true, expectedType: 'STRING' },
      [null, null, null, null, '},'],
    ],
    [
      { type: 'nested-field', columnName: 'doc', pathParts: [{ type: 'field', field: 'b' }], processFromRaw: true },
      [{ c: [1, 2, 3] }, { c: ['p', { d: 4 }] }, [], null, { a: '},' }],
    ],
    [{ type: 'nested-field', columnName: 'text', path: '$' }, ['é😀', 'plain', '', null, '12']],
    [{ type: 'mv-filtered', delegate: 'tags', values: ['a', 'b'] }, [['a', 'b'], 'b', null, null, null]],
    [
      { type: 'mv-filtered', delegate: 'tags', values: ['b'], isAllowList: false },
      ['a', null, ['1', '2', 'cd'], null, ['ab', 'c']],
    ],
    [{ type: 'mv-filtered', delegate: 'text', values: ['plain'] }, [null, 'plain', null, null, null]],
    [{ type: 'fallback', columns: ['absent', 'text'] }, ['é😀', 'plain', '', null, '12']],
    [{ type: 'expression', expression: 'n / 2.0', outputType: 'LONG' }, [0.5, 1, -2.5, null, 0]],
  ],
};

const instance = useDruid();

describe.each(Object.entries(GROUPS))('%s', (_, cases) => {
  test.each(cases)('%j', async (given, expected) => {
    const column = typeof given === 'string' ? { type: 'expression', expression: given, outputType: 'STRING' } : given;
    expect(await valuesOf(instance.druid, column, 'stored')).toEqual(expected);
  });
});

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonLines, load, nativeTask } from './support.js';

test('lines keeps each line as it is', async () => {
  const schema = { timestampSpec: { column: 'none', missingValue: '2024-01-01' } };
  const { values } = await load(nativeTask('a, "b"\r\n  c', { format: { type: 'lines' }, schema }));
  expect(values).toEqual([['  c'], ['a, "b"']]);
});

describe('regex', () => {
  const format = { type: 'regex', pattern: '(\\d+) (\\S+)(?: (.*))?', columns: ['t', 'k', 'rest'], listDelimiter: '|' };

  test('names the groups of a whole line, and reports a line that does not match', async () => {
    const task = nativeTask('1 b|a 007\r\n\r\nx 2 c\r\n3 d', { format, tuning: { maxParseExceptions: 1 } });
    const { rows, report } = await load(task);
    expect(rows).toEqual([
      [1, ['a', 'b'], '007'],
      [3, 'd', null],
    ]);
    expect(report.badRows).toMatchObject([{ line: 3, reason: '"x 2 c" does not match the pattern' }]);
  });

  test('numbers the groups without columns', async () => {
    const schema = { timestampSpec: { column: 'column_1' } };
    const task = nativeTask('1 a', { format: { ...format, columns: null }, schema, dimensions: ['column_2'] });
    expect((await load(task)).rows).toEqual([[1, 'a']]);
  });

  test('refuses a bad pattern with the spec', async () => {
    await expect(load(nativeTask('1', { format: { ...format, pattern: '(' } }))).rejects.toThrow('inputFormat');
  });
});

describe('a featureSpec', () => {
  const loadWith = (featureSpec, data) => load(nativeTask(data, { format: { type: 'json', featureSpec } }));

  test.each([
    ['ALLOW_COMMENTS', '// head\n{"t":1, /* "k":1, */ "k":"a//b"} // tail', 'a//b'],
    ['ALLOW_YAML_COMMENTS', '{"t":1,"k":"#"} # tail', '#'],
    ['ALLOW_SINGLE_QUOTES', `{'t':1,'k':'it\\'s "x"'}`, `it's "x"`],
    ['ALLOW_UNQUOTED_FIELD_NAMES', '{t:1, k: 9007199254740993}', '9007199254740993'],
    ['ALLOW_UNQUOTED_CONTROL_CHARS', '{"t":1,"k":"a\tb"}', 'a\tb'],
    ['ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER', '{"t":1,"k":"\\q\\n"}', 'q\n'],
    ['ALLOW_NUMERIC_LEADING_ZEROS', '{"t":1,"k":-007.50}', '-7.5'],
    ['ALLOW_NON_NUMERIC_NUMBERS', '{"t":1,"k":[NaN,-Infinity]}', ['-Infinity', 'NaN']],
    ['ALLOW_TRAILING_COMMA', '{"t":1,"k":["a",],}', 'a'],
  ])('with %s allows that alone', async (feature, data, value) => {
    expect((await loadWith({ [feature]: true }, data)).values).toEqual([[value]]);
    const other = feature === 'ALLOW_COMMENTS' ? 'ALLOW_TRAILING_COMMA' : 'ALLOW_COMMENTS';
    await expect(loadWith({ [other]: true, [feature]: false }, data)).rejects.toThrow('Invalid JSON');
  });

  test('changes nothing in strict JSON', async () => {
    const values = await fc.sample(fc.jsonValue({ maxDepth: 2 }), { seed: 1, numRuns: 300 });
    const data = jsonLines(values.map((k, t) => ({ t, k: [k, `'#//${t}`] })));
    const featureSpec = { ALLOW_COMMENTS: true, ALLOW_YAML_COMMENTS: true, ALLOW_SINGLE_QUOTES: true };
    const rowsWith = async (format) => (await load(nativeTask(data, { format, dimensions: ['k'] }))).rows;
    expect(await rowsWith({ type: 'json', featureSpec })).toEqual(await rowsWith({ type: 'json' }));
  });

  test('with a misspelled feature is refused', async () => {
    await expect(loadWith({ ALLOW_COMENTS: true }, '{}')).rejects.toThrow('did you mean "ALLOW_COMMENTS"');
  });
});

import { expect, test } from 'vitest';
import { columnTypes, load, nativeTask } from './support.js';

const RECORD = `{"t":1,"a":{"x-y":1,"@id":9007199254740993,"l":[1,2,3],"o":[{"k":1,"v":"p"},{"k":2.0,"v":"q"}],"s":"str","1":5}}`;

function flattened(field, data = RECORD, type = 'auto') {
  const format = { type: 'json', flattenSpec: { fields: [{ name: 'f', ...field }] } };
  return load(nativeTask(data, { format, dimensions: [{ type, name: 'f' }] }));
}

test.each([
  ['$.a.x-y', 1],
  ['a.s', 'str'],
  ["$.a.['s']", 'str'],
  ['$.a.1', 5],
  ['$.a.@id', 9007199254740993n],
  ['$.a.l[-1]', 3],
  ['$.a.l.0', null],
  ['$.a.constructor', null],
  ['$.a.l[0:2]', [1, 2]],
  ['$.a.l[0,1]', [1, 2]],
  ["$.a['s','1']", { s: 'str', 1: 5 }],
  ['$.a.o[?(@.k==2)].v', ['q']],
  ['$.a.o[?(@.v =~ /P/i)].k', [1]],
  ['$.a.o[?(@.k > 1.5 && $.a.x-y == 1)].v', ['q']],
  ['$.a.o[?(@.k > $.a.l[0] && @.k < 2.5)].v', ['q']],
  ["$.a.o[?(@.v != '.1' && @.v =~ /.?q/)].k", [2]],
  ['$..x-y', [1]],
  ['$..v', ['p', 'q']],
  ['$.a.l.length()', 3],
  ['$.a.s.length()', null],
  ['$.a.l.avg()', 2],
  ['$.a.l.stddev()', 0.8164965809277263],
  ['$..k.sum()', 3],
])('the path %s', async (expr, expected) => {
  expect((await flattened({ type: 'path', expr })).values).toEqual([[expected]]);
});

test.each([
  ['.a."@id"', 9007199254740993n],
  ['.a.o[-1]["v"]', 'q'],
  ['.a.l[]', 1],
  ['.a.l[0] / 2', 0.5],
  ['[.a.o[] | select(.k == 2) | .v] | join("=")', 'q'],
  ['.a.none // "else"', 'else'],
  ['.a.l[1:]', [2, 3]],
  ['.a."@id" | tostring', '9007199254740993'],
  ['empty', null],
])('the jq program %s', async (expr, expected) => {
  expect((await flattened({ type: 'jq', expr })).values).toEqual([[expected]]);
});

test('a double keeps its spelling through a path', async () => {
  expect((await flattened({ type: 'path', expr: '$.a.o[*].k' }, RECORD, 'string')).values).toEqual([[['1', '2.0']]]);
});

test('rows keep their lines across batches, where jq rejects some', async () => {
  const lines = Array.from({ length: 2500 }, (_, t) => JSON.stringify({ t, n: t }));
  lines.splice(1500, 3, '', 'broken', '{"t":1,"n":"é"}');
  const format = { type: 'json', flattenSpec: { fields: [{ type: 'jq', name: 'f', expr: '.n - 1' }] } };
  const options = { format, dimensions: [{ type: 'long', name: 'f' }], tuning: { maxParseExceptions: 2 } };
  const { rows, report } = await load(nativeTask(lines.join('\n'), options));
  expect(rows.filter(([t, f]) => f === t - 1)).toHaveLength(2497);
  expect(report.badRows).toMatchObject([{ line: 1502 }, { line: 1503, reason: expect.stringContaining('é') }]);
});

test('a JSON array is flattened like lines', async () => {
  const field = { type: 'tree', nodes: ['a', 's'] };
  expect((await flattened(field, `[\n${RECORD},\n${RECORD}\n]`)).values).toEqual([['str'], ['str']]);
});

test.each([
  [true, ['f STRING', 'b STRING', 'c STRING']],
  [false, ['f STRING']],
])('useFieldDiscovery %s', async (useFieldDiscovery, columns) => {
  const format = { type: 'json', flattenSpec: { useFieldDiscovery, fields: [{ type: 'root', name: 'f', expr: 'c' }] } };
  const { druid, rows } = await load(nativeTask('{"t":5,"b":"x","c":"y","f":"hidden"}', { format }));
  expect(await columnTypes(druid)).toEqual(columns);
  expect(rows[0].slice(0, 2)).toEqual([5, 'y']);
});

test.each([
  ['path', '$.a[', /field "f".*is not a JSONPath/],
  ['path', '$.a.l.append(4)', /append\(4\) is not supported/],
  ['jq', '.a | (', /field "f".*jq cannot run.*syntax error/],
  ['jq', '.a.s | nothing', /nothing\/0 is not defined/],
  ['jq', '.a.s | keys', /line 1.*has no keys/],
  ['jq', 'until(false; .)', /takes too long/],
])('the %s %s is refused', async (type, expr, message) => {
  await expect(flattened({ type, expr })).rejects.toThrow(message);
  expect((await flattened({ type: 'jq', expr: '.a.l | add' })).values).toEqual([[6]]);
});

import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { CSV, DAY, DAY_ONE, fileSource, jsonLines, load, nativeTask, open, TSV } from './support.js';

const dimensions = ['k', { type: 'long', name: 'n' }];
const RECORDS = [
  { t: '2024-01-01', k: 'a } é', n: 1 },
  { t: '2024-01-02', k: 'c, "d"', n: 2 },
];
const ROWS = [
  [DAY_ONE, 'a } é', 1],
  [DAY_ONE + DAY, 'c, "d"', 2],
];
const JSON_TEXT = `${jsonLines(RECORDS)}\n`;
const CSV_TEXT = 't,k,n\n2024-01-01,a } é,1\n2024-01-02,"c, ""d""",2\n';
const TSV_TEXT = 't\tk\tn\n2024-01-01\ta } é\t1\n2024-01-02\tc, "d"\t2\n';

const loadFile = (name, contents, format, options = {}) =>
  load(nativeTask(fileSource(name, contents), { format, dimensions }), options);

describe.each([
  ['JSON', JSON_TEXT, { type: 'json' }],
  ['CSV', CSV_TEXT, CSV],
  ['TSV', TSV_TEXT, TSV],
])('%s as people save it', (_, text, format) => {
  test.each([
    ['clean', text, []],
    ['with CRLF', text.replaceAll('\n', '\r\n'), []],
    ['with CR', text.replaceAll('\n', '\r'), []],
    ['with no last line end', text.trimEnd(), []],
    ['with blank lines', `\n${text.replaceAll('\n', '\n  \n\n')}`, []],
    ['with a byte order mark', `\uFEFF${text}`, ['byte-order-mark']],
  ])('%s', async (_, contents, warnings) => {
    expect(await loadFile('data', contents, format)).toMatchObject({ rows: ROWS, warnings });
  });

  test('gzipped in members that split a character', async () => {
    const bytes = Buffer.from(text);
    const middle = bytes.indexOf('é') + 1;
    const members = Buffer.concat([gzipSync(bytes.subarray(0, middle)), gzipSync(bytes.subarray(middle))]);
    expect((await loadFile('data.gz', members, format)).rows).toEqual(ROWS);
  });

  test.each([
    ['Latin-1', 'data', Buffer.from(text, 'latin1'), /data, line [12]: the text is not UTF-8/],
    ['UTF-16', 'data', Buffer.from(`\uFEFF${text}`, 'utf16le'), /the text is UTF-16/],
    ['gzip that is cut short', 'data.gz', gzipSync(text).subarray(0, -9), /data\.gz: it is cut short/],
  ])('%s stops the load', async (_, name, contents, message) => {
    await expect(loadFile(name, contents, format)).rejects.toThrow(message);
  });
});

describe('JSON', () => {
  test.each([
    ['json-array-file', JSON.stringify(RECORDS)],
    ['json-array-file', JSON.stringify(RECORDS, null, 2)],
    ['indented-json', RECORDS.map((record) => JSON.stringify(record, null, '\t')).join('\n')],
  ])('is read with the warning %s, and refused in strict mode', async (warning, text) => {
    const task = nativeTask(text, { dimensions });
    expect(await load(task)).toMatchObject({ rows: ROWS, warnings: [warning] });
    await expect(load(task, { strict: true })).rejects.toThrow(warning);
  });

  test.each([
    ['[\n{"t": 1},\n{"t": 2,\n "a": NaN}\n]', /line 4: the record is not valid JSON: expected a value/],
    ['[\n{"t": 1},\n{"t": 2,\n "a": "x}\n]', /line 4: the record is not valid JSON/],
    ['[\n{"t": 1},\n{"t": 2', /line 3: the record is not valid JSON/],
    ['[\n{"t": 1},\n{"t": 2}', /line 3: the array has no closing bracket/],
    ['[\n{"t": 1},\n\n7,\n{"t": 2}]', /line 4: expected a JSON object/],
    ['{\n "t": 1\n}\n{\n "t": "soon"\n}', /line 4: the field "t" holds "soon"/],
    ['{\n "t": 1\n}\n]\n{\n "t": 2\n}', /line 4: the record is not valid JSON/],
    [Buffer.from('[\n{"t": 1},\n{"t": 2,\n "a": "é"}]', 'latin1'), /line 4: the text is not UTF-8/],
  ])('a mistake among records that span lines has its line (%#)', async (contents, message) => {
    await expect(load(nativeTask(fileSource('data', contents)))).rejects.toThrow(message);
  });

  test('records that span chunks keep their brackets, quotes and backslashes', async () => {
    const values = Array.from({ length: 40 }, (_, n) => `${n}${'\\"]}é,{'.repeat(9000 + n)}\\`);
    const text = JSON.stringify(values.map((a, t) => ({ t, a })));
    const loaded = await load(nativeTask(fileSource('data', text), { dimensions: ['a'] }));
    expect(loaded.values.flat()).toEqual(values);
  });

  test('a broken first line is one bad row', async () => {
    const { rows, report } = await load(
      nativeTask(`{"t": 1,\n${JSON_TEXT}`, { dimensions, tuning: { maxParseExceptions: 1 } }),
    );
    expect(rows).toEqual(ROWS);
    expect(report.badRows).toMatchObject([{ line: 1, reason: expect.stringContaining('Invalid JSON at column 8') }]);
  });

  test('the last of a repeated key wins, and __proto__ is a name like any other', async () => {
    const text = '{"t":1,"k":"x","k":7,"__proto__":"p"}\n{"t":2,"k":"y","k":null,"__proto__":"q"}';
    expect((await load(nativeTask(text))).values).toEqual([
      ['7', 'p'],
      [null, 'q'],
    ]);
  });

  test('a comma may follow each object, as in Druid', async () => {
    expect((await load(nativeTask(JSON_TEXT.replaceAll('\n', ',\n'), { dimensions }))).rows).toEqual(ROWS);
  });

  test('a row longer than the limit is refused', async () => {
    const task = nativeTask(`{"t":1}\n{"t":1,"k":"${'x'.repeat(2000)}"}`);
    await expect(load(task, { limits: { maxLineBytes: 1000 } })).rejects.toThrow(/line 2: .*maxLineBytes/);
  });
});

describe('CSV', () => {
  const valuesOf = async (text, format = {}, options = {}) =>
    (await load(nativeTask(text, { format: { ...CSV, ...format }, ...options }))).values;

  test('only an empty cell without quotes is null', async () => {
    const text = 't,k\n1,\n2,""\n3, \n4,null\n5,007\n6\n7,x,spare';
    expect((await valuesOf(text)).flat()).toEqual([null, '', ' ', 'null', '007', null, 'x']);
  });

  test('a quoted cell may span lines', async () => {
    const { values, warnings } = await load(nativeTask('t,k\n1,"a\n\n""b"""\n2,c', { format: CSV }));
    expect(values.flat()).toEqual(['a\n\n"b"', 'c']);
    expect(warnings).toEqual(['quoted-line-break']);
  });

  test('a stray quote spoils its own row and no other', async () => {
    const text = 't,k\n1,"open\n2,5" nail\n3,"x"\n4,"never closed\n5,y';
    const { values, report } = await load(nativeTask(text, { format: CSV, tuning: { maxParseExceptions: 2 } }));
    expect(values.flat()).toEqual(['5" nail', 'x', 'y']);
    expect(report.badRows.map(({ line }) => line)).toEqual([2, 5]);
  });

  test('skips rows, reads lists, and takes a row of commas as blank', async () => {
    const text = '# export\nt,tags\n1,b;a\n,\n2,c';
    expect(await valuesOf(text, { skipHeaderRows: 1, listDelimiter: ';' })).toEqual([[['a', 'b']], ['c']]);
  });

  test('text is a number only with tryParseNumbers', async () => {
    const options = { dimensions: { useSchemaDiscovery: true } };
    expect(await valuesOf('t,n,x\n1,7,1e3', {}, options)).toEqual([['7', '1e3']]);
    expect(await valuesOf('t,n,x\n1,7,1e3', { tryParseNumbers: true }, options)).toEqual([[7, 1000]]);
  });

  test('a delimiter may be several characters', async () => {
    expect(await valuesOf('t::k\n1::a:b', { type: 'tsv', delimiter: '::' })).toEqual([['a:b']]);
  });

  test('a header whose names are nearly those of the spec gets a warning', async () => {
    const { values, warnings } = await load(nativeTask('t, page\n1, Oak', { format: CSV, dimensions: ['page'] }));
    expect({ values, warnings }).toEqual({ values: [[null]], warnings: ['absent-field'] });
  });

  test('another delimiter is named as a likely cause', async () => {
    await expect(valuesOf('t;k\n1;a')).rejects.toThrow('the header is split at ","');
  });

  test('a name that the header repeats is refused', async () => {
    await expect(valuesOf('t,k,k\n1,a,b')).rejects.toThrow('line 1: the header has "k" twice');
  });
});

describe('a file that is large enough for several threads', () => {
  const COUNT = 90_000;
  const padding = 'x'.repeat(100);
  const badLine = 80_000;
  const total = {
    queryType: 'timeseries',
    dataSource: 'd',
    intervals: ['1000/3000'],
    granularity: 'all',
    aggregations: [{ type: 'longSum', name: 'n', fieldName: 'n' }],
  };

  test.each([
    ['JSON', '\n', (t, n) => `{"t":"${t}","n":${n},"k":"${padding}${n % 7}"}\n`, { type: 'json' }, 1],
    ['CSV', 't,n,k\n', (t, n) => `${t},${n},${padding}${n % 7}\n`, CSV, 1],
    ['CSV with line breaks in every cell', 't,n,k\n', (t, n) => `${t},${n},"${padding}\n${n % 7}"\n`, CSV, 2],
    ['gzipped CSV', 't,n,k\n', (t, n) => `${t},${n},${padding}${n % 7}\n`, CSV, 1],
  ])('%s', async (name, header, lineOf, format, linesPerRow) => {
    const lines = Array.from({ length: COUNT }, (_, n) => lineOf(n === badLine ? 'never' : '2024-01-01', n));
    const druid = await open({ threads: 4 });
    const text = header + lines.join('');
    // Level 0 keeps the file large.
    const source = name.startsWith('gzipped')
      ? fileSource('data.gz', gzipSync(text, { level: 0 }))
      : fileSource('data', text);
    const report = await druid.ingest(nativeTask(source, { format, dimensions, tuning: { maxParseExceptions: 1 } }));
    expect(report.rows).toMatchObject({ read: COUNT, stored: COUNT - 1 });
    expect(report.badRows).toMatchObject([{ line: 2 + badLine * linesPerRow }]);
    expect((await druid.query(total))[0].result.n).toBe((COUNT * (COUNT - 1)) / 2 - badLine);
  });
});

test.each([
  [{ type: 'csv', columns: ['t', 'a'] }, 't,a\n2024-01-01,x', /line 1: "t,a" looks like a header; set skipHeaderRows/],
  [{ type: 'tsv', columns: ['t', 'a'] }, 'When\tWhat\n2024-01-01\tx', /line 1: .* looks like a header; set/],
  [CSV, 't,a\n2024-01-01,x\nt,a\n2024-01-02,y', /line 3: "t,a" looks like a header, and is among the rows/],
  [CSV, 't,a\nsoon,x', /line 2: the field "t" holds "soon"/],
])('a header that is read as a row is called one (%#)', async (format, text, message) => {
  await expect(load(nativeTask(text, { format }))).rejects.toThrow(message);
});

test.each([
  [CSV, 't,a\r\r\n2024-01-01,x\r\r\n2024-01-02,"y"\r\r\n'],
  [{ type: 'regex', pattern: '(.*) (.)', columns: ['t', 'a'] }, '2024-01-01 x\r\r\n2024-01-02 y\r\r\n'],
])('two carriage returns end a line as one does (%#)', async (format, text) => {
  expect((await load(nativeTask(text, { format, dimensions: ['a'] }))).values).toEqual([['x'], ['y']]);
});

test('a row of too many values fails the load, even where bad rows may be skipped', async () => {
  const text = `${JSON_TEXT}{"t":"2024-01-03","k":[${'0,'.repeat(2_000_000)}0]}`;
  const task = nativeTask(text, { dimensions, tuning: { maxParseExceptions: 10 } });
  await expect(load(task)).rejects.toThrow('more than 2000000 values');
});

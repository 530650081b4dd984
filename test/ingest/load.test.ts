import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { temporaryFolder } from '../database/support.js';

async function open() {
  const druid = await MiniDruid.open({ threads: 1 });
  onTestFinished(() => druid.close());
  return druid;
}

function file(content) {
  const path = join(temporaryFolder(), 'sales.csv');
  writeFileSync(path, content);
  return path;
}

const rowsOf = async (druid, table = 'sales') => (await druid.sql(`SELECT * FROM ${table}`)).map(Object.values);

async function load(input, options = {}) {
  const druid = await open();
  const report = await druid.load('sales', Array.isArray(input) ? input : file(input), options);
  return { druid, report, rows: await rowsOf(druid) };
}

const APRIL = '2024-04-03T00:00:00.000Z';
const MAY = '2024-05-14T00:00:00.000Z';
const SALES = [
  [APRIL, 'a;b', '007', 1234.5],
  [MAY, '€', '10', -2],
];

test.each([
  ['a clean file', 'date,item,zip,price\n2024-04-03,a;b,007,1234.5\n2024-05-14,€,10,-2\n'],
  [
    'a German sheet',
    '\uFEFFBericht;;;\r\n;;;\r\ndate;item;zip;price\r\n03.04.2024;"a;b";007;1.234,5\r\n14.05.2024;€;10;-2\r\n;;;',
  ],
  ['an American sheet', 'date,item,zip,price,\n4/3/24,a;b,007,"1,234.50",\n5/14/24,€,10,\u22122,'],
  ['tabs and mixed dates', 'date\titem\tzip\tprice\n3 Apr 2024\ta;b\t007\t1.2345e3\n2024-05-14\t€\t10\t-2\n\t\t\t'],
  ['spaces after commas', 'date, item, zip, price\n20240403, a;b, 007, 1234.5\n20240514, €, 10, -2'],
  ['spaces before quotes', 'date, item, zip, price\n"Apr 3, 2024 12:00 AM", "a;b", 007, 1234.5\n2024/05/14, €, 10, -2'],
  [
    'JSON',
    '[{"ts":1712102400,"item":"a;b","zip":"007","price":1234.5},\n{"ts":1715644800,"item":"€","zip":"10","price":-2}]',
  ],
])('%s gives the same rows, and so does its spec', async (_, content) => {
  const { report, rows } = await load(content);
  expect(rows).toEqual(SALES);
  const other = await open();
  await other.ingest(JSON.parse(JSON.stringify(report.spec)));
  expect(await rowsOf(other)).toEqual(SALES);
});

test.each(['\r', '', '\n'])('an old Mac sheet may break a line inside a cell (%#)', async (end) => {
  const { rows } = await load(`date,note\r2024-04-03,"one\ntwo ""2""\nthree"\r2024-05-14,x${end}`);
  expect(rows).toEqual([
    [APRIL, 'one\ntwo "2"\nthree'],
    [MAY, 'x'],
  ]);
});

test('a type holds for the last row too', async () => {
  const { report, rows } = await load(`date,n\n${'2024-04-03,7\n'.repeat(20_000)}2024-05-14,007`);
  expect(report.columns).toEqual([{ name: 'n', type: 'string', note: expect.stringContaining('"007" on line 20002') }]);
  expect(rows.at(-1)).toEqual([MAY, '007']);
});

test.each([
  ['9007199254740993', '1', [9007199254740993n, 1]],
  ['9007199254740993', '1.5', ['9007199254740993', '1.5']],
  ['12345678901234567890123', '1', ['12345678901234567890123', '1']],
  ['12E3', '+49', ['12E3', '+49']],
  ['NA', ' 5 ', [null, 5]],
  ['NA', 'US', ['NA', 'US']],
])('%s beside %s keeps its value', async (one, other, values) => {
  const { rows } = await load(`date,n\n2024-04-03,${one}\n2024-05-14,${other}`);
  expect(rows.map(([, value]) => value)).toEqual(values);
});

test.each([
  ['"date","n"\n"2024-04-03","x"\n"2024-05-14",""\n', null],
  ['date,n\n2024-04-03,x\n2024-05-14,""\n', ''],
])('empty quotes are null only where every cell has quotes (%#)', async (content, value) => {
  expect((await load(content)).rows[1]).toEqual([MAY, value]);
});

const WINDOWS_1252 = Buffer.from('date,n\n2024-04-03,\x80', 'latin1');

test.each([
  ['date,n\n03/04/2024,1', /line 2: .*2024-04-03 or 2024-03-04.*dateOrder: "dmy"/, { dateOrder: 'dmy' }, [1]],
  ['date,n\n24/04/03,1', /line 2: .*2003-04-24 or 2024-04-03.*dateOrder: "ymd"/, { dateOrder: 'ymd' }, [1]],
  [
    'date;n\n2024-04-03;1.234\n2024-04-03;1,234',
    /line 3: .*line 2.*decimal: "comma"/,
    { decimal: 'comma' },
    [1.234, 1234],
  ],
  ['date,n\n2024-04-03,"1,234"', /line 2: .*decimal: "point"/, { decimal: 'point' }, [1234]],
  [WINDOWS_1252, /line 2: .*not UTF-8.*encoding: "windows-1252"/, { encoding: 'windows-1252' }, ['€']],
  ['date,n\n2024-04-03,1\nTotal,1', /line 3: .*"Total".*maxBadRows: 1/, { maxBadRows: 1 }, [1]],
  ['date,n\n2024-04-03,1\n2024-04-03,1,5', /line 3: .*more cells.*maxBadRows: 1/, { maxBadRows: 1 }, [1]],
  ['2024-04-03,1', /line 1: .*looks like a value.*columns/, { columns: ['date', 'n'] }, [1]],
  [
    '{"date":"2024-04-03","n":1}\n{"date":"2024-04-03","n":"x"}',
    /line 2: .*types/,
    { types: { n: 'string' } },
    ['1', 'x'],
  ],
])('an ambiguous file stops, and the option settles it (%#)', async (content, message, options, values) => {
  await expect(load(content)).rejects.toThrow(message);
  expect((await load(content, options)).rows).toEqual(values.map((value) => [APRIL, value]));
});

test.each([
  ['date,n\n13/04/2024,1\n04/13/2024,1', {}, /line 3: .*another order/],
  ['date,n\n2024-04-03,1\n45385,1', { maxBadRows: 5 }, /line 3: .*"45385"/],
  ['date,n\n2024-04-03,1.5', { types: { n: 'long' } }, /line 2: .*"1.5"/],
  ['date,n\n2024-04-03,1', { timeColumn: 'dat' }, /did you mean "date"/],
  ['date,n\n2024-04-03,1', { apend: true }, /did you mean "append"/],
  ['date,n\n', {}, /no rows/],
  ['// Exported\n{"date": "2024-04-03", "n": 1}', {}, /line 1: Invalid JSON/],
  ['{"data": [{"n": 1}, {"n": 2}]}', {}, /rows seem to be in its "data"/],
])('what cannot be read as asked stops (%#)', async (content, options, message) => {
  await expect(load(content, options)).rejects.toThrow(message);
});

test('a name stays a name in a transform', async () => {
  const { druid } = await load('date;a"b\\ \'c\n2024-04-03;1,5');
  expect(await druid.sql('SELECT * FROM sales')).toEqual([{ __time: APRIL, 'a"b\\ \'c': 1.5 }]);
});

test('an existing datasource needs append or replace', async () => {
  const { druid } = await load('date,zip\n2024-04-03,007');
  const may = file('date,zip\n2024-05-14,10');
  await expect(druid.load('sales', may)).rejects.toThrow(/exists; give append: true .* replace: true/);
  await druid.load('sales', may, { append: true });
  expect(await rowsOf(druid)).toEqual([
    [APRIL, '007'],
    [MAY, '10'],
  ]);
  await druid.load('sales', may, { replace: true });
  expect(await rowsOf(druid)).toEqual([[MAY, 10]]);
});

test('rows from code keep their values, and equal rows stay apart', async () => {
  const row = { at: new Date(APRIL), id: 2n ** 60n, ok: true, tags: ['b', 'a'], box: { a: 1 } };
  const stored = [APRIL, 2n ** 60n, 'true', ['b', 'a'], { a: 1 }];
  expect((await load([row, row])).rows).toEqual([stored, stored]);
  expect((await load([{ n: 1 }])).rows).toEqual([['1970-01-01T00:00:00.000Z', 1]]);
});

test('numbers in JSON strings stay text, until the option in the note is given', async () => {
  const rows = [{ date: APRIL, n: '1.5' }];
  expect((await load(rows)).report.columns[0].note).toContain('types: {"n":"double"}');
  expect((await load(rows, { types: { n: 'double' } })).rows).toEqual([[APRIL, 1.5]]);
});

test('a dry run stores nothing, and reports cardinalities and rollup', async () => {
  const druid = await open();
  const rows = [0, 1, 2, 3].map((n) => ({ time: `2024-04-03T10:0${n}`, city: `c${n % 2}`, n }));
  const { profile } = await druid.load('sales', rows, { dryRun: true });
  expect(profile?.cardinalities.map(({ cardinality }) => cardinality)).toEqual([4, 2, 4]);
  expect(profile?.rollups.map(({ ratio }) => ratio)).toEqual([1, 1, 2, 2, 2, 4]);
  await expect(rowsOf(druid)).rejects.toThrow(/sales/);
});

test('any amounts survive being written the German way', async () => {
  const amounts = fc.array(fc.integer({ min: -1e9, max: 1e9 }), { minLength: 1 });
  const property = fc.property(amounts, async (cents) => {
    const values = cents.map((count) => count / 100).sort((a, b) => a - b);
    const lines = values.map((value) => `03.04.2024;${value.toLocaleString('de', { minimumFractionDigits: 2 })}`);
    expect((await load(`date;n\n${lines.join('\n')}`)).rows).toEqual(values.map((value) => [APRIL, value]));
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});

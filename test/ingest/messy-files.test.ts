/** Files as people really have them, loaded without a spec. */
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderWith, open, storedRows } from './support.js';

const file = (contents) => join(folderWith({ 'data.csv': contents }), 'data.csv');
const APRIL = Date.parse('2024-04-03');

async function load(contents, options = {}) {
  const druid = await open();
  const report = await druid.load('d', file(contents), options);
  return { druid, report, rows: await storedRows(druid) };
}

/** Loads the cells as the column `n`, a day apart. */
async function loadColumn(cells, options = {}, delimiter = ',') {
  const lines = cells.map((cell, index) => `2024-04-${10 + index}${delimiter}"${cell}"`);
  const { rows, report } = await load(`date${delimiter}n\n${lines.join('\n')}`, options);
  return { values: rows.map(([, value]) => value), note: report.columns[0].note };
}

describe('dates', () => {
  test.each([
    ['Wed Apr 03 10:15:00 UTC 2024', '2024-04-03T10:15Z'],
    ['Wed Apr  3 10:15:00 2024', '2024-04-03T10:15Z'],
    ['Wed Apr 03 10:15:00 -0100 2024', '2024-04-03T11:15Z'],
    ['Wed Apr 03 2024 10:15:00 GMT+0200 (Central European Summer Time)', '2024-04-03T08:15Z'],
    ['2024-04-03 10:15:00.5 +0200 CEST', '2024-04-03T08:15:00.500Z'],
    ['2024-04-03T10:15:00+02:00[Europe/Berlin]', '2024-04-03T08:15Z'],
    ['03/Apr/2024:10:15:00 +0200', '2024-04-03T08:15Z'],
    ['April 3rd, 2024 at 1:05 PM', '2024-04-03T13:05Z'],
    ['Tues, 3rd of Sept 2024', '2024-09-03'],
    ['4/13/2024  1 PM', '2024-04-13T13:00Z'],
    ['13.04.2024 10.15', '2024-04-13T10:15Z'],
    ['13-APR-24 10.15.00.250000 PM', '2024-04-13T22:15:00.250Z'],
    ['03APR2024:10:15:00', '2024-04-03T10:15Z'],
    ['20240403T101500Z', '2024-04-03T10:15Z'],
    ['2024年4月3日 10:15', '2024-04-03T10:15Z'],
    ['2024. 4. 3.', '2024-04-03'],
  ])('%s is a time, whatever its column is called', async (text, iso) => {
    expect((await load(`sold,n\n"${text}",1`)).rows).toEqual([[Date.parse(iso), 1]]);
    const mixed = await load(`sold,n\n"${text}",1\n2030-01-01,2`);
    expect(mixed.rows[0]).toEqual([Date.parse(iso), 1]);
  });

  test.each(['April 2024', 'Apr-2024', '04/2024', '2024/04', '202404', '2024-W14'])(
    '%s is a time only where the name says so',
    async (text) => {
      expect((await load(`period,n\n${text},1`)).rows).toEqual([[Date.parse('2024-04-01'), 1]]);
      expect((await load(`invoice,n\n${text},1`)).report.time).toBeNull();
    },
  );
});

describe('numbers', () => {
  test.each([
    [
      ['+5', '-3.5'],
      [5, -3.5],
    ],
    [
      ['(1,200.50)', '3'],
      [-1200.5, 3],
    ],
    [
      ['2.25-', '3'],
      [-2.25, 3],
    ],
    [
      ['1 200', '12'],
      [1200, 12],
    ],
    [
      ['1 234,5', '2,5'],
      [1234.5, 2.5],
    ],
    [
      ['12,34,567.5', 'None', 'nan'],
      [1234567.5, null, null],
    ],
  ])('%j are read, with a note', async (cells, values) => {
    expect(await loadColumn(cells)).toEqual({ values, note: expect.stringContaining('is read as') });
  });

  test.each([
    ['192.168.100.200', '10.100.200.250'],
    ['+4930123', '4930124'],
    ['612 345 678', '612345679'],
    ['(1)', '(2)'],
    ['9223372036854775808', '10000000000000000000'],
    ['$5', '$6.50'],
  ])('%s and %s stay as they are', async (...cells) => {
    expect((await loadColumn(cells)).values).toEqual(cells);
    expect((await loadColumn(cells, {}, ';')).values).toEqual(cells);
  });

  test.each([
    [
      ['$1,234.50', '-$2', '($3.00)', '4'],
      [1234.5, -2, -3, 4],
    ],
    [
      ['1.234,50 €', '-2 €'],
      [1234.5, -2],
    ],
    [
      ['12%', '5.5%'],
      [12, 5.5],
    ],
  ])('%j lose their unit under the option in the note', async (cells, values) => {
    expect((await loadColumn(cells)).note).toContain('types: {"n":"double"}');
    expect((await loadColumn(cells, { types: { n: 'double' } })).values).toEqual(values);
  });

  test('two currencies are not added up', async () => {
    await expect(loadColumn(['$1', '€2'], { types: { n: 'double' } })).rejects.toThrow(/line 3: .*"€2"/);
  });

  test('amounts survive the way in which any country writes them', async () => {
    const locale = fc.constantFrom('en-US', 'en-IN', 'de', 'de-CH', 'fr', 'sv', 'pt-BR');
    const amounts = fc.array(fc.integer({ min: -1e10, max: 1e10 }), { minLength: 1 });
    const property = fc.property(locale, amounts, async (locale, cents) => {
      const values = cents.map((count) => count / 100);
      const cells = values.map((value) => value.toLocaleString(locale, { minimumFractionDigits: 2 }));
      expect((await loadColumn(cells)).values).toEqual(values);
    });
    await fc.assert(property, { seed: 2, numRuns: 30 });
  });

  test.each([
    '{"t":"2024-04-03","n":1.5}\n{"t":"2024-04-04","n":-Infinity}\n{"t":"2024-04-05","n":NaN}',
    '[{"t":"2024-04-03","n":1.5},\n{"t":"2024-04-04",\n"n":-Infinity}, {"t":"2024-04-05","n":NaN}]',
  ])('JSON may have the numbers that Python writes (%#)', async (contents) => {
    const { druid } = await load(contents);
    expect((await druid.sql('SELECT n FROM d')).map(({ n }) => n)).toEqual([1.5, -Infinity, Number.NaN]);
  });

  test('a long in a list is not rounded unasked', async () => {
    const contents = '{"t":"2024-04-03","n":[9007199254740993]}\n{"t":"2024-04-04","n":[1.5]}';
    await expect(load(contents)).rejects.toThrow(/line 1: .*would be rounded.*"string"/);
    expect((await load(contents, { types: { n: 'string' } })).rows[0]).toEqual([APRIL, '9007199254740993']);
  });

  test('a number in JSON that is beyond a long has a note', async () => {
    const { report } = await load('{"date":"2024-04-03","id":18446744073709551615}');
    expect(report.columns[0].note).toContain('beyond a long');
  });
});

describe('headers', () => {
  test.each([
    '# made by hand, in April\n# second note\nsold,n\n2024-04-03,1',
    'Sales, by day\nsold,n\n2024-04-03,1',
    'Report,Q2\n\nsold,n\n2024-04-03,1',
    'Report,Q2\ndate,n\n2024-04-03,1',
    'sold,n\r\r\n2024-04-03,1\r\r\n',
  ])('%j has one row', async (contents) => {
    const { rows, report } = await load(contents);
    expect([rows, report.columns[0].name]).toEqual([[[APRIL, 1]], 'n']);
  });

  test.each([
    ['Report,Q2\nsold,n\n2024-04-03,1', {}, /line 2: .*headerLine: 2 or headerLine: 1/, { headerLine: 2 }, [1]],
    ['sold n\n2024-04-03 1', {}, /line 1: spaces may separate.*delimiter: " "/, { delimiter: ' ' }, [1]],
    ['a,b\n2024-04-03,1', { columns: ['date', 'n'] }, /line 1: .*add headerLine: 1/, { headerLine: 1 }, [1]],
    ['date,n\n,EUR\n2024-04-03,1', {}, /line 2: .*maxBadRows: 1/, { maxBadRows: 1 }, [1]],
    ['date,n\n2024-04-03,1\ndate,n', {}, /line 3: .*looks like a header.*maxBadRows: 1/, { maxBadRows: 1 }, [1]],
    ['date,n\nsoon,x\n2024-04-03,x\n2024-04-03,1', {}, /line 2: .*maxBadRows: 1/, { maxBadRows: 1 }, ['1', 'x']],
    ['date,n\n2024-04-03,10.100.200', {}, /line 2: .*may be a code/, { decimal: 'point' }, ['10.100.200']],
  ])('%j stops until an option settles it', async (contents, given, message, cure, values) => {
    await expect(load(contents, given)).rejects.toThrow(message);
    expect((await load(contents, { ...given, ...cure })).rows).toEqual(values.map((value) => [APRIL, value]));
  });

  test('a first row of words is a row when the user says that there is no header', async () => {
    const { rows } = await load('Ann,unknown\nBo,5', { columns: ['name', 'age'], headerLine: 0 });
    expect(rows).toEqual([
      [0, 'Ann', 'unknown'],
      [0, 'Bo', '5'],
    ]);
  });
});

test.each([
  ['name,n\na,1\nname,n\nb,2', {}, /line 3: the header comes again/],
  ['order_date,n\n3. März 2024,1', {}, /line 2: "order_date" holds/],
  ['date,n\n03/04/2024,1', { timeFormat: 'DD/MM/YYYY' }, /such as dd\/MM\/yyyy/],
  ['{"result": {"rows": [{"n": 1}]}}', {}, /rows seem to be in its "result"/],
  ['<?xml version="1.0"?>\n<rows/>', {}, /XML and HTML cannot be read/],
  [gzipSync('date,n\n2024-04-03,1'), {}, /add \.gz to its name/],
  [Buffer.from('date,n\n2024-04-03,1', 'utf16le'), {}, /UTF-16.*encoding: "utf-16le"/],
])('what would be misread stops (%#)', async (contents, options, message) => {
  await expect(load(contents, options)).rejects.toThrow(message);
});

test('an append keeps a column of numbers one, and points out a new column', async () => {
  const { druid } = await load('date,amount\n2024-04-03,1');
  const append = (input) => druid.load('d', input, { append: true });
  await expect(append([{ date: '2024-04-04', amount: 'x' }])).rejects.toThrow(/"amount" is stored as a long/);
  await append(file('date,amount\n2024-04-04,NA'));
  expect(await storedRows(druid, ['amount'])).toEqual([[1], [null]]);
  const { columns } = await append([{ date: '2024-04-05', Amount: 2 }]);
  expect(columns[0].note).toBe('new to the datasource, which has "amount"');
});

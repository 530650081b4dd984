import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serve } from '../server/support.js';
import { CSV, DAY_ONE, folderWith, hadoopTask, jsonLines, load, nativeTask, open, storedRows } from './support.js';

const row = (k) => jsonLines([{ t: DAY_ONE, k }]);

describe('the row account', () => {
  const text = jsonLines([
    { t: '2024-01-01', n: 1 },
    { t: '2024-01-01', n: 1 },
    { t: 'soon', n: 1 },
    { t: '2024-01-01', n: 'many' },
    'not JSON',
    { t: '2030-01-01', n: 1 },
    { n: 1 },
  ]);
  const task = (tuning) =>
    nativeTask(text, {
      dimensions: [{ type: 'long', name: 'n' }],
      granularity: { rollup: true, intervals: ['2024-01-01T06/PT1H'] },
      tuning,
    });

  test('says where every row went', async () => {
    const { report } = await load(task({ maxParseExceptions: 4 }));
    const dropped = { filtered: 0, outsideIntervals: 1, unparseable: 3 };
    expect(report.rows).toEqual({ read: 7, stored: 2, rolledUp: 1, ...dropped, processedWithError: 1 });
    expect(report.badRows.map(({ line, kept, reason }) => `${line} ${kept} ${reason}`)).toEqual([
      '3 false the field "t" holds "soon", which is not a time in the format "auto"',
      '4 true the field "n" holds "many", which is not a LONG',
      '5 false Invalid JSON at column 1: expected a value but found "n"',
      '7 false the time field "t" is empty; a missingValue can stand in for it',
    ]);
  });

  test.each([
    [task({ maxParseExceptions: 3 }), /Max parse exceptions\[3\] exceeded: 4 of 7 rows/],
    [task(), /3 of 7 rows could not be read. The first is at inline data, line 3/],
    [nativeTask('{"t":1717243200}', { granularity: { intervals: ['2024/2025'] } }), /the times run from 1970-01-20/],
    [nativeTask('{"T":1}'), /there is no field "t" for the time; did you mean "T"\?/],
  ])('a load that would lose rows fails and changes nothing (%#)', async (failing, message) => {
    const { druid, rows } = await load(nativeTask(row('old')));
    await expect(druid.ingest(failing)).rejects.toThrow(message);
    expect(await storedRows(druid)).toEqual(rows);
  });

  test("the task API keeps Druid's outcomes", async () => {
    const { runTask } = await serve({ listen: { inputRoots: ['/'] } });
    expect((await runTask(task())).status).toBe('SUCCESS');
    const folder = folderWith({ 'a.json': text });
    expect((await runTask(hadoopTask(folder))).status).toBe('FAILED');
    expect((await runTask(hadoopTask(folder, {}, { ignoreInvalidRows: true }))).status).toBe('SUCCESS');
  });

  test('progress ends at the whole input', async () => {
    const seen = [];
    await (await open()).ingest(nativeTask(row('é')), { onProgress: (progress) => seen.push(progress) });
    const bytes = Buffer.byteLength(row('é'));
    expect(seen.at(-1)).toEqual({ bytesRead: bytes, totalBytes: bytes, rowsRead: 1 });
  });
});

describe('files', () => {
  const files = { 'a.json': row('a'), 'b.txt': row('b'), 'sub/c.json': row('c'), _SUCCESS: row('_'), '.crc': row('.') };

  test.each([
    ['', 'abc'],
    ['a.json, FOLDER/sub', 'ac'],
    ['*.{json,txt}', 'ab'],
    ['s*', 'c'],
  ])('the Hadoop path FOLDER/%s', async (path, keys) => {
    const { values } = await load(hadoopTask(`FOLDER/${path}`.replaceAll('FOLDER', folderWith(files))));
    expect(values.join('')).toBe(keys);
  });

  test('a local source searches every depth, and reads a file once', async () => {
    const baseDir = folderWith(files);
    const source = {
      type: 'local',
      baseDir,
      filter: '*.json',
      files: [join(baseDir, 'a.json'), join(baseDir, 'b.txt')],
    };
    expect((await load(nativeTask(source))).values.join('')).toBe('abc');
    await expect(load(nativeTask({ type: 'local', baseDir, filter: '*.csv' }))).rejects.toThrow('no file');
  });

  test('each CSV file has its own header', async () => {
    const baseDir = folderWith({ '1.csv': 't,a,b\n1,x,y', '2.csv': 'b,t\nz,2' });
    expect((await load(nativeTask({ type: 'local', baseDir, filter: '*' }, { format: CSV }))).rows).toEqual([
      [1, 'x', 'y'],
      [2, null, 'z'],
    ]);
  });

  test('a missing file is named with its nearest neighbour', async () => {
    const folder = folderWith(files);
    const message = `${join(folder, 'a.jsn')} does not exist; did you mean ${join(folder, 'a.json')}?`;
    await expect(load(hadoopTask(join(folder, 'a.jsn')))).rejects.toThrow(message);
  });

  test('a spec that came over HTTP reads only below the input roots, after links', async () => {
    const folder = folderWith({ 'root/a.json': row('a'), 'root-private/b.json': row('b') });
    symlinkSync(join(folder, 'root-private'), join(folder, 'root/link'));
    const { runTask } = await serve({ listen: { inputRoots: [join(folder, 'root')] } });
    expect((await runTask(hadoopTask(join(folder, 'root/a.json')))).status).toBe('SUCCESS');
    for (const path of ['root-private/b.json', 'root-private/b.jsn', 'root/link/b.json', 'root', 'r*/b.json']) {
      const { errorMsg } = await runTask(hadoopTask(join(folder, path)));
      expect(errorMsg).toContain('--input-root');
    }
  });
});

describe('a spec', () => {
  test.each([
    [{ dimensions: ['k', 'k'] }, '"k" is named more than once'],
    [{ dimensions: ['n'], metrics: [{ type: 'count', name: 'n' }] }, '"n" is named more than once'],
    [
      { dimensions: [{ type: 'lng', name: 'n' }] },
      'dimensions[0]: there is no dimension type "lng"; did you mean "long"?',
    ],
    [{ format: { type: 'csv' } }, /list the columns.*findColumnsFromHeader.*hasHeaderRow/],
    [{ dimensions: ['k', { type: 'long', name: '__time' }] }, 'not the first dimension'],
    [{ schema: { dataSource: '../d' } }, 'dataSource: "../d"'],
    [{ tuning: { partitionsSpec: { type: 'hashed' } } }, 'forceGuaranteedRollup: hashed partitions need it true'],
    [{ tuning: { partitionsSpec: { numShards: 2, targetRowsPerSegment: 9 } } }, 'keep one'],
  ])('with %j is refused', async (options, message) => {
    await expect(load(nativeTask(row('a'), options))).rejects.toThrow(message);
  });

  test.each([{ format: { type: 'orc' } }, { dimensions: { spatialDimensions: [{ dimName: 'place' }] } }])(
    'with %j says that it is not supported',
    async (options) => {
      await expect(load(nativeTask(row('a'), options))).rejects.toMatchObject({ category: 'UNSUPPORTED' });
    },
  );

  test('that sorts by a dimension first is stored in order of time, with a warning', async () => {
    const dimensions = { dimensions: ['k', { type: 'long', name: '__time' }], forceSegmentSortByTime: false };
    expect(await load(nativeTask('{"t":2,"k":"a"}\n{"t":1,"k":"b"}', { dimensions }))).toMatchObject({
      values: [['b'], ['a']],
      warnings: ['segment-order'],
    });
  });

  test('with minCells and maxCells rejects the rows that do not fit, quoted or not', async () => {
    const format = { type: 'csv', columns: ['t', 'k'], minCells: 2, maxCells: 2 };
    const text = '1,a\n2\n3,\n4,b,,\n5,c,,x\n"6"\n7,"d"e,f';
    const { rows, report, warnings } = await load(nativeTask(text, { format, tuning: { maxParseExceptions: 4 } }));
    expect(rows.map(([time]) => time)).toEqual([1, 3, 4]);
    expect(report.badRows.map(({ line }) => line)).toEqual([2, 5, 6, 7]);
    expect(warnings).toEqual(['cell-counts']);
  });

  test('that Druid would misread is read as it was meant, with warnings', async () => {
    const parseSpec = { format: 'csv', hasHeaderRow: true, timestampSpec: { column: 't', format: 'yyyy-mm-dd' } };
    const task = hadoopTask(folderWith({ 'a.csv': 't,k\n2015-06-30,a\n\n' }), parseSpec, { workingPath: 'tmp' });
    expect(await load(task)).toMatchObject({
      rows: [[Date.parse('2015-06-30'), 'a']],
      warnings: ['minutes-for-months', 'hadoop-header-row', 'standalone-indexer-field', 'blank-line'],
    });
  });
});

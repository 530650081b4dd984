import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { columnTypes, DAY_ONE, fileSource, load, nativeTask, open, temporaryFolder } from './support.js';

/** DuckDB writes the file, so the reader is checked against an independent writer. */
async function parquetFile(select, copyOptions = '') {
  const path = join(temporaryFolder(), 'data.parquet');
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`COPY (${select}) TO '${path}' (FORMAT parquet ${copyOptions})`);
  instance.closeSync();
  return path;
}

async function loadParquet(select, options = {}, copyOptions = '') {
  const path = await parquetFile(select, copyOptions);
  const format = { type: 'parquet', ...options.format };
  return load(
    nativeTask({ type: 'local', files: [path] }, { dimensions: { useSchemaDiscovery: true }, ...options, format }),
  );
}

test('each type becomes the value that Druid makes of it', async () => {
  const { druid, rows } = await loadParquet(`SELECT
    TIMESTAMP '1969-12-31 23:59:59.9995' AS t, DATE '2024-01-01' AS day, 9007199254740993 AS id, 2::DOUBLE AS whole,
    1.25::DECIMAL(9, 2) AS price, 'é' AS text, 'hi'::BLOB AS bytes, [1.0, 2.0]::DOUBLE[] AS list, {'a': [1]} AS box`);
  expect(rows).toEqual([[-1, DAY_ONE, 9007199254740993n, 2, 1.25, 'é', 'aGk=', [1, 2], { a: [1] }]]);
  expect((await columnTypes(druid)).map((column) => column.split(' ')[1]).join()).toBe(
    'LONG,LONG,DOUBLE,DOUBLE,STRING,STRING,ARRAY<DOUBLE>,COMPLEX<json>',
  );
});

test('binaryAsString reads bytes as text, and a list is a multi-value cell', async () => {
  const options = { format: { binaryAsString: true }, dimensions: ['bytes', 'list'] };
  const { values } = await loadParquet(`SELECT 1 AS t, 'hi'::BLOB AS bytes, ['b', 'a'] AS list`, options);
  expect(values).toEqual([['hi', ['a', 'b']]]);
});

test('every row group is read', async () => {
  const select = `SELECT range AS t, nullif('k' || range % 3, 'k0') AS k FROM range(5000)`;
  const { rows } = await loadParquet(select, {}, ', ROW_GROUP_SIZE 2048, COMPRESSION zstd');
  expect(rows).toEqual(Array.from({ length: 5000 }, (_, n) => [n, n % 3 ? `k${n % 3}` : null]));
});

test('a file that is not Parquet is refused', async () => {
  const task = nativeTask(fileSource('data.parquet', 't,k\n1,a\n'), { format: { type: 'parquet' } });
  await expect(load(task)).rejects.toThrow(/data\.parquet.*is not Parquet/);
});

test('decimals and floats keep their digits as strings, and a whole decimal is an exact long', async () => {
  const select = `SELECT 1 AS t, -1.5::DECIMAL(4, 2) AS a, 12345678901234567890.10::DECIMAL(30, 2) AS b,
    0.00000012::DECIMAL(12, 8) AS c, 0.1::FLOAT AS d, 9007199254740993::DECIMAL(20, 0) AS id`;
  const { values } = await loadParquet(select, { dimensions: ['a', 'b', 'c', 'd', { type: 'long', name: 'id' }] });
  expect(values).toEqual([['-1.50', '12345678901234567890.10', '1.2E-7', '0.1', 9007199254740993n]]);
});

test('a flattenSpec reaches into structs and lists', async () => {
  const flattenSpec = { fields: [{ type: 'path', name: 'ids', expr: '$.box.items[*].id' }] };
  const select = `SELECT 1 AS t, {'items': [{'id': 2}, {'id': 1}]} AS box`;
  expect((await loadParquet(select, { format: { flattenSpec }, dimensions: ['ids'] })).values).toEqual([[['1', '2']]]);
});

test('a jq field works with a warning, as Druid has none for Parquet', async () => {
  const flattenSpec = { fields: [{ type: 'jq', name: 'n', expr: '.list | length' }] };
  const loaded = await loadParquet('SELECT 1 AS t, [5, 6] AS list', { format: { flattenSpec }, dimensions: ['n'] });
  expect(loaded).toMatchObject({ values: [['2']], warnings: ['flatten-field-type'] });
});

test.each([
  ["encode('é')", 'é'],
  ["'\\xFF'::BLOB", '/w=='],
])('without a spec, the schema tells the time, and no decimal loses a digit (%#)', async (blob, stored) => {
  const druid = await open();
  const path =
    await parquetFile(`SELECT 1.25::DECIMAL(38, 18) AS price, DATE '1965-03-01' AS born, DATE '2024-01-01' AS sold,
    1.000000000000000001::DECIMAL(38, 18) AS wei, 9007199254740993::DECIMAL(20, 0) AS id, ${blob} AS bytes`);
  await druid.load('d', path);
  expect(await druid.sql('SELECT * FROM d')).toEqual([
    {
      __time: '1965-03-01T00:00:00.000Z',
      price: 1.25,
      sold: DAY_ONE,
      wei: '1.000000000000000001',
      id: 9007199254740993n,
      bytes: stored,
    },
  ]);
});

test('a file is loaded a row group at a time', async () => {
  const select = `SELECT range * 86400 AS t, repeat(md5(range::VARCHAR), 12) AS k, range AS n FROM range(16000)`;
  const files = [await parquetFile(select, ', ROW_GROUP_SIZE 2048')];
  const druid = await open({ dataDir: temporaryFolder(), memoryLimit: '6MB' });
  const options = { format: { type: 'parquet' }, dimensions: ['k', { type: 'long', name: 'n' }] };
  await druid.ingest(nativeTask({ type: 'local', files }, options));
  expect(await druid.sql('SELECT SUM(n) AS n FROM d')).toEqual([{ n: (15_999 * 16_000) / 2 }]);
});

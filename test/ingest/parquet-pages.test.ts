import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import * as fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { columnTypes, folderWith, nativeTask, open, storedRows, temporaryFolder } from './support.js';

const SEED = 20240101;
const DICTIONARY = ['PLAIN', 'RLE_DICTIONARY'];
const INTEGER = [...DICTIONARY, 'DELTA_BINARY_PACKED', 'BYTE_STREAM_SPLIT'];
const BYTES = [...DICTIONARY, 'DELTA_LENGTH_BYTE_ARRAY', 'DELTA_BYTE_ARRAY'];
const FLOATING = [...DICTIONARY, 'BYTE_STREAM_SPLIT'];

const long = (bits) => fc.bigInt(-(2n ** BigInt(bits)), 2n ** BigInt(bits) - 1n);
const timestamp = (unit) => ({ type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit } });
const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' };

/** Each is an element of a schema, its values and its encodings. */
const TIME_KINDS = [
  [timestamp('MICROS'), long(36), INTEGER],
  [{ type: 'DOUBLE' }, fc.constantFrom(1, 2.5, Number.NaN), FLOATING],
  [TEXT, fc.constantFrom('2024-01-01T00:00:00Z', '2024-01-01 10:00', '17', 'never', ''), BYTES],
];
const KINDS = [
  [TEXT, fc.string({ unit: fc.constantFrom(...'a1\0é😀'), maxLength: 9 }), BYTES],
  [{ type: 'BYTE_ARRAY' }, fc.uint8Array({ maxLength: 5 }), BYTES],
  [{ type: 'BOOLEAN' }, fc.boolean(), ['PLAIN', 'RLE']],
  [{ type: 'INT32' }, fc.integer(), INTEGER],
  [{ type: 'INT32', converted_type: 'UINT_32' }, fc.integer({ min: 0, max: 2 ** 32 - 1 }), DICTIONARY],
  [{ type: 'INT32', converted_type: 'DATE' }, fc.oneof(fc.integer({ min: -9999, max: 9999 }), fc.integer()), INTEGER],
  [{ type: 'INT64' }, long(53), INTEGER],
  [{ type: 'INT64' }, long(63), DICTIONARY],
  [{ type: 'INT64', converted_type: 'DECIMAL', scale: 2, precision: 18 }, long(50), INTEGER],
  [timestamp('MICROS'), long(63), DICTIONARY],
  [timestamp('NANOS'), long(63), DICTIONARY],
  [{ type: 'FLOAT' }, fc.float(), FLOATING],
  [{ type: 'DOUBLE' }, fc.double(), FLOATING],
];

const columnOf = (kinds, name, rowCount) =>
  fc.tuple(fc.constantFrom(...kinds), fc.boolean()).chain(([[element, value, encodings], isNullable]) =>
    fc.record({
      name: fc.constant(name),
      element: fc.constant({ name, ...element, repetition_type: isNullable ? 'OPTIONAL' : 'REQUIRED' }),
      encoding: fc.constantFrom(...encodings),
      data: fc.array(isNullable ? fc.option(value, { freq: 3 }) : value, { minLength: rowCount, maxLength: rowCount }),
    }),
  );

const files = fc.integer({ min: 1, max: 40 }).chain((rowCount) =>
  fc.record({
    columns: fc.tuple(
      columnOf(TIME_KINDS, 't', rowCount),
      ...[...'abcd'].map((name) => columnOf(KINDS, name, rowCount)),
    ),
    rowGroupSize: fc.constantFrom(15, 100),
    pageSize: fc.constantFrom(40, 1000),
    codec: fc.constantFrom('UNCOMPRESSED', 'SNAPPY', 'GZIP', 'ZSTD', 'BROTLI'),
  }),
);

function write({ columns, ...options }) {
  const schema = [{ name: 'root', num_children: columns.length }, ...columns.map(({ element }) => element)];
  const columnData = columns.map(({ name, data, encoding }) => ({ name, data, encoding }));
  const compressors = { GZIP: gzipSync, ZSTD: zstdCompressSync, BROTLI: brotliCompressSync };
  return Buffer.from(parquetWriteBuffer({ schema, columnData, compressors, ...options }));
}

const BY_PAGES = { type: 'parquet' };
/** With a flattenSpec, the library decodes every column whole. */
const BY_RECORDS = { type: 'parquet', flattenSpec: { fields: [{ type: 'path', name: 't', expr: '$.t' }] } };
const DIMENSIONS = ['a', { type: 'long', name: 'b' }, { type: 'auto', name: 'c' }, { type: 'auto', name: 'd' }];

async function outcomeOf(path, format, options = {}) {
  await using druid = await open({ onWarning() {}, ...options });
  const settings = { format, dimensions: DIMENSIONS, granularity: { segmentGranularity: 'all' } };
  const task = nativeTask({ type: 'local', files: [path] }, { ...settings, tuning: { maxParseExceptions: 99 } });
  const report = await druid.ingest(task).catch((error) => error);
  if (report instanceof Error) return { error: report.message };
  const stored = report.rows.stored > 0 && { rows: await storedRows(druid), types: await columnTypes(druid) };
  return { account: report.rows, badRows: report.badRows, ...stored };
}

async function agreedOutcome(bytes) {
  const path = join(folderWith({ 'data.parquet': bytes }), 'data.parquet');
  const outcome = await outcomeOf(path, BY_PAGES);
  expect(outcome).toEqual(await outcomeOf(path, BY_RECORDS));
  return outcome;
}

async function writeWithDuckDb(select, options) {
  const path = join(temporaryFolder(), 'data.parquet');
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`COPY (${select}) TO '${path}' (FORMAT parquet, ${options})`);
  instance.closeSync();
  return path;
}

test('reading by pages gives the rows, the account and the bad rows that reading by records does', async () => {
  const isRead = async (file) => {
    const { account } = await agreedOutcome(write(file));
    expect(account.read).toBe(file.columns[0].data.length);
  };
  await fc.assert(fc.asyncProperty(files, isRead), { seed: SEED, numRuns: 20 });
});

test('a damaged page is refused in the same words either way', async () => {
  const select = `SELECT range AS t, nullif('é' || range % 3, 'é0') AS a, range % 2 AS b, range % 3 = 0 AS c,
    [range % 2] AS d FROM range(24)`;
  const sound = readFileSync(await writeWithDuckDb(select, 'COMPRESSION uncompressed'));
  const pagesEnd = sound.length - 8 - sound.readUInt32LE(sound.length - 8);
  const changes = fc.tuple(fc.noBias(fc.integer({ min: 190, max: pagesEnd })), fc.constantFrom(0, 0x7f, 0xff));
  let refusals = 0;
  for (const [at, byte] of await fc.sample(changes, { seed: SEED, numRuns: 20 })) {
    const { error, account } = await agreedOutcome(sound.with(at, byte));
    if (error === undefined) expect(account.read).toBe(24);
    else {
      expect(error).toMatch(/data\.parquet, line 1: .*(damaged|not UTF-8)/);
      refusals++;
    }
  }
  expect(refusals).toBeGreaterThan(5);
});

/** The length of the levels, their one run of 24 ones, and the width of the indexes that follow. */
const PAGE_START = Buffer.from([2, 0, 0, 0, 48, 1, 2]);

test.each([
  ['a run of two billion values', [6, 0, 0, 0, 0xfe, 0xff, 0xff, 0xff, 0x0f, 1], /damaged.*"a".*too many values/],
  ['an index past the dictionary', [2, 0, 0, 0, 48, 1, 8, 48, 9], /damaged.*"a".*out of range/],
  ['an index that the library would unpack wrongly', [2, 0, 0, 0, 48, 1, 32, 3], /"a".*more than 24 bits/],
])('%s is refused', async (_, replacement, cause) => {
  const select = `SELECT 1 AS t, 'k' || range % 3 AS a FROM range(24)`;
  const bytes = readFileSync(await writeWithDuckDb(select, 'COMPRESSION uncompressed'));
  bytes.set(replacement, bytes.lastIndexOf(PAGE_START));
  expect((await agreedOutcome(bytes)).error).toMatch(cause);
});

test.each([
  ['many row groups', 'ROW_GROUP_SIZE 20000, PARQUET_VERSION v2', '1GB'],
  ['one row group', 'ROW_GROUP_SIZE 200000', '1GB'],
  ['batches that end inside a row group', 'ROW_GROUP_SIZE 200000', '16MB'],
])('threads share a file of %s', async (_, layout, memoryLimit) => {
  const select = `SELECT nullif(range, 139000) * 6000 AS t, nullif('k' || range % 7, 'k0') AS a, range AS b,
    random() AS filler, random() AS more FROM range(140000)`;
  const files = [await writeWithDuckDb(select, layout)];
  const druid = await open({ threads: 2, dataDir: temporaryFolder(), memoryLimit });
  const options = { format: BY_PAGES, dimensions: DIMENSIONS.slice(0, 2), tuning: { maxParseExceptions: 1 } };
  const { badRows } = await druid.ingest(nativeTask({ type: 'local', files }, options));
  expect(badRows).toMatchObject([{ line: 139_001 }]);
  const sql = `SELECT COUNT(*) AS n, SUM(b) AS b FROM d
    WHERE COALESCE(a, 'k0') = CONCAT('k', MOD(b, 7)) AND TIMESTAMP_TO_MILLIS(__time) = b * 6000`;
  expect(await druid.sql(sql)).toEqual([{ n: 139_999, b: (139_999 * 140_000) / 2 - 139_000 }]);
});

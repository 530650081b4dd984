/** Fuzzers of specs and of files. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import avro from 'avsc';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { toPlainJson } from '../../../src/base/json.js';
import { parseJson } from '../../../src/base/parse-json.js';
import { Database } from '../../../src/database/database.js';
import { load } from '../../../src/database/load.js';
import { MiniDruid } from '../../../src/index.js';
import type { Random } from '../../reference/generate/random.js';
import { mutateBytes, mutateJson, mutateText } from './mutate.js';
import { askNative, RECORDED } from './queries.js';
import { type Bench, type Fuzzer, LIMITS } from './run.js';

const ROWS = [
  { t: '2024-03-01T01:00:00Z', k: 'Oak', n: 3, x: 0.5, list: ['a', 'b'], box: { a: [1, { b: null }] } },
  { t: '2024-03-02T02:00:00Z', k: 'É, "lm"\n', n: -10, x: 1e21, list: [], box: { a: [] } },
];
const JSON_TEXTS = [ROWS.map((row) => JSON.stringify(row)).join('\n'), JSON.stringify(ROWS, null, 1)];
const CSV_TEXTS = [
  't,k,n,x\n2024-03-01T01:00:00Z,Oak,3,0.5\n2024-03-02T02:00:00Z,"É, ""lm""\n",-10,1e21\n',
  't;k;n;x\r\n01.03.2024;a|b;1.000;0,5\r\n13.03.2024;;2;$3\r\n',
  't\tk\tn\n1709254800000\t"a"\t007\n1709254800001\t\t\n',
];

function taskOf(inputSource: object, inputFormat: object, dataSchema: object = {}, tuningConfig: object = {}) {
  const schema = { timestampSpec: { column: 't' }, dimensionsSpec: { useSchemaDiscovery: true }, ...dataSchema };
  const spec = { dataSchema: { dataSource: 'd', ...schema }, ioConfig: { inputSource, inputFormat }, tuningConfig };
  return { type: 'index_parallel', spec };
}

const inline = (data: string) => ({ type: 'inline', data });
const FIRST_TASK = taskOf(inline(JSON_TEXTS[0]), { type: 'json' });
const FLATTENED = [
  { type: 'path', name: 'p', expr: '$.box.a[?(@.b)].b' },
  { type: 'tree', name: 'r', nodes: ['box', 'a'] },
  { type: 'root', name: 'k' },
];
const OWN_SPECS = [
  taskOf(inline(JSON_TEXTS[0]), { type: 'json', flattenSpec: { useFieldDiscovery: true, fields: FLATTENED } }),
  taskOf(inline(CSV_TEXTS[0]), { type: 'csv', skipHeaderRows: 1, columns: ['t', 'k'], listDelimiter: '|' }),
  taskOf(inline(CSV_TEXTS[2]), { type: 'tsv', findColumnsFromHeader: true, delimiter: '\t', tryParseNumbers: true }),
  taskOf(inline('2024 a\n2025 b'), { type: 'regex', pattern: '(\\d+) (.*)', columns: ['t', 'k'] }),
  ...[
    { type: 'hashed', numShards: 2, partitionDimensions: ['k'] },
    { type: 'range', targetRowsPerSegment: 1, partitionDimensions: ['k'] },
  ].map((partitionsSpec) =>
    taskOf(
      { type: 'druid', dataSource: 'd', interval: '2024/2025' },
      undefined,
      { granularitySpec: { segmentGranularity: { type: 'period', period: 'P1D' }, intervals: ['2024-03/2024-04'] } },
      { type: 'index_parallel', forceGuaranteedRollup: true, partitionsSpec, maxParseExceptions: 1 },
    ),
  ),
  {
    type: 'compact',
    dataSource: 'd',
    ioConfig: { type: 'compact', inputSpec: { type: 'interval', interval: '2024/2025' }, dropExisting: true },
    granularitySpec: { segmentGranularity: 'month', queryGranularity: 'hour', rollup: true },
  },
  { type: 'kill', id: 'k', dataSource: 'd', interval: '2024/2025', limit: 1, versions: ['v'] },
  {
    type: 'index_hadoop',
    spec: {
      dataSchema: { dataSource: 'd', parser: { parseSpec: { format: 'json', timestampSpec: { column: 't' } } } },
      ioConfig: { inputSpec: { type: 'static', paths: 'rows.json' } },
    },
  },
].map((spec) => JSON.stringify(spec));
const withFewRows = (key: string, value: string) => (key === 'data' ? value.split('\n', 3).join('\n') : value);
const RECORDED_SPECS = RECORDED.flatMap(({ fixture }) =>
  fixture.tasks.map((task) => JSON.stringify(JSON.parse(task), withFewRows)),
);

/** As one that came over HTTP, a spec can read only the bench's folder, and can fetch nothing. */
async function runTask(database: Database, { folder }: Bench, spec: unknown): Promise<void> {
  const { outcome } = await database.submitTask(spec, { workingDir: folder, inputRoots: [], failOnLoss: false });
  await outcome;
}

/** Whatever was stored must be readable too. */
async function inNewDatabase(bench: Bench, work: (database: Database) => Promise<unknown>): Promise<void> {
  await using database = await Database.open({ threads: 1, memoryLimit: '256MB', limits: LIMITS });
  await work(database);
  for (const dataSource of database.snapshot.timeline.dataSources()) {
    await askNative(
      { ...bench, database },
      JSON.stringify({ queryType: 'scan', dataSource, intervals: ['-9999/9999'] }),
    );
  }
}

export const spec: Fuzzer<string> = {
  make(random) {
    const corpus = () => random.pick([OWN_SPECS, RECORDED_SPECS]);
    return mutateJson(random, random.pick(corpus()), corpus());
  },
  read: (bench, text) =>
    inNewDatabase(bench, async (database) => {
      if (text.includes('rows.json')) writeFileSync(join(bench.folder, 'rows.json'), JSON_TEXTS[0]);
      if (/"(druid|compact|kill)"/.test(text)) await runTask(database, bench, FIRST_TASK);
      await runTask(database, bench, parseJson(text));
    }),
};

interface File {
  name: string;
  bytes: Buffer;
  /** Without one, the file is loaded with no spec. */
  format?: object;
}

function readFile(bench: Bench, { name, bytes, format }: File): Promise<void> {
  const path = join(bench.folder, name);
  writeFileSync(path, bytes);
  return inNewDatabase(bench, (database) =>
    format
      ? runTask(database, bench, taskOf({ type: 'local', files: [path] }, format))
      : load(database, { dataSource: 'd', input: path, options: {}, caller: database.newCaller() }),
  );
}

function spoil(random: Random, corpus: string[]): Buffer {
  const text = random.pick(corpus);
  return random.chance(0.8) ? Buffer.from(mutateText(random, text, corpus)) : mutateBytes(random, Buffer.from(text));
}

export const csv: Fuzzer<File> = {
  make: (random) => ({
    name: 'file.csv',
    bytes: spoil(random, CSV_TEXTS),
    format: random.optional(
      { type: 'csv', findColumnsFromHeader: true, tryParseNumbers: random.chance(), listDelimiter: '|' },
      { type: 'tsv', columns: ['t', 'k', 'n'], delimiter: random.pick(['\t', ';', ';;']) },
    ),
  }),
  read: readFile,
};

export const jsonFile: Fuzzer<File> = {
  make: (random) => ({
    name: 'file.json',
    bytes: spoil(random, JSON_TEXTS),
    format: random.optional({ type: 'json' }, { type: 'json', flattenSpec: { fields: FLATTENED } }),
  }),
  read: readFile,
};

/** The reader of requests must also agree with `JSON.parse`, but for the digits of big longs. */
export const json: Fuzzer<string> = {
  make: (random) => spoil(random, [JSON_TEXTS[1], ...OWN_SPECS]).toString(),
  read(_bench, text) {
    const rounded = (value: unknown) => JSON.stringify(value, (_, it) => (typeof it === 'bigint' ? Number(it) : it));
    const expected = orNothing(() => rounded(JSON.parse(text)));
    if (orNothing(() => rounded(toPlainJson(parseJson(text)))) !== expected) throw new Error('JSON.parse differs');
    parseJson(text);
  },
};

function orNothing<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}

function parquetBytes(codec: string): Buffer {
  const columnData = Object.keys(ROWS[0]).map((name) => ({ name, data: ROWS.map((row) => row[name]) }));
  return Buffer.from(parquetWriteBuffer({ columnData, codec }));
}

function avroBytes(codec: string): Promise<Buffer> {
  const types = { t: 'string', k: ['null', 'string'], n: 'long', list: { type: 'array', items: 'string' } };
  const fields = Object.entries(types).map(([name, type]) => ({ name, type }));
  const options = { codec, syncMarker: Buffer.alloc(16, 7) };
  const encoder = new avro.streams.BlockEncoder({ type: 'record', name: 'Row', fields }, options);
  for (const row of ROWS) encoder.write(row);
  return buffer(encoder.end());
}

const COMPRESSED = new URL('../../ingest/compressed/', import.meta.url);
const BINARY_FILES = [
  ...readdirSync(COMPRESSED).map((name) => ({ name, bytes: readFileSync(new URL(name, COMPRESSED)), type: 'json' })),
  { name: 'file.json.gz', bytes: gzipSync(JSON_TEXTS[0]), type: 'json' },
  ...['UNCOMPRESSED', 'SNAPPY'].map((codec) => ({ name: 'file.parquet', bytes: parquetBytes(codec), type: 'parquet' })),
  { name: 'file.avro', bytes: await avroBytes('null'), type: 'avro_ocf' },
  { name: 'file.avro', bytes: await avroBytes('deflate'), type: 'avro_ocf' },
];

export const binaryFile: Fuzzer<File> = {
  make(random) {
    const { name, bytes, type } = random.pick(BINARY_FILES);
    return { name, bytes: mutateBytes(random, bytes), format: random.optional({ type }) };
  },
  read: readFile,
};

async function storedRows(dataDir: string): Promise<unknown> {
  await using druid = await MiniDruid.open({ dataDir });
  return await druid.query({ queryType: 'scan', dataSource: 'd', intervals: ['2024/2025'] });
}

const storedFolders = new WeakMap<Bench, Promise<{ dataDir: string; rows: unknown }>>();

async function storeRows({ folder }: Bench) {
  const dataDir = join(folder, 'stored');
  const druid = await MiniDruid.open({ dataDir });
  await druid.ingest(FIRST_TASK);
  await druid.close();
  return { dataDir, rows: await storedRows(dataDir) };
}

/** A damaged pack is refused, or gives the rows that were stored. The input is the seed of the damage. */
export const segment: Fuzzer<Random> = {
  make: (random) => random,
  async read(bench, random) {
    const { dataDir, rows } = await storedFolders.getOrInsertComputed(bench, storeRows);
    const path = join(dataDir, readdirSync(dataDir).find((name) => name.endsWith('.pack')) as string);
    const original = readFileSync(path);
    try {
      writeFileSync(path, random.chance(0.95) ? mutateBytes(random, original) : original);
      if (!isDeepStrictEqual(await storedRows(dataDir), rows))
        throw new Error('The rows are not those that were stored');
    } finally {
      writeFileSync(path, original);
    }
  },
};

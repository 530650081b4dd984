/** `mini-druid index` and `export --publish`, on a real PostgreSQL. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { parquetWriteFile } from 'hyparquet-writer';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { readSegment, unzip } from '../cluster/read-segment.js';
import { command, descriptorsIn, folderWith } from '../cluster/support.js';
import { EDITS, inlineSpec, open, temporaryFolder } from '../database/support.js';
import { PASSWORD, startPostgres } from './postgres.js';
import { ROOT } from './programs.js';

/** The columns of Druid 33's table. */
const SEGMENT_COLUMNS = `id VARCHAR(255) PRIMARY KEY, dataSource VARCHAR(255) NOT NULL,
  created_date VARCHAR(255) NOT NULL, start VARCHAR(255) NOT NULL, "end" VARCHAR(255) NOT NULL,
  partitioned BOOLEAN NOT NULL, version VARCHAR(255) NOT NULL, used BOOLEAN NOT NULL, payload BYTEA NOT NULL,
  used_status_last_updated VARCHAR(255) NOT NULL, upgraded_from_segment_id VARCHAR(255)`;

const postgres = await startPostgres();
await postgres.query(`CREATE TABLE druid_segments (${SEGMENT_COLUMNS})`);
afterAll(() => postgres[Symbol.asyncDispose]());
beforeEach(() => postgres.query('TRUNCATE druid_segments'));

const published = (table = 'druid_segments') => postgres.query(`SELECT * FROM ${table} ORDER BY id`);

/** A standalone indexer's spec over a Parquet file. `change` may alter it. */
function job(metadata = {}, change = (_spec) => {}) {
  const folder = temporaryFolder();
  const [input, out, file] = ['names.parquet', 'segments', 'job.json'].map((name) => join(folder, name));
  const time = ['2015-12-31T01:00:00Z', '2015-12-31T02:00:00Z', '2016-01-01T03:00:00Z'];
  parquetWriteFile({
    filename: input,
    columnData: [
      { name: 'time', data: time },
      { name: 'name', data: ['Zoë', 'Zoë', 'Li'] },
    ],
  });
  const parseSpec = {
    format: 'timeAndDims',
    timestampSpec: { column: 'time' },
    dimensionsSpec: { dimensions: ['name'] },
  };
  const spec = {
    ioConfig: {
      type: 'hadoop',
      inputSpec: { type: 'static', inputFormat: 'io.druid.data.input.parquet.DruidParquetInputFormat', paths: input },
      metadataUpdateSpec: { ...postgres.metadataUpdateSpec, ...metadata },
      segmentOutputPath: out,
    },
    dataSchema: {
      dataSource: 'names',
      parser: { type: 'parquet', parseSpec },
      metricsSpec: [{ type: 'count', name: 'count' }],
      granularitySpec: { segmentGranularity: 'DAY', queryGranularity: 'ALL', intervals: ['2015-12-31/2016-01-02'] },
    },
    tuningConfig: { type: 'hadoop', workingPath: join(folder, 'work'), leaveIntermediate: true },
  };
  change(spec);
  writeFileSync(file, JSON.stringify({ type: 'index_hadoop', spec }));
  return { folder, file, out, run: () => command('indexer', file, '--strict') };
}

test("writes segments, and publishes them with Druid's columns and payload", async () => {
  const { folder, out, run } = job();
  const printed = await run();
  expect(printed).toMatch(/2 stored in 2 segments, 1 rolled up\nWrote 2 segments below .*\nPublished 2 segments to /);
  expect(printed).not.toContain(PASSWORD);
  expect(readdirSync(folder).sort()).toEqual(['job.json', 'names.parquet', 'segments']);

  const rows = await published();
  const payloads = rows.map(({ payload }) => JSON.parse(payload));
  expect(payloads).toEqual(descriptorsIn(out));
  const [start, end, { version }] = ['2015-12-31T00:00:00.000Z', '2016-01-01T00:00:00.000Z', payloads[0]];
  expect(rows[0]).toMatchObject({ id: `names_${start}_${end}_${version}`, datasource: 'names', start, end, version });
  expect(rows[0]).toMatchObject({ used: true, partitioned: true, used_status_last_updated: rows[0].created_date });
  const { columns } = readSegment(await unzip(payloads[0].loadSpec.path));
  expect([columns.name.values, columns.count.values]).toEqual([['Zoë'], [2n]]);

  await run();
  expect(await published()).toHaveLength(4);
});

test('takes the password from the environment or the URI, and the table of an older Druid in a schema', async () => {
  vi.stubEnv('METADATA_PASSWORD', PASSWORD);
  await job({ password: { type: 'environment', variable: 'METADATA_PASSWORD' } }).run();
  expect(await published()).toHaveLength(2);

  await postgres.query(`CREATE SCHEMA old; CREATE TABLE old.segments (${SEGMENT_COLUMNS.split(/,\s+used_status/)[0]})`);
  const connectURI = `${postgres.metadataUpdateSpec.connectURI}?currentSchema=old&ssl=false&password=${encodeURIComponent(PASSWORD)}`;
  await job({ connectURI, password: undefined, segmentTable: 'Segments' }).run();
  expect(await published('old.segments')).toHaveLength(2);
});

test.each([
  [{ password: `${PASSWORD}!` }, undefined, 'password authentication failed'],
  [{ segmentTable: 'druid_segment' }, undefined, 'there is no table "druid_segment"'],
  [{ segmentTable: 'a; DROP TABLE druid_segments' }, undefined, 'expected the name of a table'],
  [{ connectURI: `jdbc:mysql://127.0.0.1/druid?password=${PASSWORD}` }, undefined, 'connectURI: expected a URI'],
  [{ type: 'mysql' }, undefined, 'not supported'],
  [{}, (spec) => (spec.ioConfig.metadataUpdateSpec = [PASSWORD]), 'metadataUpdateSpec: expected an object'],
  [{}, (spec) => (spec.ioConfig.segmentOutputPath = 'hdfs://cluster/segments'), 'no local folder'],
  [{}, (spec) => (spec.dataSchema.parser.parseSpec.timestampSpec.column = 'name'), '3 of 3 rows could not be read'],
])('fails, leaves nothing and shows no password: %#', async (metadata, change, message) => {
  const { out, run } = job(metadata, change);
  const error = await run().catch((failure) => failure);
  expect(error).toMatchObject({ name: 'DruidError', message: expect.stringContaining(message) });
  expect(inspect(error, { depth: 9 })).not.toContain('p@ss');
  expect([await published(), existsSync(out)]).toEqual([[], false]);
});

test.each([
  ['refused_row', ", CHECK (start < '2016')", 'violates check constraint'],
  ['refused_commit', ', UNIQUE (dataSource) DEFERRABLE INITIALLY DEFERRED', 'duplicate key'],
])('publishes no segment if the last is refused: %s', async (segmentTable, constraint, message) => {
  await postgres.query(`CREATE TABLE ${segmentTable} (${SEGMENT_COLUMNS}${constraint})`);
  const { out, run } = job({ segmentTable });
  await expect(run()).rejects.toThrow(new RegExp(`Nothing was published.*${message}`));
  expect([await published(segmentTable), existsSync(out)]).toEqual([[], false]);
});

test("refuses a version that the cluster's segments would hide", async () => {
  await job().run();
  const { run } = job({}, (spec) => Object.assign(spec.tuningConfig, { version: '2020', useExplicitVersion: true }));
  await expect(run()).rejects.toThrow('is no older than the version 2020');
  expect(await published()).toHaveLength(2);
});

test('export publishes a stored datasource with its tombstones', async () => {
  const emptying = inlineSpec([EDITS[0]]);
  emptying.spec.ioConfig.dropExisting = true;
  emptying.spec.dataSchema.granularitySpec.intervals = ['2024-03-01/P2D'];
  const [dataDir, out] = [await folderWith(inlineSpec(), emptying), temporaryFolder()];
  writeFileSync(join(out, 'metadata.json'), JSON.stringify(postgres.metadataUpdateSpec));
  await command('export', 'edits', '--data', dataDir, '--out', out, '--publish', join(out, 'metadata.json'));
  expect((await published()).map(({ payload }) => JSON.parse(payload).loadSpec.type)).toEqual(['local', 'tombstone']);
});

/** Presses Ctrl-C on a command once `isReady` holds, and waits for its end. */
async function interrupt(args, isReady, variables = {}) {
  const env = { ...process.env, ...variables };
  const child = spawn(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', ...args], { cwd: ROOT, env });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(isReady, { timeout: 60_000 }).toBe(true);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
}

test('an indexer that is interrupted leaves no file', async () => {
  await postgres.query(`CREATE TABLE stalling (${SEGMENT_COLUMNS});
    CREATE RULE stall AS ON INSERT TO stalling DO ALSO SELECT pg_sleep(100)`);
  const { file, out } = job({ segmentTable: 'stalling' });
  await interrupt(['index', file], () => globSync(`${out}/**/descriptor.json`).length === 2);
  expect([await published('stalling'), existsSync(out)]).toEqual([[], false]);
});

test('a pull that is interrupted leaves no rows in the temporary folder', async () => {
  const source = await open({}, EDITS);
  await source.faults.add({ type: 'latency', queryType: 'scan', millis: 100_000 });
  const [TMPDIR, { url }] = [temporaryFolder(), await source.listen({ port: 0 })];
  const waiting = () => globSync(`${TMPDIR}/mini-druid-pull-*/*`).length > 0;
  await interrupt(['pull', url, 'edits', '--interval', '2024/2025', '--data', temporaryFolder()], waiting, { TMPDIR });
  expect(globSync(`${TMPDIR}/mini-druid-*`)).toEqual([]);
});

/**
 * `npm run druid:segments [-- --port N] [--rounds N]`: starts PostgreSQL and a Druid that keeps its metadata there. That
 * Druid serves the segments that the built CLI publishes, and its answers, and those of a pull from it, are compared with
 * mini-druid's own. Then both index the wikiticker file by turns, `rounds` times.
 */
import { execFile } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs, promisify } from 'node:util';
import { MiniDruid } from '../../src/index.js';
import { everyKindQueries, everyKindSpec, manyRows } from '../cluster/every-kind.js';
import { startPostgres } from '../integration/postgres.js';
import { toNativeTask } from './hadoop.js';
import { startDruid } from './launch.js';
import { DEFAULT_PORT } from './services.js';

const CONFORMANCE = resolve(process.env.CONFORMANCE ?? '../shared/conformance');
const CLI = resolve(import.meta.dirname, '../../dist/esm/cli.js');

const { values: flags } = parseArgs({
  options: { port: { type: 'string', default: String(DEFAULT_PORT + 10) }, rounds: { type: 'string', default: '5' } },
});
const extensionFolder = process.env.DRUID_POSTGRES_EXTENSION;
if (!extensionFolder) {
  throw new Error("Set DRUID_POSTGRES_EXTENSION to the folder of Druid's postgresql-metadata-storage extension");
}
const [{ ingest: task }] = stepsOf('fixtures/wikipedia-rollup.json');

await using postgres = await startPostgres();
const { metadataUpdateSpec } = postgres;
await using cluster = await startDruid({
  port: Number(flags.port),
  postgres: { ...metadataUpdateSpec, extensionFolder: resolve(extensionFolder) },
  timesTasks: true,
});
const { client } = cluster;
using folder = mkdtempDisposableSync(join(tmpdir(), 'mini-druid-segments-'));
const [ownDir, pulledDir, segmentsDir] = ['own', 'pulled', 'segments'].map((name) => join(folder.path, name));

await loadOwn();
console.log(await cli('index', jobFor('wikipedia')));
const publishing = ['--out', segmentsDir, '--publish', saved('metadata.json', metadataUpdateSpec)];
console.log(await cli('export', 'kinds', '--data', ownDir, ...publishing));
for (const name of ['wikipedia', 'kinds']) {
  await client.untilQueryable(name);
  await cli('pull', client.url, name, '--interval', '2000/2100', '--data', pulledDir);
}
await compareAnswers();
await compareTimes(Number(flags.rounds));

function stepsOf(file: string) {
  const text = readFileSync(join(CONFORMANCE, file), 'utf8');
  return JSON.parse(text.replaceAll(/\$\{DATA\}/g, join(CONFORMANCE, 'data'))).steps;
}

function saved(name: string, json: object): string {
  writeFileSync(join(folder.path, name), JSON.stringify(json));
  return join(folder.path, name);
}

async function cli(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, [CLI, ...args])).stdout;
}

function taskFor(dataSource: string) {
  const copy = structuredClone(task);
  copy.spec.dataSchema.dataSource = dataSource;
  return copy;
}

/** The file of the standalone indexer's spec. */
function jobFor(dataSource: string): string {
  const job = taskFor(dataSource);
  Object.assign(job.spec.ioConfig, { metadataUpdateSpec, segmentOutputPath: segmentsDir });
  return saved('job.json', job);
}

async function loadOwn(): Promise<void> {
  await using druid = await MiniDruid.open({ dataDir: ownDir });
  await druid.ingest(task);
  // The second load leaves a tombstone where the first had its row.
  await druid.ingest(everyKindSpec([{ t: '2024-01-05' }]));
  const replacing = everyKindSpec(manyRows(80_000));
  replacing.spec.ioConfig.dropExisting = true;
  replacing.spec.dataSchema.granularitySpec.intervals = ['2024-01-01/P7D'];
  await druid.ingest(replacing);
}

/** Versions are the times of the loads. */
function withoutVersions(answer: { id?: string }[]) {
  return answer.map((element) => (element.id ? { ...element, id: element.id.replace(/_[^_]+$/, '') } : element));
}

async function compareAnswers(): Promise<void> {
  await using own = await MiniDruid.open({ dataDir: ownDir });
  await using pulled = await MiniDruid.open({ dataDir: pulledDir });
  await using real = await MiniDruid.connect(client.url);
  const tutorialQueries = stepsOf('suites/seeds/003-queries.json').flatMap(({ query }) => query ?? []);
  for (const query of [...tutorialQueries.filter(({ queryType }) => queryType !== 'select'), ...everyKindQueries()]) {
    const [expected, ...others] = await Promise.all(
      [own, real, pulled].map(async (druid) => withoutVersions(await druid.query(query))),
    );
    const agreements = others.map((answer) => isDeepStrictEqual(answer, expected));
    const [served, copied] = agreements.map((agrees) => (agrees ? 'agrees' : 'DIFFERS'));
    console.log(`${query.dataSource} ${query.queryType}: Druid ${served}, the pull ${copied}`);
    if (!agreements.includes(false)) continue;
    for (const shown of [query, expected, ...others]) console.log(`  ${JSON.stringify(shown)}`);
    process.exitCode = 1;
  }
}

/** Each waits until the cluster has loaded what the other published, so neither is timed during that work. */
async function compareTimes(rounds: number): Promise<void> {
  for (let round = 1; round <= rounds; round++) {
    const job = jobFor(`ours_${round}`);
    const start = performance.now();
    await cli('index', job);
    const ours = Math.round(performance.now() - start);
    await client.untilQueryable(`ours_${round}`);

    // The default tuning reads the file once, and the Hadoop spec's hashed partitions would read it twice.
    const native = toNativeTask(taskFor(`druids_${round}`));
    delete native.spec.tuningConfig;
    const id = await client.submit(native);
    await client.untilQueryable(await client.untilSucceeded(id));
    const { duration } = (await client.json('GET', `/druid/indexer/v1/task/${id}/status`)).status;
    const ratio = (duration / ours).toFixed(1);
    console.log(`Round ${round}: mini-druid index ${ours} ms, Druid's task ${duration} ms, ratio ${ratio}`);
  }
}

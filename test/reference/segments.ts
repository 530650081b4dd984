/**
 * `npm run druid:segments`: has the reference Druid serve segments that mini-druid wrote, and compares its answers, and
 * those of a pull from it, with mini-druid's own. That Druid keeps its metadata in Derby, so the rows that were
 * published to PostgreSQL are copied there unchanged.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { run as exportCommand } from '../../src/cli/export.js';
import { run as indexCommand } from '../../src/cli/indexer.js';
import { run as pullCommand } from '../../src/cli/pull.js';
import { MiniDruid } from '../../src/index.js';
import { everyKindQueries, everyKindSpec, manyRows } from '../cluster/every-kind.js';
import { startPostgres } from '../integration/postgres.js';
import { DruidClient, REFERENCE_URL } from './client.js';
import { HOST } from './services.js';

const CONFORMANCE = resolve(process.env.CONFORMANCE ?? '../shared/conformance');
const [wiki, kinds] = ['wiki', 'kinds'].map((name) => `${name}_${Date.now()}`);

function stepsOf(file: string) {
  const text = readFileSync(join(CONFORMANCE, file), 'utf8').replaceAll('"wikipedia"', `"${wiki}"`);
  return JSON.parse(text.replaceAll(/\$\{DATA\}/g, join(CONFORMANCE, 'data'))).steps;
}

function copyToDerby(rows: Record<string, unknown>[]): void {
  const columns = Object.keys(rows[0]).filter((name) => rows[0][name] !== null);
  const lines = [columns, ...rows.map((row) => columns.map((name) => String(row[name])))];
  const derby = `jdbc:derby://${HOST}:${Number(new URL(REFERENCE_URL).port) + 6}/memory:druid`;
  const program = ['-cp', 'target/dependency/*', 'InsertSegments.java', derby];
  execFileSync('java', program, { cwd: import.meta.dirname, input: lines.map((line) => line.join('\t')).join('\n') });
}

/** Versions are the times of the loads. */
function withoutVersions(answer: { id?: string }[]) {
  return answer.map((element) => (element.id ? { ...element, id: element.id.replace(/_[^_]+$/, '') } : element));
}

await using postgres = await startPostgres();
using folder = mkdtempDisposableSync(join(tmpdir(), 'mini-druid-segments-'));
const inFolder = (name: string) => join(folder.path, name);
const saved = (name: string, json: object) => {
  writeFileSync(inFolder(name), JSON.stringify(json));
  return inFolder(name);
};

const [{ ingest: task }] = stepsOf('fixtures/wikipedia-rollup.json');
{
  await using druid = await MiniDruid.open({ dataDir: inFolder('own') });
  await druid.ingest(task);
  // The second load leaves a tombstone where the first had its row.
  await druid.ingest(everyKindSpec([{ t: '2024-01-05' }], kinds));
  const replacing = everyKindSpec(manyRows(80_000), kinds);
  replacing.spec.ioConfig.dropExisting = true;
  replacing.spec.dataSchema.granularitySpec.intervals = ['2024-01-01/P7D'];
  await druid.ingest(replacing);
}
const { metadataUpdateSpec } = postgres;
Object.assign(task.spec.ioConfig, { metadataUpdateSpec, segmentOutputPath: inFolder('segments') });
await indexCommand([saved('job.json', task)]);
const publishing = ['--out', inFolder('segments'), '--publish', saved('metadata.json', metadataUpdateSpec)];
await exportCommand([kinds, '--data', inFolder('own'), ...publishing]);
copyToDerby(await postgres.query('SELECT * FROM druid_segments'));

const client = new DruidClient(REFERENCE_URL);
for (const name of [wiki, kinds]) {
  await client.untilQueryable(name);
  await pullCommand([REFERENCE_URL, name, '--interval', '2000/2100', '--data', inFolder('pulled')]);
}

await using own = await MiniDruid.open({ dataDir: inFolder('own') });
await using pulled = await MiniDruid.open({ dataDir: inFolder('pulled') });
const real = await MiniDruid.connect(REFERENCE_URL);
const tutorialQueries = stepsOf('suites/seeds/003-queries.json').flatMap(({ query }) => query ?? []);
for (const query of [
  ...tutorialQueries.filter(({ queryType }) => queryType !== 'select'),
  ...everyKindQueries(kinds),
]) {
  const [expected, ...others] = await Promise.all(
    [own, real, pulled].map(async (druid) => withoutVersions(await druid.query(query))),
  );
  const [isServed, isPulled] = others.map((answer) => isDeepStrictEqual(answer, expected));
  console.log(
    `${query.dataSource} ${query.queryType}: Druid ${isServed ? 'agrees' : 'DIFFERS'}, the pull ${isPulled ? 'agrees' : 'DIFFERS'}`,
  );
  if (isServed && isPulled) continue;
  for (const shown of [query, expected, ...others]) console.log(`  ${JSON.stringify(shown)}`);
  process.exitCode = 1;
}
for (const name of [wiki, kinds]) await client.drop(name);

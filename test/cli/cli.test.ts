import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { EDITS, inlineSpec, manyEdits, TOP_PAGES, TOP_PAGES_TEXT, temporaryFolder } from '../database/support.js';
import { buildBeforeAll, MANIFEST, ROOT } from '../package/support.js';
import { clientOf, TASKS } from '../server/support.js';

const built = buildBeforeAll();
const CLI = join(built, MANIFEST.bin['mini-druid']);
beforeAll(() => symlinkSync(join(ROOT, 'node_modules'), join(built, 'node_modules'), 'junction'));

/** A folder with `spec.json`, `query.json` and `files`, and the means to run the command in it. */
function workspace(files = {}) {
  const cwd = temporaryFolder();
  for (const [name, json] of Object.entries({ 'spec.json': inlineSpec(), 'query.json': TOP_PAGES, ...files })) {
    writeFileSync(join(cwd, name), JSON.stringify(json));
  }
  const run = (line, input = '') =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
      execFile(process.execPath, [CLI, ...line.split(' ')], { cwd }, done).stdin.end(input);
    });
  const serve = async (...flags) => {
    const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...flags], { cwd });
    const exited = once(child, 'exit');
    const stop = async (signal) => {
      child.kill(signal);
      return (await exited)[0];
    };
    onTestFinished(() => stop('SIGKILL'));
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output, { interval: 10, timeout: 20_000 }).toContain('is ready at');
    return { ...clientOf(/is ready at (\S+)/.exec(output)[1]), stop, output: () => output };
  };
  return { cwd, run, serve };
}

const ANSWERED = { code: 0, stdout: `${TOP_PAGES_TEXT}\n`, stderr: '' };

test('ingests into the default folder, and queries it', async () => {
  const { run } = workspace();
  expect(await run('ingest spec.json')).toEqual({
    code: 0,
    stdout: 'Read 3 rows for edits: 3 stored in 2 segments\n',
    stderr: '',
  });
  expect(await run('query query.json')).toEqual(ANSWERED);
  expect(await run('query - --threads 1 --memory-limit 64MB', JSON.stringify(TOP_PAGES))).toEqual(ANSWERED);
  expect((await run('ingest spec.json')).stdout).toContain(
    'Replaced 2024-03-01T00:00:00.000Z/2024-03-02T00:00:00.000Z',
  );
});

test.each([
  ['qeury', 2, 'use one of serve, ingest, query'],
  ['serve --prot 1', 2, 'There is no flag --prot here; did you mean "--port"?'],
  ['serve --port abc', 2, '--port takes a whole number, but got "abc"'],
  ['serve --memory --data x', 2, 'Give --data or --memory, not both'],
  ['ingest', 2, 'Name the SPEC.json'],
  ['ingest spec.json --limit maxBucket=1', 1, 'did you mean "maxBuckets"?'],
  ['ingest spek.json', 1, 'spek.json; did you mean "spec.json"?'],
  ['query query.json', 1, 'There is no data folder'],
  ['\x1b[2J', 2, 'There is no command "\\u001b[2J"'],
])('refuses %j and leaves nothing behind', async (line, code, message) => {
  const { cwd, run } = workspace();
  expect(await run(line)).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, 'mini-druid-data'))).toBe(false);
});

test('ingests a file without a spec, and names the flag that settles a doubt', async () => {
  const { cwd, run } = workspace();
  writeFileSync(join(cwd, 'sales.csv'), 'date;price\n03/04/2024;1,5\n');
  expect(await run('ingest sales.csv')).toMatchObject({ code: 1, stderr: expect.stringContaining('--date-order dmy') });
  expect((await run('ingest spec.json --dry-run')).code).toBe(2);
  const { stdout: spec } = await run('ingest sales.csv --date-order dmy --print-spec');
  expect((await run('ingest -', spec)).stdout).toContain('Read 1 row for sales');
  expect((await run('ingest sales.csv --date-order dmy --append')).stdout).toContain('"1,5" is read as 1.5');
});

test('ingests a file without a spec through a server', async () => {
  const { cwd, run, serve } = workspace();
  writeFileSync(join(cwd, 'sales.csv'), 'date,zip\n2024-04-03,007\n');
  writeFileSync(join(cwd, 'may.csv'), 'date,zip\n2024-05-14,10\n');
  const { url, post } = await serve();
  const zips = async () => (await post('/druid/v2/sql', { query: 'SELECT zip FROM sales' })).json.map(({ zip }) => zip);
  expect((await run(`ingest sales.csv --url ${url}`)).stdout).toContain('1 stored');
  expect((await run(`ingest sales.csv --url ${url}`)).stderr).toContain('exists; give --append');
  await run(`ingest may.csv --name sales --append --url ${url}`);
  expect((await run('ingest may.csv --name sales --replace --dry-run')).stdout).toContain('Nothing was stored');
  expect(await zips()).toEqual(['007', '10']);
  await run(`ingest may.csv --name sales --replace --url ${url}`);
  expect(await zips()).toEqual([10]);
});

test('goes through the server that has the folder', async () => {
  const { run, serve } = workspace({ 'lossy.json': inlineSpec([...EDITS, 'not json'], 'lossy') });
  const { url, get, stop } = await serve();
  expect(await run('ingest spec.json')).toMatchObject({ code: 1, stderr: expect.stringContaining(`--url ${url}`) });
  expect(await run(`ingest spec.json --url ${url}`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('3 stored'),
  });
  expect(await run(`ingest lossy.json --url ${url}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('line 4'),
  });
  expect((await get('/druid/v2/datasources')).json).toEqual(['edits']);
  expect(await run('query query.json')).toEqual(ANSWERED);
  expect((await run('query query.json --strict')).stderr).toContain('--strict cannot apply to the server');
  expect(await run('serve --port 0')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`which serves ${url}`),
  });
  expect(await stop('SIGTERM')).toBe(0);
});

test('sends credentials to a server that needs them', async () => {
  const { run, serve } = workspace();
  const { url } = await serve('--memory', '--load', 'spec.json', '--credentials', 'me:secret');
  expect((await run(`query query.json --url ${url}`)).stderr).toContain('MINI_DRUID_CREDENTIALS');
  expect(await run(`query query.json --url ${url} --credentials me:secret`)).toEqual(ANSWERED);
});

test('keeps what was committed, and all or nothing of a running task, through kill -9', async () => {
  const { run, serve } = workspace();
  const first = await serve();
  await first.runTask(inlineSpec());
  await first.post(`${TASKS}/task`, inlineSpec(manyEdits(200_000), 'unfinished'));
  await first.stop('SIGKILL');

  expect(await run('query query.json')).toEqual(ANSWERED);
  const { post } = await serve();
  const aggregations = [{ type: 'count', name: 'rows' }];
  const count = {
    queryType: 'timeseries',
    dataSource: 'unfinished',
    intervals: ['2024/2025'],
    granularity: 'all',
    aggregations,
  };
  expect([0, 200_000]).toContain((await post('/druid/v2', count)).json[0]?.result.rows ?? 0);
});

test('loads the sample, and prints a request that works', async () => {
  const { output, post } = await workspace().serve('--sample');
  await expect.poll(output).toContain('curl');
  const [, path, body] = /'http:\/\/[^/]+(\S+)' -d '(.*)'/.exec(output());
  expect((await post(path, body)).json[0].result).toHaveLength(10);
});

test("never replaces a user's datasource with the sample", async () => {
  const rows = [{ time: '2025-01-01T01:00:00Z', page: 'Mine', added: 1 }];
  const { run, serve } = workspace({ 'spec.json': inlineSpec(rows, 'sample-edits') });
  await run('ingest spec.json');
  const { post } = await serve('--sample');
  const { json } = await post('/druid/v2', { ...TOP_PAGES, dataSource: 'sample-edits' });
  expect(json[0].result).toEqual([{ page: 'Mine', added: 1 }]);
});

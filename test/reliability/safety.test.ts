/** What keeps a server safe, beyond the checks of its headers in test/server/guard.test.ts. */
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ALL_TIME, EDITS, inlineSpec, jsonLines, taskSpec, temporaryFolder } from '../database/support.js';
import { folderWith, hadoopTask, nativeTask } from '../ingest/support.js';
import { serve, TASKS } from '../server/support.js';
import { ODD_NAMES } from './fuzz/mutate.js';

const SQL = '/druid/v2/sql';
const SAMPLER = `${TASKS}/sampler`;
const literal = (text) => `'${text.replaceAll("'", "''")}'`;
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
const externOf = (source) =>
  `TABLE(EXTERN(${literal(JSON.stringify(source))}, '{"type":"json"}')) EXTEND (page VARCHAR)`;

/** A port on loopback that counts who comes. */
async function mockPort() {
  const mock = createServer((socket) => socket.destroy());
  const visits = vi.fn();
  await once(mock.on('connection', visits).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void mock.close());
  return { host: `127.0.0.1:${mock.address().port}`, visits };
}

/** What each route that takes an input source answers, or how its task ends. */
async function readEveryWay({ post, untilEnded }, source) {
  const select = `SELECT * FROM ${externOf(source)}`;
  const requests = [
    [`${TASKS}/task`, taskSpec(source)],
    [`${TASKS}/task`, taskSpec({ type: 'combining', delegates: [source] })],
    [SAMPLER, taskSpec(source)],
    [`${SQL}/task`, { query: `INSERT INTO copy ${select} PARTITIONED BY ALL` }],
    [`${SQL}/statements`, { query: select, context: { executionMode: 'ASYNC' } }],
  ];
  const outcomes = [];
  for (const [path, body] of requests) {
    const { json, text } = await post(path, body);
    const id = json.task ?? json.taskId ?? json.queryId;
    outcomes.push(id ? JSON.stringify(await untilEnded(id)) : text);
  }
  // A plain statement reads no input at all.
  expect((await post(SQL, { query: select })).status).toBe(400);
  return outcomes;
}

test('listens on loopback by default', async () => {
  expect(new URL((await serve()).url).hostname).toBe('127.0.0.1');
});

test('a foreign page, or a caller without the password, changes nothing on any port or path', async () => {
  const server = await serve({ rows: EDITS, listen: { credentials: 'admin:secret' } });
  const authorization = `Basic ${btoa('admin:secret')}`;
  const fork = (await server.post('/mini-druid/v1/forks', {}, { authorization })).json;
  const requests = [
    ['POST', `${TASKS}/task`, inlineSpec(EDITS, 'other')],
    ['DELETE', '/druid/coordinator/v1/datasources/edits'],
    ['POST', '/mini-druid/v1/reset'],
    ['POST', '/mini-druid/v1/load?file=other.json', EDITS[0]],
    ['POST', '//druid//v2/sql/', { query: 'SELECT 1' }],
    ['GET', '/status/health/..%2fproperties'],
    ['DELETE', `${SQL}/avatica`],
  ];
  for (const base of [server.url, fork.url, server.url + fork.path]) {
    for (const [method, path, body] of requests) {
      const send = async (headers) =>
        (await fetch(base + path, { method, headers, body: JSON.stringify(body) })).status;
      expect([await send({}), await send({ authorization, origin: 'http://page.example' })], path).toEqual([401, 403]);
    }
    const names = await fetch(`${base}/druid/v2/datasources`, { headers: { authorization } });
    expect(await names.json()).toEqual(['edits']);
  }
});

test('no route reads a file outside the input roots, by its path or through a link', async () => {
  const folder = folderWith({ 'root/own.json': '', 'private/rows.json': jsonLines(EDITS) });
  const root = join(folder, 'root');
  symlinkSync(join(folder, 'private/rows.json'), join(root, 'link.json'));
  const server = await serve({ listen: { inputRoots: [root] } });
  for (const source of [{ files: [`${root}/../private/rows.json`] }, { baseDir: root, filter: 'link*' }]) {
    for (const outcome of await readEveryWay(server, { type: 'local', ...source })) {
      expect(outcome).toContain('--input-root');
    }
  }
});

test('no route fetches from a host that was not allowed, or shows the secrets of the attempt', async () => {
  const [{ host, visits }, dataDir, log] = [await mockPort(), temporaryFolder(), []];
  const server = await serve({ dataDir, listen: { testKit: true, log: (line) => log.push(line) } });
  const login = { httpAuthenticationUsername: 'me', httpAuthenticationPassword: 'hunter2' };
  const outcomes = await readEveryWay(server, { type: 'http', uris: [`http://${host}/a?token=hunter2`], ...login });
  for (const outcome of outcomes) expect(outcome).toContain(`--input-host ${host}`);
  expect(visits).not.toHaveBeenCalled();

  const shown = [...outcomes, ...log, JSON.stringify(await server.druid.journal.list())];
  for (const { id } of (await server.get(`${TASKS}/tasks`)).json) {
    for (const part of ['', '/reports', '/log']) shown.push((await server.get(`${TASKS}/task/${id}${part}`)).text);
  }
  const files = readdirSync(dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  shown.push(...files.map(({ name }) => readFileSync(join(dataDir, name), 'latin1')));
  expect(shown.filter((text) => text.includes('hunter2'))).toEqual([]);
});

test('a spec chooses neither where the server writes nor the database that it connects to', async () => {
  const { host, visits } = await mockPort();
  const folder = folderWith({ 'rows.json': '{"t":1}' });
  const task = hadoopTask(join(folder, 'rows.json'), {}, { type: 'hadoop', workingPath: join(folder, 'work') });
  task.spec.ioConfig.segmentOutputPath = join(folder, 'segments');
  const connectURI = `jdbc:postgresql://${host}/druid`;
  task.spec.ioConfig.metadataUpdateSpec = { type: 'postgresql', connectURI, segmentTable: 'druid_segments' };
  const { post, untilEnded } = await serve({ listen: { inputRoots: [folder] } });
  const { json, headers } = await post(`${TASKS}/task`, task);
  expect(headers['x-mini-druid-warnings']).toContain('standalone-indexer-field');
  expect(await untilEnded(json.task)).toMatchObject({ status: 'SUCCESS' });
  expect(readdirSync(folder)).toEqual(['rows.json']);
  expect(visits).not.toHaveBeenCalled();
});

test('odd names and values are data in rollup, in expressions and in every kind of result', async () => {
  const { druid, post } = await serve();
  const compiled = vi.spyOn(globalThis, 'Function');
  onTestFinished(() => compiled.mockRestore());
  const rows = [1, 1].map((t) => Object.fromEntries([['t', t], ...ODD_NAMES.map((name) => [name, name])]));
  const metrics = ODD_NAMES.map((name) => ({ type: 'count', name: `${name} count` }));
  await druid.ingest(nativeTask(jsonLines(rows), { dimensions: ODD_NAMES, metrics, granularity: { rollup: true } }));

  for (const name of ODD_NAMES) {
    const [column, value] = [quoted(name), literal(name)];
    const query = `SELECT ${column} || ${value} AS ${column}, SUM(${quoted(`${name} count`)}) AS n FROM d
      WHERE ${column} = ${value} AND JSON_KEYS(JSON_OBJECT(${value}: 1), '$.') IS NOT NULL GROUP BY 1`;
    const native = { dataSource: 'd', intervals: ALL_TIME, granularity: 'all' };
    const aggregations = [{ type: 'stringLast', name, fieldName: name }];
    const filter = { type: 'in', dimension: name, values: ODD_NAMES };
    const ask = async (body) => (await post('/druid/v2', { ...native, filter, ...body })).json[0];
    const answers = [
      (await ask({ queryType: 'groupBy', dimensions: [name] })).event,
      (await ask({ queryType: 'timeseries', aggregations })).result,
      (await ask({ queryType: 'topN', dimension: name, metric: { type: 'dimension' }, threshold: 1 })).result[0],
      (await ask({ queryType: 'scan', columns: [name] })).events[0],
      (await druid.query({ ...native, queryType: 'groupBy', dimensions: [name] }))[0].event,
    ];
    for (const answer of answers) expect(Object.entries(answer)).toEqual([[name, name]]);
    for (const [row] of [await druid.sql(query), (await post(SQL, { query })).json]) {
      expect(Object.entries(row).flat()).toEqual([name, name + name, 'n', 2]);
    }
    expect(Object.keys((await ask({ queryType: 'segmentMetadata' })).columns)).toContain(name);
  }
  const sources = compiled.mock.calls.flat().join('\n');
  expect(sources).toContain('for (');
  expect(ODD_NAMES.filter((name) => name !== 'toString' && sources.includes(name))).toEqual([]);
});

test('odd names become no path, header or line of a log', async () => {
  const [folder, log] = [temporaryFolder(), []];
  const server = await serve({ dataDir: join(folder, 'a/b/data'), listen: { log: (line) => log.push(line) } });
  const { post, get, untilEnded } = server;
  const stored = [];
  for (const name of ODD_NAMES) {
    const { json, status } = await post(`${TASKS}/task`, { ...inlineSpec(EDITS, name), id: name });
    // As in Druid, these names may not have a slash or odd white space.
    expect(status).toBe(/[/\n\u2028]/.test(name) ? 400 : 200);
    if (status === 200) {
      expect(await untilEnded(json.task)).toMatchObject({ id: name, dataSource: name, status: 'SUCCESS' });
      expect((await get(`/druid/coordinator/v1/datasources/${encodeURIComponent(name)}`)).status).toBe(200);
      stored.push(name);
    }
    const failed = await server.runTask(taskSpec({ type: 'local', files: [`missing ${name}`] }));
    log.push(...(await get(`${TASKS}/task/${failed.id}/log`)).text.trim().split(/\n(?=\d{4}-)/));

    const { headers } = await post(SQL, { query: 'SELECT 1', context: { sqlQueryId: name } });
    expect(headers['x-druid-sql-query-id']).toMatch(/^[ -~]+$/);
    expect(headers).not.toHaveProperty('x-forged');
    const lookup = { version: '1', lookupExtractorFactory: { type: 'map', map: { [name]: 'found' } } };
    await post(`/druid/coordinator/v1/lookups/config/__default/${encodeURIComponent(name)}`, lookup);
    const found = await server.druid.sql(`SELECT LOOKUP(?, ${literal(name)}) AS v`, [name]);
    expect(found).toEqual([{ v: 'found' }]);
  }
  expect((await get('/druid/v2/datasources')).json.sort()).toEqual(stored.sort());
  expect(log.join()).toContain('X-Forged');
  expect(log.filter((line) => /[\p{Cc}\u2028\u202e]/u.test(line))).toEqual([]);
  const OWN_FILE = /^a(\/b(\/data(\/(mini-druid\..*|[\da-f-]{36}\.pack))?)?)?$/;
  expect(readdirSync(folder, { recursive: true }).filter((path) => !OWN_FILE.test(path))).toEqual([]);
});

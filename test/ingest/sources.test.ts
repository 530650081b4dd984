import { once } from 'node:events';
import { createServer } from 'node:http';
import { relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../server/support.js';
import { fileSource, folderWith, hadoopTask, load, nativeTask, open, storedRows } from './support.js';

const row = (k) => JSON.stringify({ t: 1, k });

/** Answers `/name` with a row of that name, and `/to?URL` with a redirect. */
async function fileServer() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.headers);
    const [path, query] = request.url.slice(1).split('?');
    if (path === 'to') response.writeHead(302, { location: query }).end();
    else if (path === 'missing') response.writeHead(404).end();
    else if (path === 'cut')
      response.writeHead(200, { 'content-length': 99 }).write(row('a'), () => response.destroy());
    else if (path === 'labelled.gz') response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(row(path)));
    else response.end(path.endsWith('.gz') ? gzipSync(row(path)) : row(path));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

const httpTask = (uris, fields = {}) => nativeTask({ type: 'http', uris, ...fields });

describe('the http source', () => {
  test('reads plain and compressed files, beside other sources', async () => {
    const { url } = await fileServer();
    const http = { type: 'http', uris: [`${url}/a`, `${url}/b.gz?x=1`, `${url}/labelled.gz`] };
    const { values } = await load(
      nativeTask({ type: 'combining', delegates: [http, { type: 'inline', data: row('z') }] }),
    );
    expect(values.flat()).toEqual(['a', 'b.gz', 'labelled.gz', 'z']);
  });

  test('sends credentials and headers only to the origin that the spec names', async () => {
    const [first, second] = [await fileServer(), await fileServer()];
    vi.stubEnv('DATA_PASSWORD', 'pw');
    onTestFinished(() => vi.unstubAllEnvs());
    const fields = {
      httpAuthenticationUsername: 'me',
      httpAuthenticationPassword: { type: 'environment', variable: 'DATA_PASSWORD' },
      requestHeaders: { 'x-key': 'k' },
    };
    expect((await load(httpTask([`${first.url}/to?${second.url}/a`], fields))).values).toEqual([['a']]);
    expect(first.requests[0]).toMatchObject({ authorization: `Basic ${btoa('me:pw')}`, 'x-key': 'k' });
    expect(second.requests[0]).not.toHaveProperty('authorization');
    expect(second.requests[0]).not.toHaveProperty('x-key');
  });

  test('fails on an error or a broken download, and names the URL without its secrets', async () => {
    const { url, host } = await fileServer();
    const missing = httpTask([`http://me:pw@${host}/missing?token=x`]);
    await expect(load(missing)).rejects.toThrow(`cannot fetch ${url}/missing: the answer is 404`);
    await expect(load(httpTask([`${url}/cut`]))).rejects.toThrow(`cannot fetch ${url}/cut`);
    await expect(load(httpTask(['file:///rows.json']))).rejects.toThrow('starts with http://');
  });

  test('over HTTP, fetches only from allowed hosts, redirects included', async () => {
    const [allowed, other] = [await fileServer(), await fileServer()];
    const { druid, runTask } = await serve({ listen: { inputHosts: [allowed.host] } });
    for (const uri of [`${other.url}/a`, `${allowed.url}/to?${other.url}/a`]) {
      expect((await runTask(httpTask([uri]))).errorMsg).toContain(`--input-host ${other.host}`);
    }
    expect(other.requests).toEqual([]);
    const password = { type: 'environment', variable: 'DATA_PASSWORD' };
    const login = { httpAuthenticationUsername: 'me', httpAuthenticationPassword: password };
    expect((await runTask(httpTask([`${allowed.url}/a`], login))).errorMsg).toContain("server's environment");
    await runTask(httpTask([`${allowed.url}/to?/a`]));
    expect(await storedRows(druid)).toEqual([[1, 'a']]);
  });

  test('over HTTP, no host is allowed by default, for a task or a sample', async () => {
    const { url, requests } = await fileServer();
    const { runTask, post } = await serve();
    expect((await runTask(httpTask([`${url}/a`]))).errorMsg).toContain('--input-host');
    expect((await post('/druid/indexer/v1/sampler', httpTask([`${url}/a`]))).status).toBe(403);
    expect(requests).toEqual([]);
  });
});

describe('a folder that stands in for a store', () => {
  const files = { 'day=1/a.json': row('a'), 'day=1/_SUCCESS': '', 'day=2/b.json': row('b'), 'old/c.txt': row('c') };
  const inputMapTo = (folder) => ({ 's3://logs/app/': folder, 'gs://logs': folder, 'hdfs://nn:8020/app': folder });

  test.each([
    [{ type: 's3', uris: ['s3://logs/app/old/c.txt'] }, 'c'],
    [{ type: 's3', prefixes: ['s3://logs/app'] }, 'abc'],
    [{ type: 's3', prefixes: ['s3://logs/app/day='] }, 'ab'],
    [{ type: 's3', prefixes: ['s3://logs/app/'], objectGlob: '**.{txt,csv}' }, 'c'],
    [{ type: 'google', objects: [{ bucket: 'logs', path: 'day=2/b.json' }] }, 'b'],
    [{ type: 'hdfs', paths: ['hdfs://nn:8020/app/day=*', 'hdfs://nn:8020/app/old'] }, 'abc'],
  ])('serves %j', async (source, expected) => {
    const { values } = await load(nativeTask(source), { inputMap: inputMapTo(folderWith(files)) });
    expect(values.join('')).toBe(expected);
  });

  test('serves a Hadoop task that arrives over HTTP', async () => {
    const { druid, runTask } = await serve({ inputMap: inputMapTo(folderWith(files)) });
    await runTask(hadoopTask('s3a://logs/app/day=1'));
    expect(await storedRows(druid)).toEqual([[1, 'a']]);
  });

  test.each([
    ['s3://logs/apple/a.json', '--input-map s3://logs=FOLDER'],
    ['s3://logs/app/../a.json', 'leaves the folder'],
    ['day=1/a.json', 'is not a location'],
  ])('refuses %s', async (uri, message) => {
    const task = nativeTask({ type: 's3', uris: [uri] });
    await expect(load(task, { inputMap: inputMapTo(folderWith(files)) })).rejects.toThrow(message);
  });

  test('has to exist', async () => {
    await expect(open({ inputMap: { 's3://logs': 'no-such-folder' } })).rejects.toThrow('there is no folder');
  });
});

describe('systemFields', () => {
  const systemFields = ['__file_uri', '__file_path', '__file_bucket'];
  const valuesOf = async (source, options = {}) =>
    (await load(nativeTask({ ...source, systemFields }, { dimensions: systemFields }), options)).values;

  test('say which file or URL a row came from', async () => {
    const folder = folderWith({ 'a é.json': row('a'), 'sub/b.json': row('b') });
    const baseDir = relative('.', folder);
    expect(await valuesOf({ type: 'local', baseDir, filter: '*.json' })).toEqual([
      [`file:${folder}/a%20é.json`, `${baseDir}/a é.json`, null],
      [`file:${folder}/sub/b.json`, `${baseDir}/sub/b.json`, null],
    ]);
    const { url, host } = await fileServer();
    expect(await valuesOf({ type: 'http', uris: [`http://me:pw@${host}/a%20b?x=1`] })).toEqual([
      [`${url}/a%20b?x=1`, '/a b', null],
    ]);
  });

  test('name the store, and not the folder that stands in for it', async () => {
    const folder = folderWith({ 'day=1/a.json': row('a') });
    const inputMap = { 's3://logs/app': folder, 'hdfs://nn/app': folder };
    expect(await valuesOf({ type: 's3', prefixes: ['s3://logs/app'] }, { inputMap })).toEqual([
      ['s3://logs/app/day=1/a.json', 'app/day=1/a.json', 'logs'],
    ]);
    expect(await valuesOf({ type: 'hdfs', paths: 'hdfs://nn/app/day=*' }, { inputMap })).toEqual([
      ['hdfs://nn/app/day=1/a.json', '/app/day=1/a.json', null],
    ]);
  });

  test('reach transforms and SQL, and are not discovered', async () => {
    const source = { ...fileSource('a.json', row('a')), systemFields };
    const transforms = [{ type: 'expression', name: 'file', expression: 'right(__file_path, 6)' }];
    const dimensions = { dimensions: ['file'], includeAllDimensions: true };
    const { druid, values } = await load(nativeTask(source, { dimensions, schema: { transformSpec: { transforms } } }));
    expect(values).toEqual([['a.json', 'a']]);
    const table = `TABLE(EXTERN('${JSON.stringify(source)}', '{"type":"json"}')) EXTEND (__file_path VARCHAR)`;
    expect(await druid.sql(`SELECT * FROM ${table}`)).toEqual([{ __file_path: source.files[0] }]);
  });
});

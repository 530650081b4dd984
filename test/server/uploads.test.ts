import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve, TASKS } from './support.js';

const LOAD = '/mini-druid/v1/load';
const SALES = 'day,zip,amount\n2024-03-01,01234,9007199254740993\n2024-03-02,98765,5\n';

async function serveUploads(options = {}) {
  const server = await serve(options);
  const send = (path) => (parameters, body) => server.post(`${path}?${new URLSearchParams(parameters)}`, body);
  return { ...server, load: send(LOAD), preview: send(`${LOAD}/preview`) };
}

test('loads the body under the name of its file, as a task', async () => {
  const { druid, load, get } = await serveUploads();
  const { status, json } = await load({ file: 'sales.csv.gz' }, gzipSync(SALES));
  expect(status).toBe(200);
  expect(json).toMatchObject({ dataSource: 'sales', rows: { read: 2, stored: 2 }, time: { column: 'day' } });
  expect(json.spec.spec.ioConfig.inputSource).toEqual({ type: 'local', files: ['sales.csv.gz'] });
  expect(await druid.sql('SELECT zip, amount FROM sales')).toEqual([
    { zip: '01234', amount: 9007199254740993n },
    { zip: '98765', amount: 5 },
  ]);
  expect((await get(`${TASKS}/tasks`)).json).toMatchObject([{ dataSource: 'sales', status: 'SUCCESS' }]);
});

test('previews the choices and the first rows, and stores nothing', async () => {
  const { preview, get } = await serveUploads();
  const many = SALES + '2024-03-03,11111,7\n'.repeat(500);
  const { json, text } = await preview({ file: 'sales.csv', 'types.zip': 'long' }, many);
  expect(json.columns).toEqual([
    { name: 'zip', type: 'long' },
    { name: 'amount', type: 'long' },
  ]);
  expect(json.sample.data).toHaveLength(100);
  expect(text).toContain(`"parsed":{"__time":${Date.UTC(2024, 2, 1)},"zip":1234,"amount":9007199254740993}`);
  expect((await get(`${TASKS}/tasks`)).json).toEqual([]);
});

test('changes a datasource that exists only when told how', async () => {
  const { druid, load, preview } = await serveUploads();
  const count = async () => (await druid.sql('SELECT COUNT(*) AS n FROM t'))[0].n;
  const parameters = { file: 'sales.csv', name: 't' };
  const both = await Promise.all([load(parameters, SALES), load(parameters, SALES)]);
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await preview(parameters, SALES)).status).toBe(200);
  await load({ ...parameters, append: 'true' }, SALES);
  expect(await count()).toBe(4);
  await load({ ...parameters, replace: 'true' }, 'day,zip\n2020-01-01,x\n');
  expect(await count()).toBe(1);
});

test('names each cure as a parameter that works', async () => {
  const { druid, load, post } = await serveUploads();
  const file = Buffer.from('date,city\n03/04/2024,Köln\n05/06/2024,Bonn\nsoon,Ulm\n', 'latin1');
  const cures = [];
  let reply = await load({ file: 'trips.csv' }, file);
  while (reply.status === 400 && cures.length < 4) {
    cures.push(/`(.+?)`/.exec(reply.json.errorMessage)[1]);
    reply = await post(`${LOAD}?file=trips.csv&${cures.join('&')}`, file);
  }
  expect(cures).toEqual(['encoding=windows-1252', 'dateOrder=dmy', 'maxBadRows=1']);
  expect(await druid.sql('SELECT __time, city FROM trips')).toEqual([
    { __time: '2024-04-03T00:00:00.000Z', city: 'Köln' },
    { __time: '2024-06-05T00:00:00.000Z', city: 'Bonn' },
  ]);
});

test("never takes the file's name for a path, and leaves no file behind", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'uploads-'));
  vi.stubEnv('TMPDIR', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const { load, preview } = await serveUploads();
  for (const [index, file] of ['data/sales.csv', '../sales.csv', join(folder, 'sales.csv')].entries()) {
    expect((await load({ file, name: `t${index}` }, SALES)).json.rows.read).toBe(2);
    expect((await preview({ file }, SALES)).json.sample.numRowsRead).toBe(2);
  }
  expect((await load({ file: 'bad.csv' }, `${SALES}never,1,1\n`)).json.errorMessage).toMatch(/^bad\.csv, line 4/);
  expect(readdirSync(folder)).toEqual([]);
});

test.each([
  [{}, SALES, /file: give the name of the file/],
  [{ file: 'a.csv' }, '', /no body/],
  [{ file: 'a.xlsx' }, SALES, /save the sheet as CSV/],
  [{ file: 'a.csv', timeColum: 'day' }, SALES, /no option "timeColum".*timeColumn/],
  [{ file: 'a.csv', onProgress: 'x' }, SALES, /only the library/],
  [{ file: 'a.csv', 'types.zip': 'int' }, SALES, /"int"/],
  [{ file: 'a.csv', name: 'a/b' }, SALES, /"a\/b"/],
  [{ file: 'a.csv' }, SALES.repeat(100), /maxBodyBytes/],
])('refuses %j', async (parameters, body, message) => {
  const { load, preview } = await serveUploads({ limits: { maxBodyBytes: 1000 } });
  for (const { status, json } of [await load(parameters, body), await preview(parameters, body)]) {
    expect([status, json.errorMessage]).toEqual([400, expect.stringMatching(message)]);
  }
});

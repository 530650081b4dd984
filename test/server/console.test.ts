import { expect, test } from 'vitest';
import { serve } from './support.js';

test('serves the page and every file that it names, under a strict policy', async () => {
  const { get } = await serve();
  const [page, again] = [await get('/'), await get('/')];
  const policy = page.headers['content-security-policy'];
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe|\*|https?:/);
  expect(page.text).toContain(`nonce="${/'nonce-(.+?)'/.exec(policy)[1]}"`);
  expect(again.headers['content-security-policy']).not.toBe(policy);

  const paths = [...page.text.matchAll(/(?:href|src)="(.+?)"/g)].map(([, path]) => `/${path}`);
  const files = await Promise.all(paths.map((path) => get(path)));
  expect(files.map(({ status, headers }) => `${status} ${headers['content-type'].split(';')[0]}`)).toEqual([
    '200 image/svg+xml',
    '200 text/css',
    '200 text/javascript',
  ]);
});

test.each(['/console.html', '/unified-console.html'])('leads from %s to the console', async (path) => {
  const { url } = await serve();
  const response = await fetch(url + path);
  expect([response.status, response.url]).toEqual([200, `${url}/`]);
});

test("needs the server's credentials", async () => {
  const { get } = await serve({ listen: { credentials: 'ann:secret' } });
  expect((await get('/')).status).toBe(401);
  expect((await get('/', { authorization: `Basic ${btoa('ann:secret')}` })).status).toBe(200);
});

test('keeps a background request out of the journal', async () => {
  const { get } = await serve();
  await get('/druid/indexer/v1/tasks', { 'x-mini-druid-background': 'true' });
  await get('/status');
  expect((await get('/mini-druid/v1/journal')).json.map(({ path }) => path)).toEqual(['/status']);
});

test('explains a native query by the plans that it runs', async () => {
  const { druid, post } = await serve();
  await druid.load('t', [
    { time: '2024-03-01', page: 'Oak' },
    { time: '2024-04-01', page: 'Elm' },
  ]);
  const filter = { type: 'selector', dimension: 'page', value: 'Oak' };
  const query = { queryType: 'groupBy', dataSource: 't', intervals: ['2024-03/P1M'], granularity: 'all', filter };
  const { json } = await post('/mini-druid/v1/explain', { ...query, dimensions: ['page'] });
  const chainOf = (node) => (node ? [node, ...chainOf(node.input)] : []);
  const steps = json.flatMap(chainOf);
  expect(steps.map(({ node }) => node)).toEqual(expect.arrayContaining(['aggregate', 'filter', 'scan']));
  expect(steps.find(({ node }) => node === 'scan')).toMatchObject({ dataSources: ['t'], segments: 1 });
  expect((await post('/mini-druid/v1/explain', { ...query, queryType: 'grupBy' })).status).toBe(400);
});

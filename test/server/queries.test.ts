import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { indentJson } from '../../src/server/json-text.js';
import { EDITS, manyEdits, SCAN, TOP_PAGES, TOP_PAGES_TEXT } from '../database/support.js';
import { serve } from './support.js';

const TOP_PAGES_PRETTY = `[ {
  "timestamp" : "2024-03-01T01:00:00.000Z",
  "result" : [ {
    "added" : 10.0,
    "page" : "Elm"
  }, {
    "added" : 7.0,
    "page" : "Oak"
  } ]
} ]`;

test('answers in compact JSON, or laid out as Druid does with ?pretty', async () => {
  const { post } = await serve({ rows: EDITS });
  expect((await post('/druid/v2', TOP_PAGES)).text).toBe(TOP_PAGES_TEXT);
  expect((await post('/druid/v2/?pretty', TOP_PAGES)).text).toBe(TOP_PAGES_PRETTY);
  expect((await post('/druid/v2', { ...TOP_PAGES, dataSource: 'other' })).text).toBe('[]');
  expect((await post('/druid/v2?pretty', { ...TOP_PAGES, dataSource: 'other' })).text).toBe('[ ]');
});

test('indenting changes no value', async () => {
  const keepsValue = (text) => JSON.stringify(JSON.parse(indentJson(text))) === text;
  await fc.assert(fc.property(fc.json(), keepsValue), { seed: 1, numRuns: 500 });
});

test("reads curl's form label, a byte order mark and gzip, and compresses only on request", async () => {
  const { post } = await serve({ rows: EDITS });
  const body = JSON.stringify(TOP_PAGES);
  const asForm = await post('/druid/v2', body, { 'content-type': 'application/x-www-form-urlencoded' });
  expect(asForm.text).toBe(TOP_PAGES_TEXT);
  expect(JSON.parse(asForm.headers['x-mini-druid-warnings'])).toMatchObject([{ code: 'content-type' }]);
  expect((await post('/druid/v2', `\ufeff${body}`)).text).toBe(TOP_PAGES_TEXT);
  expect((await post('/druid/v2', gzipSync(body), { 'content-encoding': 'gzip' })).text).toBe(TOP_PAGES_TEXT);

  const wide = { ...SCAN, columns: ['x'.repeat(2000)] };
  const zipped = await post('/druid/v2', wide, { 'accept-encoding': 'gzip' });
  expect(gunzipSync(zipped.bytes).toString()).toBe((await post('/druid/v2', wide)).text);
});

test("keeps users' text as text in headers", async () => {
  const { post } = await serve({ rows: EDITS });
  const { headers } = await post('/druid/v2', { ...TOP_PAGES, 'filter\n√': 1, context: { queryId: 'a\r\nb: √' } });
  expect(headers['x-druid-query-id']).toBe('a\\u000d\\u000ab: \\u221a');
  expect(JSON.parse(headers['x-mini-druid-warnings'])[0].message).toContain('"filter\n√"');
});

describe('refusals', () => {
  test.each([
    ['{"queryType":', {}, 'Json parse failed', 'line 1'],
    ['', {}, 'Json parse failed', 'no body'],
    [Buffer.from('{"a":"é"}', 'latin1'), {}, 'Json parse failed', 'UTF-8'],
    [{ ...TOP_PAGES, queryType: 'topM' }, {}, 'druidException', 'did you mean "topN"?'],
    ['{}', { 'content-encoding': 'gzip' }, 'druidException', 'decompress'],
    [' '.repeat(2000), {}, 'Resource limit exceeded', '--limit maxBodyBytes=N'],
    [gzipSync(' '.repeat(100_000)), { 'content-encoding': 'gzip' }, 'Resource limit exceeded', 'maxBodyBytes'],
  ])('case %#', async (body, headers, error, message) => {
    const { post } = await serve({ limits: { maxBodyBytes: 1000 } });
    const { status, json } = await post('/druid/v2', body, headers);
    expect({ status, ...json }).toMatchObject({ status: 400, error, errorMessage: expect.stringContaining(message) });
  });

  test.each([{ bySegment: true }, { postProcessing: { type: 'timewarp' } }])('the context %j', async (context) => {
    const { post } = await serve({ rows: EDITS });
    const { status, json } = await post('/druid/v2', { ...TOP_PAGES, context });
    expect([status, json.errorMessage]).toEqual([501, expect.stringContaining(Object.keys(context)[0])]);
  });

  test("tells Druid's routes that are missing here from routes that do not exist", async () => {
    const { get } = await serve();
    expect(await get('/druid/indexer/v1/scaling')).toMatchObject({
      status: 501,
      json: { errorMessage: 'GET /druid/indexer/v1/scaling is not supported by mini-druid' },
    });
    expect((await get('/druid/v3')).status).toBe(404);
    expect(await get('/druid/v2/datasources/%zz')).toMatchObject({ status: 400, json: { category: 'INVALID_INPUT' } });
  });
});

describe('a large scan', () => {
  // About 42 MB of reply, far more than the buffers between the two ends hold.
  const ROWS = manyEdits(80_000, 500);
  const NAMED_SCAN = { ...SCAN, batchSize: 1000, context: { queryId: 'big' } };

  test('arrives whole, waits for a slow client, and stops when it is cancelled or times out', async () => {
    const { begin, finish, post, send } = await serve({ rows: ROWS });
    const whole = await post('/druid/v2', NAMED_SCAN);
    expect(whole.trailers).toEqual({ 'x-druid-response-complete': 'true' });
    expect(whole.json.flatMap(({ events }) => events.map(({ added }) => added)).join()).toBe([...ROWS.keys()].join());

    const paused = await begin('POST', '/druid/v2', NAMED_SCAN);
    const slow = await begin('POST', '/druid/v2', { ...NAMED_SCAN, context: { timeout: 1500 } });
    await sleep(1600);
    expect((await post('/druid/v2', TOP_PAGES)).status).toBe(200);
    expect((await send('DELETE', '/druid/v2/big')).status).toBe(202);
    for (const [response, reason] of [
      [paused, 'Query "big" was cancelled'],
      [slow, 'timed out after 1500 ms'],
    ]) {
      const cut = await finish(response);
      expect(cut.bytes.length).toBeLessThan(whole.bytes.length);
      expect(() => cut.json).toThrow(SyntaxError);
      expect(cut.trailers['x-druid-response-complete']).toBe('false');
      expect(cut.trailers['x-error-message']).toContain(reason);
    }
  });
});

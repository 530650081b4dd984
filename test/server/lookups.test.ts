import { expect, test } from 'vitest';
import { EDITS, TOP_PAGES, temporaryFolder } from '../database/support.js';
import { serve } from './support.js';

const CONFIG = '/druid/coordinator/v1/lookups/config';
const TREES = `${CONFIG}/__default/trees`;
const BY_TREE = {
  ...TOP_PAGES,
  dimension: {
    type: 'extraction',
    dimension: 'page',
    outputName: 'tree',
    extractionFn: { type: 'registeredLookup', lookup: 'trees' },
  },
};

const lookup = (version, map) => ({ version, lookupExtractorFactory: { type: 'map', map } });
const treesOf = async (druid) => (await druid.query(BY_TREE))[0].result.map(({ tree }) => tree);

test('a lookup is visible at once, gives way to a later version only, and survives a restart', async () => {
  const dataDir = temporaryFolder();
  const { druid, post } = await serve({ dataDir, rows: EDITS });
  expect((await post(TREES, lookup('v1', { Oak: 'Eiche' }))).status).toBe(202);
  expect(await treesOf(druid)).toEqual([null, 'Eiche']);
  expect((await post(TREES, lookup('v1', {}))).json.error).toContain(`"v1" can't replace version "v1"`);
  expect((await post(TREES, lookup('v2', { Oak: 'Chêne', Elm: 'Orme' }))).status).toBe(202);
  await druid.close();
  expect(await treesOf((await serve({ dataDir })).druid)).toEqual(['Orme', 'Chêne']);
});

test('lists and deletes lookups by tier', async () => {
  const { get, post, send } = await serve();
  const tiers = {
    __default: { trees: lookup('1', { a: 'b' }), ['__proto__']: lookup('1', {}) },
    hot: { x: lookup('1', {}) },
  };
  expect(await post(CONFIG, tiers)).toMatchObject({ status: 202, text: JSON.stringify(tiers) });
  expect((await get(CONFIG)).json).toEqual(['__default', 'hot']);
  expect((await get(`${CONFIG}/all`)).text).toBe(JSON.stringify(tiers));
  expect((await get(`${CONFIG}/__default`)).json).toEqual(['trees', '__proto__']);
  expect((await get(TREES)).json).toEqual(tiers.__default.trees);
  expect((await get('/druid/coordinator/v1/lookups/status/hot')).json).toEqual({ x: { loaded: true } });

  expect((await send('DELETE', TREES)).status).toBe(202);
  expect((await send('DELETE', TREES)).status).toBe(404);
  expect((await send('DELETE', `${CONFIG}/hot`)).status).toBe(202);
  expect((await get(CONFIG)).json).toEqual(['__default']);
  expect((await get(`${CONFIG}/__default`)).json).toEqual(['__proto__']);
});

test('one bad lookup in an update keeps all of it out', async () => {
  const { get, post } = await serve();
  const { status, json } = await post(CONFIG, { __default: { good: lookup('1', {}), bad: lookup('1', { a: [] }) } });
  expect([status, json.error]).toEqual([400, expect.stringContaining('__default.bad: lookupExtractorFactory.map.a')]);
  expect((await post(TREES, { version: '1', lookupExtractorFactory: { type: 'cachedNamespace' } })).status).toBe(501);
  expect((await get(`${CONFIG}/all`)).json).toEqual({});
});

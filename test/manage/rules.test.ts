import { afterEach, expect, test, vi } from 'vitest';
import { temporaryFolder } from '../ingest/support.js';
import { COORDINATOR, daily, days, manage, THREE_DAYS, YEAR } from './support.js';

const RULES = `${COORDINATOR}/rules`;
const DROP_THE_REST = { type: 'dropForever' };
const REPLICAS = { tieredReplicants: { _default_tier: 2 }, useDefaultTierForNull: true };

afterEach(() => vi.useRealTimers());

test.each([
  [[], ['aspen', 'beech', 'cedar']],
  [
    [{ type: 'loadByInterval', interval: '2024-01-01T23/PT2H' }, DROP_THE_REST],
    ['aspen', 'beech'],
  ],
  [[{ type: 'dropByInterval', interval: '2024-01-01T01/P2D' }], ['aspen', 'cedar']],
  [
    [{ type: 'loadByPeriod', period: 'PT1H' }, DROP_THE_REST],
    ['beech', 'cedar'],
  ],
  [[{ type: 'broadcastByPeriod', period: 'PT1H', includeFuture: false }, DROP_THE_REST], ['beech']],
  [[{ type: 'dropByPeriod', period: 'P1D' }], ['aspen']],
  [[{ type: 'dropByPeriod', period: 'P2D', includeFuture: false }], ['beech', 'cedar']],
  [[{ type: 'dropBeforeByPeriod', period: 'PT12H' }], ['beech', 'cedar']],
  [[{ type: 'dropBeforeByPeriod', period: 'PT13H' }], ['aspen', 'beech', 'cedar']],
])('at noon on the second day, %j keeps %j', async (rules, kept) => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2024-01-02T12:00Z') });
  const { post, values } = await manage();
  expect((await post(`${RULES}/d`, rules)).status).toBe(200);
  expect(await values()).toEqual(kept);
});

test('rules last, apply to later loads, and delete nothing', async () => {
  const dataDir = temporaryFolder();
  const first = await manage(THREE_DAYS, { dataDir });
  await first.post(`${RULES}/_default`, [{ type: 'dropByInterval', interval: days(3, 9) }]);
  await first.druid.close();

  const { druid, post, values, markUsed } = await manage(null, { dataDir });
  const { segments, droppedByRules } = await druid.ingest(daily([[4, 'date']]));
  expect(droppedByRules).toEqual(segments);
  await post(`${RULES}/d`, [{ type: 'loadForever' }]);
  expect(await values()).toEqual(['aspen', 'beech']);
  expect(await markUsed({ interval: YEAR })).toBe(2);
});

test('rules read back as Druid shows them, and bad ones change nothing', async () => {
  const { post, get } = await manage();
  await post(`${RULES}/d`, [{ type: 'loadByPeriod', period: 'P100Y' }], { 'X-Druid-Author': 'ops' });
  expect((await post(`${RULES}/d`, [DROP_THE_REST, { type: 'loadByInterval' }])).status).toBe(400);
  expect((await post(`${RULES}/d`, [{ type: 'loadForever', tieredReplicants: {} }])).status).toBe(501);
  const own = { type: 'loadByPeriod', period: 'P100Y', includeFuture: true, ...REPLICAS };
  const fallback = { type: 'loadForever', ...REPLICAS };
  expect((await get(`${RULES}/d?full`)).json).toEqual([own, fallback]);
  expect((await get(RULES)).json).toEqual({ _default: [fallback], d: [own] });
  expect((await get(`${RULES}/d/history`)).json).toMatchObject([{ key: 'd', auditInfo: { author: 'ops' } }]);
});

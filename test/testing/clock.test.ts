import { expect, test } from 'vitest';
import { EDITS, inlineSpec, open } from '../database/support.js';
import { serve } from '../server/support.js';
import { COORDINATOR, edit, KIT, pages } from './support.js';

const now = async (druid) => (await druid.sql('SELECT CURRENT_TIMESTAMP AS now'))[0].now;

test('stands still once it is set, advances by periods, and can follow real time again', async () => {
  const druid = await open();
  await druid.clock.set(new Date('2024-01-31T10:00:00Z'));
  expect(await now(druid)).toBe('2024-01-31T10:00:00.000Z');
  await druid.clock.advance('P1M');
  await druid.clock.advance(1500);
  expect(await now(druid)).toBe('2024-02-29T10:00:01.500Z');
  expect(druid.clock.now()).toEqual(new Date('2024-02-29T10:00:01.500Z'));
  const realStart = Date.now();
  await druid.clock.reset();
  expect(Date.parse(await now(druid))).toBeGreaterThanOrEqual(realStart);
});

test('retention rules follow it', async () => {
  const { druid, post, send } = await serve({ rows: EDITS });
  expect((await post(`${KIT}/clock`, { time: '2024-03-03' })).json).toEqual({
    time: '2024-03-03T00:00:00.000Z',
    isSet: true,
  });
  await post(`${COORDINATOR}/rules/edits`, [{ type: 'loadByPeriod', period: 'P2D' }, { type: 'dropForever' }]);
  expect(await pages(druid)).toEqual(['Elm', 'Oak', 'Oak']);
  await post(`${KIT}/clock`, { advance: 'P1D' });
  expect(await pages(druid)).toEqual(['Oak']);
  await send('DELETE', `${KIT}/clock`);
  expect(await pages(druid)).toEqual(['Oak']);
});

test('a later load wins, even if the clock stands still or goes back', async () => {
  const druid = await open({}, [edit('Oak')]);
  await druid.clock.set('1999-01-01');
  for (const page of ['Elm', 'Yew']) {
    await druid.ingest(inlineSpec([edit(page)]));
    expect(await pages(druid)).toEqual([page]);
  }
  expect(await druid.sql('SELECT created_time AS t FROM sys.tasks LIMIT 1')).toEqual([
    { t: '1999-01-01T00:00:00.000Z' },
  ]);
});

test.each([
  [{ time: 'yesterday' }, 'expected a time'],
  [{ time: 1e18 }, 'within the years'],
  [{ advance: '1 day' }, 'is not a period'],
  [{ advance: 0.5 }, 'whole milliseconds'],
  [{ advance: 'P99999Y' }, 'within the years'],
  [{}, 'give "time" or "advance"'],
])('refuses %j', async (body, message) => {
  const { post, get } = await serve();
  expect((await post(`${KIT}/clock`, body)).json.errorMessage).toContain(message);
  expect((await get(`${KIT}/clock`)).json.isSet).toBe(false);
});

import { expect, test } from 'vitest';
import { EDITS, inlineSpec } from '../database/support.js';
import { serve } from './support.js';

const COORDINATOR = '/druid/coordinator/v1';
const FIRST_DAY = '2024-03-01T00:00:00.000Z/2024-03-02T00:00:00.000Z';
const SECOND_DAY = '2024-03-02T00:00:00.000Z/2024-03-03T00:00:00.000Z';

test('reports health, and a version that clients take for a current Druid', async () => {
  const { get } = await serve();
  expect((await get('/status/health')).text).toBe('true');
  expect((await get('/status')).json).toMatchObject({
    version: expect.stringMatching(/^3\d\.\d\.\d$/),
    modules: [{ name: 'mini-druid' }],
  });
});

test('lists datasources, intervals and the segments that queries see', async () => {
  const { druid, get } = await serve({ rows: EDITS });
  const { segments } = await druid.ingest(inlineSpec());
  const json = async (path) => (await get(path)).json;

  for (const path of ['/druid/v2/datasources/', `${COORDINATOR}/datasources`, `${COORDINATOR}/metadata/datasources`]) {
    expect(await json(path)).toEqual(['edits']);
  }
  expect(await json('/druid/v2/datasources/edits?interval=2024/2025')).toEqual({
    dimensions: ['page', 'added'],
    metrics: [],
  });
  expect((await get(`${COORDINATOR}/loadstatus`)).text).toBe('{"edits":100.0}');

  const edits = `${COORDINATOR}/datasources/edits`;
  expect((await json(edits)).segments).toMatchObject({
    count: 2,
    minTime: '2024-03-01T00:00:00.000Z',
    maxTime: '2024-03-03T00:00:00.000Z',
  });
  expect(await json(`${edits}/intervals`)).toEqual([SECOND_DAY, FIRST_DAY]);
  expect(await json(`${edits}/intervals?simple`)).toMatchObject({ [FIRST_DAY]: { count: 1 } });
  expect(await json(`${edits}/intervals/2024-03-02_2024-04-01`)).toEqual([segments[1]]);
  expect(await json(`${edits}/segments`)).toEqual(segments);
  expect((await json(`${edits}/segments/${segments[0]}`)).metadata).toMatchObject({
    interval: FIRST_DAY,
    dimensions: 'page,added',
  });
  expect(
    (await json(`${COORDINATOR}/metadata/datasources/edits/segments?full`)).map((each) => each.identifier),
  ).toEqual(segments);

  expect((await get(`${COORDINATOR}/datasources/edit`)).status).toBe(204);
  expect((await get(`${COORDINATOR}/metadata/datasources/edit`)).status).toBe(404);
});

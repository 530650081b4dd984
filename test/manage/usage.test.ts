import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ALL_TIME, temporaryFolder } from '../ingest/support.js';
import { TASKS } from '../server/support.js';
import {
  COORDINATOR,
  DATA_SOURCE,
  daily,
  days,
  folderHolds,
  killTask,
  METADATA,
  manage,
  THREE_DAYS,
  YEAR,
} from './support.js';

const packsIn = (folder) => readdirSync(folder).filter((file) => file.endsWith('.pack'));

test('segments that lie wholly in an interval can be marked unused, and used again', async () => {
  const { markUnused, markUsed, values, get } = await manage();
  expect(await markUnused({ interval: '2024-01-01T12/2024-01-03T12' })).toBe(1);
  expect(await values()).toEqual(['aspen', 'cedar']);
  const { json: unused } = await get(`${METADATA}/unusedSegments?interval=2024_2025`);
  expect(unused).toMatchObject([{ used: false, dataSegment: { interval: expect.stringMatching(/^2024-01-02/) } }]);
  expect(await markUsed({ segmentIds: [unused[0].dataSegment.identifier] })).toBe(1);
  expect(await markUsed({ interval: YEAR })).toBe(0);
  expect(await values()).toEqual(['aspen', 'beech', 'cedar']);
});

test('a datasource can be dropped and brought back', async () => {
  const { send, get, values } = await manage();
  expect((await send('DELETE', DATA_SOURCE)).json).toEqual({ numChangedSegments: 3, segmentStateChanged: true });
  expect((await get(`${COORDINATOR}/metadata/datasources`)).json).toEqual([]);
  expect((await get(`${COORDINATOR}/metadata/datasources?includeUnused`)).json).toEqual(['d']);
  expect((await send('POST', `${TASKS}/datasources/d`)).json.numChangedSegments).toBe(3);
  expect(await values()).toEqual(['aspen', 'beech', 'cedar']);
});

test('an unclear request changes nothing', async () => {
  const { send, post, values } = await manage();
  expect((await post(`${DATA_SOURCE}/markUnused`, {})).status).toBe(400);
  expect((await post(`${DATA_SOURCE}/markUnused`, { interval: YEAR, segmentIds: ['x'] })).status).toBe(400);
  expect((await post(`${DATA_SOURCE}/markUsed`, { segmentIds: ['x'] })).status).toBe(404);
  expect((await send('DELETE', `${DATA_SOURCE}?interval=${days(1, 2)}`)).status).toBe(400);
  expect((await send('DELETE', `${DATA_SOURCE}?kill=true`)).status).toBe(400);
  expect(await values()).toHaveLength(3);
});

test('a replaced version stays unused until it is asked for by name', async () => {
  const { druid, markUnused, markUsed, values, segments } = await manage();
  const [{ version }] = await segments();
  await druid.ingest(daily([[1, 'alder']]));
  expect(await markUsed({ interval: YEAR })).toBe(0);
  expect(await markUnused({ interval: days(1, 2) })).toBe(1);
  expect(await values()).toEqual(['beech', 'cedar']);
  expect(await markUsed({ interval: YEAR, versions: [version] })).toBe(1);
  expect(await values()).toEqual(['aspen', 'beech', 'cedar']);
  expect(await markUsed({ interval: YEAR })).toBe(1);
  expect(await values()).toEqual(['alder', 'beech', 'cedar']);
});

test('a kill takes the unused rows off the disk, and leaves the others', async () => {
  const dataDir = temporaryFolder();
  const { druid, markUnused, markUsed, runTask, get } = await manage(THREE_DAYS, { dataDir });
  await markUnused({ interval: days(1, 3) });
  expect(folderHolds(dataDir, 'aspen')).toBe(true);
  expect((await runTask(killTask({ id: 'k', limit: 1 }))).status).toBe('SUCCESS');
  expect((await get(`${TASKS}/task/k/reports`)).json.killUnusedSegments.payload.numSegmentsKilled).toBe(1);
  expect(await markUsed({ interval: YEAR })).toBe(1);
  await druid.close();
  expect([folderHolds(dataDir, 'aspen'), packsIn(dataDir).length]).toEqual([false, 1]);
  expect(await (await manage(null, { dataDir })).values()).toEqual(['beech', 'cedar']);
});

test('a kill spares what its conditions leave out', async () => {
  const { druid, markUnused, send, get } = await manage();
  await markUnused({ interval: YEAR });
  const spared = [{ interval: '2024-01-01T01/P1D' }, { versions: ['v'] }, { maxUsedStatusLastUpdatedTime: '2000' }];
  for (const fields of spared) expect((await druid.ingest(killTask(fields))).killed).toEqual([]);
  await send('DELETE', `${DATA_SOURCE}/intervals/2024-01-02_2025`);
  expect((await get(`${METADATA}/unusedSegments`)).json).toHaveLength(1);
});

test('a running query keeps the files that it reads', async () => {
  const dataDir = temporaryFolder();
  const { druid, markUnused } = await manage(daily([[1, 'aspen']]), { dataDir });
  await druid.ingest(daily([[2, 'beech']]));
  const batches = druid.stream({ queryType: 'scan', dataSource: 'd', intervals: ALL_TIME, columns: ['a'] });
  await batches.next();
  await markUnused({ interval: YEAR });
  await druid.ingest(killTask());
  expect(packsIn(dataDir)).toHaveLength(2);
  expect((await batches.next()).value.events).toEqual([{ a: 'beech' }]);
  await batches.next();
  expect(packsIn(dataDir)).toEqual([]);
});

test('dropExisting leaves a tombstone where old rows got no new ones', async () => {
  const { druid, values, segments } = await manage();
  const replace = (intervals) => daily([[1, 'alder']], { granularity: { intervals }, io: { dropExisting: true } });
  await expect(druid.ingest(replace([]))).rejects.toThrow('dropExisting needs the intervals');
  const { replaced } = await druid.ingest(replace([days(1, 3), days(5, 9)]));
  expect(replaced).toHaveLength(2);
  expect(await values()).toEqual(['alder', 'cedar']);
  expect((await segments()).map(({ shardSpec }) => shardSpec.type)).toEqual(['numbered', 'tombstone', 'numbered']);
  expect(await druid.sql('SELECT num_rows FROM sys.segments WHERE is_active = 1 ORDER BY "start"')).toEqual(
    [1, 0, 1].map((count) => ({ num_rows: count })),
  );
  await druid.ingest(daily([[2, 'birch']], { io: { appendToExisting: true } }));
  expect(await values()).toEqual(['alder', 'birch', 'cedar']);
});

test('a tombstone hides part of a wider segment', async () => {
  const { druid, values, markUnused } = await manage(null);
  await druid.ingest(
    daily(
      [
        [1, 'aspen'],
        [2, 'beech'],
        [3, 'cedar'],
      ],
      { granularity: { segmentGranularity: 'month' } },
    ),
  );
  await druid.ingest(daily([[1, 'alder']], { granularity: { intervals: [days(1, 3)] }, io: { dropExisting: true } }));
  expect(await values()).toEqual(['alder', 'cedar']);
  await markUnused({ interval: days(2, 3) });
  expect(await values()).toEqual(['alder', 'beech', 'cedar']);
});

test("the coordinator's lists follow each change", async () => {
  const { get, post, markUnused } = await manage();
  await markUnused({ interval: days(1, 2) });
  expect((await get(`${COORDINATOR}/intervals/2024_2025`)).json.count).toBe(2);
  expect((await get(`${COORDINATOR}/metadata/segments?datasources=d&datasources=e`)).json).toHaveLength(2);
  expect((await post(`${METADATA}/segments`, ['2024-01-01/2024-01-02T01'])).json).toHaveLength(1);
  expect((await get(`${DATA_SOURCE}/intervals/2024-01-01_2024-01-03/serverview`)).json).toHaveLength(1);
  expect((await get(`${DATA_SOURCE}/handoffComplete?interval=${days(1, 2)}`)).json).toBe(false);
  expect((await get(`${DATA_SOURCE}/handoffComplete?interval=${days(2, 3)}`)).json).toBe(true);
  expect((await get(`${COORDINATOR}/loadstatus?full`)).json).toEqual({ _default_tier: { d: 0 } });
});

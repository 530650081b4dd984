import { describe, expect, test } from 'vitest';
import { jsonLines, open, temporaryFolder } from '../database/support.js';
import { folderHolds } from '../manage/support.js';
import { serve } from '../server/support.js';
import { edit, KIT, kafkaSpec, pages, SUPERVISORS } from './support.js';

const TOPIC = `${KIT}/topics/wiki`;
const OWN = `${SUPERVISORS}/edits`;

async function supervised(fields, options = {}) {
  const server = await serve(options);
  expect((await server.post(SUPERVISORS, kafkaSpec(fields))).json).toEqual({
    id: fields?.dataSchema?.dataSource ?? 'edits',
  });
  return { ...server, status: async () => (await server.get(`${OWN}/status`)).json.payload };
}

test("events can be queried at once, through the spec's schema", async () => {
  const dataSchema = {
    dimensionsSpec: { dimensions: ['page'] },
    metricsSpec: [{ type: 'longSum', name: 'added', fieldName: 'added' }],
    granularitySpec: { segmentGranularity: 'hour', queryGranularity: 'hour', intervals: ['1999/2000'] },
    transformSpec: {
      transforms: [{ type: 'expression', name: 'page', expression: 'upper(page)' }],
      filter: { type: 'range', column: 'added', matchValueType: 'LONG', lower: 1 },
    },
  };
  const { druid } = await supervised({ dataSchema, tuningConfig: { logParseExceptions: true } }, { strict: true });
  const events = [
    edit('Oak', 1, 2),
    { ...edit('oak', 1, 2n ** 60n), time: new Date('2024-03-01T05:30Z') },
    edit('Elm', 1, 0),
  ];
  expect(await druid.produce('wiki', events)).toMatchObject({
    offset: 0,
    loads: [{ dataSource: 'edits', rows: { read: 3, stored: 1, rolledUp: 1, filtered: 1 } }],
  });
  expect(await druid.produce('wiki', [edit('Yew')])).toMatchObject({ offset: 3 });
  expect(await druid.sql('SELECT * FROM edits')).toEqual([
    { __time: '2024-03-01T05:00:00.000Z', page: 'OAK', added: 2n ** 60n + 2n },
    { __time: '2024-03-01T05:00:00.000Z', page: 'YEW', added: 1 },
  ]);
});

test.each([
  ['an array', JSON.stringify([edit('Elm'), JSON.stringify(edit('Oak'), null, 2)], null, 2), ['Elm', 'Oak']],
  ['lines', `\ufeff${jsonLines([edit('Elm'), edit('Oak')]).replace('\n', '\r\n\r\n')}\r\n`, ['Elm', 'Oak']],
  ['an indented object', JSON.stringify(edit('Elm'), null, 2), ['Elm']],
])('over HTTP, the events may be %s', async (_, body, expected) => {
  const { druid, post } = await supervised();
  expect((await post(TOPIC, body)).status).toBe(200);
  expect(await pages(druid)).toEqual(expected);
});

test('reads CSV messages, and gives the fields of the kafka format', async () => {
  const { druid } = await supervised({ inputFormat: { type: 'csv', columns: ['time', 'page', 'added'] } });
  await druid.produce('wiki', ['2024-03-01,"Oak, red",1']);
  expect(await pages(druid)).toEqual(['Oak, red']);

  const dataSchema = {
    dataSource: 'all',
    timestampSpec: { column: 'kafka.timestamp', format: 'millis' },
    dimensionsSpec: { useSchemaDiscovery: true },
  };
  const inputFormat = { type: 'kafka', valueFormat: { type: 'json' } };
  await druid.supervise(kafkaSpec({ dataSchema, inputFormat, topic: undefined, topicPattern: 'clicks-.*' }));
  await druid.clock.set('2024-05-06');
  for (const topic of ['clicks-eu', 'old-clicks-eu']) await druid.produce(topic, [{ page: 'Oak' }]);
  expect(await druid.sql('SELECT * FROM "all"')).toEqual([
    { __time: '2024-05-06T00:00:00.000Z', 'kafka.topic': 'clicks-eu', page: 'Oak' },
  ]);
});

test('rejects late and early events by the clock', async () => {
  const { druid } = await supervised({ lateMessageRejectionPeriod: 'P1D', earlyMessageRejectionPeriod: 'PT23H' });
  await druid.clock.set('2024-03-03T05:00:00Z');
  await druid.produce(
    'wiki',
    [1, 2, 3, 4, 5].map((day) => edit(`day ${day}`, day)),
  );
  expect(await pages(druid)).toEqual(['day 2', 'day 3', 'day 4']);
});

describe('a bad event', () => {
  const EVENTS = ['{"time":', '[{"a":1}]', edit('Oak'), { page: 'Elm' }];

  test('fails the call, which then changes nothing for any supervisor', async () => {
    const { druid, status } = await supervised({ tuningConfig: { maxParseExceptions: 10 } });
    await druid.supervise(kafkaSpec({ dataSchema: { dataSource: 'exact' } }));
    await expect(druid.produce('wiki', EVENTS)).rejects.toThrow(
      '3 of 4 rows could not be read. The first is at offset 0 of wiki',
    );
    expect([await pages(druid), await pages(druid, 'exact')]).toEqual([[], []]);
    expect((await status()).latestOffsets).toEqual({ 0: 0 });
  });

  test('is skipped and counted on request, as in Druid', async () => {
    const { druid, post, get } = await supervised();
    const { json } = await post(`${TOPIC}?failOnLoss=false`, EVENTS);
    expect(json.loads[0].badRows).toMatchObject([0, 1, 3].map((line) => ({ file: 'wiki', line })));
    await druid.produce('wiki', EVENTS, { failOnLoss: false });
    expect(await pages(druid)).toEqual(['Oak', 'Oak']);
    expect((await get(`${OWN}/stats`)).json[0].edits.totals.buildSegments).toMatchObject({
      processed: 2,
      unparseable: 6,
    });
  });
});

test('two supervisors can fill one datasource', async () => {
  const { druid } = await supervised();
  await druid.supervise({ ...kafkaSpec(), id: 'second' });
  await druid.produce('wiki', [edit('Oak')]);
  expect(await druid.sql('SELECT partition_num AS p FROM sys.segments')).toEqual([{ p: 0 }, { p: 1 }]);
});

test.each([
  [true, ['Elm', 'Oak']],
  [false, ['Oak']],
])('with useEarliestOffset %s, a new supervisor stores %j', async (useEarliestOffset, expected) => {
  const druid = await open();
  expect(await druid.produce('wiki', [edit('Elm')])).toEqual({ topic: 'wiki', offset: 0, loads: [] });
  await druid.supervise(kafkaSpec({ useEarliestOffset }));
  await druid.produce('wiki', [edit('Oak')]);
  expect(await pages(druid)).toEqual(expected);
});

test('the status says that there is no broker, and follows suspending, resuming and terminating', async () => {
  const { druid, get, post, status } = await supervised();
  expect(await status()).toMatchObject({
    state: 'RUNNING',
    healthy: true,
    stream: 'wiki',
    durationSeconds: 3600,
    miniDruid: expect.stringContaining('No Kafka broker is contacted'),
  });
  expect((await get(`${OWN}/health`)).json).toEqual({ healthy: true });
  expect((await post(`${OWN}/suspend`)).json).toMatchObject({ ...kafkaSpec(), suspended: true });
  expect(await post(`${OWN}/suspend`)).toMatchObject({ status: 400, json: { error: '[edits] is already suspended' } });
  await druid.produce('wiki', [edit('Elm'), edit('Oak')]);
  expect(await status()).toMatchObject({
    state: 'SUSPENDED',
    aggregateLag: 2,
    minimumLag: { 0: 2 },
    latestOffsets: { 0: 2 },
  });
  expect(await druid.sql('SELECT supervisor_id, state, healthy, type, source, suspended FROM sys.supervisors')).toEqual(
    [{ supervisor_id: 'edits', state: 'SUSPENDED', healthy: 1, type: 'kafka', source: 'wiki', suspended: 1 }],
  );
  expect(await pages(druid)).toEqual([]);
  await post(`${SUPERVISORS}/resumeAll`);
  expect(await pages(druid)).toEqual(['Elm', 'Oak']);
  expect((await get(`${SUPERVISORS}?state=true`)).json).toEqual([
    { id: 'edits', dataSource: 'edits', state: 'RUNNING', detailedState: 'RUNNING', healthy: true, suspended: false },
  ]);

  const { json: spec } = await get(OWN);
  await post(`${OWN}/terminate`);
  expect((await get(SUPERVISORS)).json).toEqual([]);
  expect(await get(`${OWN}/status`)).toMatchObject({ status: 404, json: { error: '[edits] does not exist' } });
  await druid.produce('wiki', [edit('Yew')]);
  await post(SUPERVISORS, spec);
  expect(await pages(druid)).toEqual(['Elm', 'Oak', 'Yew']);
  const history = (await get(`${OWN}/history?count=3`)).json;
  expect(history.map((entry) => entry.spec.type)).toEqual(['kafka', 'NoopSupervisorSpec', 'kafka']);
});

test('resetting offsets reads events again', async () => {
  const { druid, post } = await supervised({ useEarliestOffset: true });
  await druid.produce('wiki', [edit('Elm'), edit('Oak')]);
  const offsets = (partitionOffsetMap) => ({
    type: 'kafka',
    partitions: { type: 'end', stream: 'wiki', partitionOffsetMap },
  });
  await post(`${OWN}/resetOffsets`, offsets({ 0: 1 }));
  expect(await pages(druid)).toEqual(['Elm', 'Oak', 'Oak']);
  expect((await post(`${OWN}/resetOffsets`, offsets({ 1: 0 }))).json.error).toContain('no partition "1"');
  await post(`${OWN}/reset`);
  expect(await pages(druid)).toEqual(['Elm', 'Elm', 'Oak', 'Oak', 'Oak']);
});

test('a supervisor and its rows survive a restart, and its secrets are kept nowhere', async () => {
  const dataDir = temporaryFolder();
  const consumerProperties = { 'bootstrap.servers': 'kafka.invalid:9092', 'sasl.jaas.config': 'password="hunter2"' };
  const { druid, get } = await supervised({ consumerProperties }, { dataDir });
  await druid.produce('wiki', [edit('Elm')]);
  expect((await get(`${SUPERVISORS}?full&system`)).text + (await get(`${KIT}/journal`)).text).not.toContain('hunter2');
  await druid.close();
  expect(folderHolds(dataDir, 'hunter2')).toBe(false);
  const reopened = await open({ dataDir });
  await reopened.produce('wiki', [edit('Oak')]);
  expect(await pages(reopened)).toEqual(['Elm', 'Oak']);
});

test('a full topic forgets what was read, and refuses to forget the rest', async () => {
  const { druid, post } = await supervised({}, { limits: { maxTopicBytes: 120 } });
  for (const page of 'abc') await druid.produce('wiki', [edit(page)]);
  await post(`${OWN}/suspend`);
  for (const page of 'de') await druid.produce('wiki', [edit(page)]);
  await expect(druid.produce('wiki', [edit('f')])).rejects.toThrow('maxTopicBytes');
  await post(`${OWN}/resume`);
  expect(await pages(druid)).toEqual([...'abcde']);
});

test.each([
  [{ ...kafkaSpec(), type: 'kinesis' }, 501, 'not supported by mini-druid'],
  [kafkaSpec({ inputFormat: { type: 'avro_stream' } }), 501, 'avro_stream'],
  [kafkaSpec({ inputFormat: { type: 'csv', findColumnsFromHeader: true } }), 501, 'header row'],
  [kafkaSpec({ topicPattern: 'w.*' }), 400, 'either a topic or a topicPattern'],
  [kafkaSpec({ consumerProperties: {} }), 400, 'bootstrap.servers'],
  [kafkaSpec({ topic: 'a b' }), 400, 'spec.ioConfig.topic'],
  [kafkaSpec({ topic: 'other' }), 400, 'terminate it first'],
])('refuses spec %#', async (spec, status, message) => {
  const { post } = await supervised();
  expect(await post(SUPERVISORS, spec)).toMatchObject({ status, json: { error: expect.stringContaining(message) } });
});

test('takes the older form of a spec, and sends one that is given as a task to the right place', async () => {
  const druid = await open();
  await expect(druid.ingest(kafkaSpec())).rejects.toThrow('use supervise');
  expect(await druid.supervise({ type: 'kafka', ...kafkaSpec().spec })).toBe('edits');
  await expect(druid.produce('wiki', edit('Oak'))).rejects.toThrow('expected a list');
  await druid.produce('wiki', [edit('Oak')]);
  expect(await pages(druid)).toEqual(['Oak']);
});

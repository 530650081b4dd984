import { inspect } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Druid, MiniDruid } from '../../src/index.js';
import { EDITS, inlineSpec, open, SCAN } from '../database/support.js';
import { testContract } from './contract.js';

const REAL_DRUID_URL = process.env.REAL_DRUID_URL;

describe.each(['embedded', 'our server'])('%s', (target) => {
  let engine: MiniDruid;
  let druid: Druid;
  beforeAll(async () => {
    engine = await MiniDruid.open();
    druid = target === 'embedded' ? engine : await MiniDruid.connect((await engine.listen({ port: 0 })).url);
  });
  afterAll(() => engine.close());
  testContract(() => druid, 'contract');

  test('runs an INSERT', async () => {
    const insert = 'INSERT INTO druid."copy" SELECT * FROM contract_edits WHERE page = ? PARTITIONED BY DAY';
    expect(await druid.sql(insert, ['Oak'])).toMatchObject([{ dataSource: 'copy', rows: 1, segments: 1 }]);
    expect(await druid.sql('SELECT added FROM copy')).toEqual([{ added: 3 }]);
  });
});

describe.runIf(REAL_DRUID_URL)('a real Druid', { timeout: 300_000 }, () => {
  let druid: Druid;
  beforeAll(async () => {
    druid = await MiniDruid.connect(REAL_DRUID_URL);
  });
  testContract(() => druid, `contract_${Date.now()}`);
});

test('authenticates, and never shows the password', async () => {
  const { url } = await (await open({}, EDITS)).listen({ port: 0, credentials: 'me:s3cret' });
  for (const auth of ['me:s3cret', { username: 'me', password: 's3cret' }]) {
    const druid = await MiniDruid.connect(url, { auth });
    expect(await druid.sql('SELECT COUNT(*) AS n FROM edits')).toEqual([{ n: 3 }]);
    expect(inspect(druid, { depth: 9 })).not.toContain(btoa('me:s3cret'));
  }
  await expect((await MiniDruid.connect(url)).query(SCAN)).rejects.toMatchObject({ category: 'UNAUTHORIZED' });
  await expect(MiniDruid.connect(url.replace('//', '//me:s3cret@'))).rejects.toThrow(
    /^url: give the user and password with the option auth$/,
  );
  await expect(MiniDruid.connect(url, { auth: 's3cret' })).rejects.toThrow(/^auth: expected (?!.*s3cret)/);
  await expect(MiniDruid.connect(url, { aut: 'a:b' })).rejects.toThrow('did you mean "auth"?');
});

test('waits for segments that are still loading', async () => {
  const engine = await open();
  const druid = await MiniDruid.connect((await engine.listen({ port: 0 })).url);
  await engine.faults.add({ type: 'dataDelay', millis: 300 });
  await druid.ingest(inlineSpec());
  expect(await engine.sql('SELECT COUNT(*) AS n FROM edits')).toEqual([{ n: 3 }]);
});

test('passes on warnings, and says when the server or the connection is gone', async () => {
  const server = await (await open()).listen({ port: 0 });
  const codes = [];
  const druid = await MiniDruid.connect(server.url, { onWarning: ({ code }) => codes.push(code) });
  await druid.ingest(inlineSpec());
  await druid.query({ ...SCAN, limt: 1 });
  expect(codes).toEqual(['misspelled-field']);
  await server.close();
  await expect(druid.query(SCAN)).rejects.toThrow(`Cannot reach ${server.url}`);
  await druid.close();
  await expect(druid.sql('SELECT 1')).rejects.toThrow('closed');
});

/** The protocol's rules. test/integration drives the real driver. */
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { EDITS, manyEdits } from '../database/support.js';
import { serve } from './support.js';

async function serveJdbc(options = {}) {
  const server = await serve({ rows: EDITS, ...options });
  const call = async (request, fields = {}) => {
    const body = { request, connectionId: 'one', ...fields };
    const reply = await server.post('/druid/v2/sql/avatica/', body, { 'content-type': 'application/octet-stream' });
    expect(reply.status).toBe(reply.json.response === 'error' ? 500 : 200);
    return reply.json;
  };
  const execute = async (sql, fields = {}) => {
    const { statementId } = await call('createStatement');
    const response = await call('prepareAndExecute', { statementId, sql, ...fields });
    return response.results?.[0] ?? response;
  };
  return { ...server, call, execute };
}

async function connect(options = {}, info = {}) {
  const jdbc = await serveJdbc(options);
  await jdbc.call('openConnection', { info });
  return jdbc;
}

test('gives times as numbers on the clocks of the connection, and arrays as arrays', async () => {
  const { execute } = await connect({}, { sqlTimeZone: 'Asia/Tokyo' });
  const { firstFrame, signature } = await execute(
    'SELECT __time, CAST(__time AS DATE), ARRAY[added] FROM edits LIMIT 1',
  );
  expect(firstFrame.rows).toEqual([[Date.parse('2024-03-01T10:00Z'), Date.parse('2024-03-01') / 86_400_000, [3]]]);
  expect(signature.columns.map(({ type }) => type.name)).toEqual(['TIMESTAMP', 'DATE', 'ARRAY']);
});

test.each([
  [250, [100, 100, 50]],
  [200, [100, 100]],
])('sends %i rows in frames of %j', async (count, sizes) => {
  const { call, execute } = await connect({ rows: manyEdits(count) });
  const { statementId, firstFrame } = await execute('SELECT added FROM edits', { maxRowsInFirstFrame: 1 });
  const frames = [firstFrame];
  const rows = () => frames.flatMap((frame) => frame.rows);
  while (!frames.at(-1).done) {
    frames.push((await call('fetch', { statementId, offset: rows().length, fetchMaxRowCount: 100 })).frame);
  }
  expect(frames.map((frame) => frame.rows.length)).toEqual(sizes);
  expect(rows()).toEqual(rows().map((_, index) => [index]));
});

test('refuses to skip or repeat rows', async () => {
  const { call, execute } = await connect({ rows: manyEdits(250) });
  const { statementId } = await execute('SELECT added FROM edits', { maxRowsInFirstFrame: 100 });
  expect((await call('fetch', { statementId, offset: 0 })).errorMessage).toMatch('expected 100 but got 0');
});

test("works out a parameter's type from its place", async () => {
  const { call } = await connect();
  const { statement } = await call('prepare', { sql: 'SELECT added FROM edits WHERE page = ? AND __time < ? LIMIT ?' });
  expect(statement.signature.parameters.map(({ typeName }) => typeName)).toEqual(['VARCHAR', 'TIMESTAMP', 'INTEGER']);
  const parameterValues = [
    { type: 'STRING', value: 'Oak' },
    { type: 'JAVA_SQL_TIMESTAMP', value: Date.parse('2024-03-02') },
    { type: 'INTEGER', value: 5 },
  ];
  const { results } = await call('execute', { statementHandle: statement, parameterValues });
  expect(results[0].firstFrame).toEqual({ offset: 0, done: true, rows: [[3]] });
});

test('limits the statements of a connection, and does not count one that could not be prepared', async () => {
  const { call } = await connect({ limits: { maxJdbcStatements: 1 } });
  expect((await call('prepare', { sql: 'SELECT nothing FROM edits' })).errorMessage).toMatch('nothing');
  const { statementId } = await call('createStatement');
  expect((await call('createStatement')).errorMessage).toMatch('maxJdbcStatements');
  await call('closeStatement', { statementId });
  expect((await call('createStatement')).response).toBe('createStatement');
});

test('makes room for a connection only by closing one that has no statement', async () => {
  const { call } = await connect({ limits: { maxJdbcConnections: 1 } });
  await call('openConnection', { connectionId: 'two' });
  expect((await call('createStatement')).errorCode).toBe(1);
  await call('createStatement', { connectionId: 'two' });
  expect((await call('openConnection')).errorMessage).toMatch('maxJdbcConnections');
});

test('closes an idle connection', async () => {
  const { call } = await connect({ limits: { jdbcIdleMillis: 1 } });
  await setTimeout(20);
  expect((await call('createStatement')).errorMessage).toMatch('transparent_reconnection');
});

test("opens a connection only with the server's credentials, and keeps them out of the journal", async () => {
  const { call, execute, get } = await serveJdbc({ listen: { credentials: 'admin:sesame' } });
  for (const info of [{}, { user: 'admin' }, { user: 'admin', password: 'wrong' }]) {
    expect((await call('openConnection', { info })).errorCode).toBe(2);
    expect((await call('getTables')).errorCode).toBe(1);
  }
  await call('openConnection', { info: { user: 'admin', password: 'sesame' } });
  expect((await execute('SELECT COUNT(*) FROM edits')).firstFrame.rows).toEqual([[3]]);
  const { text } = await get('/mini-druid/v1/journal', { authorization: `Basic ${btoa('admin:sesame')}` });
  expect(text).toMatch('Unauthorized');
  expect(text).not.toMatch('sesame');
});

test('a result that was left half read does not hold up closing', async () => {
  const { druid, execute } = await connect({ rows: manyEdits(50_000) });
  expect((await execute('SELECT added FROM edits')).firstFrame.done).toBe(false);
  await expect(druid.close()).resolves.toBeUndefined();
});

test('refuses to ingest, and says that protobuf is missing', async () => {
  const { execute, post } = await connect();
  const { errorMessage } = await execute('INSERT INTO copied SELECT * FROM edits PARTITIONED BY DAY');
  expect(errorMessage).toMatch('INSERT operations are not supported');
  expect((await post('/druid/v2/sql/avatica-protobuf/', 'x')).status).toBe(501);
});

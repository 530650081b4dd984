/** The expected bodies are those of Druid 33. */
import { expect, test } from 'vitest';
import { EDITS, manyEdits } from '../database/support.js';
import { serve } from '../server/support.js';

const SQL = '/druid/v2/sql';
const TWO_ROWS = 'SELECT page, COUNT(*) AS n FROM edits GROUP BY 1';
const ALL_HEADERS = { header: true, typesHeader: true, sqlTypesHeader: true };
const TYPES = '{"page":{"type":"STRING","sqlType":"VARCHAR"},"n":{"type":"LONG","sqlType":"BIGINT"}}';

test.each([
  ['object', `[${TYPES},{"page":"Elm","n":1},{"page":"Oak","n":2}]\n`, '[]\n'],
  ['array', '[["page","n"],["STRING","LONG"],["VARCHAR","BIGINT"],["Elm",1],["Oak",2]]\n', '[]\n'],
  ['objectLines', `${TYPES}\n{"page":"Elm","n":1}\n{"page":"Oak","n":2}\n\n`, '\n\n'],
  ['arrayLines', '["page","n"]\n["STRING","LONG"]\n["VARCHAR","BIGINT"]\n["Elm",1]\n["Oak",2]\n\n', '\n\n'],
  ['csv', 'page,n\nSTRING,LONG\nVARCHAR,BIGINT\nElm,1\nOak,2\n\n', '\n'],
])('resultFormat %s', async (resultFormat, whole, empty) => {
  const { post } = await serve({ rows: EDITS });
  const reply = await post(SQL, { query: TWO_ROWS, resultFormat, ...ALL_HEADERS, context: { sqlQueryId: 'mine' } });
  expect(reply.text).toBe(whole);
  expect(reply.headers).toMatchObject({
    'x-druid-query-id': 'mine',
    'x-druid-sql-query-id': 'mine',
    'x-druid-sql-header-included': 'yes',
  });
  expect((await post(SQL, { query: `${TWO_ROWS} LIMIT 0`, resultFormat })).text).toBe(empty);
});

test('shows each type as Druid does', async () => {
  const { post } = await serve();
  const query = `SELECT TIMESTAMP '2000-01-01 01:00:00', TRUE, 1.0, CAST(0.1 AS FLOAT), 'a,"b', CAST(NULL AS VARCHAR),
    ARRAY['a', NULL], JSON_OBJECT('k': 1), STRING_TO_MV('a,b', ',')`;
  const rest = '"{\\"k\\":1}","[\\"a\\",\\"b\\"]"]]\n';
  expect((await post(SQL, { query, resultFormat: 'array' })).text).toBe(
    `[["2000-01-01T01:00:00.000Z",true,1.0,0.1,"a,\\"b",null,"[\\"a\\",null]",${rest}`,
  );
  const context = { sqlStringifyArrays: false, sqlTimeZone: 'Asia/Kolkata' };
  expect((await post(SQL, { query, resultFormat: 'array', context })).text).toBe(
    `[["2000-01-01T01:00:00.000+05:30",true,1.0,0.1,"a,\\"b",null,["a",null],${rest}`,
  );
  expect((await post(SQL, { query, resultFormat: 'csv', context })).text).toBe(
    '2000-01-01T01:00:00.000+05:30,true,1.0,0.1,"a,""b",,"[a, null]","{""k"":1}","[""a"",""b""]"\n\n',
  );
});

test('takes parameters, and a statement as plain text or as a form', async () => {
  const { post } = await serve();
  const parameters = [{ type: 'VARCHAR', value: 'x' }];
  expect((await post(SQL, { query: 'SELECT ? AS a', parameters, header: true })).json).toEqual([
    { a: null },
    { a: 'x' },
  ]);
  expect((await post(SQL, 'SELECT 1 + 1 AS a', { 'content-type': 'text/plain' })).json).toEqual([{ a: 2 }]);
  const asForm = { 'content-type': 'application/x-www-form-urlencoded' };
  expect((await post(SQL, 'SELECT+1%2B1+AS+a', asForm)).json).toEqual([{ a: 2 }]);
});

test('an error has its place and the id of the query, and no header row', async () => {
  const { post } = await serve();
  const { status, json, headers } = await post(SQL, { query: 'SELECT\n  count FROM t', header: true });
  expect(status).toBe(400);
  expect(json).toMatchObject({ errorCode: 'invalidInput', context: { sourceType: 'sql', line: '2', column: '3' } });
  expect(headers).toHaveProperty('x-druid-sql-query-id');
  expect(headers).not.toHaveProperty('x-druid-sql-header-included');
  expect((await post(SQL, { query: 'SELECT 1', typesHeader: true })).json.errorMessage).toContain("without 'header'");
});

test('a streamed result can be cancelled by the id that SET gave it', async () => {
  const { begin, finish, send } = await serve({ rows: manyEdits(30_000, 100) });
  const query = "SET sqlQueryId = 'long'; SELECT REPEAT(page, 20) FROM edits";
  const response = await begin('POST', SQL, { query, resultFormat: 'arrayLines' });
  expect((await send('DELETE', `${SQL}/long`)).status).toBe(202);
  const { text, trailers } = await finish(response);
  expect(text.endsWith('\n\n')).toBe(false);
  expect(trailers['x-druid-response-complete']).toBe('false');
  expect((await send('DELETE', `${SQL}/long`)).status).toBe(404);
});

test('the system tables describe the data, the tasks and the server', async () => {
  const { post, url } = await serve({ rows: EDITS });
  const rowsOf = async (query) => (await post(SQL, { query, resultFormat: 'array' })).json;
  expect(
    await rowsOf(`SELECT COLUMN_NAME, DATA_TYPE, IS_NULLABLE, JDBC_TYPE FROM INFORMATION_SCHEMA.COLUMNS
      WHERE TABLE_NAME = 'edits' AND ORDINAL_POSITION <= 2`),
  ).toEqual([
    ['__time', 'TIMESTAMP', 'NO', 93],
    ['page', 'VARCHAR', 'YES', 12],
  ]);
  expect(await rowsOf('SELECT "start", num_rows FROM sys.segments')).toEqual([
    ['2024-03-01T00:00:00.000Z', 2],
    ['2024-03-02T00:00:00.000Z', 1],
  ]);
  expect(await rowsOf('SELECT datasource, status FROM sys.tasks')).toEqual([['edits', 'SUCCESS']]);
  expect(await rowsOf('SELECT DISTINCT server FROM sys.server_segments')).toEqual([[new URL(url).host]]);
  for (const [schema, name] of await rowsOf('SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES')) {
    expect(await rowsOf(`SELECT * FROM "${schema}"."${name}"`)).toBeInstanceOf(Array);
  }
});

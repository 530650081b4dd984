/** Cube's driver sends SQL whose parameters are all called VARCHAR, and takes the types from a header row. */
import { expect, test } from 'vitest';
import { EDITS, groups, serveClient, sum, TABLE } from '../support.js';
import { sender } from './support.js';

const { url } = await serveClient();
const send = sender(url, { 'accept-encoding': 'gzip' });

async function ask(query, values = []) {
  const parameters = values.map((value) => ({ value, type: 'VARCHAR' }));
  const request = { query, parameters, header: true, sqlTypesHeader: true, resultFormat: 'object' };
  const { headers, body } = await send('/druid/v2/sql/', request);
  expect(headers.get('x-druid-sql-header-included')).toBe('yes');
  const [header, ...rows] = body;
  return { types: Object.values(header).map(({ sqlType }) => sqlType), rows };
}

test('reads the schema', async () => {
  const { rows } = await ask(`
    SELECT COLUMN_NAME as "column_name", TABLE_NAME as "table_name", TABLE_SCHEMA as "table_schema",
      DATA_TYPE as "data_type"
    FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA NOT IN ('INFORMATION_SCHEMA', 'sys')`);
  expect(rows).toContainEqual({ column_name: 'added', table_name: TABLE, table_schema: 'druid', data_type: 'BIGINT' });
  expect(rows.map((row) => row.table_schema)).not.toContain('sys');
  const tables = await ask('SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ?', ['druid']);
  expect(tables.rows).toContainEqual({ TABLE_NAME: TABLE });
});

test('groups by the day of a time zone', async () => {
  const local = `CAST(TIME_FORMAT("edits".__time, 'yyyy-MM-dd HH:mm:ss', 'Asia/Tokyo') AS TIMESTAMP)`;
  const [start, end] = ['2025-01-01T15:00:00.000Z', '2025-01-03T14:59:59.999Z'];
  const { types, rows } = await ask(
    `SELECT DATE_TRUNC('day', ${local}) "edits__time_day", sum("edits".added) "edits__added" FROM ${TABLE} AS "edits"
    WHERE ("edits".__time >= TIME_PARSE(?) AND "edits".__time <= TIME_PARSE(?)) GROUP BY 1 ORDER BY 1 ASC LIMIT 10000`,
    [start, end],
  );
  const inRange = EDITS.filter(({ time }) => time >= start && time <= end);
  const days = groups(inRange, ({ time }) => new Date(Date.parse(time) + 9 * 3_600_000).toISOString().slice(0, 10));
  expect(types).toEqual(['TIMESTAMP', 'BIGINT']);
  expect(rows.map(Object.values)).toEqual(days.map(([day, group]) => [`${day}T00:00:00.000Z`, sum(group, 'added')]));
});

test.each([
  [`LOWER("edits".page) LIKE CONCAT('%', LOWER(?), '%')`, ['VEL'], (row) => /vel/i.test(row.page)],
  ['"edits".added > ?', ['100'], (row) => row.added > 100],
  ['"edits".namespace IN (?, ?)', ['Main', 'User'], (row) => ['Main', 'User'].includes(row.namespace)],
  ['"edits".countryName <> ? OR "edits".countryName IS NULL', ['France'], (row) => row.countryName !== 'France'],
  [
    `"edits".__time > (TIME_PARSE(?) - INTERVAL '1' DAY)`,
    ['2025-01-04T00:00:00.000Z'],
    (row) => row.time > '2025-01-03',
  ],
])('filters by %s with %j', async (condition, values, passes) => {
  const { rows } = await ask(`SELECT count(*) "edits__count" FROM ${TABLE} AS "edits" WHERE (${condition})`, values);
  expect(rows).toEqual([{ edits__count: EDITS.filter(passes).length }]);
});

// Druid 33 answers 500.
test.skipIf(process.env.REAL_DRUID_URL)('takes a number that is called a VARCHAR', async () => {
  const { rows } = await ask(`SELECT count(*) "count" FROM ${TABLE} WHERE added > ?`, [100]);
  expect(rows).toEqual([{ count: EDITS.filter((row) => row.added > 100).length }]);
});

test('cancels a statement on the native route', async () => {
  const response = await fetch(`${url}/druid/v2/a-finished-statement`, { method: 'DELETE' });
  expect(response.status).toBe(202);
});

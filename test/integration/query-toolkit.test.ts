import { C, F, Introspect, QueryRunner, SqlQuery, sql, T } from 'druid-query-toolkit';
import { expect, test } from 'vitest';
import { dayOf, EDITS, groups, mostAdded, serveClient, sum, TABLE } from './support.js';

const { url } = await serveClient();

/** The toolkit leaves the transport to its user. */
const runner = new QueryRunner({
  async executor({ payload, isSql }) {
    const response = await fetch(url + (isSql ? '/druid/v2/sql' : '/druid/v2'), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(payload),
    });
    expect(response.status).toBe(200);
    return { data: await response.json(), headers: Object.fromEntries(response.headers) };
  },
});

test('runs a statement that it built, and reads the types from the header rows', async () => {
  const query = SqlQuery.from(T(TABLE))
    .addSelect(C('channel'), { addToGroupBy: 'end' })
    .addSelect(F.sum(C('added')).as('added'), { addToOrderBy: 'start', direction: 'DESC' })
    .changeLimitValue(5);
  const result = await runner.runQuery({ query });
  expect(result.toObjectArray()).toEqual(mostAdded(EDITS, 'channel', 5));
  expect(result.header).toMatchObject([
    { name: 'channel', nativeType: 'STRING', sqlType: 'VARCHAR' },
    { name: 'added', nativeType: 'LONG', sqlType: 'BIGINT' },
  ]);
});

test('passes parameters, and decodes times and the ids of the query', async () => {
  const query = SqlQuery.parse(
    String(sql`SELECT FLOOR(__time TO DAY) AS "day", COUNT(*) AS edits FROM ${T(TABLE)} WHERE channel = ? GROUP BY 1`),
  );
  const queryParameters = [{ type: 'VARCHAR', value: '#de.wikipedia' }];
  const result = await runner.runQuery({ query, queryParameters, extraQueryContext: { sqlQueryId: 'by-day' } });
  const german = EDITS.filter((row) => row.channel === '#de.wikipedia');
  expect(result.toObjectArray()).toEqual(
    groups(german, dayOf).map(([day, rows]) => ({ day: new Date(day), edits: rows.length })),
  );
  expect(result.sqlQueryId).toBe('by-day');
});

const native = { dataSource: TABLE, intervals: '2025/2026', granularity: 'all' };
const aggregations = [{ type: 'longSum', name: 'added', fieldName: 'added' }];
const limitSpec = { type: 'default', limit: 3, columns: [{ dimension: 'added', direction: 'descending' }] };

test.each([
  [{ queryType: 'timeseries', aggregations }, [{ added: sum(EDITS, 'added') }]],
  [
    { queryType: 'topN', dimension: 'channel', metric: 'added', threshold: 3, aggregations },
    mostAdded(EDITS, 'channel', 3),
  ],
  [{ queryType: 'groupBy', dimensions: ['user'], aggregations, limitSpec }, mostAdded(EDITS, 'user', 3)],
  [
    { queryType: 'scan', columns: ['__time', 'page'], order: 'ascending', limit: 3, resultFormat: 'compactedList' },
    EDITS.slice(0, 3).map(({ page }) => ({ page })),
  ],
])('makes a table of a native result: $queryType', async (query, rows) => {
  const result = await runner.runQuery({ query: { ...native, ...query } });
  expect(result.toObjectArray()).toMatchObject(rows);
});

test('lists the tables and their columns', async () => {
  const tables = await runner.runQuery({ query: Introspect.getTableIntrospectionQuery() });
  expect(Introspect.decodeTableIntrospectionResult(tables)).toContainEqual({ name: TABLE });
  const result = await runner.runQuery({ query: Introspect.getQueryColumnIntrospectionQuery(T(TABLE)) });
  const columns = Introspect.decodeQueryColumnIntrospectionResult(result);
  expect(columns).toHaveLength(Object.keys(EDITS[0]).length);
  expect(columns[0]).toMatchObject({ name: '__time', sqlType: 'TIMESTAMP' });
});

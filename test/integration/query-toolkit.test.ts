import { C, F, QueryRunner, SqlQuery, T } from 'druid-query-toolkit';
import { expect, test } from 'vitest';
import { EDITS, mostAdded, serveEdits, TABLE } from './support.js';

const { url } = await serveEdits();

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

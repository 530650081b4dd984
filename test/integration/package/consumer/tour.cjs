/** Uses each part of the package that is loaded late, since a bundle or a test runner can break any one of them. */
const assert = require('node:assert/strict');
const { mkdtempSync, readdirSync } = require('node:fs');

/** Enough for a query to be shared between threads. */
const MANY_ROWS = 600_000;
const START = 1_700_000_000_000;

function spec(dataSource, inputSource, inputFormat) {
  const dataSchema = { dataSource, timestampSpec: { column: 't' }, dimensionsSpec: { useSchemaDiscovery: true } };
  return {
    type: 'index_parallel',
    spec: { dataSchema, ioConfig: { type: 'index_parallel', inputSource, inputFormat } },
  };
}

/** `MiniDruid` comes from the caller's `import` or `require`. */
module.exports = async function tour(MiniDruid) {
  const druid = await MiniDruid.open({ dataDir: mkdtempSync('data-'), threads: 2 });
  const value = async (sql) => Object.values((await druid.sql(sql))[0])[0];

  // Each file has the same 50 rows.
  for (const file of readdirSync('inputs')) {
    await druid.load(file, `inputs/${file}`, { timeColumn: 't', timeFormat: 'millis' });
    assert.equal(await value(`SELECT COUNT(*) FROM "${file}" WHERE k LIKE 'v%'`), 50, file);
  }

  const fields = [
    { type: 'path', name: 'first', expr: '$.list[?(@.n > 0)].n' },
    { type: 'jq', name: 'total', expr: '[.list[].n] | add' },
  ];
  const nested = { type: 'inline', data: '{"t":0,"list":[{"n":2},{"n":3}]}' };
  await druid.ingest(spec('nested', nested, { type: 'json', flattenSpec: { fields } }));
  assert.equal(await value('SELECT total * ARRAY_LENGTH("first") FROM nested'), 10);

  const data = Array.from({ length: MANY_ROWS }, (_, n) => `${START + n},${n % 10},${n}`).join('\n');
  await druid.ingest(spec('many', { type: 'inline', data }, { type: 'csv', columns: ['t', 'digit', 'n'] }));
  const { url } = await druid.listen({ port: 0 });
  const body = "SELECT SUM(CAST(n AS BIGINT)) AS total FROM many WHERE REGEXP_LIKE(digit, '^[^0-8]+$')";
  const response = await fetch(`${url}/druid/v2/sql`, { method: 'POST', body });
  // Rows 9, 19, 29 and so on.
  assert.equal(await response.text(), `[{"total":${((9 + MANY_ROWS - 1) * MANY_ROWS) / 20}}]\n`);
  // Workers start with the second large query.
  await value(body);
  // A query does not wait for a worker, and a report lists only those that are running.
  for (let tries = 0; process.report.getReport().workers.length === 0; tries++) {
    assert.ok(tries < 300, 'No worker started');
    await new Promise((resolve) => setTimeout(resolve, 100));
  }

  await druid.snapshot();
  const fork = await druid.fork();
  const ioConfig = {
    topic: 'events',
    inputFormat: { type: 'json' },
    consumerProperties: { 'bootstrap.servers': 'none' },
  };
  await fork.supervise({ type: 'kafka', spec: { ...spec('events').spec, ioConfig } });
  await fork.clock.set(new Date(START));
  await fork.produce('events', [{ t: new Date(START) }]);
  await fork.faults.add({ type: 'latency', millis: 1 });
  await fork.faults.add({ type: 'capacityExceeded', times: 1 });
  const ask = () =>
    fetch(`${fork.url}/druid/v2/sql`, {
      method: 'POST',
      body: 'SELECT COUNT(*) AS n FROM events WHERE __time = CURRENT_TIMESTAMP',
    });
  assert.equal((await ask()).status, 429);
  assert.equal(await (await ask()).text(), '[{"n":1}]\n');
  assert.equal((await fork.journal.list({ kind: 'sql' })).length, 2);
  await druid.reset();
  await druid.restore();

  await assert.rejects(druid.sql('SELECT nothing FROM many'), { category: 'INVALID_INPUT' });
  await druid.close();
  console.log('The tour is complete');
};

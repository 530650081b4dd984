/** For a test that has faked the timers and never advances them. Nothing here may wait for one. */
const assert = require('node:assert/strict');

module.exports = async function shortTour(MiniDruid) {
  const druid = await MiniDruid.open();
  const rows = Array.from({ length: 20_000 }, (_, n) => ({ time: '2024-03-01', n }));
  await druid.load('numbers', rows);
  await druid.snapshot();
  await druid.reset();
  await druid.restore();
  await druid.snapshot();
  await druid.faults.add({ type: 'latency', millis: 1 });
  const { url } = await druid.listen({ port: 0 });
  const response = await fetch(`${url}/druid/v2/sql`, { method: 'POST', body: 'SELECT MAX(n) AS n FROM numbers' });
  assert.equal(await response.text(), '[{"n":19999}]\n');
  await druid.close();
};

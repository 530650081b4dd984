import { MiniDruid } from 'mini-druid';
import { afterAll, beforeEach, expect, test } from 'vitest';

// Strict: what a real Druid would refuse fails here too.
const druid = await MiniDruid.open({ strict: true });
await druid.load('edits', [
  { time: '2024-03-01T01:00Z', page: 'Oak', added: 12 },
  { time: '2024-03-01T02:00Z', page: 'Elm', added: 20 },
  { time: '2024-03-02T03:00Z', page: 'Oak', added: 30 },
]);
const { url } = await druid.listen({ port: 0 });
await druid.snapshot();

beforeEach(() => druid.restore());
afterAll(() => druid.close());

/** The code under test, which knows only Druid's URL. */
async function topPage() {
  const response = await fetch(`${url}/druid/v2/sql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ query: 'SELECT page FROM edits GROUP BY page ORDER BY SUM(added) DESC LIMIT 1' }),
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body[0].page;
}

test('new rows count at once', async () => {
  await druid.load('edits', [{ time: '2024-03-03T00:00Z', page: 'Ash', added: 99 }], { append: true });
  expect(await topPage()).toBe('Ash');
});

test('each test starts from the snapshot', async () => {
  expect(await topPage()).toBe('Oak');
});

test('a timeout is reported', async () => {
  await druid.faults.add({ type: 'timeout' });
  await expect(topPage()).rejects.toThrow('Query timeout');
});

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { EDITS, manyEdits, open } from '../database/support.js';

test('gives an object per row, with real arrays and JSON', async () => {
  const druid = await open({}, EDITS);
  const query = "SELECT __time, ARRAY[page] AS pages, JSON_OBJECT('k': page) AS j FROM edits WHERE __time >= ?";
  expect(await druid.sql(query, [new Date('2024-03-02')])).toEqual([
    { __time: '2024-03-02T03:00:00.000Z', pages: ['Oak'], j: { k: 'Oak' } },
  ]);
});

test('a parameter comes back as it went in', async () => {
  const druid = await open();
  for (const value of ["it's", 7, 2 ** 40, 0.5, 2n ** 62n, true, null, ['a', 'b'], [1, 2]]) {
    expect(await druid.sql('SELECT ? AS a', [value])).toEqual([{ a: value }]);
  }
  await expect(druid.sql('SELECT ?', [undefined])).rejects.toThrow('parameters[0]');
  await expect(druid.sql('SELECT ?', [new Date('never')])).rejects.toThrow('Invalid Date');
});

test('refuses two columns of one name, and more rows than the limit', async () => {
  const druid = await open({ limits: { maxResultRows: 2 } }, EDITS);
  await expect(druid.sql('SELECT 1 AS a, 2 AS a')).rejects.toThrow('rename one with AS');
  await expect(druid.sql('SELECT page FROM edits')).rejects.toThrow('sqlStream');
  const pages = [];
  for await (const { page } of druid.sqlStream('SELECT page FROM edits')) pages.push(page);
  expect(pages).toEqual(['Oak', 'Elm', 'Oak']);
});

test('stops on a signal, and at the timeout that SET gives', async () => {
  const druid = await open({}, manyEdits(10_000));
  await expect(druid.sql('SELECT 1', [], { signal: AbortSignal.abort() })).rejects.toMatchObject({
    category: 'CANCELED',
  });
  const readSlowly = async () => {
    const rows = druid.sqlStream('SET timeout = 20; SELECT page FROM edits');
    await rows.next();
    await sleep(50);
    while (!(await rows.next()).done);
  };
  await expect(readSlowly()).rejects.toMatchObject({ category: 'TIMEOUT' });
});

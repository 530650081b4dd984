/** Loads without a spec, of more text than their `memoryLimit`. Each choice must still rest on every row. */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, open, temporaryFolder } from './support.js';

const ROW_COUNT = 12_000;
const LAST_LINE = ROW_COUNT + 1;
const pageOf = (row) => String(row).padStart(400, 'x');

/** Every row but the last has the `usual` cells. */
function fileOf(header, usual, last) {
  const lines = Array.from(
    { length: ROW_COUNT },
    (_, row) => `${row + 1 < ROW_COUNT ? usual(row) : last};${pageOf(row)}`,
  );
  return join(folderWith({ 'd.csv': [`${header};page`, ...lines].join('\n') }), 'd.csv');
}

const openSmall = () => open({ dataDir: temporaryFolder(), memoryLimit: '4MB' });
const inApril = (row) => `0${1 + (row % 9)}/04/2024`;

describe('a file larger than the memory, without a spec', { timeout: 60_000 }, () => {
  test('gets the order of its dates, its decimal mark and its types from the last row', async () => {
    const druid = await openSmall();
    const file = fileOf('date;code;amount;late', (row) => `${inApril(row)};7;1.000;`, '13/04/2024;007;0,5;3');
    const report = await druid.load('d', file);
    expect(report.columns).toMatchObject([
      { name: 'code', type: 'string', note: expect.stringContaining(`"007" on line ${LAST_LINE}`) },
      { name: 'amount', type: 'double' },
      { name: 'late', type: 'long' },
      { name: 'page', type: 'string' },
    ]);
    expect(await druid.sql('SELECT MIN(__time) AS "first", SUM(amount) AS amount, SUM(late) AS late FROM d')).toEqual([
      { first: '2024-04-01T00:00:00.000Z', amount: (ROW_COUNT - 1) * 1000 + 0.5, late: 3 },
    ]);
  });

  test('names the lines of two rows that disagree', async () => {
    const file = fileOf('date', (row) => (row === 5000 ? '13/04/2024' : inApril(row)), '04/13/2024');
    await expect((await openSmall()).load('d', file)).rejects.toThrow(/line 12001: .*"13\/04\/2024" on line 5002/);
  });

  test('gives a skipped row no say in the types', async () => {
    const file = fileOf('date;n', (row) => (row === 5000 ? 'unit;kg' : '2024-04-03;1'), 'total;many');
    const report = await (await openSmall()).load('d', file, { maxBadRows: 2 });
    expect(report.columns[0]).toEqual({ name: 'n', type: 'long' });
    expect(report.badRows.map(({ line }) => line)).toEqual([5002, LAST_LINE]);
  });

  test('has a dry run', async () => {
    const druid = await open({ memoryLimit: '4MB' });
    const lines = Array.from(
      { length: 200_000 },
      (_, row) => `2024-0${1 + (row % 8)}-03,k${row % 5},${row % 1000}.5,1,2`,
    );
    const file = join(folderWith({ 'd.csv': ['date,kind,a,b,c', ...lines].join('\n') }), 'd.csv');
    const { profile } = await druid.load('d', file, { dryRun: true });
    expect(profile.cardinalities.map(({ cardinality }) => cardinality)).toEqual([8, 5, 1000, 1, 1]);
    expect(profile.rollups[0]).toEqual({ granularity: 'none', rows: 40, ratio: 5000 });
  });
});

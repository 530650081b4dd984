/** What a spilled load has to merge, and what goes on around it. A small `memoryLimit` makes a modest input spill. */
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { serve, TASKS } from '../server/support.js';
import { CSV, DAY, DAY_ONE, folderWith, nativeTask, open, temporaryFolder } from './support.js';

const SMALL = '2MB';
const ROLLUP = { rollup: true, queryGranularity: 'day', segmentGranularity: 'day' };

/** `lineOf` makes the cells of a row after its time. */
function csvFiles(header, rowCount, lineOf, timeOf = (row) => DAY_ONE + row) {
  const files = {};
  for (let from = 0; from < rowCount; from += 200) {
    const lines = Array.from({ length: 200 }, (_, index) => `${timeOf(from + index)},${lineOf(from + index)}`);
    files[`${String(from).padStart(6, '0')}.csv`] = [`t,${header}`, ...lines].join('\n');
  }
  return { type: 'local', baseDir: folderWith(files), filter: '*' };
}

/** A metric reads the note, which fills the batches. */
const noted = (rowCount) => csvFiles('k,n,note', rowCount, (row) => `k${row % 2},${row},"${row}\n${'x'.repeat(500)}"`);
const NOTE = { type: 'stringLast', name: 'note', fieldName: 'note', maxStringBytes: 6 };

async function loadSmall(source, options) {
  const druid = await open({ dataDir: temporaryFolder(), memoryLimit: SMALL });
  const report = await druid.ingest(nativeTask(source, { format: CSV, granularity: ROLLUP, ...options }));
  return { druid, report };
}

describe('a spilled load', () => {
  test('merges expressions, whatever their names and wherever their rows are', async () => {
    const sum = { type: 'expression', fields: ['n'], initialValue: '0', fold: "__acc + nvl(cast(n, 'LONG'), 0)" };
    const early = { type: 'range', column: 'n', matchValueType: 'LONG', upper: 4 };
    const metrics = [
      NOTE,
      { ...sum, name: 'the total' },
      { type: 'filtered', name: 'early', filter: early, aggregator: { ...sum, name: 'part', combine: '__acc + part' } },
    ];
    const { druid } = await loadSmall(noted(2000), { dimensions: ['k'], metrics });
    expect(await druid.sql('SELECT k, "the total", early, LATEST(note) AS note FROM d GROUP BY 1, 2, 3')).toEqual([
      { k: 'k0', 'the total': 999 * 1000, early: 0 + 2 + 4, note: '1998\nx' },
      { k: 'k1', 'the total': 1000 * 1000, early: 1 + 3, note: '1999\nx' },
    ]);
  });

  test('finds any value that passes a filter, though the first batches have none', async () => {
    const filter = { type: 'equals', column: 'n', matchValueType: 'LONG', matchValue: 1500 };
    const late = (type, name) => ({ type: 'filtered', filter, aggregator: { type, name, fieldName: 'n' } });
    const metrics = [NOTE, late('longAny', 'number'), late('stringAny', 'text')];
    const { druid } = await loadSmall(noted(2000), { dimensions: ['k'], metrics });
    expect(await druid.sql('SELECT k, "number", "text" FROM d')).toEqual([
      { k: 'k0', number: 1500, text: '1500' },
      { k: 'k1', number: null, text: null },
    ]);
  });

  test('keeps rows apart that a field which it does not store partitions', async () => {
    const partitionsSpec = { type: 'hashed', numShards: 100, partitionDimensions: ['k'] };
    const options = { dimensions: ['absent'], metrics: [NOTE, { type: 'count', name: 'c' }] };
    const { druid } = await loadSmall(noted(2000), {
      ...options,
      tuning: { partitionsSpec, forceGuaranteedRollup: true },
    });
    expect(await druid.sql('SELECT c FROM d')).toEqual([{ c: 1000 }, { c: 1000 }]);
  });

  test('has room for metrics that are far wider than its input', async () => {
    const kinds = ['longSum', 'doubleMax', 'floatMin', 'longLast'];
    const metrics = Array.from({ length: 16 }, (_, index) => ({
      type: kinds[index % 4],
      name: `m${index}`,
      fieldName: 'n',
    }));
    const timeOf = (row) => DAY_ONE + (row % 5) * DAY + row;
    const source = csvFiles('n', 8000, (row) => (row === 7000 ? 'many' : 1), timeOf);
    const { druid, report } = await loadSmall(source, { metrics, granularity: { rollup: true } });
    expect(await druid.sql('SELECT COUNT(*) AS "rows", SUM(m0) AS total FROM d')).toEqual([
      { rows: 8000, total: 7999 },
    ]);
    expect(report.badRows).toMatchObject([{ file: expect.stringContaining('007000.csv'), line: 2 }]);
  });

  test('lets the server answer meanwhile, and leaves no file when it is cancelled', async () => {
    const dataDir = temporaryFolder();
    const source = noted(20_000);
    const server = await serve({ dataDir, memoryLimit: SMALL, listen: { inputRoots: [source.baseDir] } });
    const packs = () => readdirSync(dataDir).filter((name) => name.endsWith('.pack'));
    const { task } = (await server.post(`${TASKS}/task`, nativeTask(source, { format: CSV }))).json;
    await expect.poll(() => packs().length, { interval: 1, timeout: 20_000 }).toBeGreaterThan(0);
    expect((await server.post('/druid/v2/sql', { query: 'SELECT 1 AS n' })).json).toEqual([{ n: 1 }]);
    await server.post(`${TASKS}/task/${task}/shutdown`, {});
    expect(await server.untilEnded(task)).toMatchObject({
      status: 'FAILED',
      errorMsg: expect.stringMatching(/cancel|shut/i),
    });
    await expect.poll(packs).toEqual([]);
  });
});

test('the start of all time is refused as the time of a row', async () => {
  const granularity = { queryGranularity: 'all', segmentGranularity: 'all' };
  await expect((await open()).ingest(nativeTask('{"t":1}', { granularity }))).rejects.toThrow(
    'not supported by mini-druid',
  );
});

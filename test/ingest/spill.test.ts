/** A small `memoryLimit` makes a modest input spill. Each load is held to a calculation, and to one that fits in memory. */
import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Random } from '../../data/generator/random.js';
import { CSV, DAY, DAY_ONE, fileSource, folderWith, jsonLines, nativeTask, open, temporaryFolder } from './support.js';

const SMALL = '2MB';
const ROW_COUNT = 16_000;
const METRICS = [
  { type: 'count', name: 'count' },
  { type: 'longSum', name: 'total', fieldName: 'n' },
  { type: 'longLast', name: 'last', fieldName: 'n' },
  { type: 'hyperUnique', name: 'users', fieldName: 'user' },
  { type: 'thetaSketch', name: 'theta', fieldName: 'n' },
];
const ROLLUP = { rollup: true, queryGranularity: 'day', segmentGranularity: 'day' };

/** In no order of time. About half of the rows repeat the day and the page of another. */
function generate({ days, length = ROW_COUNT, pages = length / 2 / days }) {
  const random = new Random(days);
  return Array.from({ length }, (_, row) => ({
    t: DAY_ONE + random.between(0, days - 1) * DAY + row,
    page: `${random.between(1, pages)} is the number of a page with a title long enough to fill the batches`,
    user: `user ${random.between(1, 50)}`,
    n: random.between(-100, 100),
  }));
}

function inFiles(rows) {
  const files = {};
  for (let from = 0; from < rows.length; from += 500) {
    files[`${String(from).padStart(6, '0')}.json`] = jsonLines(rows.slice(from, from + 500));
  }
  return { type: 'local', baseDir: folderWith(files), filter: '*' };
}

/** Loads under the limit, and opens the folder again without it. */
async function loadWithin(memoryLimit, task) {
  const dataDir = temporaryFolder();
  const loader = await open({ dataDir, memoryLimit });
  const report = await loader.ingest(task);
  await loader.close();
  const packs = readdirSync(dataDir).filter((name) => name.endsWith('.pack'));
  return { report, packs, druid: await open({ dataDir }) };
}

function rolledUp(rows) {
  const groups = new Map();
  for (const { t, page, n } of rows) {
    const key = `${t - (t % DAY)} ${page}`;
    const group = groups.get(key) ?? { count: 0, total: 0 };
    groups.set(key, { count: group.count + 1, total: group.total + n });
  }
  return [...groups].map(([key, { count, total }]) => `${key} ${count} ${total}`).sort();
}

async function storedGroups(druid) {
  const rows = await druid.sql('SELECT TIMESTAMP_TO_MILLIS(__time) AS t, page, "count", total FROM d');
  return rows.map((row) => Object.values(row).join(' ')).sort();
}

const SKETCHES = `SELECT __time, LATEST("last") AS "last", COUNT(DISTINCT users) AS users,
  APPROX_COUNT_DISTINCT_DS_THETA(theta) AS theta FROM d GROUP BY 1`;
const SEGMENTS = 'SELECT "start", partition_num, shard_spec, num_rows FROM sys.segments ORDER BY 1, 2';

describe('a load larger than its memory', { timeout: 60_000 }, () => {
  test.each([
    ['dynamic', { type: 'dynamic', maxRowsPerSegment: 200 }],
    ['hashed', { type: 'hashed', targetRowsPerSegment: 150 }],
    ['range', { type: 'range', partitionDimensions: ['page'], targetRowsPerSegment: 150 }],
  ])('gives the segments of one that fits, with %s partitions', async (type, partitionsSpec) => {
    const rows = generate({ days: 20 });
    const tuning = { partitionsSpec, forceGuaranteedRollup: type !== 'dynamic', maxNumConcurrentSubTasks: 2 };
    const task = nativeTask(inFiles(rows), { dimensions: ['page'], metrics: METRICS, granularity: ROLLUP, tuning });
    const small = await loadWithin(SMALL, task);
    const large = await loadWithin(undefined, task);
    expect(small.packs.length).toBeGreaterThan(2);
    expect(await storedGroups(small.druid)).toEqual(rolledUp(rows));
    expect(small.report.rows).toEqual(large.report.rows);
    expect(small.report.bytesRead).toEqual(large.report.bytesRead);
    for (const sql of [SKETCHES, SEGMENTS]) expect(await small.druid.sql(sql)).toEqual(await large.druid.sql(sql));
  });

  test.each([
    ['dynamic', { type: 'dynamic' }],
    ['hashed', { type: 'hashed', numShards: 9 }],
    ['hashed', { type: 'hashed', targetRowsPerSegment: 800 }],
    ['range', { type: 'range', partitionDimensions: ['page'], targetRowsPerSegment: 1200 }],
  ])('divides one large chunk with perfect rollup, with %s partitions', async (type, partitionsSpec) => {
    const rows = generate({ days: 1 });
    const tuning = { partitionsSpec, forceGuaranteedRollup: type !== 'dynamic', maxNumConcurrentSubTasks: 2 };
    const metrics = METRICS.slice(0, 2);
    const task = nativeTask(inFiles(rows), { dimensions: ['page'], metrics, granularity: ROLLUP, tuning });
    const { druid, packs } = await loadWithin(SMALL, task);
    expect(packs.length).toBeGreaterThan(1);
    expect(await storedGroups(druid)).toEqual(rolledUp(rows));
    const segments = await druid.sql(SEGMENTS);
    expect(segments.map((segment) => segment.partition_num)).toEqual([...segments.keys()]);
    if (type === 'hashed') expect(segments).toEqual(await (await loadWithin(undefined, task)).druid.sql(SEGMENTS));
  });

  test('is one segment when its batches repeat the same keys', async () => {
    const rows = generate({ days: 1, pages: 1500 });
    const options = { dimensions: ['page'], metrics: METRICS.slice(0, 2), granularity: ROLLUP };
    const { druid, report, packs } = await loadWithin(SMALL, nativeTask(inFiles(rows), options));
    expect(await storedGroups(druid)).toEqual(rolledUp(rows));
    expect([report.segments.length, packs.length]).toEqual([1, 1]);
  });

  test('finds columns and types in any batch', async () => {
    const rows = generate({ days: 10 }).map((row, index) => ({
      ...row,
      mixed: row.t < DAY_ONE + 5 * DAY ? index : `text ${index % 7}`,
      ...(index > 12_000 && { late: [index % 3, 1] }),
    }));
    const task = nativeTask(inFiles(rows), { dimensions: { useSchemaDiscovery: true } });
    const everything = async ({ druid }) =>
      (await druid.query({ queryType: 'scan', dataSource: 'd', intervals: ['2024/2025'] })).flatMap(
        ({ events }) => events,
      );
    const stored = await everything(await loadWithin(SMALL, task));
    expect(stored).toEqual(await everything(await loadWithin(undefined, task)));
    const expected = rows.map(({ t, late = null, ...row }) => ({ __time: t, late, ...row }));
    expect(stored).toEqual(expected.sort((a, b) => a.__time - b.__time));
  });

  test('gives a segment only the discovered fields that its rows name', async () => {
    const notes = [{ note: 'n' }, { note: null }, {}];
    const rows = generate({ days: 3 }).map((row) => ({ ...row, ...notes[Math.floor((row.t - DAY_ONE) / DAY)] }));
    const { druid } = await loadWithin(SMALL, nativeTask(inFiles(rows), { dimensions: { useSchemaDiscovery: true } }));
    const segments = await druid.query({ queryType: 'segmentMetadata', dataSource: 'd', intervals: ['2024/2025'] });
    const dayOf = ({ id }) => id.slice(2, 12);
    const daysWithNote = new Set(segments.filter(({ columns }) => 'note' in columns).map(dayOf));
    expect([...daysWithNote]).toEqual(['2024-01-01', '2024-01-02']);
  });

  test.each(['plain', 'gzip'])('names the line of a bad row deep in a %s file', async (kind) => {
    const lines = generate({ days: 3, length: 40_000 }).map(({ t, page, n }) => `${t},${page},${n}`);
    lines[25_000] = 'never,a,1';
    lines[39_000] = `${DAY_ONE},b,many`;
    const text = ['t,page,n', ...lines].join('\n');
    const source = kind === 'gzip' ? fileSource('d.csv.gz', gzipSync(text)) : fileSource('d.csv', text);
    const dimensions = ['page', { type: 'long', name: 'n' }];
    const task = nativeTask(source, { format: CSV, dimensions, tuning: { maxParseExceptions: 2 } });
    const { report } = await loadWithin('8MB', task);
    expect(report.rows).toMatchObject({ read: 40_000, stored: 39_999, unparseable: 1, processedWithError: 1 });
    expect(report.badRows.map(({ line }) => line)).toEqual([25_002, 39_002]);
  });

  test('leaves no file behind when it fails', async () => {
    const dataDir = temporaryFolder();
    const druid = await open({ dataDir, memoryLimit: SMALL });
    const task = nativeTask(inFiles([...generate({ days: 3 }), { t: 'never' }]), { dimensions: ['page'] });
    await expect(druid.ingest(task)).rejects.toThrow('1 of 16001 rows could not be read');
    expect(readdirSync(dataDir).filter((name) => name.endsWith('.pack'))).toEqual([]);
  });

  test('can be compacted in the same memory', async () => {
    const rows = generate({ days: 10 });
    const options = { dimensions: ['page'], metrics: METRICS.slice(0, 2), granularity: { segmentGranularity: 'day' } };
    const dataDir = temporaryFolder();
    const druid = await open({ dataDir, memoryLimit: SMALL });
    await druid.ingest(nativeTask(inFiles(rows), options));
    const ioConfig = { type: 'compact', inputSpec: { type: 'interval', interval: '2024-01-01/2024-02-01' } };
    const granularitySpec = { ...ROLLUP, segmentGranularity: 'month' };
    await druid.ingest({ type: 'compact', dataSource: 'd', ioConfig, granularitySpec });
    await druid.close();
    expect(await storedGroups(await open({ dataDir }))).toEqual(rolledUp(rows));
  });

  test('is read in waves by several threads', async () => {
    const filler = 'x'.repeat(900);
    const rows = Array.from({ length: 40_000 }, (_, n) => ({ t: DAY_ONE + n, n, page: `${n} ${filler}` }));
    const lines = jsonLines(rows).trimEnd().split('\n');
    lines[38_000] = '{';
    const dimensions = ['page', { type: 'long', name: 'n' }];
    const task = nativeTask(fileSource('d.json', lines.join('\n')), { dimensions, tuning: { maxParseExceptions: 1 } });
    const druid = await open({ memoryLimit: '72MB', threads: 2 });
    expect((await druid.ingest(task)).badRows.map(({ line }) => line)).toEqual([38_001]);
    expect(await druid.sql('SELECT COUNT(*) AS "rows", SUM(n) AS total FROM d')).toEqual([
      { rows: 39_999, total: (39_999 * 40_000) / 2 - 38_000 },
    ]);
  });
});

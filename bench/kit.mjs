/** `node bench/kit.mjs [ROWS...]`: the test kit's times in memory, beside one another at several sizes of data. */
import { MiniDruid } from 'mini-druid';

const ROUNDS = 21;
const ROWS_PER_DAY = 1000;
const COUNT = 'SELECT COUNT(DISTINCT page) AS pages, SUM(added) AS added FROM edits';
const EVENT = { time: '2024-01-01', page: 'Oak', added: 1 };

/** @param {number} rows */
async function seeded(rows) {
  const druid = await MiniDruid.open();
  const days = Math.ceil(rows / ROWS_PER_DAY);
  await druid.load(
    'places',
    Array.from({ length: ROWS_PER_DAY }, (_, place) => ({ time: EVENT.time, place })),
  );
  await druid.load(
    'days',
    Array.from({ length: days }, (_, day) => ({ time: EVENT.time, day })),
  );
  await druid.sql(`INSERT INTO edits
    SELECT TIME_SHIFT(days.__time, 'P1D', "day") AS __time, CONCAT('page ', place) AS page, "day" + place AS added
    FROM days, places PARTITIONED BY DAY`);
  await druid.supervise({
    type: 'kafka',
    spec: {
      dataSchema: {
        dataSource: 'edits',
        timestampSpec: { column: 'time' },
        dimensionsSpec: { useSchemaDiscovery: true },
      },
      ioConfig: { topic: 'edits', inputFormat: { type: 'json' }, consumerProperties: { 'bootstrap.servers': 'none' } },
    },
  });
  await druid.snapshot('seeded');
  return druid;
}

/** @param {number} rows */
async function timesAt(rows) {
  const druid = await seeded(rows);
  const expected = JSON.stringify(await druid.sql(COUNT));
  /** @type {Record<string, number[]>} */
  const times = {};
  /** @type {<T>(name: string, work: () => Promise<T>) => Promise<T>} */
  const timed = async (name, work) => {
    const start = performance.now();
    const result = await work();
    times[name] = [...(times[name] ?? []), performance.now() - start];
    return result;
  };
  for (let round = 0; round < ROUNDS; round++) {
    await timed('produce', () => druid.produce('edits', [EVENT]));
    await timed('snapshot', () => druid.snapshot('changed'));
    await timed('restore', () => druid.restore('seeded'));
    const fork = await timed('fork', () => druid.fork());
    await timed('listen', () => fork.listen({ port: 0 }));
    if (JSON.stringify(await fork.sql(COUNT)) !== expected) throw new Error('The restored data is wrong');
    await fork.close();
    await timed('reset', () => druid.reset());
    await druid.restore('seeded');
  }
  await druid.close();
  const medians = Object.entries(times).map(([name, all]) => [name, all.sort((a, b) => a - b)[ROUNDS >> 1]]);
  return {
    rows,
    ...Object.fromEntries(medians.map(([name, millis]) => [`${name} ms`, Number(Number(millis).toFixed(2))])),
  };
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 5_000_000];
const results = [];
for (const rows of sizes) results.push(await timesAt(rows));
console.table(results);

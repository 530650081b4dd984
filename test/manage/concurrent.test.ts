import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonLines, nativeTask, open, temporaryFolder } from '../ingest/support.js';
import { compactTask, days, killTask } from './support.js';

const day = fc.integer({ min: 1, max: 5 });
const step = fc.record({
  kind: fc.constantFrom('append', 'insert', 'load', 'overwrite', 'replace', 'reindex', 'compact', 'kill', 'broken'),
  on: fc.uniqueArray(day, { minLength: 1, maxLength: 3 }),
  granularity: fc.constantFrom('hour', 'day', 'month'),
});

const dimensions = [{ type: 'long', name: 'id' }];
const timestampOf = (day) => `TIMESTAMP '2024-01-0${day}'`;

/** Starts a step without waiting, and says which days it clears and whether it adds its rows. */
function start(druid, { kind, on, granularity }, rows) {
  const [from, to] = [Math.min(...on), Math.max(...on) + 1];
  const values = rows.map(({ day, id }) => `(${timestampOf(day)}, ${id})`).join(', ');
  const select = `SELECT * FROM (VALUES ${values}) AS v (__time, id) PARTITIONED BY DAY`;
  const records = rows.map(({ day, id }) => ({ t: `2024-01-0${day}`, id }));
  const task = (options) => nativeTask(jsonLines(records), { dimensions, ...options });
  const append = { io: { appendToExisting: true }, granularity: { segmentGranularity: granularity } };
  switch (kind) {
    case 'append':
      return { done: druid.ingest(task(append)), adds: true };
    case 'insert':
      return { done: druid.sql(`INSERT INTO d ${select}`), adds: true };
    case 'load':
      return { done: druid.load('d', records, { append: true }), adds: true };
    case 'overwrite':
      return { done: druid.ingest(task({})), adds: true, clears: (day) => on.includes(day) };
    case 'replace': {
      const span = `__time >= ${timestampOf(from)} AND __time < ${timestampOf(to)}`;
      const done = druid.sql(`REPLACE INTO d OVERWRITE WHERE ${span} ${select}`);
      return { done, adds: true, clears: (day) => day >= from && day < to };
    }
    case 'reindex': {
      const source = { type: 'druid', dataSource: 'd', interval: days(1, 9) };
      return {
        done: druid.ingest(nativeTask(source, { dimensions, schema: { timestampSpec: { column: '__time' } } })),
      };
    }
    case 'compact':
      return { done: druid.ingest(compactTask({ granularitySpec: { segmentGranularity: granularity } })) };
    case 'kill':
      return { done: druid.ingest(killTask()) };
    default:
      return { done: expect(druid.ingest(nativeTask(`${jsonLines(records)}\n{`, { dimensions }))).rejects.toThrow() };
  }
}

const idsIn = async (druid) => (await druid.sql('SELECT id FROM d')).map(({ id }) => id).sort((a, b) => a - b);

test('tasks that start together leave what they would one after another, and a query sees no state between', async () => {
  const property = fc.property(fc.array(step, { minLength: 3, maxLength: 8 }), async (steps) => {
    const dataDir = temporaryFolder();
    const druid = await open({ dataDir });
    // The last day is never cleared, so there is always something to reindex and to query.
    let expected = [1, 3, 8].map((day) => ({ day, id: day }));
    await start(druid, { kind: 'insert', on: [1] }, expected).done;
    const states = [expected];

    const ended = [];
    const running = steps.map(async (step, index) => {
      const rows = step.on.map((day) => ({ day, id: 10 * (index + 1) + day }));
      const { done, adds, clears = () => false } = start(druid, step, rows);
      await done;
      ended.push(() => [...expected.filter(({ day }) => !clears(day)), ...(adds ? rows : [])]);
    });
    let isRunning = true;
    const all = Promise.all(running).finally(() => {
      isRunning = false;
    });
    const seen = [];
    while (isRunning) {
      seen.push(await idsIn(druid));
      await new Promise(setImmediate);
    }
    await all;

    for (const next of ended) {
      expected = next();
      states.push(expected);
    }
    const idsByState = states.map((rows) => rows.map(({ id }) => id).sort((a, b) => a - b));
    for (const ids of seen) expect(idsByState).toContainEqual(ids);
    await druid.close();
    const reopened = await open({ dataDir });
    expect(await idsIn(reopened)).toEqual(idsByState.at(-1));
    await reopened.close();
  });
  await fc.assert(property, { seed: 6, numRuns: 12 });
});

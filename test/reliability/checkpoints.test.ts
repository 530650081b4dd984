import { expect, onTestFinished, test, vi } from 'vitest';
import { sortedInSteps } from '../../src/base/steps.js';
import { checkpoint, inTurns } from '../../src/engine/pool.js';
import { manyEdits, open } from '../database/support.js';

const NEVER_STOPPED = { signal: new AbortController().signal };

test('a worker that dies fails one query, and is replaced', async () => {
  const workers = [];
  const onWorker = (worker) => workers.push(worker);
  process.on('worker', onWorker);
  onTestFinished(() => void process.off('worker', onWorker));
  using warnings = vi.spyOn(process, 'emitWarning').mockReturnValue();
  const druid = await open({ threads: 2 }, manyEdits(1000));
  const ask = () =>
    druid.sql('SELECT SUM(STRLEN(CAST(a.added * 1000 + b.added AS VARCHAR))) AS n FROM edits a CROSS JOIN edits b');
  const digitsBelowAMillion = [{ n: 10 + 2 * 90 + 3 * 900 + 4 * 9000 + 5 * 90_000 + 6 * 900_000 }];

  // A worker that has just finished a lane is nearly always in its next.
  const stopInALane = (worker) => worker.once('message', () => worker.terminate());
  let failure: Error | undefined;
  process.on('worker', stopInALane);
  workers.forEach(stopInALane);
  while (!failure) {
    const [{ value, reason }] = await Promise.allSettled([ask()]);
    if (reason) failure = reason;
    else expect(value).toEqual(digitsBelowAMillion);
  }
  process.off('worker', stopInALane);
  expect(failure).toMatchObject({ status: 500, message: expect.stringContaining('A worker thread stopped') });
  expect(warnings).toHaveBeenCalledWith(expect.stringContaining('worker thread stopped'));

  const dead = workers.length;
  expect(await ask()).toEqual(digitsBelowAMillion);
  expect(workers).toHaveLength(dead + 1);
  const lanesDone = vi.fn();
  workers[dead].on('message', lanesDone);
  while (lanesDone.mock.calls.length === 0) expect(await ask()).toEqual(digitsBelowAMillion);
});

test('each turn of the event loop resumes one piece of work, however many wait', async () => {
  let now = performance.now();
  using _clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  let turn = 0;
  let counter = setImmediate(function count() {
    turn++;
    counter = setImmediate(count);
  });
  const turns = await Promise.all(Array.from({ length: 8 }, () => checkpoint(NEVER_STOPPED).then(() => turn)));
  clearImmediate(counter);
  expect(new Set(turns).size).toBe(8);
});

test.each([
  ['shuffled', (item) => (item * 7919) % 1000],
  ['ordered', (item) => item >> 3],
])('a sort in steps of %s items is stable, and can be stopped', async (_name, keyOf) => {
  const items = Int32Array.from(Array(20_000).keys());
  const compare = (a, b) => keyOf(a) - keyOf(b);
  const sorted = await inTurns(sortedInSteps(items, compare), NEVER_STOPPED);
  expect(sorted.join()).toBe([...items].sort(compare).join());
  await expect(inTurns(sortedInSteps(items, compare), { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
});

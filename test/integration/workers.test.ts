import { expect, onTestFinished, test, vi } from 'vitest';
import { manyEdits, open } from '../database/support.js';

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

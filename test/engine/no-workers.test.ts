/** Node's permission model, for one, refuses to start a worker. */
import { Worker } from 'node:worker_threads';
import { expect, test, vi } from 'vitest';
import { nextTurn } from '../../src/base/timer.js';
import { CSV, nativeTask, open } from '../ingest/support.js';

vi.mock('node:worker_threads', async (original) => ({
  ...(await original()),
  Worker: vi.fn(function refuse() {
    throw new Error('not allowed');
  }),
}));
vi.mock('../../src/engine/worker-source.js', () => ({ workerSource: async () => '' }));

test('answers without workers, and tries to start one just once for a query', async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const druid = await open({ threads: 2 });
  const lines = Array.from({ length: 210_000 }, (_, row) => `${row},${row % 3}`);
  await druid.ingest(
    nativeTask(['t,n', ...lines].join('\n'), { format: CSV, dimensions: [{ type: 'long', name: 'n' }] }),
  );
  const sum = () => druid.sql('SELECT SUM(n) AS total FROM d WHERE n > 1');
  // The first job of a process may ask for no worker.
  await sum();
  await sum();
  await vi.waitFor(() => expect(warn).toHaveBeenCalledWith('A mini-druid worker thread stopped: not allowed'));

  Worker.mockClear();
  expect(await sum()).toEqual([{ total: 140_000 }]);
  await nextTurn();
  expect(Worker).toHaveBeenCalledTimes(1);
});

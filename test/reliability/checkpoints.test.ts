import { expect, test, vi } from 'vitest';
import { sortedInSteps } from '../../src/base/steps.js';
import { checkpoint, inTurns } from '../../src/engine/checkpoint.js';

const NEVER_STOPPED = { signal: new AbortController().signal };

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

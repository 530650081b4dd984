import { expect, test } from 'vitest';
import { soak } from '../reliability/soak/soak.js';

test('32 clients beside loads, compactions and cancellations get only committed answers', async () => {
  const { counts, faults } = await soak({ seconds: 5, clients: 32, heavyRows: 200_000, seed: '1' });
  expect(faults).toEqual([]);
  const changes = ['replace', 'append', 'compact', 'kill', 'tasks shut down'].filter((kind) => counts[kind] > 0);
  expect(changes).not.toEqual([]);
  expect(counts.answers).toBeGreaterThanOrEqual(32);
});

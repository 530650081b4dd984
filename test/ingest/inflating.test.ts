import { createGunzip, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { DAY_ONE, fileSource, jsonLines, load, nativeTask } from './support.js';

vi.mock('node:zlib', async (original) => {
  const zlib = await original();
  return { ...zlib, createGunzip: vi.fn(zlib.createGunzip) };
});

test.each([
  ['16MB', 2 ** 20],
  ['32MB', 2 ** 21],
])('inflates a large gzip file into buffers that suit a memory limit of %s', async (memoryLimit, chunkSize) => {
  const rows = Array.from({ length: 3000 }, (_, n) => ({ t: DAY_ONE + n, n, unread: 'x'.repeat(1000) }));
  const source = fileSource('d.json.gz', gzipSync(jsonLines(rows), { level: 0 }));
  const { values } = await load(nativeTask(source, { dimensions: [{ type: 'long', name: 'n' }] }), { memoryLimit });
  expect(values).toEqual(rows.map(({ n }) => [n]));
  expect(createGunzip).toHaveBeenLastCalledWith(expect.objectContaining({ chunkSize }));
});

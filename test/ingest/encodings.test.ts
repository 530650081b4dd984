/** Large columns are stored in fewer bytes, and must come back exactly. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Memory } from '../../src/base/memory.js';
import { packNumbers, unpackNumbers } from '../../src/segment/bit-packing.js';
import { DAY_ONE, nativeTask, open, storedRows, temporaryFolder } from './support.js';

test('a large load takes fewer bytes on disk, and has every value after a restart', async () => {
  const rows = Array.from({ length: 70_000 }, (_, row) => ({
    t: DAY_ONE + row * 517,
    count: 1_000_000 - (row % 5000),
    price: ((row * 7919) % 20_000) / 100,
    tags: row % 3 === 0 ? ['a', 'b'] : 'c',
    parcel: { carrier: 'the same one', grams: row % 2000 },
  }));
  const dimensions = [
    { type: 'long', name: 'count' },
    { type: 'double', name: 'price' },
    'tags',
    { type: 'json', name: 'parcel' },
  ];
  const dataDir = temporaryFolder();
  const writer = await open({ dataDir });
  await writer.ingest(nativeTask(rows.map((row) => JSON.stringify(row)).join('\n'), { dimensions }));
  const [{ size }] = await writer.sql('SELECT SUM("size") AS "size" FROM sys.segments');
  await writer.close();

  const pack = readdirSync(dataDir).find((file) => file.endsWith('.pack'));
  expect(statSync(join(dataDir, pack)).size).toBeLessThan(size / 2);
  const stored = await storedRows(await open({ dataDir }));
  expect(JSON.stringify(stored)).toBe(JSON.stringify(rows.map(Object.values)));
});

test('packed numbers come back bit for bit', async () => {
  const odd = fc.constantFrom(
    -0,
    Number.NaN,
    Number.POSITIVE_INFINITY,
    2 ** 53,
    -(2 ** 31),
    2 ** 31 - 1,
    0.1 + 0.2,
    1e300,
  );
  const arrays = fc.record({
    kind: fc.constantFrom(Int32Array, Float64Array),
    base: fc.constantFrom(0, -7, 2 ** 31 - 1, -(2 ** 31), DAY_ONE, 2 ** 52),
    decimals: fc.nat(7),
    widths: fc.array(fc.oneof(fc.nat(12), fc.nat(33)), { minLength: 1, maxLength: 6 }),
    dropped: fc.nat(255),
    stranger: fc.option(fc.tuple(fc.nat(), odd), { freq: 2 }),
  });
  let packedCount = 0;
  await fc.assert(
    fc.property(arrays, ({ kind, base, decimals, widths, dropped, stranger }) => {
      const numberAt = (_, at) => (base + ((at * 2_654_435_761) % 2 ** widths[at >> 8])) / 10 ** decimals;
      const numbers = kind.from({ length: widths.length * 256 - dropped }, numberAt);
      if (stranger) numbers[stranger[0] % numbers.length] = stranger[1];
      using scope = new Memory(2 ** 20).openScope();
      const packed = packNumbers(numbers, scope);
      if (!packed) return;
      packedCount++;
      const unpacked = new kind(numbers.length);
      unpackNumbers(packed, unpacked);
      expect(Buffer.from(unpacked.buffer).equals(Buffer.from(numbers.buffer))).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(packedCount).toBeGreaterThan(300);
});

/** The quick paths, against plain calculations over many rows. */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseExpression } from '../../src/expression/schema.js';
import { ONE_ROW, storedSpec, useDruid, valuesOf } from './support.js';

const instance = useDruid();
const SEED = 20240101;

function longsTable(columnNames, rows) {
  return { type: 'inline', columnNames, columnTypes: columnNames.map(() => 'LONG'), rows };
}

test('long arithmetic wraps at 64 bits, whatever the range of the columns', async () => {
  const operations = {
    'a + b': (a, b) => a + b,
    'a - b': (a, b) => a - b,
    'a * b': (a, b) => a * b,
    'a / b': (a, b) => a / b,
    'a % b': (a, b) => a % b,
    'abs(-a)': (a) => (a < 0n ? -a : a),
    'max(a, b)': (a, b) => (a - b > 0n ? a : b),
    'least(a, b)': (a, b) => (a - b < 0n ? a : b),
    'bitwiseOr(a, b)': (a, b) => a | b,
    'bitwiseXor(abs(a / 2), 5)': (a) => ((a < 0n ? -a : a) / 2n) ^ 5n,
  };
  for (const bits of [7n, 31n, 52n, 63n]) {
    const long = fc.bigInt(-(2n ** bits), 2n ** bits - 1n);
    const divisor = long.filter((value) => value !== 0n);
    const rows = await fc.sample(fc.tuple(long, divisor), { numRuns: 200, seed: SEED });
    for (const [expression, compute] of Object.entries(operations)) {
      const values = await valuesOf(instance.druid, expression, longsTable(['a', 'b'], rows));
      expect(values.map(BigInt), expression).toEqual(rows.map(([a, b]) => BigInt.asIntN(64, compute(a, b))));
    }
  }
});

test('rounding goes half away from zero on the written digits', async () => {
  const rows = await fc.sample(fc.tuple(fc.integer({ min: -1e6, max: 1e6 })), { numRuns: 2000, seed: SEED });
  const expected = rows.map(([mills]) => (Math.sign(mills) * Math.floor((Math.abs(mills) + 5) / 10)) / 100 + 0);
  expect(await valuesOf(instance.druid, 'round(mills / 1000.0, 2)', longsTable(['mills'], rows))).toEqual(expected);
});

test.each([
  ['Asia/Kathmandu', '2020-06-30T17:00Z'],
  ['Australia/Lord_Howe', '2020-04-04T14:00Z'],
  ['America/St_Johns', '2006-10-29T01:30Z'],
  ['Africa/Monrovia', '1971-06-01T00:00Z'],
])('times that share one computation have the same clock in %s from %s', async (timeZone, start) => {
  const rows = Array.from({ length: 2400 }, (_, index) => [Date.parse(start) + index * 3001]);
  const clock = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  const local = rows.map(([time]) => clock.format(time));
  const of = (expression) => valuesOf(instance.druid, expression, longsTable(['time'], rows));
  expect(await of(`timestamp_format(time, 'yyyy-MM-dd HH', '${timeZone}')`)).toEqual(local.map((t) => t.slice(0, 13)));
  expect(await of(`timestamp_extract(time, 'DAY', '${timeZone}')`)).toEqual(local.map((t) => Number(t.slice(8, 10))));
});

test('a field read from stored JSON is the one that JavaScript finds', async () => {
  const name = fc.constantFrom('a', 'ab', 'é', 'q"', '{');
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.integer(), fc.constantFrom(null, 0.5, '\\', '"a":', '],}', 'null')),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.dictionary(name, tie('json'), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  const documents = await fc.sample(fc.dictionary(name, json, { noNullPrototype: true }), { numRuns: 300, seed: SEED });
  const rows = documents.map((doc) => ({ doc }));
  await instance.druid.ingest(storedSpec('documents', rows));
  const step = (value, part) => {
    if (typeof part === 'number') return Array.isArray(value) ? value.at(part) : undefined;
    return value?.[part];
  };
  const rest = fc.array(fc.oneof(name, fc.integer({ min: -3, max: 2 })), { maxLength: 2 });
  for (const [first, others] of await fc.sample(fc.tuple(name, rest), { numRuns: 40, seed: SEED })) {
    const path = [first, ...others];
    const pathParts = path.map((part) =>
      typeof part === 'number' ? { type: 'arrayElement', index: part } : { type: 'field', field: part },
    );
    const column = { type: 'nested-field', columnName: 'doc', pathParts, processFromRaw: true };
    const expected = documents.map((document) => path.reduce(step, document) ?? null);
    expect(await valuesOf(instance.druid, column, 'documents')).toEqual(expected);
  }
});

test('any text parses or gets a position', async () => {
  const piece = fc.constantFrom(...`( ) [ ] , -> - ! ^ && < <LONG> 1 2.5 null x 'a' " ' \\ map if`.split(' '));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      try {
        parseExpression(pieces.join(''));
      } catch (error) {
        expect(error.message).toMatch(/^Failed to parse expression .* at character \d+: /);
      }
    }),
    { numRuns: 3000, seed: SEED },
  );
});

test('long expressions run, and those nested too deep are refused', async () => {
  const of = (expression) => valuesOf(instance.druid, expression, ONE_ROW);
  const list = (count, item) => Array.from({ length: count }, (_, index) => item(index));
  expect(await of(list(390, () => 'three').join(' + '))).toEqual([1170]);
  expect(await of(`${'abs('.repeat(390)}minus${')'.repeat(390)}`)).toEqual([7]);
  expect(await of(list(3000, (index) => `three == ${index}`).join(' || '))).toEqual([1]);
  expect(await of(`case_simple(three, ${list(3000, (index) => `${index}, 'is ${index}'`).join()})`)).toEqual(['is 3']);
  await expect(of(`${'('.repeat(100_000)}1`)).rejects.toThrow(/nested more than 400 deep/);
  await expect(of(list(100_000, () => 'three').join(' + '))).rejects.toThrow(/nested more than 400 deep/);
});

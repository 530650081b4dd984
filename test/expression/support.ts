import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { ALWAYS, specFor } from '../filter/support.js';

/** One row, with a column of each type. */
const COLUMNS = {
  word: ['STRING', 'foo'],
  digit: ['STRING', '2'],
  noText: ['STRING', null],
  three: ['LONG', 3],
  minus: ['LONG', -7],
  zero: ['LONG', 0],
  huge: ['LONG', 9223372036854775807n],
  noLong: ['LONG', null],
  half: ['DOUBLE', 2.5],
  below: ['DOUBLE', -3.5],
  longs: ['ARRAY<LONG>', [1, null, 3]],
  single: ['ARRAY<LONG>', [2]],
  doubles: ['ARRAY<DOUBLE>', [2.5, 3.5]],
  words: ['ARRAY<STRING>', ['foo', '2']],
  empty: ['ARRAY<STRING>', []],
  noArray: ['ARRAY<LONG>', null],
  time: ['LONG', Date.parse('2015-09-12T00:46:58.771Z')],
  doc: ['COMPLEX<json>', { l: 3, s: 'foo', b: true, a: [1, 2.5], m: [1, 'a'], o: { 'y z': [{ q: 1 }, 2] }, z: null }],
};

export const ONE_ROW = {
  type: 'inline',
  columnNames: Object.keys(COLUMNS),
  columnTypes: Object.values(COLUMNS).map(([type]) => type),
  rows: [Object.values(COLUMNS).map(([, value]) => value)],
};

// biome-ignore format: a table
export const STORED_ROWS = [
  { tags: ['a', 'b'], other: ['x', 'y'], text: 'é😀', n: 1, mixed: 'x', doc: { a: 1, b: { c: [1, 2, 3] } } },
  { tags: ['b'], other: ['z'], text: 'plain', n: 2, mixed: 10, doc: { a: '7', b: { c: ['p', { d: 4 }] } } },
  { tags: ['1', '2', 'cd'], text: '', n: -5, mixed: 2.5, doc: { 'a"': 0, a: 2.5, b: [] } },
  { other: ['x'], mixed: '10', doc: [{ a: 1 }] },
  { tags: ['ab', 'c'], text: '12', n: 0, doc: { b: { a: '},' }, a: [5] } },
];

export function storedSpec(dataSource, rows = STORED_ROWS) {
  const auto = ['mixed', 'doc'].map((name) => ({ type: 'auto', name }));
  return specFor(dataSource, rows, ['tags', 'other', 'text', { type: 'long', name: 'n' }, ...auto]);
}

/** `column` is an expression, or the fields of any virtual column. */
export function scanOf(column, dataSource) {
  const fields = typeof column === 'string' ? { type: 'expression', expression: column } : column;
  const virtualColumns = [{ name: 'out', outputName: 'out', ...fields }];
  const shape = { columns: ['out'], resultFormat: 'compactedList' };
  return { queryType: 'scan', dataSource, intervals: ALWAYS, virtualColumns, ...shape };
}

export async function valuesOf(druid, column, dataSource) {
  const batches = await druid.query(scanOf(column, dataSource));
  return batches.flatMap(({ events }) => events.map(([value]) => value));
}

/** An instance for the tests of one file, with `STORED_ROWS` as the table `stored`. */
export function useDruid() {
  const instance = { druid: undefined };
  beforeAll(async () => {
    instance.druid = await MiniDruid.open();
    await instance.druid.ingest(storedSpec('stored'));
  });
  afterAll(() => instance.druid.close());
  return instance;
}

/** Each case is an expression over `ONE_ROW`, and its value or a pattern for its error. */
export function checkCases(groups) {
  const instance = useDruid();
  describe.each(Object.entries(groups))('%s', (_, cases) => {
    test.each(cases)('%s', async (expression, expected) => {
      const values = valuesOf(instance.druid, expression, ONE_ROW);
      if (!(expected instanceof RegExp)) expect(await values).toEqual([expected]);
      else await expect(values).rejects.toMatchObject({ status: 400, message: expect.stringMatching(expected) });
    });
  });
}

/** Small generated tables, for comparing a statement with a plain calculation. */
import * as fc from 'fast-check';
import { afterAll, beforeAll } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { jsonLines, taskSpec } from '../database/support.js';

const START = Date.parse('2024-03-01T00:00:00Z');
const HOURS_BETWEEN_ROWS = 5;
const COLUMNS = [
  's',
  'tags',
  ...['id', 'a', 'b'].map((name) => ({ type: 'long', name })),
  { type: 'double', name: 'x' },
  { type: 'float', name: 'f' },
];

const orNull = (values) => fc.option(values, { freq: 4 });
const row = fc.record({
  s: orNull(fc.constantFrom('', 'p', 'q', 'r')),
  a: orNull(fc.integer({ min: -1, max: 2 })),
  b: orNull(fc.integer({ min: 0, max: 3 })),
  x: orNull(fc.constantFrom(-1.5, 0, 0.25, 1, 2)),
});

/** Rows numbered by `id`, with few distinct values and many nulls. */
export const tables = (maxLength = 12) =>
  fc.array(row, { minLength: 1, maxLength, size: 'max' }).map((rows) => rows.map((each, id) => ({ id, ...each })));

/** One instance for the whole file. */
export function useDatabase() {
  let druid: MiniDruid;
  let tableCount = 0;
  const warnings = [];
  beforeAll(async () => {
    druid = await MiniDruid.open({ onWarning: ({ code }) => warnings.push(code) });
  });
  afterAll(() => druid.close());

  const append = async (name, rows) => {
    const task = taskSpec({ type: 'inline', data: jsonLines(rows) }, name);
    task.spec.dataSchema.dimensionsSpec.dimensions = COLUMNS;
    await druid.ingest({
      ...task,
      spec: { ...task.spec, ioConfig: { ...task.spec.ioConfig, appendToExisting: true } },
    });
  };
  /** Each row as an array. */
  const rowsOf = async (sql, context = {}) => (await druid.sql(sql, [], { context })).map(Object.values);
  return {
    rowsOf,
    /** Loads the rows in order of time, in two tasks, so that the table has several parts. Gives its name. */
    async load(rows, name = `t${tableCount++}`) {
      const timed = rows.map((each, index) => ({ time: START + index * HOURS_BETWEEN_ROWS * 3_600_000, ...each }));
      const half = Math.ceil(rows.length / 2);
      for (const part of [timed.slice(0, half), timed.slice(half)]) if (part.length > 0) await append(name, part);
      return name;
    },
    async warningsOf(sql, context = {}) {
      warnings.length = 0;
      await rowsOf(sql, context);
      return [...warnings];
    },
  };
}

/** Null is the least value. */
export function compare(a, b) {
  if (a === b) return 0;
  return a === null || (b !== null && a < b) ? -1 : 1;
}

export const inAnyOrder = (rows) => rows.map((each) => JSON.stringify(each)).sort();

/** SQL's logic, where null is unknown. */
export const known = (test) => (a, b) => (a === null || b === null ? null : test(a, b));
export const equal = known((a, b) => a === b);
export const less = known((a, b) => a < b);
export const not = (value) => (value === null ? null : !value);
export const some = (values) => values.includes(true) || (values.includes(null) ? null : false);
export const every = (values) => not(some(values.map(not)));

export const present = (values) => values.filter((value) => value !== null);
export const sum = (values) => (present(values).length > 0 ? present(values).reduce((a, b) => a + b) : null);
export const greatest = (values) => present(values).sort(compare).at(-1) ?? null;
export const least = (values) => present(values).sort(compare)[0] ?? null;

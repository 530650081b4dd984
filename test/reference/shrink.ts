/** Greedy shrinking of the queries and tables that show a difference. */
import { isJsonObject } from '../../src/base/json.js';
import { Expression } from './generate/request.js';
import type { Table } from './generate/table.js';

/** Removing one of these only makes the query invalid, or hands a part a default that hides what it is. */
const ESSENTIAL = new Set([
  'queryType',
  'type',
  'dataSource',
  'intervals',
  'name',
  'dimension',
  'outputName',
  'fieldName',
  'granularity',
  'period',
  'duration',
  'initialValue',
  'fold',
]);

function* smallerExpressions({ parts }: Expression): Generator<Expression> {
  yield* parts.filter((part) => part instanceof Expression);
  for (const [at, part] of parts.entries()) {
    if (!(part instanceof Expression)) continue;
    for (const smaller of smallerExpressions(part)) yield new Expression(parts.with(at, smaller));
  }
}

/** The value with one element or field removed, or with one part replaced by a part of its own. */
export function* smallerQueries(value) {
  if (value instanceof Expression) {
    yield* smallerExpressions(value);
  } else if (Array.isArray(value)) {
    // Druid takes an empty list of intervals or names, but then checks much less.
    const isLastText = value.length === 1 && typeof value[0] === 'string';
    if (!isLastText) for (const at of value.keys()) yield value.toSpliced(at, 1);
    for (const [at, item] of value.entries()) for (const smaller of smallerQueries(item)) yield value.with(at, smaller);
  } else if (isJsonObject(value)) {
    const entries = Object.entries(value).filter(([, field]) => field !== undefined);
    if (value.type) yield* entries.flatMap(([, field]) => field).filter((field) => field?.type);
    if (value.granularity && value.granularity !== 'all') yield { ...value, granularity: 'all' };
    for (const [key] of entries) if (!ESSENTIAL.has(key)) yield { ...value, [key]: undefined };
    for (const [key, field] of entries) for (const smaller of smallerQueries(field)) yield { ...value, [key]: smaller };
  }
}

/** The table without one load, or without a run of one load's rows. Long runs come first, as each try is a load. */
export function* smallerTables(table: Table): Generator<Table> {
  const { loads } = table;
  if (loads.length > 1) for (const at of loads.keys()) yield { ...table, loads: loads.toSpliced(at, 1) };
  for (const [at, load] of loads.entries()) {
    for (let length = Math.floor(load.rows.length / 2); length > 0; length = Math.floor(length / 2)) {
      for (let start = 0; start < load.rows.length; start += length) {
        yield { ...table, loads: loads.with(at, { ...load, rows: load.rows.toSpliced(start, length) }) };
      }
    }
  }
}

/** Takes the first smaller value that still fails, until none does or the tries run out. */
export async function shrink<T>(
  value: T,
  smallerValues: (value: T) => Iterable<T>,
  stillFails: (value: T) => Promise<boolean>,
  tries: number,
): Promise<T> {
  let triesLeft = tries;
  for (const smaller of smallerValues(value)) {
    if (triesLeft-- <= 0) break;
    if (await stillFails(smaller)) return shrink(smaller, smallerValues, stillFails, triesLeft);
  }
  return value;
}

import { type Json, textOfJson } from '../../src/base/json.js';
import { type ExactNumber, numberOf, type Table } from './table.js';

export interface Order {
  readonly column: number;
  readonly direction: 'ascending' | 'descending';
}

/** A header's first click sorts up, its second down, and its third not at all. */
export function nextOrder(order: Order | undefined, column: number): Order | undefined {
  if (order?.column !== column) return { column, direction: 'ascending' };
  return order.direction === 'ascending' ? { column, direction: 'descending' } : undefined;
}

/** As in Druid, null is the least value. Longs are compared exactly. */
export function sortRows(rows: Table['rows'], order: Order | undefined): Table['rows'] {
  if (!order) return rows;
  const sign = order.direction === 'ascending' ? 1 : -1;
  const keyed = rows.map((row) => ({ row, key: keyOf(row[order.column]) }));
  return keyed.sort((a, b) => sign * compare(a.key, b.key)).map(({ row }) => row);
}

type Key = ExactNumber | string | null;

function keyOf(value: Json): Key {
  return value === null ? null : (numberOf(value) ?? textOfJson(value));
}

function compare(a: Key, b: Key): number {
  if (a === null || b === null) return Number(a !== null) - Number(b !== null);
  return Number(a > b) - Number(a < b);
}

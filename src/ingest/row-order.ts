/** Finds the order in which rows are stored: by place, time and dimensions. */

import { fillAscending } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { atOnce } from '../base/steps.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import type { Plan } from '../engine/plan.js';
import { sortWords } from '../engine/sort/sort-words.js';
import { column } from '../expression/expr.js';
import { narrowNumbers } from '../segment/build-vector.js';
import { type Table, tableOf, takeRows, vectorNamed } from '../segment/table.js';
import { gather, gatherInto } from '../segment/take.js';
import type { NumberVector, Vector } from '../segment/vector.js';

export interface RowOrder {
  readonly order: Int32Array;
  /** The places in `order` whose row equals the one before it in every key, if they were asked for. */
  readonly repeats: Int32Array;
  /** Whether the rows are known to have been in this order already. */
  readonly isInPlace: boolean;
}

interface PlacedRows {
  readonly places: readonly Int32Array[];
  readonly times: Float64Array;
}

/** `columns` are the time and the dimensions. Rows that are equal in every key keep their order. */
export async function orderRows(
  rows: PlacedRows,
  columns: readonly Vector[],
  findsRepeats: boolean,
  execution: Execution,
) {
  const { scope } = execution;
  const rowCount = rows.times.length;
  const places = rows.places.map((place) => narrowNumbers('LONG', place, undefined, scope));
  const varyingPlaces = places.filter(({ range }) => range?.min !== range?.max);
  const keys = tableOf(
    rowCount,
    [...varyingPlaces, ...columns].map((vector, index) => [`key ${index}`, vector]),
  );
  const sort = async (table: Table): Promise<RowOrder> => {
    const order = await sortedRows(table, execution);
    return { order, repeats: findsRepeats ? repeatsIn(order, table, scope) : new Int32Array(0), isInPlace: false };
  };
  const tied = tiedRows(rows, scope);
  if (!tied) return sort(keys);

  const order = fillAscending(scope.allocate(Int32Array, rowCount));
  if (tied.length === 0) return { order, repeats: tied, isInPlace: true };
  const amongTied = await sort(takeRows(keys, tied, scope));
  const moved = gather(tied, amongTied.order, scope);
  for (let i = 0; i < tied.length; i++) order[tied[i]] = moved[i];
  const repeats = gatherInto(tied, amongTied.repeats, amongTied.repeats);
  return { order, repeats, isInPlace: moved.every((row, i) => row === tied[i]) };
}

/**
 * Input is often in order of time, and then only the rows that share their time with a neighbour need sorting. Gives
 * those, or nothing if the rows are not in that order or most of them are tied.
 */
function tiedRows({ places, times }: PlacedRows, scope: Scope): Int32Array | undefined {
  if (places.length > 1) return undefined;
  const [place = new Int32Array(times.length)] = places;
  const tied = scope.allocate(Int32Array, (times.length >> 1) + 2);
  let count = 0;
  for (let row = 1; row < times.length; row++) {
    if (place[row] < place[row - 1] || times[row] < times[row - 1]) return undefined;
    if (times[row] > times[row - 1]) continue;
    if (count + 2 > tied.length) return undefined;
    if (count === 0 || tied[count - 1] < row - 1) tied[count++] = row - 1;
    tied[count++] = row;
  }
  return tied.subarray(0, count);
}

export function indexVector(values: Int32Array, count: number): NumberVector {
  return { kind: 'numbers', type: 'LONG', values, range: { min: 0, max: count - 1 } };
}

async function sortedRows(keys: Table, execution: Execution): Promise<Int32Array> {
  const { rowCount, columns } = keys;
  const rows = indexVector(fillAscending(execution.scope.allocate(Int32Array, rowCount)), rowCount);
  const input: Plan = {
    kind: 'table',
    table: { rowCount, columns: new Map(columns).set('row', { vector: () => rows }) },
  };
  const sortKeys = [...columns.keys()].map((name) => ({ expr: column(name) }));
  const sorted = await collect({ kind: 'sort', input, keys: sortKeys }, execution);
  return (vectorNamed(sorted, 'row') as NumberVector).values as Int32Array;
}

/** Later keys are read only while some rows are still equal. */
function repeatsIn(order: Int32Array, keys: Table, scope: Scope): Int32Array {
  const places = fillAscending(new Int32Array(order.length - 1), 1);
  let count = places.length;
  for (const key of keys.columns.values()) {
    if (count === 0) break;
    for (const words of atOnce(sortWords(key.vector(), undefined, scope))) {
      const candidates = count;
      count = 0;
      for (let i = 0; i < candidates; i++) {
        const place = places[i];
        if (words[order[place]] === words[order[place - 1]]) places[count++] = place;
      }
    }
  }
  return places.subarray(0, count);
}

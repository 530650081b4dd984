/** Applies the `transformSpec` and the intervals, and counts the rows that they drop. */
import { fillAscending } from '../base/collections.js';
import { firstIndex } from '../base/search.js';
import { TIME_COLUMN } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import { columnsOf } from '../expression/expr.js';
import { rangeOf } from '../segment/range.js';
import { bucketsOf } from '../time/granularity.js';
import { condense, type Interval } from '../time/interval.js';
import type { RowLedger } from './ledger.js';
import { pickRawRows, type RawColumn, type RawTable } from './raw.js';
import type { Schema } from './spec/spec.js';
import { evaluateFilter, evaluateTransform, withResults } from './transform.js';

export interface Selection {
  /** With the results of the transforms. */
  readonly table: RawTable;
  /** For each row, its number in the input. */
  readonly sourceRows: Int32Array;
}

/** A transform that only makes a column runs last, so it cannot fail on a row that is dropped. */
export async function selectRows(input: RawTable, schema: Schema, ledger: RowLedger, execution: Execution) {
  const { scope } = execution;
  const { transforms, filter } = schema;
  const apply = async (table: RawTable, isWanted: (name: string) => boolean) => {
    const results = new Map<string, RawColumn>();
    for (const transform of transforms) {
      if (isWanted(transform.name)) results.set(transform.name, await evaluateTransform(transform, table, execution));
    }
    return withResults(table, results, scope);
  };

  const filterInputs = filter && columnsOf(filter.condition);
  const tested = await apply(input, (name) => name === TIME_COLUMN || filterInputs?.has(name) === true);
  // A row whose transformed time is missing is unparseable whatever the filter says, so any time will do for it.
  const timed = { ...tested, times: filter ? tested.times.map((time) => time || 0) : tested.times };
  const passes = filter && (await evaluateFilter(filter, timed, execution));
  const sourceRows = keptRows(tested.times, passes, widenedIntervals(schema), ledger);
  const table = await apply(pickRawRows(input, sourceRows, scope), () => true);
  return { table, sourceRows } satisfies Selection;
}

/** Druid widens each interval to whole segments. */
export function widenedIntervals({ intervals, segmentGranularity }: Schema): Interval[] | undefined {
  if (intervals.length === 0) return undefined;
  const { start, next } = bucketsOf(segmentGranularity);
  const spans = intervals.filter((interval) => interval.start < interval.end);
  return condense(spans.map((interval) => ({ start: start(interval.start), end: next(start(interval.end - 1)) })));
}

function keptRows(
  times: Float64Array,
  passes: Uint8Array | undefined,
  intervals: readonly Interval[] | undefined,
  ledger: RowLedger,
): Int32Array {
  const rows = fillAscending(new Int32Array(times.length));
  if (!passes && !times.includes(Number.NaN) && (!intervals || areInOne(times, intervals))) return rows;
  const isInside = intervals ? intervalTest(intervals) : () => true;
  let count = 0;
  for (let row = 0; row < times.length; row++) {
    if (Number.isNaN(times[row])) ledger.dropUnparseable(row, `the transform of ${TIME_COLUMN} gives no time`);
    else if (passes?.[row] === 0) ledger.dropFiltered();
    else if (!isInside(times[row])) ledger.dropOutside(times[row]);
    else rows[count++] = row;
  }
  return rows.subarray(0, count);
}

function areInOne(times: Float64Array, intervals: readonly Interval[]): boolean {
  const { min, max } = rangeOf(times);
  return intervals.some(({ start, end }) => min >= start && max < end);
}

/** `intervals` are in order and apart. The one that held the last time is tried first. */
export function intervalTest(intervals: readonly Interval[]): (time: number) => boolean {
  let last: Interval | undefined;
  const holds = (time: number) => last !== undefined && time >= last.start && time < last.end;
  return (time) => {
    if (holds(time)) return true;
    last = intervals.at(firstIndex(0, intervals.length, (index) => intervals[index].end > time));
    return holds(time);
  };
}

/** From a finished table to the shape of its rows. */
import { overLimit } from '../base/limits.js';
import { TIME_COLUMN } from '../base/types.js';
import type { Execution } from '../engine/execution.js';
import { type Table, vectorNamed } from '../segment/table.js';
import { valueAt } from '../segment/vector.js';
import { columnShape, type Field, type Shape } from './shape.js';

export function fieldsOf(table: Table, names: Iterable<string>): Field[] {
  return [...names].map((name) => [name, columnShape(vectorNamed(table, name))]);
}

export function timesOfRows(table: Table): (row: number) => number {
  const times = vectorNamed(table, TIME_COLUMN);
  return (row) => Number(valueAt(times, row));
}

/** Rows that are next to each other mostly share a time, which is then formatted once. */
export function timestampShape(table: Table, format: (millis: number) => string | number): Shape {
  const timeAt = timesOfRows(table);
  let lastTime = Number.NaN;
  let lastTimestamp: string | number = '';
  const timestampAt = (row: number) => {
    const time = timeAt(row);
    if (time !== lastTime) lastTimestamp = format(time);
    lastTime = time;
    return lastTimestamp;
  };
  return { kind: 'json', valueAt: timestampAt };
}

export function checkResultRows({ rowCount }: Table, { limits }: Execution): void {
  if (rowCount <= limits.maxResultRows) return;
  throw overLimit(limits, 'maxResultRows', `The result has ${rowCount} rows; add a limit or a filter`);
}

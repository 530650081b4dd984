/** Holds one engine's answer to another's. */
import { firstDifference } from '../src/cli/bench/difference.js';
import type { NativeQuery, Question, Row } from './engines/protocol.js';

const TOLERANCE = { fractions: 1e-9, integers: 0 };

/** Where the rows first differ, in the columns that the expected ones have. */
export function faultOf(rows: Row[], expected: Row[]): string | undefined {
  const compared = rows.map((row, index) => {
    const cells = Object.entries(expected[index] ?? {});
    return Object.fromEntries(cells.map(([name, wanted]) => [name, isWithin(row[name], wanted) ? wanted : row[name]]));
  });
  return firstDifference(compared, expected, TOLERANCE);
}

/** An estimate is held to a `{low, high}` range, in place of one value. */
function isWithin(found: unknown, wanted: unknown): boolean {
  const { low, high } = Object(wanted);
  return typeof found === 'number' && low <= found && found <= high;
}

export const withoutEstimates = (rows: Row[]) => rows.map(({ estimate, ...exact }) => exact);

/** Druid's response body as flat rows, with times in milliseconds. */
export function rowsOfBody({ query }: Question, body: Row[]): Row[] {
  return body.flatMap<Row>((entry) => (typeof query === 'string' ? withMillis(entry) : rowsOfEntry(query, entry)));
}

/** SQL gives times as text. */
function withMillis(row: Row): Row {
  const times = ['timestamp', '__time'].filter((name) => name in row);
  return { ...row, ...Object.fromEntries(times.map((name) => [name, Date.parse(String(row[name]))])) };
}

function rowsOfEntry({ queryType }: NativeQuery, entry: Row): Row[] {
  const stamped = (row: unknown) => ({ timestamp: Date.parse(String(entry.timestamp)), ...(row as Row) });
  switch (queryType) {
    case 'timeseries':
      return [stamped(entry.result)];
    case 'topN':
      return (entry.result as Row[]).map(stamped);
    case 'groupBy':
      return [stamped(entry.event)];
    case 'scan':
      return entry.events as Row[];
  }
}

/** Holds mini-druid's answers to DuckDB's. */
import type { NativeQuery, Question, Row } from './engines/protocol.js';

export class WrongAnswer extends Error {}

/** Sums of doubles depend on the order of addition. */
const DOUBLE_TOLERANCE = 1e-9;

/** Throws unless Druid's response body has the expected rows, in order, in every column that they have. */
export function checkAnswer({ query }: Question, body: Row[], expected: Row[]): void {
  const actual = body.flatMap<Row>((entry) => (typeof query === 'string' ? withMillis(entry) : rowsOf(query, entry)));
  if (actual.length !== expected.length) throw new WrongAnswer(`${actual.length} rows, expected ${expected.length}`);
  for (const [index, row] of expected.entries()) {
    for (const [column, wanted] of Object.entries(row)) {
      const found = actual[index][column] ?? null;
      if (matches(found, wanted)) continue;
      throw new WrongAnswer(`row ${index}: ${column} is ${JSON.stringify(found)}, expected ${JSON.stringify(wanted)}`);
    }
  }
}

/** SQL gives times as text. */
function withMillis(row: Row): Row {
  const times = ['timestamp', '__time'].filter((name) => name in row);
  return { ...row, ...Object.fromEntries(times.map((name) => [name, Date.parse(String(row[name]))])) };
}

function rowsOf({ queryType }: NativeQuery, entry: Row): Row[] {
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

/** What an estimate is held to, in place of one value. */
function isRange(cell: unknown): cell is { low: number; high: number } {
  return typeof cell === 'object' && cell !== null && 'low' in cell && 'high' in cell;
}

function matches(found: unknown, wanted: unknown): boolean {
  if (found === wanted) return true;
  if (typeof found !== 'number') return false;
  if (isRange(wanted)) return wanted.low <= found && found <= wanted.high;
  if (typeof wanted !== 'number' || (Number.isInteger(found) && Number.isInteger(wanted))) return false;
  return Math.abs(found - wanted) <= DOUBLE_TOLERANCE * Math.abs(wanted);
}

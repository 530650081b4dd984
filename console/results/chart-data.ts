/** Chooses the chart for a table: lines if it has a time, and otherwise bars. */
import { sumOf } from '../../src/base/collections.js';
import { isJsonLong, type Json, textOfJson } from '../../src/base/json.js';
import { type ColumnKind, kindOfType } from '../ui/column-kind.js';
import { type ExactNumber, numberOf, type Table } from './table.js';

/** As many as the style sheet has colours for. */
export const MOST_LINES = 8;
export const MOST_BARS = 100;

/** Each number is the index of a column. */
export interface ChartShape {
  /** Absent for bars. */
  readonly time?: number;
  /** The columns that name a bar, or a line. */
  readonly labels: readonly number[];
  readonly measures: readonly number[];
}

export interface Lines {
  readonly times: number[];
  readonly lines: readonly { readonly label: string; readonly values: (ExactNumber | null)[] }[];
  /** How many lines there would be without `MOST_LINES`. */
  readonly lineCount: number;
  /** Whether some point is the sum of several rows. */
  readonly isSummed: boolean;
}

export function chartShapeOf({ columns, rows }: Table): ChartShape | undefined {
  const ofKind = (kind: ColumnKind) => columns.flatMap(({ type }, index) => (kindOfType(type) === kind ? index : []));
  const numbers = ofKind('number');
  if (numbers.length === 0 || rows.length === 0) return undefined;
  const time = ofKind('time').find((index) => rows.some((row) => row[index] !== rows[0][index]));
  const texts = ofKind('text');
  // Rows with many texts are raw ones, which no one of those texts divides into lines.
  if (time !== undefined) return { time, labels: texts.length <= 2 ? texts : [], measures: numbers };
  if (texts.length > 0) return { labels: texts, measures: numbers };
  // A ranking by a number, such as the hour of the day, has that number first.
  return columns.length > 1 && numbers.at(-1) !== 0
    ? { labels: [0], measures: numbers.filter((index) => index !== 0) }
    : { labels: [], measures: numbers };
}

export function labelOf(row: readonly Json[], { labels }: ChartShape): string {
  return labels.map((index) => textOfJson(row[index])).join(' · ');
}

/** A line for each of `measures`, or for each label of one measure. The largest are kept. */
export function linesOf(table: Table, shape: ChartShape, timeColumn: number, measures: readonly number[]): Lines {
  const pointsByLabel = new Map<string, Map<number, ExactNumber>>();
  const allTimes = new Set<number>();
  let isSummed = false;
  for (const row of table.rows) {
    const time = Date.parse(String(row[timeColumn]));
    if (Number.isNaN(time)) continue;
    allTimes.add(time);
    for (const measure of measures) {
      const label = shape.labels.length > 0 ? labelOf(row, shape) : table.columns[measure].name;
      const points = pointsByLabel.get(label) ?? new Map<number, ExactNumber>();
      pointsByLabel.set(label, points);
      const value = numberOf(row[measure]);
      if (value === null) continue;
      isSummed ||= points.has(time);
      points.set(time, add(points.get(time) ?? 0, value));
    }
  }
  const times = [...allTimes].sort((a, b) => a - b);
  const lines = [...pointsByLabel]
    .map(([label, points]) => ({ label, points, size: sumOf([...points.values()], (n) => Math.abs(Number(n))) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_LINES)
    .map(({ label, points }) => ({ label, values: times.map((time) => points.get(time) ?? null) }));
  return { times, lines, lineCount: pointsByLabel.size, isSummed };
}

/** A sum of longs keeps every digit. */
function add(a: ExactNumber, b: ExactNumber): ExactNumber {
  const sum = Number(a) + Number(b);
  const isLarge = [a, b, sum].some((n) => Math.abs(Number(n)) > Number.MAX_SAFE_INTEGER);
  return isLarge && isJsonLong(a) && isJsonLong(b) ? BigInt(a) + BigInt(b) : sum;
}

/** Spans of time, and the set operations on them. */
import { invalidInput } from '../base/errors.js';
import { END_OF_TIME } from './calendar.js';
import { formatIso, parseIso } from './iso.js';
import { addPeriod, parsePeriod } from './period.js';
import { UTC } from './zone.js';

/** Holds `start`, and does not hold `end`. */
export interface Interval {
  start: number;
  end: number;
}

export const ETERNITY: Readonly<Interval> = Object.freeze({ start: -END_OF_TIME, end: END_OF_TIME });

/** Reads `start/end`, `start/period` or `period/end`. An instant may be as short as a year: `1000/3000`. */
export function parseInterval(text: string, zone = UTC): Interval {
  const sides = text.split('/').map((side) => side.trim());
  const [left, right] = sides;
  if (sides.length !== 2 || sides.every(isPeriod)) {
    throw invalidInput('', `"${text}" is not an interval; write one such as 2015-09-12/2015-09-13 or 2015-09-12/P1D`);
  }
  const instant = (side: string) => {
    const millis = parseIso(side, zone);
    if (millis !== undefined) return millis;
    throw invalidInput('', `"${side}" in the interval "${text}" is not a time; write one such as 2015-09-12T08:30:00Z`);
  };
  const start = isPeriod(left) ? addPeriod(instant(right), parsePeriod(left), -1, zone) : instant(left);
  const end = isPeriod(right) ? addPeriod(start, parsePeriod(right), 1, zone) : instant(right);
  if (end < start) throw invalidInput('', `the interval "${text}" ends before it starts; put the earlier time first`);
  return { start, end };
}

function isPeriod(side: string): boolean {
  return /^p/i.test(side);
}

export function formatInterval({ start, end }: Interval): string {
  return `${formatIso(start)}/${formatIso(end)}`;
}

/** Whether some instant is in both. */
export function overlaps(a: Interval, b: Interval): boolean {
  return Math.max(a.start, b.start) < Math.min(a.end, b.end);
}

/** Whether all of `inner` is in `outer`. */
export function contains(outer: Interval, inner: Interval): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function intersect(a: Interval, b: Interval): Interval | undefined {
  return overlaps(a, b) ? { start: Math.max(a.start, b.start), end: Math.min(a.end, b.end) } : undefined;
}

/** The same instants as the fewest intervals, in order. An empty interval that touches no other stays. */
export function condense(intervals: readonly Interval[]): Interval[] {
  const condensed: Interval[] = [];
  for (const { start, end } of intervals.toSorted((a, b) => a.start - b.start)) {
    const last = condensed.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else condensed.push({ start, end });
  }
  return condensed;
}

/** The parts of `interval` that none of `others` covers, in order. */
export function subtract(interval: Interval, others: readonly Interval[]): Interval[] {
  const parts: Interval[] = [];
  let start = interval.start;
  for (const hole of condense(others.filter((other) => overlaps(interval, other)))) {
    if (start < hole.start) parts.push({ start, end: hole.start });
    start = hole.end;
  }
  if (start < interval.end) parts.push({ start, end: interval.end });
  return parts;
}

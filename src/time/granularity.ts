/** Druid's granularities: the ways in which a query or a segment divides time. */
import { invalidInput, suggest } from '../base/errors.js';
import { getField, type Json } from '../base/json.js';
import { type Buckets, fixedBuckets, periodBuckets } from './buckets.js';
import { ETERNITY } from './interval.js';
import { formatIso } from './iso.js';
import { formatPeriod, type Period, parsePeriod } from './period.js';
import { UTC } from './zone.js';

export type { Buckets };

export type Granularity =
  | { type: 'all' }
  | { type: 'none' }
  | { type: 'duration'; duration: number; origin: number }
  | { type: 'period'; period: Period; zone: string; origin: number | null };

const PERIODS_BY_NAME = {
  second: 'PT1S',
  minute: 'PT1M',
  five_minute: 'PT5M',
  ten_minute: 'PT10M',
  fifteen_minute: 'PT15M',
  thirty_minute: 'PT30M',
  hour: 'PT1H',
  six_hour: 'PT6H',
  eight_hour: 'PT8H',
  day: 'P1D',
  week: 'P1W',
  month: 'P1M',
  quarter: 'P3M',
  year: 'P1Y',
};

export type GranularityName = 'all' | 'none' | keyof typeof PERIODS_BY_NAME;

export const GRANULARITY_NAMES: readonly string[] = ['all', 'none', ...Object.keys(PERIODS_BY_NAME)];

/** The granularity with a simple name such as `day`, in any case. */
export function namedGranularity(name: string): Granularity {
  const lowerCased = name.toLowerCase();
  if (lowerCased === 'all' || lowerCased === 'none') return { type: lowerCased };
  const period = getField(PERIODS_BY_NAME, lowerCased);
  if (period !== undefined) return periodGranularity(parsePeriod(period), UTC, null);
  throw invalidInput('', `there is no granularity "${name}"; ${suggest(name, GRANULARITY_NAMES)}`);
}

/** Refuses a period that does not lead forwards in time. */
export function periodGranularity(period: Period, zone: string, origin: number | null): Granularity {
  const parts = Object.values(period);
  if (parts.some((value) => value < 0) || parts.every((value) => value === 0)) {
    throw invalidInput('', `the period ${formatPeriod(period)} makes no buckets; use a positive one such as PT1H`);
  }
  return { type: 'period', period, zone, origin };
}

/** Call it once for many rows: the buckets are specialised to the granularity, and remember what they have found. */
export function bucketsOf(granularity: Granularity): Buckets {
  switch (granularity.type) {
    case 'all':
      return { start: () => ETERNITY.start, next: () => ETERNITY.end };
    case 'none':
      return fixedBuckets(1, 0);
    case 'duration':
      return fixedBuckets(granularity.duration, granularity.origin);
    case 'period':
      return periodBuckets(granularity.period, granularity.zone, granularity.origin);
  }
}

/** The zone in which the timestamps of buckets are printed. */
export function zoneOf(granularity: Granularity): string {
  return granularity.type === 'period' ? granularity.zone : UTC;
}

/** As Druid writes it: a name in capitals for a simple period, and an object for anything else. */
export function granularityToJson(granularity: Granularity): Json {
  switch (granularity.type) {
    case 'all':
    case 'none':
      return { type: granularity.type };
    case 'duration': {
      const { duration, origin } = granularity;
      return { type: 'duration', duration, origin: formatIso(origin % duration) };
    }
    case 'period': {
      const { zone, origin } = granularity;
      const period = formatPeriod(granularity.period);
      const name = GRANULARITY_NAMES.find((candidate) => getField(PERIODS_BY_NAME, candidate) === period);
      if (name !== undefined && zone === UTC && origin === null) return name.toUpperCase();
      return { type: 'period', period, timeZone: zone, origin: origin === null ? null : formatIso(origin) };
    }
  }
}

/** Whether `a` has the shorter buckets. Like Druid, it compares those that hold the start of 1970. */
export function isFinerThan(a: Granularity, b: Granularity): boolean {
  return lengthAtEpoch(a) < lengthAtEpoch(b);
}

function lengthAtEpoch(granularity: Granularity): number {
  const buckets = bucketsOf(granularity);
  const start = buckets.start(0);
  return buckets.next(start) - start;
}

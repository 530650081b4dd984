/** Cuts time into the buckets of a duration or a period. */
import { AVERAGE_YEAR, DAY, floorMod, floorTo, HOUR, MINUTE, mondayOf } from './calendar.js';
import { addPeriod, averageLength, formatPeriod, type Period } from './period.js';
import { isFixedZone, localToUtc, utcToLocal } from './zone.js';

export interface Buckets {
  /** The start of the bucket that holds `millis`. */
  start(millis: number): number;
  /** The start of the following bucket. Stepping with it visits every value of `start` and no other. */
  next(bucketStart: number): number;
  /** Set when the buckets start at `origin + k * length` for every whole k. `origin` is in [0, length). */
  fixed?: { length: number; origin: number };
}

export function fixedBuckets(length: number, anyStart: number): Buckets {
  const origin = floorMod(anyStart, length);
  return {
    start: (millis) => origin + floorTo(millis - origin, length),
    next: (bucketStart) => bucketStart + length,
    fixed: { length, origin },
  };
}

/** Without an origin, buckets count from the first midnight of 1970 in the zone, and single weeks start on Monday. */
export function periodBuckets(period: Period, zone: string, givenOrigin: number | null): Buckets {
  const length = averageLength(period);
  const text = formatPeriod(period);
  if (givenOrigin === null && !isFixedZone(zone)) {
    if (text === 'PT1H') return clockBuckets(HOUR, zone);
    if (text === 'PT1M') return clockBuckets(MINUTE, zone);
  }
  const origin = givenOrigin ?? localToUtc(zone, text === 'P1W' ? mondayOf(0) * DAY : 0);
  const isCompound = Object.values(period).filter((value) => value !== 0).length > 1;

  if (period.hours > 0 && !isCompound && origin < 0) {
    // Druid moves these back to the whole hour. That keeps PT2H on the hour in Kathmandu, whose offset changed in 1986.
    const hourStart = clockBuckets(HOUR, zone).start;
    if (isFixedZone(zone)) return fixedBuckets(length, hourStart(origin));
    return numberedBuckets((index) => hourStart(origin + index * length), length);
  }

  const hasMonths = period.years > 0 || period.months > 0;
  const hasUnevenDays = (period.weeks > 0 || period.days > 0) && !isFixedZone(zone);
  if (!hasMonths && !hasUnevenDays) return fixedBuckets(length, origin);
  if (isCompound) return numberedBuckets(repeatedSteps(period, zone, origin), length);
  return numberedBuckets((index) => addPeriod(origin, period, index, zone), length);
}

/** The whole hours or minutes of a zone's clock. */
function clockBuckets(length: number, zone: string): Buckets {
  const start = (millis: number) => millis - floorMod(utcToLocal(zone, millis), length);
  return { start, next: (bucketStart) => start(bucketStart + length) };
}

/** Buckets of about `typicalLength`, given the start of each by its number. */
function numberedBuckets(startOf: (index: number) => number, typicalLength: number): Buckets {
  const origin = startOf(0);
  // The bucket found last. Rows come in order of time, so it mostly holds the next row too.
  let start = origin;
  let end = origin;

  function moveTo(millis: number): void {
    let index = Math.floor((millis - origin) / typicalLength);
    start = startOf(index);
    while (start > millis) start = startOf(--index);
    end = startOf(++index);
    while (end <= millis) {
      start = end;
      end = startOf(++index);
    }
  }

  return {
    start(millis) {
      if (millis < start || millis >= end) moveTo(millis);
      return start;
    },
    next(bucketStart) {
      if (bucketStart < start || bucketStart >= end) moveTo(bucketStart);
      return end;
    },
  };
}

const LONGEST_WALK = 10_000 * AVERAGE_YEAR;

/**
 * Druid reaches the buckets of a period such as `P1M2D` by adding it again and again, which lands elsewhere than adding
 * a multiple of it. Times further off than any data, such as the ends of eternity, get the multiple.
 */
function repeatedSteps(period: Period, zone: string, origin: number): (index: number) => number {
  const mostSteps = LONGEST_WALK / averageLength(period);
  const later = [origin];
  const earlier = [origin];
  return (index) => {
    const steps = Math.abs(index);
    if (steps > mostSteps) return addPeriod(origin, period, index, zone);
    const starts = index < 0 ? earlier : later;
    while (starts.length <= steps) starts.push(addPeriod(starts[starts.length - 1], period, Math.sign(index), zone));
    return starts[steps];
  };
}

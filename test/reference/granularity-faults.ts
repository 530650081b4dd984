/** Recognizes the queries that meet a fault in Druid's granularities. */
import * as v from 'valibot';
import { floorMod } from '../../src/time/calendar.js';
import { bucketsOf, type Granularity } from '../../src/time/granularity.js';
import { addPeriod, averageLength } from '../../src/time/period.js';
import { granularitySchema, intervalsSchema } from '../../src/time/schema.js';
import { isFixedZone, localToUtc, offsetAt, type Zone } from '../../src/time/zone.js';
import type { Table } from './generate/table.js';

const DAY = 86_400_000;

/** The granularities anywhere in a request. */
function granularitiesIn(request): Granularity[] {
  if (typeof request !== 'object' || request === null) return [];
  return Object.entries(request).flatMap(([key, field]) =>
    /^(query)?granularity$/i.test(key) && field ? [v.parse(granularitySchema, field)] : granularitiesIn(field),
  );
}

/** Ingestion truncates times with the same code, so the table's own granularity counts too. */
export function misplacesATime(query, table: Table): boolean {
  const granularities = granularitiesIn([query, table.loads[0].spec]);
  // Merging the results of these types puts each bucket's start in a bucket again.
  const restamps = ['timeseries', 'topN', 'search'].includes(query.queryType);
  // The rows of a subquery have the time at which its intervals start.
  const inner = query.dataSource?.query?.intervals;
  const times = inner ? [...table.times, v.parse(intervalsSchema, inner)[0].start] : table.times;
  return granularities.some((granularity) => {
    const starts = restamps ? times.map(bucketsOf(granularity).start) : [];
    return [...times, ...starts].some((time) => misplaces(granularity, time));
  });
}

function misplaces(granularity: Granularity, time: number): boolean {
  if (granularity.type === 'duration') return overshoots(time, granularity.origin, granularity.duration);
  if (granularity.type !== 'period') return false;
  const { period, zone } = granularity;
  const origin = granularity.origin ?? localToUtc(zone, 0);
  const length = averageLength(period);
  const isCompound = Object.values(period).filter((value) => value !== 0).length > 1;
  if (isCompound) return isFixedZone(zone) && overshoots(time, origin, length);
  if (length >= DAY && isOnEarlierClockThanItsBucket(time, bucketsOf(granularity).start(time), zone)) return true;
  if (period.hours <= (granularity.origin === null ? 1 : 0) || origin > 0) return false;
  // Hours round towards such an origin, and then back to the whole hour, which can pass over the time.
  return time < origin || bucketsOf(granularity).start(time) > time - floorMod(time - origin, length);
}

/** Druid counts days on the clock, which shows an earlier time in the second pass of an hour that it repeats. */
function isOnEarlierClockThanItsBucket(time: number, start: number, zone: Zone): boolean {
  return time + offsetAt(zone, time) < start + offsetAt(zone, start);
}

/** Druid corrects a remainder by one length at most, and only upwards. That is too little on either side of 1970. */
function overshoots(time: number, origin: number, length: number): boolean {
  return Math.abs((time % length) - (origin % length)) >= length;
}

/** Druid finds each bucket by adding the period to the one before, so one that starts late delays all that follow. */
export function driftsWhenStepped(query, { times, spanMillis }: Table): boolean {
  return granularitiesIn({ granularity: query.granularity }).some((granularity) => {
    if (granularity.type !== 'period') return false;
    const { start, next } = bucketsOf(granularity);
    return times.some((time) => {
      for (let bucket = start(time - spanMillis); bucket <= time; bucket = next(bucket)) {
        if (addPeriod(bucket, granularity.period, 1, granularity.zone) !== next(bucket)) return true;
      }
      return false;
    });
  });
}

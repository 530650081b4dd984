/** The start of a time's bucket. The engine knows this function: over sorted times it finds the buckets by search. */
import { doubleToLong } from '../../base/long.js';
import type { Long } from '../../base/types.js';
import { safeRange } from '../../segment/vector.js';
import { DAY } from '../../time/calendar.js';
import { bucketsOf, type Granularity } from '../../time/granularity.js';
import type { Argument, FunctionDefinition } from '../definition.js';
import { greatestCommonDivisor } from '../domain.js';
import { call, type Expr } from '../expr.js';
import { clockStep } from './clock-step.js';

/** Buckets of whole days start at midnight, unless an origin says otherwise. */
function calendarStep(granularity: Granularity, time: Argument): number | undefined {
  if (granularity.type !== 'period' || granularity.origin !== null) return undefined;
  const { hours, minutes, seconds, millis } = granularity.period;
  return hours + minutes + seconds + millis === 0 ? clockStep(DAY, granularity.zone, time.range) : undefined;
}

export const TIME_BUCKET: FunctionDefinition = {
  name: 'time_bucket',
  arity: [1, 1],
  implement: ([time], granularity: Granularity) => {
    const { start, fixed } = bucketsOf(granularity);
    return {
      type: 'LONG',
      argTypes: ['LONG'],
      range: time.range && safeRange(start(time.range.min), time.range.max),
      timeResolution: fixed ? greatestCommonDivisor(fixed.length, fixed.origin) : calendarStep(granularity, time),
      run: (millis: Long) => doubleToLong(start(Number(millis))),
    };
  },
};

/** `granularity` must not be `all`, whose one bucket starts wherever the query does. */
export function timeBucket(time: Expr, granularity: Granularity): Expr {
  return call(TIME_BUCKET.name, [time], granularity);
}

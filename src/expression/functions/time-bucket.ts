/** The start of a time's bucket. The engine knows this function: over sorted times it finds the buckets by search. */
import type { Long } from '../../base/types.js';
import { safeRange } from '../../segment/vector.js';
import { bucketsOf, type Granularity } from '../../time/granularity.js';
import type { FunctionDefinition } from '../definition.js';
import { greatestCommonDivisor } from '../domain.js';
import { call, type Expr } from '../expr.js';

export const TIME_BUCKET: FunctionDefinition = {
  name: 'time_bucket',
  arity: [1, 1],
  implement: ([time], granularity: Granularity) => {
    const { start, fixed } = bucketsOf(granularity);
    return {
      type: 'LONG',
      argTypes: ['LONG'],
      range: time.range && safeRange(start(time.range.min), time.range.max),
      timeResolution: fixed && greatestCommonDivisor(fixed.length, fixed.origin),
      run: (millis: Long) => start(Number(millis)),
    };
  },
};

/** `granularity` must not be `all`, whose one bucket starts wherever the query does. */
export function timeBucket(time: Expr, granularity: Granularity): Expr {
  return call(TIME_BUCKET.name, [time], granularity);
}

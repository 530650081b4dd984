/** How finely a function of a zone's clock has to be computed. */
import { firstIndex } from '../../base/search.js';
import type { Range } from '../../segment/vector.js';
import { AVERAGE_YEAR, DAY, SECOND } from '../../time/calendar.js';
import { isFixedZone, offsetAt } from '../../time/zone.js';
import { greatestCommonDivisor } from '../domain.js';

const LONGEST_SEARCHED = 50 * AVERAGE_YEAR;

/**
 * The longest step from the epoch within which the zone's clock stays in one `unit` of local time, over all of `times`.
 * For days it is an hour in Paris and half an hour in Delhi, but a minute in St John's, whose clocks changed at 00:01.
 */
export function clockStep(unit: number, zone: string, times: Range | undefined): number {
  if (isFixedZone(zone)) return greatestCommonDivisor(unit, offsetAt(zone, 0));
  // Every offset, and every change of offset, falls on a whole second.
  if (!times || times.max - times.min > LONGEST_SEARCHED) return greatestCommonDivisor(unit, SECOND);
  let offset = offsetAt(zone, times.min);
  let step = greatestCommonDivisor(unit, offset);
  for (let start = times.min; start < times.max; start += DAY) {
    const before = offset;
    offset = offsetAt(zone, start + DAY);
    if (offset === before) continue;
    const change = start + firstIndex(0, DAY, (elapsed) => offsetAt(zone, start + elapsed) !== before);
    step = [offset, change].reduce(greatestCommonDivisor, step);
  }
  return step;
}

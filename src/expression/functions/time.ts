/** Time functions. A time is a LONG of milliseconds since 1970, and a zone that is null or left out is UTC. */
import { invalidInput } from '../../base/errors.js';
import { doubleToLong } from '../../base/long.js';
import { show } from '../../base/schema.js';
import type { Long, Value } from '../../base/types.js';
import { type Range, safeRange } from '../../segment/vector.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../time/calendar.js';
import { timeUnit } from '../../time/extract.js';
import { bucketsOf, type Granularity, periodGranularity } from '../../time/granularity.js';
import { formatIso, parseIso } from '../../time/iso.js';
import { jodaFormatter, jodaParser, patternResolution } from '../../time/joda.js';
import { addPeriod, monthsBetween, parsePeriod } from '../../time/period.js';
import { checkZone, isFixedZone, UTC } from '../../time/zone.js';
import type { Argument, FunctionDefinition, Implementation } from '../definition.js';
import { call, longLiteral } from '../expr.js';
import { clockStep } from './clock-step.js';
import { coerce } from './conversion.js';
import { constantText, documented, optionalText, rememberLast, toInt } from './define.js';
import { byRowType } from './row-type.js';
import { timeBucket } from './time-bucket.js';

type Text = string | null;

/** Each unit's bounds, unless it only ever grows, and the step of local time within which it cannot change. */
const UNIT_FACTS: Readonly<Record<string, { readonly step: number; readonly range?: Range }>> = {
  EPOCH: { step: 1 },
  MILLISECOND: { step: 1, range: { min: 0, max: 999 } },
  SECOND: { step: SECOND, range: { min: 0, max: 59 } },
  MINUTE: { step: MINUTE, range: { min: 0, max: 59 } },
  HOUR: { step: HOUR, range: { min: 0, max: 23 } },
  DAY: { step: DAY, range: { min: 1, max: 31 } },
  DOW: { step: DAY, range: { min: 1, max: 7 } },
  ISODOW: { step: DAY, range: { min: 1, max: 7 } },
  DOY: { step: DAY, range: { min: 1, max: 366 } },
  WEEK: { step: DAY, range: { min: 1, max: 53 } },
  MONTH: { step: DAY, range: { min: 1, max: 12 } },
  QUARTER: { step: DAY, range: { min: 1, max: 4 } },
};

function zoneNamed(id: Text | undefined): string {
  return id ? checkZone(id) : UTC;
}

/** Milliseconds, or ISO text on the zone's clock. */
function instantOf(value: Value, zone: string): number {
  const millis = typeof value === 'string' ? parseIso(value, zone) : Number(value);
  if (millis !== undefined && Number.isInteger(millis)) return millis;
  throw invalidInput('', `${show(value)} is no time; give milliseconds, or text such as '2015-09-12T01:00Z'`);
}

export function granularityOf(period: Value, origin: Value = null, zoneId: Value = null): Granularity {
  const zone = zoneNamed(zoneId === null ? null : String(zoneId));
  return periodGranularity(parsePeriod(String(period)), zone, origin === null ? null : instantOf(origin, zone));
}

function constantsOf(args: readonly Argument[]): Value[] | undefined {
  const constants = args.map((arg) => arg.constant);
  return constants.includes(undefined) ? undefined : (constants as Value[]);
}

function implementBucketEdge(edge: 'floor' | 'ceil'): Implementation {
  const bucketsFor = rememberLast((...settings: [Text, Value, Text]) => bucketsOf(granularityOf(...settings)));
  const run = (time: Long | null, period: Text, origin: Value = null, zone: Text = null) => {
    const buckets = bucketsFor(period, origin, zone);
    if (time === null) return null;
    const start = buckets.start(Number(time));
    return doubleToLong(edge === 'floor' || start === Number(time) ? start : buckets.next(start));
  };
  return { type: 'LONG', argTypes: ['LONG', 'STRING', undefined, 'STRING'], acceptsNull: true, run };
}

/** The milliseconds that a shift adds, when that is the same for every time. */
function fixedShift([, period, steps, zoneId]: readonly Argument[]): number | undefined {
  if (typeof period.constant !== 'string' || typeof steps.constant !== 'number') return undefined;
  if (zoneId && zoneId.constant === undefined) return undefined;
  const parsed = parsePeriod(period.constant);
  const zone = zoneNamed(optionalText(zoneId, 'time zone'));
  const followsCalendar = parsed.years || parsed.months || (!isFixedZone(zone) && (parsed.weeks || parsed.days));
  return followsCalendar ? undefined : addPeriod(0, parsed, toInt(steps.constant), UTC);
}

function implementShift(): Implementation {
  const prepare = rememberLast((period: Text, zone: Text) => [parsePeriod(period ?? 'P0D'), zoneNamed(zone)] as const);
  const run = (time: Long | null, periodText: Text, steps: Long | null, zoneId: Text = null) => {
    const [period, zone] = prepare(periodText, zoneId);
    return time === null ? null : doubleToLong(addPeriod(Number(time), period, toInt(steps), zone));
  };
  return { type: 'LONG', argTypes: ['LONG', 'STRING', 'LONG', 'STRING'], acceptsNull: true, run };
}

function implementExtract([time, unitName, zoneId]: readonly Argument[]): Implementation {
  const name = constantText(unitName, 'unit').toUpperCase();
  const { type, extract } = timeUnit(name);
  const zoneFor = rememberLast((id: Text) => zoneNamed(id));
  const run = (value: Value, _: string, id: Text = null) => {
    const zone = zoneFor(id);
    return value === null ? null : extract(instantOf(value, zone), zone);
  };
  const code = { type, argTypes: [undefined, undefined, 'STRING'], acceptsNull: true, run } as const;
  if (zoneId && zoneId.constant === undefined) return code;
  const zone = zoneNamed(optionalText(zoneId, 'time zone'));
  // Where clocks go back, even a growing unit can fall for a moment, so its bounds allow a day either way.
  const growth = time.range && safeRange(extract(time.range.min - DAY, zone), extract(time.range.max + DAY, zone));
  const { step = DAY, range = growth } = UNIT_FACTS[name] ?? {};
  return { ...code, range: type === 'LONG' ? range : undefined, timeResolution: clockStep(step, zone, time.range) };
}

function implementFormat([time, patternText, zoneId]: readonly Argument[]): Implementation {
  const pattern = optionalText(patternText, 'pattern');
  const zone = zoneNamed(optionalText(zoneId, 'time zone'));
  const format = pattern === null ? (millis: number) => formatIso(millis, zone) : jodaFormatter(pattern, zone);
  return {
    type: 'STRING',
    argTypes: ['LONG', undefined],
    timeResolution: pattern === null ? 1 : clockStep(patternResolution(pattern), zone, time.range),
    acceptsNull: true,
    run: (millis: Long | null) => (millis === null ? null : format(Number(millis))),
  };
}

function parserOf(pattern: Text, zone: string): (text: string) => number | undefined {
  return pattern === null ? (text) => parseIso(text, zone) : jodaParser(pattern, zone);
}

function implementParse([, pattern, zone]: readonly Argument[]): Implementation {
  const parse = parserOf(optionalText(pattern, 'pattern'), zoneNamed(optionalText(zone, 'time zone')));
  const run = (text: Text) => {
    const millis = text === null ? undefined : parse(text);
    return millis === undefined ? null : doubleToLong(millis);
  };
  return { type: 'LONG', argTypes: ['STRING', undefined], acceptsNull: true, run };
}

function implementStrictParse([, pattern]: readonly Argument[]): Implementation {
  if (pattern && pattern.type !== 'STRING')
    throw invalidInput('', `the pattern must be a STRING, not a ${pattern.type}`);
  const parserFor = rememberLast((source: Text) => parserOf(source, UTC));
  const run = (text: string, source: Text = null) => {
    const millis = parserFor(source)(text);
    if (millis !== undefined) return doubleToLong(millis);
    throw invalidInput('timestamp', `invalid value ${show(text)}; use timestamp_parse to get null instead`);
  };
  return { type: 'LONG', argTypes: ['STRING'], run };
}

export const TIME: readonly FunctionDefinition[] = [
  {
    ...documented('timestamp(text[, pattern])', 'Reads ISO 8601, or a Joda pattern. Other text is an error.'),
    implement: implementStrictParse,
  },
  {
    ...documented('unix_timestamp(text[, pattern])', 'Like `timestamp`, in seconds.'),
    expand: (args) => call('/', [call('timestamp', args), longLiteral(SECOND)]),
  },
  {
    ...documented(
      'timestamp_parse(text[, pattern[, zone]])',
      'Reads ISO 8601, or a Joda pattern. Other text gives null.',
    ),
    implement: implementParse,
  },
  {
    ...documented('timestamp_format(time[, pattern[, zone]])', 'Writes ISO 8601, or a Joda pattern.'),
    implement: implementFormat,
  },
  {
    ...documented('timestamp_floor(time, period[, origin[, zone]])', "Rounds down to a period such as `'P1D'`."),
    expand: ([time, ...settings], { describe }) => {
      const [period, origin, zone] = constantsOf(settings.map(describe)) ?? [];
      if (period === undefined) return call('timestamp_floor_by_row', [time, ...settings]);
      return timeBucket(time, granularityOf(period, origin, zone));
    },
  },
  { name: 'timestamp_floor_by_row', arity: [2, 4], implement: () => implementBucketEdge('floor') },
  {
    ...documented('timestamp_ceil(time, period[, origin[, zone]])', "Rounds up to a period such as `'P1D'`."),
    implement: () => implementBucketEdge('ceil'),
  },
  {
    ...documented('timestamp_shift(time, period, steps[, zone])', 'Adds a period `steps` times.'),
    expand: (args, { describe }) => {
      const millis = fixedShift(args.map(describe));
      return millis === undefined
        ? call('calendar_shift', args)
        : call('+', [coerce(args[0], 'LONG'), longLiteral(millis)]);
    },
  },
  { name: 'calendar_shift', arity: [3, 4], implement: implementShift },
  {
    ...documented(
      'timestamp_extract(time, unit[, zone])',
      "One part of a time, such as `'HOUR'`, `'DOW'` or `'YEAR'`.",
    ),
    implement: byRowType(implementExtract),
  },
  {
    ...documented('subtract_months(end, start, zone)', 'The whole months from `start` to `end`.'),
    implement: () => {
      const zoneFor = rememberLast((id: string) => zoneNamed(id));
      const run = (end: Long, start: Long, zone: string) => monthsBetween(Number(start), Number(end), zoneFor(zone));
      return { type: 'LONG', argTypes: ['LONG', 'LONG', 'STRING'], run };
    },
  },
];

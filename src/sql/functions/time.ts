/** Time functions. A zone that is left out is the session's. */
import { invalidInput } from '../../base/errors.js';
import { and, call, cast, type Expr, NULL, stringLiteral } from '../../expression/expr.js';
import { granularityOf } from '../../expression/functions/time.js';
import { timeBucket } from '../../expression/functions/time-bucket.js';
import { floorTo } from '../../time/calendar.js';
import { parseInterval } from '../../time/interval.js';
import { convertTo } from '../cast.js';
import { isSqlInteger, type Typed } from '../types.js';
import { constant, literalValue } from './constants.js';
import { giving, type Lowering, routine, summaryOf, withAliases } from './define.js';
import type { Session, SqlCall, SqlFunction } from './definition.js';
import { compareLong } from './filters.js';
import { conform, INTEGER, literalOf, type Operand, orNull, TEXT, TIME, TIMESTAMP } from './operands.js';
import { unitIn } from './time-arithmetic.js';

type Edge = 'floor' | 'ceil';

const PERIODS = {
  MILLISECOND: 'PT0.001S',
  SECOND: 'PT1S',
  MINUTE: 'PT1M',
  HOUR: 'PT1H',
  DAY: 'P1D',
  WEEK: 'P1W',
  MONTH: 'P1M',
  QUARTER: 'P3M',
  YEAR: 'P1Y',
  DECADE: 'P10Y',
  CENTURY: 'P100Y',
  MILLENNIUM: 'P1000Y',
};
const TRUNCATION_PERIODS = { ...PERIODS, MICROSECONDS: PERIODS.MILLISECOND, MILLISECONDS: PERIODS.MILLISECOND };

const ISO_PATTERN = stringLiteral("yyyy-MM-dd'T'HH:mm:ss.SSSZZ");
const MILLISECOND_DIGITS = 3;

const LITERAL_TEXT = literalOf(TEXT);
const EXACT_NUMBER: Operand = { noun: 'an integer', fits: (type) => isSqlInteger(type) || type === 'DECIMAL' };

const isAbsent = (setting: Expr | undefined) => !setting || (setting.kind === 'literal' && setting.value === null);
const zoneOr = (zone: Expr | undefined, session: Session) =>
  zone && !isAbsent(zone) ? zone : stringLiteral(session.zone);

/** A floor with constant settings is a `time_bucket` at once, which a comparison and the engine both know. */
function bucketEdge(edge: Edge, [time, period, origin = NULL, zone]: readonly Expr[], session: Session): Expr {
  const settings = [period, origin, zone ?? stringLiteral(session.zone)];
  if (edge === 'ceil' || !settings.every((setting) => setting.kind === 'literal')) {
    return call(`timestamp_${edge}`, [time, ...settings]);
  }
  return timeBucket(time, granularityOf(settings[0].value, settings[1].value, settings[2].value));
}

/** `FLOOR(time TO unit)` and its CEIL. */
export function roundedToUnit(edge: Edge, { args, session }: SqlCall): Typed {
  const { expr, type } = conform(args[0], orNull(TIME), 1, session);
  return { type, expr: bucketEdge(edge, [expr, stringLiteral(unitIn(PERIODS, args[1]))], session) };
}

function periodEdge(edge: Edge): SqlFunction {
  return routine(
    `TIME_${edge.toUpperCase()}(time, period[, origin[, zone]])`,
    summaryOf(`timestamp_${edge}`),
    [TIMESTAMP, TEXT, TIMESTAMP, TEXT],
    giving('TIMESTAMP', (args, { session }) => bucketEdge(edge, args, session)),
  );
}

const truncate: Lowering = ([, time], { args: [unit], session }) =>
  bucketEdge('floor', [time, stringLiteral(unitIn(TRUNCATION_PERIODS, unit))], session);

const extract: Lowering = ([time, unit, zone], { session }) =>
  cast(call('timestamp_extract', [time, unit, zoneOr(zone, session)]), 'LONG');

const format: Lowering = ([time, pattern, zone], { session }) =>
  call('timestamp_format', [time, isAbsent(pattern) ? ISO_PATTERN : pattern, zoneOr(zone, session)]);

const parse: Lowering = ([text, pattern = NULL, zone], { session }) =>
  call('timestamp_parse', [text, pattern, zoneOr(zone, session)]);

const shift: Lowering = ([time, period, steps, zone], { session }) =>
  call('timestamp_shift', [time, period, steps, zoneOr(zone, session)]);

const isInInterval: Lowering = ([time], { args, session }) => {
  const { start, end } = parseInterval(String(literalValue(args[1])), session.zone);
  return and([compareLong('>=', time, start), compareLong('<', time, end)]);
};

function bindNow({ args: [precision], session }: SqlCall): Typed {
  const digits = precision ? Number(literalValue(precision)) : MILLISECOND_DIGITS;
  if (digits < 0 || digits > MILLISECOND_DIGITS) {
    throw invalidInput('', `${digits} is no valid precision; give 0 to ${MILLISECOND_DIGITS}`);
  }
  return constant('TIMESTAMP', floorTo(session.now, 10 ** (MILLISECOND_DIGITS - digits)));
}

const bindExtract = giving('BIGINT', ([unit, time], sqlCall) => extract([time, unit], sqlCall));

export const TIMES: readonly SqlFunction[] = [
  ...withAliases(
    routine('CURRENT_TIMESTAMP([precision])', 'When the statement began.', [literalOf(INTEGER)], bindNow),
    'LOCALTIMESTAMP',
  ),
  routine('CURRENT_DATE()', 'The day on which the statement began.', [], ({ session }) =>
    convertTo(constant('TIMESTAMP', session.now), 'DATE', session),
  ),
  periodEdge('floor'),
  periodEdge('ceil'),
  routine(
    'DATE_TRUNC(unit, time)',
    "Rounds down to a unit such as `'day'`.",
    [LITERAL_TEXT, TIMESTAMP],
    giving('TIMESTAMP', truncate),
  ),
  routine(
    'TIME_SHIFT(time, period, steps[, zone])',
    summaryOf('timestamp_shift'),
    [TIMESTAMP, TEXT, INTEGER, TEXT],
    giving('TIMESTAMP', shift),
  ),
  routine(
    'TIME_EXTRACT(time, unit[, zone])',
    summaryOf('timestamp_extract'),
    [TIMESTAMP, LITERAL_TEXT, TEXT],
    giving('BIGINT', extract),
  ),
  {
    ...routine('EXTRACT(unit FROM time)', 'One part of a time, such as `HOUR`.', [TEXT, orNull(TIME)], bindExtract),
    arity: [2, 2],
  },
  routine(
    'TIME_FORMAT(time[, pattern[, zone]])',
    summaryOf('timestamp_format'),
    [TIMESTAMP, LITERAL_TEXT],
    giving('VARCHAR', format),
  ),
  routine(
    'TIME_PARSE(text[, pattern[, zone]])',
    summaryOf('timestamp_parse'),
    [TEXT, LITERAL_TEXT],
    giving('TIMESTAMP', parse),
  ),
  routine(
    'TIME_IN_INTERVAL(time, interval)',
    "Whether a time is in an ISO 8601 interval such as `'2015-09-12/P1D'`.",
    [TIMESTAMP, LITERAL_TEXT],
    giving('BOOLEAN', isInInterval),
  ),
  routine('MILLIS_TO_TIMESTAMP(millis)', 'The time so long after 1970.', [EXACT_NUMBER], ({ args, session }) =>
    convertTo(args[0], 'TIMESTAMP', session),
  ),
  routine('TIMESTAMP_TO_MILLIS(time)', 'The milliseconds since 1970.', [TIMESTAMP], ({ args, session }) =>
    convertTo(args[0], 'BIGINT', session),
  ),
];

/** Moving a time by an interval, and measuring between two times. Only months follow the calendar: a day is 24 hours. */
import { invalidInput, suggest } from '../../base/errors.js';
import { getField } from '../../base/json.js';
import { call, type Expr, longLiteral, stringLiteral } from '../../expression/expr.js';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../time/calendar.js';
import type { Typed } from '../types.js';
import { literalValue } from './constants.js';
import { routine } from './define.js';
import type { Session, SqlCall, SqlFunction } from './definition.js';
import { INTEGER, literalOf, orNull, TEXT, TIME } from './operands.js';

const months = (length: number) => ({ type: 'INTERVAL_MONTHS', length }) as const;
const millis = (length: number) => ({ type: 'INTERVAL_MILLIS', length }) as const;

const UNITS = {
  NANOSECOND: millis(1e-6),
  MICROSECOND: millis(1e-3),
  MILLISECOND: millis(1),
  SECOND: millis(SECOND),
  MINUTE: millis(MINUTE),
  HOUR: millis(HOUR),
  DAY: millis(DAY),
  WEEK: millis(WEEK),
  MONTH: months(1),
  QUARTER: months(3),
  YEAR: months(12),
  DECADE: months(120),
  CENTURY: months(1200),
  MILLENNIUM: months(12_000),
};

/** The entry for the unit that a literal names, in either case. */
export function unitIn<Entry>(units: Readonly<Record<string, Entry>>, unit: Typed): Entry {
  const name = String(literalValue(unit));
  const entry = getField(units, name.toUpperCase());
  if (entry === undefined) throw invalidInput('', `it takes no unit ${name}; ${suggest(name, Object.keys(units))}`);
  return entry;
}

export function shifted(time: Typed, sign: '+' | '-', interval: Typed, { zone }: Session): Typed {
  if (interval.type === 'INTERVAL_MILLIS') return { type: time.type, expr: call(sign, [time.expr, interval.expr]) };
  const steps = sign === '+' ? interval.expr : call('negate', [interval.expr]);
  return {
    type: time.type,
    expr: call('timestamp_shift', [time.expr, stringLiteral('P1M'), steps, stringLiteral(zone)]),
  };
}

/** Keeps to whole numbers: a factor below 1 divides by its inverse. */
function scaled(count: Expr, factor: number): Expr {
  if (factor < 1) return call('/', [count, longLiteral(Math.round(1 / factor))]);
  return call('*', [count, longLiteral(Math.round(factor))]);
}

function bindAdd({ args: [unit, count, time], session }: SqlCall): Typed {
  const { type, length } = unitIn(UNITS, unit);
  const keepsDate = time.type === 'DATE' && (type === 'INTERVAL_MONTHS' || length >= DAY);
  const start: Typed = { type: keepsDate ? 'DATE' : 'TIMESTAMP', expr: time.expr };
  return shifted(start, '+', { type, expr: scaled(count.expr, length) }, session);
}

function bindDifference({ args: [unit, start, end], session }: SqlCall): Typed {
  const { type, length } = unitIn(UNITS, unit);
  const span =
    type === 'INTERVAL_MONTHS'
      ? call('subtract_months', [end.expr, start.expr, stringLiteral(session.zone)])
      : call('-', [end.expr, start.expr]);
  return { type: unitIn(UNITS, unit) === UNITS.NANOSECOND ? 'BIGINT' : 'INTEGER', expr: scaled(span, 1 / length) };
}

export const TIME_ARITHMETIC: readonly SqlFunction[] = [
  routine(
    'TIMESTAMPADD(unit, count, time)',
    'Adds `count` of a unit such as `DAY`.',
    [literalOf(TEXT), orNull(INTEGER), orNull(TIME)],
    bindAdd,
  ),
  routine(
    'TIMESTAMPDIFF(unit, start, end)',
    'The whole units from `start` to `end`.',
    [literalOf(TEXT), orNull(TIME)],
    bindDifference,
  ),
];

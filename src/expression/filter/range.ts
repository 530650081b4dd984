/** The filters that keep values between two ends. Each end becomes one comparison in the column's own type. */
import { castValue } from '../../base/cast.js';
import { arrayOrder, type Comparator } from '../../base/compare.js';
import { parseDouble } from '../../base/double.js';
import { invalidInput } from '../../base/errors.js';
import { doubleToLong, MAX_LONG, MIN_LONG, toLong } from '../../base/long.js';
import { show } from '../../base/schema.js';
import { type ColumnType, elementOf, isArray, isNumeric, type Value } from '../../base/types.js';
import { presenceColumn } from '../../segment/presence.js';
import { parseDecimal, roundDecimal } from '../decimal.js';
import type { FunctionDefinition } from '../definition.js';
import { and, call, cast, column, type Expr, isNull, literal, longLiteral, or, TRUE } from '../expr.js';
import { isKeptValues } from '../functions/multi-value.js';
import { type StringOrder, stringComparator } from '../string-order.js';
import { type MatchValue, recast } from './match-value.js';
import { isTrue, never, unknownIfNull } from './outcomes.js';
import { type Subject, scalarOf, typedTest } from './subject.js';

/** The subject must be on this side of the limit. */
export interface End<Limit> {
  readonly operator: '>' | '>=' | '<' | '<=';
  readonly limit: Limit;
}

export function endsOf<Limit>(lower: Limit | null, isLowerOpen: boolean, upper: Limit | null, isUpperOpen: boolean) {
  const ends: End<Limit>[] = [];
  if (lower !== null) ends.push({ operator: isLowerOpen ? '>' : '>=', limit: lower });
  if (upper !== null) ends.push({ operator: isUpperOpen ? '<' : '<=', limit: upper });
  return ends;
}

const isLower = ({ operator }: End<unknown>) => operator.startsWith('>');
/** Among whole numbers, `>= 1.5` is `>= 2` and `< 1.5` is `< 2`. The other two round down. */
const roundsUp = ({ operator }: End<unknown>) => operator === '>=' || operator === '<';

/** The test against a limit that is below, or above, every value. */
function beyondAll(value: Expr, end: End<unknown>, side: 'below' | 'above'): Expr {
  return isLower(end) === (side === 'below') ? unknownIfNull(value, TRUE) : never(value);
}

function textEnd(value: Expr, { operator, limit }: End<string>, order: StringOrder): Expr {
  if (order === 'lexicographic') return call(operator, [cast(value, 'STRING'), literal('STRING', limit)]);
  return orderedEnd(operator, cast(value, 'STRING'), literal('STRING', limit), order);
}

function orderedEnd(operator: string, value: Expr, limit: Expr, order: StringOrder): Expr {
  return call(operator, [call('compare_in_order', [value, limit], order), longLiteral(0)]);
}

/** As in the numeric order of strings, a limit that is no number is below every number. */
function numberEnd({ type, value }: Subject, end: End<string>): Expr {
  if (type !== 'LONG') {
    const limit = castValue(parseDouble(end.limit), 'DOUBLE', type);
    return limit === null ? beyondAll(value, end, 'below') : call(end.operator, [value, literal('DOUBLE', limit)]);
  }
  const decimal = parseDecimal(end.limit);
  if (!decimal) return beyondAll(value, end, 'below');
  const limit = roundDecimal(decimal, roundsUp(end) ? 'up' : 'down');
  if (limit < MIN_LONG || limit > MAX_LONG) return beyondAll(value, end, limit < 0 ? 'below' : 'above');
  return call(end.operator, [value, longLiteral(toLong(limit))]);
}

export interface Bounds {
  readonly ends: readonly End<string>[];
  readonly order: StringOrder;
  /** Druid would test each row here, and use no index. */
  readonly isByRow?: boolean;
}

/** The `bound` filter is older than three-valued logic: to it, a null string is the least string. */
export const withinBounds = typedTest('filter_bound', (given, { ends, order, isByRow }: Bounds, { table }) => {
  const subject = scalarOf(given);
  const { type, value } = subject;
  const isByValue = isNumeric(type) && order === 'numeric';
  const test = and(ends.map((end) => (isByValue ? numberEnd(subject, end) : textEnd(value, end, order))));
  if (isNumeric(type)) return test;
  if (!ends.some(isLower)) return or([isNull(value), test]);
  // Druid answers this one case from an index, which does count null as unknown.
  const hasIndex = value.kind === 'column' || isKeptValues(value);
  const isIndexed = order === 'lexicographic' && hasIndex && subject.constant === undefined;
  if (isByRow || !isIndexed) return isTrue(test);
  // A segment that lacks the column has no such index.
  const presence = value.kind === 'column' ? presenceColumn(table, value.name) : undefined;
  return presence === undefined ? test : and([column(presence), test]);
});

export const withinRange = typedTest('filter_range', (given, ends: readonly End<MatchValue>[]) => {
  if (isArray(given.type)) return and(ends.map((end) => arrayEnd(given, end)));
  const subject = scalarOf(given);
  return and(ends.map((end) => scalarEnd(subject, end)));
});

function scalarEnd(subject: Subject, end: End<MatchValue>): Expr {
  const { type, value } = subject;
  const { operator, limit } = end;
  if (isNumeric(type) && isNumeric(limit.type) && (type !== 'LONG' || !Number.isFinite(Number(limit.value)))) {
    return call(operator, [value, literal('DOUBLE', Number(limit.value))]);
  }
  const text = recast(limit, 'STRING') as string | null;
  if (text === null && subject.constant === null) return never(value);
  if (text === null) {
    throw invalidInput('', `a column of ${type} cannot be compared with ${show(limit.value)}; give a single value`);
  }
  if (!isNumeric(limit.type)) return textEnd(value, { operator, limit: text }, 'lexicographic');
  const numberLimit = { operator, limit: text };
  return type === 'LONG' ? numberEnd(subject, numberLimit) : textEnd(value, numberLimit, 'numeric');
}

function arrayEnd({ type, value }: Subject, end: End<MatchValue>): Expr {
  const limit = literal(type, arrayLimit(type, end));
  const isNumericText = type === 'ARRAY<STRING>' && isNumeric(elementOf(end.limit.type));
  return isNumericText ? orderedEnd(end.operator, value, limit, 'numeric') : call(end.operator, [value, limit]);
}

function arrayLimit(type: ColumnType, end: End<MatchValue>): Value {
  if (type !== 'ARRAY<LONG>' || !roundsUp(end) || elementOf(end.limit.type) === 'LONG') return recast(end.limit, type);
  const doubles = recast(end.limit, 'ARRAY<DOUBLE>') as (number | null)[];
  return doubles.map((double) => (double === null ? null : doubleToLong(Math.ceil(double))));
}

export const RANGE_FUNCTIONS: readonly FunctionDefinition[] = [
  withinBounds.definition,
  withinRange.definition,
  {
    name: 'compare_in_order',
    arity: [2, 2],
    implement: ([{ type }], order: StringOrder) => {
      const byElement = stringComparator(order) as Comparator;
      const compare = (isArray(type) ? arrayOrder(byElement) : byElement) as Comparator;
      return { type: 'LONG', range: { min: -1, max: 1 }, run: (a: Value, b: Value) => Math.sign(compare(a, b)) + 0 };
    },
  },
];

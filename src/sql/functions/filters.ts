/** A test against a literal, lowered as Druid plans it: to a native filter, or for a time to a range of times. */
import { doubleToLong } from '../../base/long.js';
import { and, call, cast, type Expr, longLiteral } from '../../expression/expr.js';
import { equalsValue } from '../../expression/filter/equality.js';
import type { MatchValue } from '../../expression/filter/match-value.js';
import { withinRange } from '../../expression/filter/range.js';
import { bucketsOf, type Granularity } from '../../time/granularity.js';
import { nativeTypeOf, type Typed } from '../types.js';
import type { Session } from './definition.js';

export type Comparator = '==' | '<' | '<=' | '>' | '>=';

/** The column that an expression is, apart from any casts. */
export function columnUnder(expr: Expr): Extract<Expr, { kind: 'column' }> | undefined {
  if (expr.kind === 'call' && expr.name === 'coerce') return columnUnder(expr.args[0]);
  return expr.kind === 'column' ? expr : undefined;
}

/** Druid filters on a column itself, whatever it is cast to. So `'10.1' = 10` is false as a filter and true elsewhere. */
export function subjectOf({ expr, type }: Typed, { computedColumns }: Session): Expr {
  const column = columnUnder(expr);
  if (column && !computedColumns.has(column.name)) return column;
  return type === 'FLOAT' ? cast(expr, 'FLOAT') : expr;
}

export function filterAgainst(comparator: Comparator, value: Typed, match: MatchValue, session: Session): Expr {
  const subject = subjectOf(value, session);
  // Longs compare alike either way, and the optimizer reads intervals from a plain comparison.
  if (subject === value.expr && nativeTypeOf(value.type) === 'LONG' && typeof match.value === 'number') {
    return compareLong(comparator, subject, match.value);
  }
  if (comparator === '==') return equalsValue.of(subject, match);
  return withinRange.of(subject, [{ operator: comparator, limit: match }]);
}

/** A floor is tested through the time beneath it: `FLOOR(t TO DAY) <= noon` is `t < midnight`. */
export function compareLong(comparator: Comparator, value: Expr, limit: number): Expr {
  if (value.kind !== 'call' || value.name !== 'time_bucket') {
    return call(comparator, [value, longLiteral(doubleToLong(limit))]);
  }
  const [time] = value.args;
  const buckets = bucketsOf(value.options as Granularity);
  const start = buckets.start(limit);
  const firstAbove = buckets.next(start);
  const firstReaching = start === limit ? start : firstAbove;
  switch (comparator) {
    case '>=':
    case '<':
      return compareLong(comparator, time, firstReaching);
    case '>':
      return compareLong('>=', time, firstAbove);
    case '<=':
      return compareLong('<', time, firstAbove);
    case '==':
      return and([compareLong('>=', time, firstReaching), compareLong('<', time, firstAbove)]);
  }
}

/** The comparison operators, BETWEEN and IN. */
import { invalidInput } from '../../base/errors.js';
import type { Value } from '../../base/types.js';
import { MANY } from '../../expression/definition.js';
import { and, anyValue, call, cast, choose, type Expr, isNull, not, or } from '../../expression/expr.js';
import { inList } from '../../expression/filter/equality.js';
import { isTrue, never, UNKNOWN } from '../../expression/filter/outcomes.js';
import { inSet } from '../../expression/functions/matching.js';
import { asCondition, convertTo, truthOf } from '../cast.js';
import { commonSqlType, comparisonType } from '../common-type.js';
import {
  expressionTypeOf,
  isSqlArray,
  isSqlInteger,
  isSqlText,
  isSqlTime,
  type SqlType,
  type Typed,
} from '../types.js';
import { constant, isLiteral, literalValue } from './constants.js';
import { FIRST_TYPE, giving, operator, routine } from './define.js';
import type { SqlCall, SqlFunction } from './definition.js';
import { type Comparator, compareLong, filterAgainst, subjectOf } from './filters.js';
import { ANY, passedOn } from './operands.js';

type Setting = Pick<SqlCall, 'session' | 'isFilter'>;

const MIRRORED = { '==': '==', '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;
/** Up to this many times in an IN list become intervals. */
const MOST_TIMES_AS_RANGES = 32;

function compare(comparator: Comparator, a: Typed, b: Typed, setting: Setting): Expr {
  if (isLiteral(a) && !isLiteral(b)) return compare(MIRRORED[comparator], b, a, setting);
  const type = comparisonType(a.type, b.type);
  const [left, right] = [a, b].map((side) => convertTo(side, type, setting.session));
  const limit = literalValue(right);
  if (limit === null) return UNKNOWN;
  if (type === 'BOOLEAN' && comparator === '==' && limit !== undefined) {
    // Druid reads `x = TRUE` as just `x`, so that it also finds the string 'true'.
    const truth = isSqlText(a.type) ? truthOf(a.expr) : asCondition(left);
    return limit ? truth : not(truth);
  }
  if (isSqlTime(type) && typeof limit === 'number') return compareLong(comparator, left.expr, limit);
  if (limit === undefined || isLiteral(left) || !setting.isFilter) return call(comparator, [left.expr, right.expr]);
  return filterAgainst(comparator, left, { type: expressionTypeOf(type), value: limit }, setting.session);
}

/** As a filter against a literal, `<>` says that no value of a multi-value string is equal, not that one differs. */
function equalAsWhole({ args, ...setting }: SqlCall): Expr {
  const equal = compare('==', args[0], args[1], setting);
  return setting.isFilter && args.some(isLiteral) ? anyValue(equal) : equal;
}

function isSame(sqlCall: SqlCall): Expr {
  const { args, session } = sqlCall;
  const type = comparisonType(args[0].type, args[1].type);
  const [a, b] = args.map((side) => convertTo(side, type, session));
  if (literalValue(a) === null) return isNull(b.expr);
  if (literalValue(b) === null) return isNull(a.expr);
  return args.some(isLiteral) ? isTrue(equalAsWhole(sqlCall)) : call('notdistinctfrom', [a.expr, b.expr]);
}

function isIn({ args, ...setting }: SqlCall): Expr {
  const [value] = args;
  const list = args.slice(1);
  if (!isSqlArray(value.type) && list.length === 1 && isSqlArray(list[0].type)) {
    throw invalidInput('', 'its list holds an array; write SCALAR_IN_ARRAY(value, array)');
  }
  const anyEqual = (items: readonly Typed[]) => or(items.map((item) => compare('==', value, item, setting)));
  if (list.length === 1 || !list.every(isLiteral)) return anyEqual(list);
  const type = comparisonType(value.type, commonSqlType(list.map((item) => item.type)));
  const items = list.map((item) => convertTo(item, type, setting.session));
  const areRanges = isSqlTime(type) && items.length <= MOST_TIMES_AS_RANGES;
  if (isSqlArray(type) || type === 'BOOLEAN' || areRanges) return anyEqual(items);
  const members = new Set(items.map((item) => literalValue(item) as Value));
  const hasNull = members.delete(null);
  const test = isAmong(value, type, [...members], setting);
  return hasNull ? or([test, UNKNOWN]) : test;
}

function isAmong(given: Typed, type: SqlType, values: readonly Value[], { session, isFilter }: Setting): Expr {
  const value = convertTo(given, type, session);
  if (values.length === 0) return never(value.expr);
  const native = expressionTypeOf(type);
  // The filter would cut 1.5 down to the type of an integer column.
  const mayLoseFraction = isSqlInteger(given.type) && native === 'DOUBLE';
  if (isFilter && !mayLoseFraction) return inList.of(subjectOf(value, session), { type: native, values });
  return inSet(cast(value.expr, native), native, values);
}

function test(name: string, arity: SqlFunction['arity'], lower: (call: SqlCall) => Expr): SqlFunction {
  return operator(name, arity, [ANY], (sqlCall) => ({ type: 'BOOLEAN', expr: lower(sqlCall) }));
}

function comparison(name: string, comparator: Comparator): SqlFunction {
  return test(name, [2, 2], (sqlCall) => compare(comparator, sqlCall.args[0], sqlCall.args[1], sqlCall));
}

export const COMPARISONS: readonly SqlFunction[] = [
  comparison('=', '=='),
  ...(['<', '<=', '>', '>='] as const).map((symbol) => comparison(symbol, symbol)),
  test('<>', [2, 2], (sqlCall) => not(equalAsWhole(sqlCall))),
  test('IS DISTINCT FROM', [2, 2], (sqlCall) => not(isSame(sqlCall))),
  test('IS NULL', [1, 1], ({ args: [value] }) => isNull(value.expr)),
  test('IS UNKNOWN', [1, 1], ({ args: [value], session }) => {
    session.warn('sql-feature', 'The statement uses IS UNKNOWN; write IS NULL');
    return isNull(value.expr);
  }),
  test('BETWEEN', [3, 3], ({ args: [value, low, high], ...setting }) =>
    and([compare('>=', value, low, setting), compare('<=', value, high, setting)]),
  ),
  test('IN', [2, MANY], isIn),
  routine(
    'NULLIF(a, b)',
    'Null when the two are equal, and otherwise `a`.',
    [passedOn(ANY), ANY],
    giving(FIRST_TYPE, (_, { args: [a, b], session }) =>
      choose(compare('==', a, b, { session, isFilter: false }), constant(a.type, null).expr, a.expr),
    ),
  ),
];

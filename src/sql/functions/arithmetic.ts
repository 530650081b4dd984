/** The arithmetic operators, on numbers, times and intervals. */
import { invalidInput } from '../../base/errors.js';
import { call, cast } from '../../expression/expr.js';
import { convertTo } from '../cast.js';
import { commonSqlType } from '../common-type.js';
import { isSqlInterval, isSqlNumber, isSqlText, isSqlTime, type SqlType, type Typed } from '../types.js';
import { exprsOf, FIRST_TYPE, giving, operator } from './define.js';
import type { Session, SqlFunction } from './definition.js';
import { ANY, AS_NUMBER, either } from './operands.js';
import { shifted } from './time-arithmetic.js';

type Sign = '+' | '-' | '*' | '/';

const isNumberLike = (type: SqlType) => isSqlNumber(type) || isSqlText(type) || type === 'NULL';

/** Text and NULL take on the type of the number beside them. */
export function asNumbers(args: readonly Typed[], session: Session): Typed[] {
  const type = args.find((arg) => isSqlNumber(arg.type))?.type ?? 'DECIMAL';
  return args.map((arg) => (isSqlNumber(arg.type) ? arg : convertTo(arg, type, session)));
}

function withInterval(sign: Sign, a: Typed, b: Typed, session: Session): Typed | undefined {
  const expr = call(sign, [a.expr, b.expr]);
  if (sign === '+' || sign === '-') {
    if (isSqlTime(a.type) && isSqlInterval(b.type)) return shifted(a, sign, b, session);
    return isSqlInterval(a.type) && a.type === b.type ? { type: a.type, expr } : undefined;
  }
  return isSqlInterval(a.type) && isSqlNumber(b.type) ? { type: a.type, expr: cast(expr, 'LONG') } : undefined;
}

function calculate(sign: Sign, [a, b]: readonly Typed[], session: Session): Typed {
  if (isNumberLike(a.type) && isNumberLike(b.type)) {
    const numbers = asNumbers([a, b], session);
    return { type: commonSqlType(numbers.map(({ type }) => type)), expr: call(sign, exprsOf(numbers)) };
  }
  const commutes = sign === '+' || sign === '*';
  const result = withInterval(sign, a, b, session) ?? (commutes ? withInterval(sign, b, a, session) : undefined);
  if (result) return result;
  const cure = isSqlTime(a.type) ? "use an interval such as INTERVAL '1' DAY, or TIMESTAMPDIFF" : 'give two numbers';
  throw invalidInput('', `Cannot apply '${sign}' to arguments of type ${a.type} and ${b.type}; ${cure}`);
}

export const ARITHMETIC: readonly SqlFunction[] = [
  ...(['+', '-', '*', '/'] as const).map((sign) =>
    operator(sign, [2, 2], [ANY], ({ args, session }) => calculate(sign, args, session)),
  ),
  operator(
    'NEGATE',
    [1, 1],
    [either(AS_NUMBER, { noun: 'an interval', fits: isSqlInterval })],
    giving(FIRST_TYPE, (args) => call('negate', args)),
  ),
];

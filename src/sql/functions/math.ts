/** Functions of numbers. */
import { call, cast, doubleLiteral, longLiteral } from '../../expression/expr.js';
import { commonSqlType } from '../common-type.js';
import { expressionTypeOf, isSqlInteger, isSqlText, type SqlType, type Typed } from '../types.js';
import { asNumbers } from './arithmetic.js';
import { direct, exprsOf, FIRST_TYPE, routine, summaryOf, withAliases } from './define.js';
import type { SqlCall, SqlFunction } from './definition.js';
import { ANY, AS_NUMBER, conform, either, INTEGER, NUMBER, type Operand, orNull, TEXT } from './operands.js';
import { roundedToUnit } from './time.js';

const NUMBER_OR_TEXT = orNull(either(NUMBER, TEXT));
const PLACES: Operand = { ...INTEGER, implicitType: (type) => (isSqlText(type) ? 'INTEGER' : undefined) };

const ofDoubles = (usage: string, native?: string) => direct(usage, [AS_NUMBER], 'DOUBLE', native);
const bitwise = (usage: string, native: string) => direct(usage, [NUMBER], 'BIGINT', native);

/** With a unit, these round a time. */
function rounding(edge: 'floor' | 'ceil', direction: string): SqlFunction {
  const summary = `Rounds a number ${direction} to a whole one, or a time to a unit such as \`DAY\`.`;
  const definition = routine(`${edge.toUpperCase()}(x[ TO unit])`, summary, [ANY], (sqlCall) => {
    if (sqlCall.args.length > 1) return roundedToUnit(edge, sqlCall);
    const number = conform(sqlCall.args[0], AS_NUMBER, 1, sqlCall.session);
    // In Druid even an integer becomes a double, whatever its SQL type says: `CONCAT(FLOOR(n), '')` ends in `.0`.
    return { type: number.type, expr: call(edge, [number.expr]) };
  });
  return { ...definition, arity: [1, 2] };
}

function bindTruncate({ args: [{ expr, type }, places] }: SqlCall): Typed {
  const scale = call('pow', [doubleLiteral(10), places?.expr ?? longLiteral(0)]);
  const whole = cast(call('*', [expr, scale]), 'LONG');
  return { type, expr: cast(call('/', [whole, scale]), expressionTypeOf(type)) };
}

function division(native: string, typeOf: (types: readonly SqlType[]) => SqlType) {
  return ({ args, session }: SqlCall): Typed => {
    const numbers = asNumbers(args, session);
    return { type: typeOf(numbers.map(({ type }) => type)), expr: call(native, exprsOf(numbers)) };
  };
}

const remainderType = (types: readonly SqlType[]) => (types.every(isSqlInteger) ? types[1] : 'DECIMAL');

export const MATH: readonly SqlFunction[] = [
  ...['ACOS', 'ASIN', 'ATAN', 'COS', 'COT', 'EXP', 'LOG10', 'SIN', 'SQRT', 'TAN'].map((name) =>
    ofDoubles(`${name}(x)`),
  ),
  ofDoubles('ATAN2(y, x)'),
  ofDoubles('DEGREES(x)', 'toDegrees'),
  ofDoubles('RADIANS(x)', 'toRadians'),
  ofDoubles('LN(x)', 'log'),
  ofDoubles('POWER(x, y)', 'pow'),
  ofDoubles('PI()'),
  direct('ABS(x)', [AS_NUMBER], FIRST_TYPE),
  direct('ROUND(x[, places])', [AS_NUMBER, PLACES], FIRST_TYPE),
  rounding('floor', 'down'),
  rounding('ceil', 'up'),
  ...withAliases(
    routine('TRUNCATE(x[, places])', 'Drops the digits after a number of places.', [NUMBER, INTEGER], bindTruncate),
    'TRUNC',
  ),
  routine('MOD(x, y)', 'The remainder of `x / y`.', [NUMBER_OR_TEXT], division('%', remainderType)),
  routine(
    'DIV(x, y)',
    summaryOf('div'),
    [NUMBER_OR_TEXT],
    division('div', () => 'BIGINT'),
  ),
  direct('SAFE_DIVIDE(x, y)', [NUMBER], commonSqlType),
  bitwise('BITWISE_AND(x, y)', 'bitwiseAnd'),
  bitwise('BITWISE_OR(x, y)', 'bitwiseOr'),
  bitwise('BITWISE_XOR(x, y)', 'bitwiseXor'),
  bitwise('BITWISE_COMPLEMENT(x)', 'bitwiseComplement'),
  bitwise('BITWISE_SHIFT_LEFT(x, y)', 'bitwiseShiftLeft'),
  bitwise('BITWISE_SHIFT_RIGHT(x, y)', 'bitwiseShiftRight'),
  bitwise('BITWISE_CONVERT_DOUBLE_TO_LONG_BITS(x)', 'bitwiseConvertDoubleToLongBits'),
  direct('BITWISE_CONVERT_LONG_BITS_TO_DOUBLE(x)', [NUMBER], 'DOUBLE', 'bitwiseConvertLongBitsToDouble'),
  ...['BINARY_BYTE', 'DECIMAL_BYTE', 'DECIMAL'].map((units) =>
    direct(`HUMAN_READABLE_${units}_FORMAT(x[, precision])`, [NUMBER, NUMBER], 'VARCHAR'),
  ),
];

/** Math functions. Angles are in radians. */
import { compareScalars } from '../../base/compare.js';
import { invalidInput } from '../../base/errors.js';
import { divideLongs, doubleToLong, subtractLongs } from '../../base/long.js';
import { show } from '../../base/schema.js';
import { isArray, isComplex, isNumeric, type Long, type Value } from '../../base/types.js';
import { coverRanges } from '../../segment/vector.js';
import { type Argument, commonTypeOf, type FunctionDefinition, type Implementation } from '../definition.js';
import { doubleLiteral } from '../expr.js';
import { documented, toInt } from './define.js';
import {
  copySign,
  exponentOf,
  ieeeRemainder,
  nextAfter,
  roundHalfEven,
  scale,
  unitInLastPlace,
} from './floating-point.js';
import { doubleFunction, doubleTemplate, numericFunction, refusingText } from './numeric.js';
import { roundDouble, roundLong } from './rounding.js';
import { byRowType } from './row-type.js';

/** Those that JavaScript's Math has under the same name. */
const SHARED_WITH_JAVASCRIPT = {
  'acos(x)': 'The arc cosine.',
  'asin(x)': 'The arc sine.',
  'atan(x)': 'The arc tangent.',
  'atan2(y, x)': 'The angle of the point (x, y).',
  'cbrt(x)': 'The cube root.',
  'ceil(x)': 'The least whole number that is not below `x`, as a double.',
  'cos(x)': 'The cosine.',
  'cosh(x)': 'The hyperbolic cosine.',
  'exp(x)': 'e to the power `x`.',
  'expm1(x)': 'e to the power `x`, less 1.',
  'floor(x)': 'The greatest whole number that is not above `x`, as a double.',
  'hypot(x, y)': 'The distance of the point (x, y) from the origin.',
  'log(x)': 'The natural logarithm.',
  'log10(x)': 'The logarithm to base 10.',
  'log1p(x)': 'The natural logarithm of 1 + `x`.',
  'pow(x, y)': '`x` to the power `y`, as a double.',
  'sin(x)': 'The sine.',
  'sinh(x)': 'The hyperbolic sine.',
  'sqrt(x)': 'The square root.',
  'tan(x)': 'The tangent.',
  'tanh(x)': 'The hyperbolic tangent.',
};

function implementAbs(type: 'LONG' | 'DOUBLE', [{ range }]: readonly Argument[]): Implementation {
  if (type === 'LONG' && !range) return { type, run: (value: Long) => (value < 0 ? subtractLongs(0, value) : value) };
  const magnitudes = range && { min: 0, max: Math.max(0 - range.min, range.max) };
  return { type, range: magnitudes, inline: (value) => `Math.abs(${value})` };
}

function safeDivide(dividend: number, divisor: number): number | null {
  if (divisor !== 0 && !Number.isNaN(divisor)) return dividend / divisor;
  return dividend === 0 ? 0 : null;
}

function implementRound([value, places]: readonly Argument[]): Implementation {
  if (!isNumeric(value.type)) return refusingText('round', value, 'DOUBLE');
  const type = value.type === 'LONG' ? 'LONG' : 'DOUBLE';
  if (type === 'LONG' && !places && value.range) return { type, range: value.range, inline: (whole) => whole };
  const round = type === 'LONG' ? roundLong : roundDouble;
  const run = (number: number | null, count: Long | null = 0) => {
    if (number === null) return null;
    if (count === null || !places || places.type === 'LONG') return round(number, toInt(count));
    throw invalidInput('round', `the number of places must be a LONG, not ${show(count)}`);
  };
  return { type, acceptsNull: true, run };
}

type Extreme = 'min' | 'max';

/** Of two longs or two strings. */
function pick<T extends Long | string>(extreme: Extreme): (a: T, b: T) => T {
  const wanted = extreme === 'max' ? 1 : -1;
  return (a, b) => (compareScalars(a, b) === wanted ? a : b);
}

function extremeOfTwo(extreme: Extreme, summary: string): FunctionDefinition {
  return numericFunction(`${extreme}(x, y)`, summary, undefined, (type, args) => {
    const range = coverRanges(args.map((arg) => arg.range));
    if (type === 'LONG' && !range) return { type, run: pick(extreme) };
    return { type, range, inline: (a, b) => `Math.${extreme}(${a}, ${b})` };
  });
}

function extremeOfMany(name: string, extreme: Extreme, summary: string): FunctionDefinition {
  const implement = (args: readonly Argument[]): Implementation => {
    const unfit = args.find(({ type }) => isArray(type) || isComplex(type));
    if (unfit) throw invalidInput('', `it does not accept the type ${unfit.type}; give it numbers or strings`);
    const common = args.length === 0 ? 'LONG' : commonTypeOf(args);
    const type = common === 'FLOAT' ? 'DOUBLE' : common;
    const better = (type === 'DOUBLE' ? Math[extreme] : pick(extreme)) as (a: Value, b: Value) => Value;
    const run = (...values: Value[]) => {
      let best: Value = null;
      for (const value of values) if (value !== null) best = best === null ? value : better(best, value);
      return best;
    };
    const range = type === 'LONG' ? coverRanges(args.map((arg) => arg.range)) : undefined;
    return { type, range, argTypes: [type], acceptsNull: true, run };
  };
  return { ...documented(`${name}([a, ...])`, summary), implement: byRowType(implement) };
}

export const MATH: readonly FunctionDefinition[] = [
  ...Object.entries(SHARED_WITH_JAVASCRIPT).map(([usage, summary]) =>
    doubleTemplate(usage, summary, (...operands) => `Math.${usage.split('(')[0]}(${operands.join(', ')})`),
  ),
  doubleTemplate('signum(x)', '-1.0, 0.0 or 1.0, by the sign of `x`.', (x) => `Math.sign(${x})`),
  doubleTemplate('toDegrees(x)', 'Converts radians to degrees.', (x) => `${x} * (180 / Math.PI)`),
  doubleTemplate('toRadians(x)', 'Converts degrees to radians.', (x) => `${x} * (Math.PI / 180)`),
  doubleFunction('cot(x)', 'The cotangent.', (x) => Math.cos(x) / Math.sin(x)),
  doubleFunction('rint(x)', 'The nearest whole number, and the even one in a tie.', roundHalfEven),
  doubleFunction('remainder(x, y)', 'The remainder after the nearest quotient, as in IEEE 754.', ieeeRemainder),
  doubleFunction('copySign(x, y)', '`x` with the sign of `y`.', copySign),
  doubleFunction('nextAfter(x, y)', 'The double next to `x` in the direction of `y`.', nextAfter),
  doubleFunction('nextUp(x)', 'The least double above `x`.', (x) => nextAfter(x, Number.POSITIVE_INFINITY)),
  doubleFunction('ulp(x)', 'The distance from `x` to the next double of greater magnitude.', unitInLastPlace),
  {
    ...documented('scalb(x, n)', '`x` times 2 to the power `n`.'),
    implement: () => ({
      type: 'DOUBLE',
      argTypes: ['DOUBLE', 'LONG'],
      run: (x: number, exponent: Long) => scale(x, toInt(exponent)),
    }),
  },
  numericFunction('getExponent(x)', 'The binary exponent of `x`.', 'LONG', () => ({
    type: 'LONG',
    argTypes: ['DOUBLE'],
    run: exponentOf,
  })),
  { ...documented('pi()', 'The number π.'), expand: () => doubleLiteral(Math.PI) },
  numericFunction('abs(x)', 'The absolute value.', undefined, implementAbs),
  numericFunction('div(x, y)', 'Divides, and rounds toward zero to a long.', 'LONG', (type) => ({
    type: 'LONG',
    run: type === 'LONG' ? divideLongs : (x: number, y: number) => doubleToLong(x / y),
  })),
  numericFunction('safe_divide(x, y)', 'Divides, and gives null when `y` is 0.', undefined, (type) => ({
    type,
    run: type === 'LONG' ? (x: Long, y: Long) => (y === 0 ? null : divideLongs(x, y)) : safeDivide,
  })),
  {
    ...documented('round(x[, places])', 'Rounds half away from zero. Negative `places` are left of the point.'),
    implement: byRowType(implementRound),
  },
  extremeOfTwo('max', 'The greater number, or null when either is null.'),
  extremeOfTwo('min', 'The lesser number, or null when either is null.'),
];

export const REDUCTIONS: readonly FunctionDefinition[] = [
  extremeOfMany('greatest', 'max', 'The greatest value that is not null. With any string, all compare as strings.'),
  extremeOfMany('least', 'min', 'The least value that is not null. With any string, all compare as strings.'),
];

/** The arithmetic operators. Two longs give a long, which wraps as Java's does; any other pair gives a double. */

import { invalidInput } from '../../base/errors.js';
import { addLongs, divideLongs, multiplyLongs, remainderOfLongs, subtractLongs } from '../../base/long.js';
import { isNumeric, type Long } from '../../base/types.js';
import { isInt32, type Range, safeRange } from '../../segment/vector.js';
import { plus } from '../code.js';
import { type Argument, type FunctionDefinition, type Implementation, isNullConstant } from '../definition.js';
import { failing, INT_RANGE } from './define.js';
import { byRowType } from './row-type.js';

interface Operator {
  readonly symbol: '+' | '-' | '*' | '/' | '%';
  readonly summary: string;
  readonly onLongs: (a: Long, b: Long) => Long;
  /** Bounds on the result. */
  range(a: Range, b: Range): Range | undefined;
  /** The same on two longs whose result is a safe number. Adding 0 turns -0 into 0. */
  inline(a: string, b: string, result: Range): string;
}

const magnitudeOf = ({ min, max }: Range) => Math.max(-min, max);
const eitherSign = (magnitude: number) => safeRange(-magnitude, magnitude);

const OPERATORS: readonly Operator[] = [
  {
    symbol: '+',
    summary: 'Adds two numbers, or joins two strings.',
    onLongs: addLongs,
    range: (a, b) => safeRange(a.min + b.min, a.max + b.max),
    inline: (a, b, result) => (isInt32(result) ? `${a} + ${b}` : plus(a, b)),
  },
  {
    symbol: '-',
    summary: 'Subtracts.',
    onLongs: subtractLongs,
    range: (a, b) => safeRange(a.min - b.max, a.max - b.min),
    inline: (a, b) => `${a} - ${b}`,
  },
  {
    symbol: '*',
    summary: 'Multiplies.',
    onLongs: multiplyLongs,
    range: (a, b) => {
      const corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
      return safeRange(Math.min(...corners) + 0, Math.max(...corners) + 0);
    },
    // V8 checks a product for -0 with a branch, which zeros in the data make slow.
    inline: (a, b, result) => (isInt32(result) ? `Math.imul(${a}, ${b})` : `${a} * ${b} + 0`),
  },
  {
    symbol: '/',
    summary: 'Divides. Two longs give a long, rounded toward zero.',
    onLongs: divideLongs,
    range: (a, b) => eitherSign(Math.floor(magnitudeOf(a) / Math.max(1, b.min))),
    inline: (a, b) => `Math.trunc(${a} / ${b}) + 0`,
  },
  {
    symbol: '%',
    summary: 'The remainder, with the sign of the left side.',
    onLongs: remainderOfLongs,
    range: (_, b) => eitherSign(magnitudeOf(b)),
    inline: (a, b) => `${a} % ${b} + 0`,
  },
];

/** The type in which an operator works. A string, or an array of one, counts as a double beside any other type. */
export function operandType(args: readonly Argument[]): 'STRING' | 'LONG' | 'DOUBLE' {
  const types = args.filter((arg) => !isNullConstant(arg)).map((arg) => arg.type);
  if (types.every((type) => type === 'LONG')) return 'LONG';
  return types.every((type) => type === 'STRING') ? 'STRING' : 'DOUBLE';
}

function refusingStrings(symbol: string): Implementation {
  return failing(symbol, (value) => `this operator cannot take the string ${value}; cast it to LONG or DOUBLE`);
}

function implement(operator: Operator, [left, right]: readonly Argument[]): Implementation {
  const type = operandType([left, right]);
  if (type === 'STRING') {
    return operator.symbol === '+' ? { type, run: (a: string, b: string) => a + b } : refusingStrings(operator.symbol);
  }
  const onDoubles = operator.symbol === '+' ? plus : (a: string, b: string) => `${a} ${operator.symbol} ${b}`;
  if (type === 'DOUBLE') return { type, argTypes: [type], inline: onDoubles };
  const range = left.range && right.range && operator.range(left.range, right.range);
  const isDivision = operator.symbol === '/' || operator.symbol === '%';
  const mayThrow = isDivision && (!right.range || (right.range.min <= 0 && right.range.max >= 0));
  if (range && !mayThrow) return { type, range, argTypes: [type], inline: (a, b) => operator.inline(a, b, range) };
  return { type, range, argTypes: [type], run: operator.onLongs };
}

const NEGATE: FunctionDefinition = {
  name: 'negate',
  arity: [1, 1],
  implement: byRowType(([{ type, range }]) => {
    if (!isNumeric(type)) return failing('-', (value) => `${value} is no number; cast it to LONG or DOUBLE`);
    if (type !== 'LONG') return { type: 'DOUBLE', argTypes: ['DOUBLE'], inline: (value) => `-${value}` };
    if (!range) return { type, run: (value: Long) => subtractLongs(0, value) };
    return { type, range: { min: 0 - range.max, max: 0 - range.min }, inline: (value) => `0 - ${value}` };
  }),
};

/** Squares and multiplies, so that the result wraps as a long does. */
function powerOfLongs(base: Long, exponent: Long): Long {
  if (exponent < 0 || exponent > INT_RANGE.max) {
    throw invalidInput('^', `a long cannot be raised to the power ${exponent}; use pow, or a double`);
  }
  if (exponent === 0) return 1;
  const root = powerOfLongs(multiplyLongs(base, base), Number(exponent) >> 1);
  return Number(exponent) % 2 === 1 ? multiplyLongs(root, base) : root;
}

const POWER: FunctionDefinition = {
  name: '^',
  arity: [2, 2],
  doc: { usage: 'a ^ b', summary: 'Raises to a power.' },
  implement: byRowType((args) => {
    const type = operandType(args);
    if (type === 'STRING') return refusingStrings('^');
    if (type === 'LONG') return { type, run: powerOfLongs };
    return { type, argTypes: [type], inline: (a, b) => `Math.pow(${a}, ${b})` };
  }),
};

export const ARITHMETIC: readonly FunctionDefinition[] = [
  ...OPERATORS.map(
    (operator): FunctionDefinition => ({
      name: operator.symbol,
      arity: [2, 2],
      doc: { usage: `a ${operator.symbol} b`, summary: operator.summary },
      implement: byRowType((args) => implement(operator, args)),
    }),
  ),
  POWER,
  NEGATE,
];

/** Functions of the 64 bits of a long. A double is cut to a long first. */
import { invalidInput } from '../../base/errors.js';
import { doubleToLong, subtractLongs, toLong } from '../../base/long.js';
import type { Long } from '../../base/types.js';
import { coverRanges } from '../../segment/vector.js';
import type { FunctionDefinition } from '../definition.js';
import { INT_RANGE } from './define.js';
import { bitsOf, doubleOfBits } from './floating-point.js';
import { numericFunction } from './numeric.js';

/** Java shifts by the low six bits of the distance. */
const SHIFT_MASK = 63n;

const OPERATORS = {
  '&': (a: bigint, b: bigint) => a & b,
  '|': (a: bigint, b: bigint) => a | b,
  '^': (a: bigint, b: bigint) => a ^ b,
  '<<': (a: bigint, b: bigint) => a << (b & SHIFT_MASK),
  '>>': (a: bigint, b: bigint) => a >> (b & SHIFT_MASK),
};
export type BitwiseOperator = keyof typeof OPERATORS;

export function combineBits(operator: BitwiseOperator): (a: Long, b: Long) => Long {
  const combine = OPERATORS[operator];
  return (a, b) => toLong(combine(BigInt(a), BigInt(b)));
}

/** Except for a shift, JavaScript's operator gives the same result when both sides fit in 32 bits. */
function ofTwo(name: string, summary: string, operator: BitwiseOperator) {
  const isShift = operator === '<<' || operator === '>>';
  return numericFunction(`${name}(x, y)`, summary, 'LONG', (_, args) => {
    const signature = { type: 'LONG', argTypes: ['LONG'] } as const;
    const range = coverRanges(args.map((arg) => arg.range));
    if (isShift || !range || range.min < INT_RANGE.min || range.max > INT_RANGE.max) {
      return { ...signature, run: combineBits(operator) };
    }
    const setBits = { min: 0, max: 2 ** (32 - Math.clz32(range.max)) - 1 };
    return { ...signature, range: range.min < 0 ? INT_RANGE : setBits, inline: (a, b) => `${a} ${operator} ${b}` };
  });
}

function ofOne(name: string, summary: string, result: 'LONG' | 'DOUBLE', compute: (bits: Long) => Long) {
  const cut = (value: number) => {
    if (Math.abs(value) > 2 ** 63) throw invalidInput(name, `${value} is out of the range of a long`);
    return compute(doubleToLong(value));
  };
  return numericFunction(`${name}(x)`, summary, result, (type) => ({
    type: result,
    run: type === 'LONG' ? compute : cut,
  }));
}

export const BITWISE: readonly FunctionDefinition[] = [
  ofTwo('bitwiseAnd', 'The bits that both have.', '&'),
  ofTwo('bitwiseOr', 'The bits that either has.', '|'),
  ofTwo('bitwiseXor', 'The bits that just one has.', '^'),
  ofTwo('bitwiseShiftLeft', '`x` shifted left by `y` bits.', '<<'),
  ofTwo('bitwiseShiftRight', '`x` shifted right by `y` bits, keeping its sign.', '>>'),
  ofOne('bitwiseComplement', 'Every bit flipped.', 'LONG', (bits) => subtractLongs(-1, bits)),
  ofOne('bitwiseConvertLongBitsToDouble', 'The double that has these bits.', 'DOUBLE', doubleOfBits),
  numericFunction('bitwiseConvertDoubleToLongBits(x)', 'The bits of a double, as a long.', 'LONG', () => ({
    type: 'LONG',
    argTypes: ['DOUBLE'],
    run: bitsOf,
  })),
];

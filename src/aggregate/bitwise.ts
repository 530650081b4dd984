/** Folds longs with one of the expression language's bitwise functions. */
import type { Long } from '../base/types.js';
import { type BitwiseOperator, combineBits } from '../expression/functions/bitwise.js';
import type { ReducerDefinition } from './fold.js';

/** Druid starts each of them from 0, and so its AND of any values is 0. */
export const BITWISE_REDUCER: ReducerDefinition<BitwiseOperator, Long | null> = {
  name: 'bitwise',
  implement: (operator) => {
    const combine = combineBits(operator);
    const merge = (bits: Long | null, other: Long | null) => (other === null ? bits : combine(bits ?? 0, other));
    return { type: 'LONG', create: () => null, merge, adder: () => merge };
  },
};

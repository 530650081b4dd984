/** Holds the accumulators of an `expression` aggregator, whose steps the loop itself computes. */
import { invalidInput } from '../base/errors.js';
import { isComplex, type Value } from '../base/types.js';
import { ACCUMULATORS_TYPE } from '../expression/functions/aggregation/accumulator.js';
import type { ReducerDefinition } from './fold.js';

/** As Druid counts it: a byte that tells null, and then a number, or a length and the contents. */
export function sizeInBytes(value: Value): number {
  if (value === null) return 1;
  if (typeof value === 'string') return 5 + Buffer.byteLength(value);
  return Array.isArray(value) ? value.reduce((size: number, element) => size + sizeInBytes(element), 5) : 9;
}

function checkSize(value: Value, maxSizeBytes: number): void {
  const size = sizeInBytes(value);
  if (size <= maxSizeBytes) return;
  const problem = `Exceeded memory usage: the accumulator takes ${size} bytes, and the most is ${maxSizeBytes}`;
  throw invalidInput('maxSizeBytes', `${problem}; raise it`);
}

/** The state has one accumulator, which each input replaces, and one for each segment once states are merged. */
export const EXPRESSION_REDUCER: ReducerDefinition<number, Value[]> = {
  name: 'expression',
  implement: (maxSizeBytes) => ({
    type: ACCUMULATORS_TYPE,
    isPerSegment: true,
    create: () => [],
    merge: (accumulators, others) => {
      for (const other of others) accumulators.push(other);
      return accumulators;
    },
    adder: ([{ type }]) => {
      const canGrow = !isComplex(type);
      return (accumulators, value: Value) => {
        if (canGrow) checkSize(value, maxSizeBytes);
        accumulators[0] = value;
        return accumulators;
      };
    },
  }),
};

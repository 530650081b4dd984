/** Runs the `fold` of an `expression` aggregator. Its first input is that function, and the rest are its arguments. */
import { invalidInput } from '../base/errors.js';
import { type ColumnType, isComplex, type Value } from '../base/types.js';
import { ACCUMULATORS_TYPE, type ValueFunction } from '../expression/functions/aggregation/accumulator.js';
import type { ReducerDefinition } from './fold.js';

interface Accumulation {
  readonly initial: Value;
  readonly type: ColumnType;
  readonly skipsNullInputs: boolean;
  readonly maxSizeBytes: number;
}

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

/** The state is empty until a row has been added, and has an accumulator for each segment once they are merged. */
export const EXPRESSION_REDUCER: ReducerDefinition<Accumulation, Value[]> = {
  name: 'expression',
  implement: ({ initial, type, skipsNullInputs, maxSizeBytes }) => ({
    type: ACCUMULATORS_TYPE,
    isPerSegment: true,
    create: () => [],
    merge: (accumulators, others) => {
      for (const other of others) accumulators.push(other);
      return accumulators;
    },
    adder: () => {
      const canGrow = !isComplex(type);
      return (accumulators, step: ValueFunction, ...inputs: Value[]) => {
        if (skipsNullInputs && inputs.includes(null)) return accumulators;
        accumulators[0] = step(accumulators.length === 0 ? initial : accumulators[0], ...inputs);
        if (canGrow) checkSize(accumulators[0], maxSizeBytes);
        return accumulators;
      };
    },
  }),
};

/** A value that changes at given times, such as the number of the segment that a row is in. */
import { firstIndex } from '../../base/search.js';
import type { Long } from '../../base/types.js';
import type { FunctionDefinition } from '../definition.js';
import { call, type Expr, longLiteral } from '../expr.js';

/** `value` is a whole number from 0 up. It holds from `start` until the next step, and the first also before. */
export interface Step {
  readonly start: number;
  readonly value: number;
}

export const TIME_STEP: FunctionDefinition = {
  name: 'time_step',
  arity: [1, 1],
  implement: (_, steps: readonly Step[]) => ({
    type: 'LONG',
    argTypes: ['LONG'],
    range: { min: 0, max: steps.reduce((max, { value }) => Math.max(max, value), 0) },
    run: (millis: Long) => steps[firstIndex(1, steps.length, (index) => steps[index].start > millis) - 1].value,
  }),
};

/** `steps` must be in time order, and at least one. */
export function timeStep(time: Expr, steps: readonly Step[]): Expr {
  const isConstant = steps.every(({ value }) => value === steps[0].value);
  return isConstant ? longLiteral(steps[0].value) : call(TIME_STEP.name, [time], steps);
}

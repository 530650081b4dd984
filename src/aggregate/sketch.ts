/** What the aggregators of sketches share. */
import * as v from 'valibot';
import { converted, flag, integer } from '../base/schema.js';
import { isArray, isComplex, type Value } from '../base/types.js';
import type { Argument } from '../expression/definition.js';
import { checkStandardDeviations } from '../sketch/bounds.js';

/** A pipe step that keeps a value if `check` throws nothing, so that a mistake is reported at its field. */
export function checkedBy<T>(check: (value: T) => unknown) {
  return converted((value: T) => {
    check(value);
    return value;
  });
}

export const standardDeviations = v.pipe(integer(), checkedBy(checkStandardDeviations));
export const shouldFinalize = v.nullish(flag, true);
export const round = v.nullish(flag, false);

/** The adder for an input of numbers, of arrays of numbers, or of sketches among which a number may stand. */
export function adderFor<Sketch extends Value>(
  { type }: Argument,
  add: (sketch: Sketch, value: number) => Sketch,
  merge: (sketch: Sketch, other: Sketch) => Sketch,
): (sketch: Sketch, input: never) => Sketch {
  if (isArray(type)) return (sketch, values: number[]) => values.reduce(add, sketch);
  if (!isComplex(type)) return add;
  return (sketch, input: Sketch | number) => (typeof input === 'number' ? add(sketch, input) : merge(sketch, input));
}

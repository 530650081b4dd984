/** A post-aggregator, once its JSON has been checked: an expression of a result row's fields. */
import * as v from 'valibot';
import { text } from '../base/schema.js';
import type { Expr } from '../expression/expr.js';

/** The fields that a post-aggregator can read. Each method refuses a name that there is none of. */
export interface Fields {
  /** An aggregator's state, such as a sketch. */
  state(name: string): Expr;
  finalized(name: string): Expr;
}

export interface PostAggregator {
  readonly name?: string | null;
  /** Puts NaN and the infinities before every number when a query ranks by this value. */
  readonly isNumericFirst?: boolean;
  /** Whether a topN ranks null above every number. */
  readonly isNullGreatest?: boolean;
  lower(fields: Fields): Expr;
}

/** One that is nested in another needs no name. */
export const optionalName = v.nullish(text);

/** Stands for a nested post-aggregator in the inferred type of a spec, which cannot refer to itself. */
export interface Nested {
  readonly isNested: true;
}

/** The schema of a nested post-aggregator. */
export type Operand = v.GenericSchema<Nested, PostAggregator>;

/** The post-aggregator that computes something from another. */
export function derived(name: PostAggregator['name'], field: PostAggregator, compute: (value: Expr) => Expr) {
  return combined(name, [field], ([value]) => compute(value));
}

export function combined(
  name: PostAggregator['name'],
  operands: readonly PostAggregator[],
  compute: (values: Expr[]) => Expr,
): PostAggregator {
  return { name, lower: (fields) => compute(operands.map((operand) => operand.lower(fields))) };
}

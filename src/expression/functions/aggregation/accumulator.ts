/**
 * What the `expression` aggregator lowers to. Its `fold` is computed in the loop over the rows, with one accumulator
 * for each segment, and `combine` then runs over those as a lambda.
 */
import { converter } from '../../../base/cast.js';
import { arrayOf, type ColumnType, JSON_TYPE, type Value } from '../../../base/types.js';
import { type FunctionDefinition, MANY, type MacroContext } from '../../definition.js';
import { call, type Expr, literal, substitute } from '../../expr.js';
import { coerce } from '../conversion.js';

/** An array of accumulators, which is never stored or shown. */
export const ACCUMULATORS_TYPE = 'COMPLEX<accumulators>';

export type ValueFunction = (...values: Value[]) => Value;

export const variable = (name: string): Expr => ({ kind: 'variable', name });
export const lambda = (parameters: readonly string[], body: Expr): Expr => ({ kind: 'lambda', parameters, body });

/** A multi-value string as one array, and any other value as it is. */
export const whole = (value: Expr): Expr => call('whole', [value]);

/** The constant whose value is `body` as a `ValueFunction`. Each parameter has the type of its example. */
export function functionOf(body: Expr, examples: ReadonlyMap<string, Expr>): Expr {
  return call('function_like', [...examples.values()], lambda([...examples.keys()], body));
}

export interface Step {
  readonly body: Expr;
  readonly accumulator: string;
  readonly fields: readonly string[];
  /** Those of the fields that `body` uses as arrays. */
  readonly arrayFields: readonly string[];
}

export interface Combination {
  /** Starts from the seed even when there is only one accumulator. */
  readonly isSeeded: boolean;
  readonly skipsNull: boolean;
  readonly isNullUnlessAggregated: boolean;
}

/** A multi-value string that is used as a single value is folded in value by value, and an empty one as a null. */
function nextAccumulator([initial, ...inputs]: readonly Expr[], { describe }: MacroContext, step: Step): Expr {
  const { accumulator, fields, arrayFields } = step;
  const inputOf = (field: string) => inputs[fields.indexOf(field)];
  const spread = fields.filter((field) => describe(inputOf(field)).isMultiValue && !arrayFields.includes(field));
  const body = substitute(step.body, (field) => (spread.includes(field) ? variable(field) : whole(inputOf(field))));
  const once = coerce(body, describe(initial).type);
  if (spread.length === 0) return once;
  const lists = spread.map((field) => call('nvl', [whole(inputOf(field)), literal('ARRAY<STRING>', [null])]));
  return call('cartesian_fold', [lambda([...spread, accumulator], once), ...lists, variable(accumulator)]);
}

function combiner(from: ColumnType, to: ColumnType, { isSeeded, skipsNull, isNullUnlessAggregated }: Combination) {
  const convert = converter(from, to);
  return (combine: ValueFunction, all: Value[], initial: Value, seed: Value): Value => {
    const accumulators = skipsNull ? all.filter((value) => value !== null) : all;
    if (accumulators.length === 0) return all.length > 0 || isNullUnlessAggregated ? null : convert(initial);
    const add = (total: Value, value: Value) => combine(total, value);
    return isSeeded ? accumulators.reduce(add, seed) : accumulators.reduce(add);
  };
}

export const ACCUMULATOR_FUNCTIONS: readonly FunctionDefinition[] = [
  {
    name: 'function_like',
    arity: [1, MANY],
    expand: (examples, { describe }, definition: Expr) => {
      const types = examples.map(describe).map(({ type, isMultiValue }) => (isMultiValue ? arrayOf(type) : type));
      return call('as_function', [definition, ...types.map((type) => literal(type, null))]);
    },
  },
  {
    // A constant of the JSON type is never copied to a worker, which a function could not be.
    name: 'as_function',
    arity: [2, MANY],
    lambdaParameters: (examples) => examples.map(({ type }) => type),
    implement: () => ({ type: JSON_TYPE, acceptsNull: true, run: (compute: ValueFunction) => compute }),
  },
  {
    name: 'whole',
    arity: [1, 1],
    takesArray: () => true,
    implement: ([{ type }]) => ({ type, isIdentity: true, emit: ([value]) => value }),
  },
  { name: 'next_accumulator', arity: [1, MANY], expand: nextAccumulator },
  {
    // The arguments are the lambda, the accumulators, their initial value, and the seed.
    name: 'combine_accumulators',
    arity: [4, 4],
    lambdaParameters: ([, initial, seed]) => [seed.type, initial.type],
    implement: ([, , initial, seed], combination: Combination) => ({
      type: seed.type,
      argTypes: [seed.type, undefined],
      acceptsNull: true,
      run: combiner(initial.type, seed.type, combination),
    }),
  },
];

/**
 * The few ways in which the engine folds rows into one value for each group. Every aggregator is some folds and an
 * expression of their results: a mean is a sum and a count. Each fold can also fold its own partial results.
 */
import type { ColumnType, NumericType, Value } from '../base/types.js';
import type { Argument } from '../expression/definition.js';
import type { Expr } from '../expression/expr.js';

/** Rows that fail `filter` are left out. */
export type Fold = { readonly filter?: Expr } & (
  | { readonly kind: 'count' }
  /** The distinct values that are not null. A multi-value string gives each of its values. Not for windows. */
  | { readonly kind: 'countDistinct'; readonly input: Expr }
  /** Skips nulls, and is null when there is nothing else. `input` is converted to `type`. */
  | { readonly kind: 'sum' | 'min' | 'max'; readonly type: NumericType; readonly input: Expr }
  /**
   * `input` at the row where `by` is least or greatest. Of tied rows, `first` takes the first and `last` the last,
   * unless `reversesTies`.
   */
  | { readonly kind: 'first' | 'last'; readonly input: Expr; readonly by: Expr; readonly reversesTies?: boolean }
  /**
   * In each segment, an accumulator starts as the constant `initial`, and each row replaces it with the result of `step`,
   * a lambda of the accumulator. The result lists the accumulators of the segments that had a row. Not for windows.
   */
  | { readonly kind: 'accumulate'; readonly initial: Expr; readonly step: Expr; readonly maxSizeBytes: number }
  /** Runs the reducer of that name. `options` is plain data. With `mergesStates`, the one input is a state. */
  | {
      readonly kind: 'reduce';
      readonly reducer: string;
      readonly inputs: readonly Expr[];
      readonly options?: unknown;
      readonly mergesStates?: boolean;
    }
);

export type FoldOf<Kind extends Fold['kind']> = Fold & { kind: Kind };

/** The same fold with each of its expressions replaced. */
export function mapFold(fold: Fold, map: (expr: Expr) => Expr): Fold {
  const filter = fold.filter && map(fold.filter);
  switch (fold.kind) {
    case 'count':
      return { ...fold, filter };
    case 'accumulate':
      return { ...fold, filter, step: map(fold.step) };
    case 'reduce':
      return { ...fold, filter, inputs: fold.inputs.map(map) };
    case 'first':
    case 'last':
      return { ...fold, filter, input: map(fold.input), by: map(fold.by) };
    default:
      return { ...fold, filter, input: map(fold.input) };
  }
}

/** The same fold for rows that are read from the last to the first. */
export function backwards(fold: Fold): Fold {
  return fold.kind === 'first' || fold.kind === 'last' ? { ...fold, reversesTies: true } : fold;
}

/** A fold whose state is a JavaScript value, such as a sketch. States are plain data, so a worker can return them. */
export interface Reducer<State extends Value = Value> {
  /** The type of the state. */
  readonly type: ColumnType;
  /** The result depends on where the rows are split, so they are split where Druid splits them: between segments. */
  readonly isPerSegment?: boolean;
  /** It has one input, and the rows where that is null are left out. */
  readonly skipsNull?: boolean;
  create(): State;
  /** For one that `skipsNull`, and to which neither order nor repeats matter: the state for these numbers, none NaN. */
  ofSet?(numbers: Float64Array): State;
  /** It may change `state`, and must not change or keep what `other` holds. */
  merge(state: State, other: State): State;
  /**
   * The function that adds one row's inputs, nulls included, under the same rules as `merge`. A multi-value input
   * arrives as an array or null.
   */
  adder(inputs: readonly Argument[]): (state: State, ...inputs: never[]) => State;
}

export interface ReducerDefinition<Options, State extends Value> {
  readonly name: string;
  /** Runs once for each table, and again on each worker. */
  implement(options: Options): Reducer<State>;
}

export function reduction<Options, State extends Value>(
  { name }: ReducerDefinition<Options, State>,
  inputs: readonly Expr[],
  options: Options,
): Fold {
  return { kind: 'reduce', reducer: name, inputs, options };
}

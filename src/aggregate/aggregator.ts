/** An aggregator, once its JSON has been checked. Queries and rollup both use this form. */
import type { JsonObject } from '../base/json.js';
import type { ColumnType } from '../base/types.js';
import type { Expr } from '../expression/expr.js';
import type { Fold } from './fold.js';

export interface Aggregator {
  readonly name: string;
  /** The type of `state`, and so of the column that rollup stores. */
  readonly type: ColumnType;
  /** The column that it reads, and the type that rollup reads that field of the input as, unless any type will do. */
  readonly field?: { readonly name: string; readonly type?: ColumnType };
  readonly folds: readonly Fold[];
  /** Replaces `folds` at ingestion, for an aggregator that makes sketches there and only merges them in a query. */
  readonly rollupFolds?: readonly Fold[];
  /** A metric keeps the folds of a query here, for input that holds stored sketches. */
  readonly mergeFolds?: readonly Fold[];
  /** What a post-aggregator reads, from the results of the folds. A subtotal gives the columns that it groups by. */
  state(results: readonly Expr[], subtotalColumns?: readonly string[]): Expr;
  /** What rollup stores, where that is not just the state. */
  stored?(state: Expr): Expr;
  /** What a query reports, such as the estimate of a sketch. */
  finalize(state: Expr): Expr;
  /** A query ranks by the state, since finalizing may change the order. */
  readonly ranksByState?: boolean;
  /** The function that compares two states, in place of their natural order. */
  comparator?(state: Expr): Expr;
  /** The JSON of the aggregator that adds up the stored column: a `count` is combined by a `longSum`. */
  readonly combining: JsonObject;
}

export const unchanged = (state: Expr): Expr => state;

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
  /** What rollup stores and a post-aggregator reads, from the results of the folds. */
  state(results: readonly Expr[], groupedColumns: readonly string[]): Expr;
  /** What a query reports, such as the estimate of a sketch. */
  finalize(state: Expr): Expr;
  /** The JSON of the aggregator that adds up the stored column: a `count` is combined by a `longSum`. */
  readonly combining: JsonObject;
}

export const unchanged = (state: Expr): Expr => state;

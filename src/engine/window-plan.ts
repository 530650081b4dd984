/** What a window node computes. */
import type { Fold } from '../aggregate/fold.js';
import type { Expr } from '../expression/expr.js';

/**
 * The rows around the current one, within its partition. The bounds are inclusive distances, negative before the
 * current row, and infinite when unbounded. Under `peers` they count groups of rows that tie in the window's order.
 */
export interface Frame {
  readonly unit: 'rows' | 'peers';
  readonly start: number;
  readonly end: number;
}

export type Ranking =
  | { readonly kind: 'rowNumber' | 'rank' | 'denseRank' | 'percentRank' | 'cumeDist' }
  | { readonly kind: 'ntile'; readonly buckets: number };

export type WindowFunction =
  | Ranking
  /** `input` at the row this many rows later, or null beyond the partition. */
  | { readonly kind: 'offset'; readonly input: Expr; readonly distance: number }
  | { readonly kind: 'firstValue' | 'lastValue'; readonly input: Expr; readonly frame: Frame }
  | { readonly kind: 'fold'; readonly fold: Fold; readonly frame: Frame };

export interface NamedWindowFunction {
  readonly name: string;
  readonly function: WindowFunction;
}

/**
 * The one plan. Every query, and the rollup of every load, lowers to these nodes. A topN, for example, is:
 *
 *   limit(10) <- sort(edits descending, page) <- aggregate(by page; edits = sum(count)) <- filter <- scan
 */
import type { Fold } from '../aggregate/fold.js';
import type { PortabilityWarning } from '../base/warnings.js';
import type { Expr } from '../expression/expr.js';
import type { StringOrder } from '../expression/string-order.js';
import type { Pack } from '../segment/pack.js';
import type { Table } from '../segment/table.js';
import type { Slice } from '../store/timeline.js';
import type { NamedWindowFunction } from './window-plan.js';

export interface NamedExpr {
  readonly name: string;
  readonly expr: Expr;
}

export interface NamedFold {
  readonly name: string;
  readonly fold: Fold;
}

export interface SortKey {
  readonly expr: Expr;
  readonly descending?: boolean;
  /** Without this, null comes first in ascending order, and last in descending order. */
  readonly nullsLast?: boolean;
  /** Compares the values as text, in this order. Without it they are in their type's natural order. */
  readonly order?: StringOrder;
  /** A constant function of two values that are not null, which replaces any other order. */
  readonly comparator?: Expr;
}

export interface JoinKey {
  readonly left: Expr;
  readonly right: Expr;
  readonly matchesNull: boolean;
}

/** Rows from outside, such as a file's, that are read when they are first needed. */
export interface RowSource {
  readonly columns: readonly { readonly name: string }[];
  /** All the rows, in a scope that outlives the plan's execution. */
  read(): Promise<Table>;
}

export type Plan =
  /** Stored rows. Unless `inOrder`, the slices may be read in any order. */
  | {
      readonly kind: 'scan';
      readonly slices: readonly Slice[];
      readonly inOrder?: boolean;
      /** The packs of each list are read as one table. An aggregate sets this when it runs. */
      readonly joinedPacks?: readonly (readonly Pack[])[];
      /** The columns that they are joined for. */
      readonly grouped?: readonly string[];
    }
  /** Rows that are in memory already, in a scope that outlives the plan's execution. */
  | { readonly kind: 'table'; readonly table: Table }
  | { readonly kind: 'external'; readonly source: RowSource }
  | { readonly kind: 'filter'; readonly input: Plan; readonly condition: Expr }
  /** Computes columns from those of the input. With `keepsInput`, input columns of other names stay. */
  | {
      readonly kind: 'project';
      readonly input: Plan;
      readonly columns: readonly NamedExpr[];
      readonly keepsInput?: boolean;
    }
  /**
   * Repeats a row for each value of a multi-value string, and adds the value as a column. A row without values stays,
   * with null. `grouping` leaves arrays whole. Otherwise they are split too, and an empty one gives no row.
   * With `distinct`, a value that a multi-value string repeats gives only one row.
   */
  | {
      readonly kind: 'unnest';
      readonly input: Plan;
      readonly column: NamedExpr;
      readonly grouping?: boolean;
      /** Names one more column: the condition that the row had no values. */
      readonly emptiness?: string;
      readonly distinct?: boolean;
    }
  /** A row for each combination of keys, in no set order. With no keys there is exactly one row. */
  | {
      readonly kind: 'aggregate';
      readonly input: Plan;
      readonly keys: readonly NamedExpr[];
      readonly folds: readonly NamedFold[];
    }
  /** Tied rows keep their order or, with `reversesTies`, come in the opposite one. */
  | { readonly kind: 'sort'; readonly input: Plan; readonly keys: readonly SortKey[]; readonly reversesTies?: boolean }
  /**
   * Pairs each left row with the right rows that have equal keys, if it passes `leftCondition` and the pair passes
   * `pairCondition`. `keepsLeft` and `keepsRight` add the rows of that side that have no partner, with null for the other.
   */
  | {
      readonly kind: 'join';
      readonly left: Plan;
      readonly right: Plan;
      readonly keys: readonly JoinKey[];
      readonly leftCondition?: Expr;
      readonly pairCondition?: Expr;
      readonly keepsLeft: boolean;
      readonly keepsRight: boolean;
    }
  /** With `per`, the input is sorted by that expression first, and the limit applies to each of its values. */
  | {
      readonly kind: 'limit';
      readonly input: Plan;
      readonly count: number;
      readonly offset?: number;
      readonly per?: Expr;
    }
  /** Sorts the rows by partition and then by `orderBy`, and adds a column for each function. */
  | {
      readonly kind: 'window';
      readonly input: Plan;
      readonly partitionBy: readonly Expr[];
      readonly orderBy: readonly SortKey[];
      readonly functions: readonly NamedWindowFunction[];
      /** Nobody reads a row whose rank is beyond this, and no function looks past a row's peers. */
      readonly lastRank?: number;
    }
  /** Passes its input on, and warns if that has more than `mostRows` rows. */
  | {
      readonly kind: 'watch';
      readonly input: Plan;
      readonly mostRows: number;
      readonly warning: PortabilityWarning;
      readonly needsSeveralSegments?: boolean;
    }
  /** The rows of each input in turn. Columns are matched by name. */
  | { readonly kind: 'union'; readonly inputs: readonly Plan[] };

export type PlanOf<Kind extends Plan['kind']> = Extract<Plan, { kind: Kind }>;

export function filtered(input: Plan, condition: Expr | null | undefined): Plan {
  return condition ? { kind: 'filter', input, condition } : input;
}

/** Adds columns one after another, so that each can use those before it. */
export function extended(input: Plan, columns: readonly NamedExpr[]): Plan {
  return columns.reduce(
    (plan: Plan, added) => ({ kind: 'project', input: plan, columns: [added], keepsInput: true }),
    input,
  );
}

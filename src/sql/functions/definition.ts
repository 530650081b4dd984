/** What it takes to give a native function or aggregator its SQL form. */
import type { Fold } from '../../aggregate/fold.js';
import type { JsonObject } from '../../base/json.js';
import type { ColumnType, Value } from '../../base/types.js';
import type { Warn } from '../../base/warnings.js';
import type { Expr } from '../../expression/expr.js';
import type { Call } from '../syntax/tree.js';
import type { SqlType, Typed } from '../types.js';

/** What is the same throughout one statement. */
export interface Session {
  readonly zone: string;
  /** `CURRENT_TIMESTAMP`, in milliseconds. */
  readonly now: number;
  readonly useApproximateCountDistinct: boolean;
  /** The whole query context, for the rarer keys. */
  readonly context: JsonObject;
  readonly warn: Warn;
  /** The ids of the columns that Druid's planner replaces with their definitions, as it merges a query with its source. */
  readonly computedColumns: Set<string>;
  /** The value of an expression that reads no column, and otherwise nothing. */
  constantOf(expr: Expr): Value | undefined;
}

export interface SqlCall {
  readonly args: readonly Typed[];
  /** For what the arguments do not show, such as `DISTINCT` and `RETURNING`. */
  readonly node: Call;
  readonly session: Session;
  /**
   * The call is a whole condition of a WHERE, a HAVING or a FILTER, or an operand of AND, OR or NOT there. Druid plans
   * such a call as a native filter, which may compare differently from the expression. The binder adds `anyValue`.
   */
  readonly isFilter: boolean;
}

interface Routine {
  /** In upper case. */
  readonly name: string;
  readonly arity: readonly [least: number, most: number];
  /** For the reference and for INFORMATION_SCHEMA.ROUTINES. An operator has none. */
  readonly doc?: { readonly usage: string; readonly summary: string };
}

/** `bind` throws `invalidInput('', problem)` for arguments that do not fit, and the binder adds the name and the place. */
export interface SqlFunction extends Routine {
  bind(call: SqlCall): Typed;
}

/** An aggregate as rollup stores it, so that later queries can aggregate further. */
export interface StoredForm {
  readonly type: ColumnType;
  /** The JSON of the aggregator that adds up the stored column, without its names. */
  readonly combining: JsonObject;
  state(foldResults: readonly Expr[]): Expr;
}

export interface BoundAggregate {
  /** Absent for an aggregate such as AVG, which is computed from others. */
  readonly stored?: StoredForm;
  readonly folds: readonly Fold[];
  readonly type: SqlType;
  /** The aggregate's value, from the results of its folds. */
  result(foldResults: readonly Expr[]): Expr;
}

export interface AggregateCall extends SqlCall {
  /** The `__time` column of the rows, if they have one. */
  timeColumn(): Typed | undefined;
}

/** The binder applies `FILTER`. Unless `takesDistinct`, `DISTINCT` needs `useApproximateCountDistinct` to be off. */
export interface SqlAggregate extends Routine {
  readonly takesDistinct?: boolean;
  bind(call: AggregateCall): BoundAggregate;
}

/**
 * What flows between operators: a table, and the work on it that has been put off. Scans, filters and projections only
 * add to a view, so the operator that needs the rows does all of it in one loop.
 */
import type { Scope } from '../base/memory.js';
import { TIME_COLUMN } from '../base/types.js';
import { bindCondition } from '../expression/bind.js';
import type { Bound } from '../expression/bound.js';
import { column, columnsOf, conjunctsOf, type Expr, NULL, substitute } from '../expression/expr.js';
import { type Table, takeRows } from '../segment/table.js';
import type { Execution } from './execution.js';
import type { NamedExpr } from './plan.js';
import { rowsIn, type Span, wholeOf } from './spans.js';

export interface View {
  readonly table: Table;
  /** In output order. No two overlap. */
  readonly spans: readonly Span[];
  /** Each span is part of one segment, and so in order of the table's time column. */
  readonly isTimeSorted: boolean;
  /** Over the table's columns. A row must pass all of them. */
  readonly conditions: readonly Expr[];
  /** The view's own columns, over the table's. */
  readonly outputs: ReadonlyMap<string, Expr>;
}

/**
 * One piece of an operator's output, such as the rows in one pack. Parts are opened in order and once each, and what
 * a part allocates lives in the scope that it is opened with. So only one part at a time needs to fit in memory.
 */
export type Part = (execution: Execution) => Promise<View>;

export function viewOf(table: Table): View {
  const outputs = new Map([...table.columns.keys()].map((name) => [name, column(name)]));
  return { table, spans: wholeOf(table.rowCount), isTimeSorted: false, conditions: [], outputs };
}

/** Rewrites an expression of the view's columns as one of its table's. */
export function resolve(view: View, expr: Expr): Expr {
  return substitute(expr, (name) => view.outputs.get(name) ?? NULL);
}

export function filterView(view: View, condition: Expr): View {
  return { ...view, conditions: [...view.conditions, ...conjunctsOf(resolve(view, condition))] };
}

/** A view without conditions takes shorter ways through most operators. */
export function withoutTautologies(view: View, { lookups }: Execution): View {
  const isAlwaysTrue = (condition: Expr) =>
    columnsOf(condition).size === 0 && Number(bindCondition(condition, view.table, lookups).constant) > 0;
  return { ...view, conditions: view.conditions.filter((condition) => !isAlwaysTrue(condition)) };
}

export function projectView(view: View, columns: readonly NamedExpr[], keepsInput = false): View {
  const outputs = new Map(keepsInput ? view.outputs : []);
  for (const { name, expr } of columns) outputs.set(name, resolve(view, expr));
  return { ...view, outputs };
}

/** The same columns over the given rows of the table, which have passed the conditions. */
export function withRows(view: View, rows: Int32Array, scope: Scope): View {
  const table = takeRows(view.table, rows, scope);
  return { table, spans: wholeOf(rows.length), isTimeSorted: false, conditions: [], outputs: view.outputs };
}

/** Whether the view's rows are exactly its table's, in the same order. */
export function isWhole({ table, spans, conditions }: View): boolean {
  const isInOrder = spans.every((span, index) => index === 0 || span.from === spans[index - 1].to);
  return conditions.length === 0 && isInOrder && rowsIn(spans) === table.rowCount;
}

/** Whether each span is in order of this value. */
export function isSortedTime(view: View, bound: Bound): boolean {
  return view.isTimeSorted && bound.kind === 'column' && bound.name === TIME_COLUMN;
}

/** A name for a column that an operator adds to a table. */
export function unusedName(table: Table, hint: string): string {
  let name = hint;
  while (table.columns.has(name)) name += "'";
  return name;
}

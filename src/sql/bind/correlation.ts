/**
 * A correlated subquery is run once, not once for each outer row. Its domain is a table of the distinct outer values
 * that it refers to. Inside the subquery the domain is joined to the FROM clause and its columns are carried along, as
 * extra keys of each grouping. The result is then joined back to the outer rows on those columns.
 */
import { isDeepStrictEqual } from 'node:util';
import { fillAscending } from '../../base/collections.js';
import type { NamedExpr, Plan } from '../../engine/plan.js';
import { call, column, type Expr } from '../../expression/expr.js';
import { narrowNumbers } from '../../segment/build-vector.js';
import { lazyColumn, withColumns } from '../../segment/table.js';
import type { Typed } from '../types.js';
import { joined, type Relation } from './relation.js';
import type { Scope } from './scope.js';
import type { StatementContext } from './statement.js';

/** Puts an expression of a SELECT's input in terms of the rows at hand, which may be its groups. */
export type Rewrite = (expr: Expr) => Expr;

export const unchanged: Rewrite = (expr) => expr;

export class Correlation {
  /** Until the outer rows are known, the subquery is only bound for its names and types. */
  domain: Plan = { kind: 'union', inputs: [] };
  /** The columns of the domain that stand for outer values. */
  private readonly references: NamedExpr[] = [];
  /** The column that numbers the rows of the domain. */
  private readonly rowId: string;

  constructor(
    private readonly outer: Scope,
    private readonly statement: StatementContext,
  ) {
    this.rowId = statement.newId('outer row');
  }

  /** Known once the subquery has been bound. */
  get isEmpty(): boolean {
    return this.references.length === 0;
  }

  get row(): Expr {
    return column(this.rowId);
  }

  /** The columns of the domain. */
  get ids(): string[] {
    return [this.rowId, ...this.references.map(({ name }) => name)];
  }

  find(path: readonly string[]): Typed | undefined {
    const found = this.outer.find(path);
    if (!found) return undefined;
    const known = this.references.find(({ expr }) => isDeepStrictEqual(expr, found.expr));
    const name = known?.name ?? this.statement.newId(path.join('.'));
    if (!known) this.references.push({ name, expr: found.expr });
    return { expr: column(name), type: found.type };
  }

  /** Each outer value, under the name of its column in the domain. */
  outerValues(rewrite = unchanged): NamedExpr[] {
    return this.references.map(({ name, expr }) => ({ name, expr: rewrite(expr) }));
  }

  /** The conditions that a row of the subquery belongs to an outer row. */
  matches(): Expr[] {
    return this.references.map(({ name, expr }) => isSameValue(expr, column(name)));
  }

  async findDomain(outerRows: Plan, rewrite = unchanged): Promise<void> {
    if (this.isEmpty) return;
    const { statement } = this;
    const keys = this.outerValues(rewrite);
    const values = await statement.run({ kind: 'aggregate', input: outerRows, keys, folds: [] }, this.ids);
    const numbers = fillAscending(new Int32Array(values.rowCount));
    const rowIds = lazyColumn(() => narrowNumbers('LONG', numbers, undefined, statement.execution.scope));
    this.domain = { kind: 'table', table: withColumns(values, [[this.rowId, rowIds]]) };
  }
}

export function isSameValue(a: Expr, b: Expr): Expr {
  return call('notdistinctfrom', [a, b]);
}

/** The rows, with the domain's columns if what was bound in `scope` reads them. */
export function withDomainFor(scope: Scope, rows: Relation, correlation: Correlation | undefined): Relation {
  if (!correlation || !scope.reachesOut || rows.carriesDomain) return rows;
  return { ...rows, plan: joined(rows.plan, correlation.domain), carriesDomain: true };
}

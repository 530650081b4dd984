/**
 * A correlated subquery is run once, not once for each outer row. Its domain is a table of the distinct outer values
 * that it refers to. Inside the subquery the domain is joined to the FROM clause and its columns are carried along, as
 * extra keys of each grouping. The result is then joined back to the outer rows on those columns.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Plan } from '../../engine/plan.js';
import { column, type Expr } from '../../expression/expr.js';
import type { Typed } from '../types.js';
import type { StatementContext } from './statement.js';

export class Correlation {
  /** The outer columns that the subquery reads, and the column of the domain that stands for each. */
  readonly references: { readonly outer: Typed; readonly id: string }[] = [];
  /** The column that numbers the rows of the domain. */
  readonly rowId: string;
  /** Until the outer rows are known, the subquery is only bound for its names and types. */
  domain: Plan = { kind: 'union', inputs: [] };

  constructor(
    private readonly findOuter: (path: readonly string[]) => Typed | undefined,
    private readonly statement: StatementContext,
  ) {
    this.rowId = statement.newId('outer row');
  }

  get row(): Expr {
    return column(this.rowId);
  }

  get ids(): string[] {
    return [this.rowId, ...this.references.map(({ id }) => id)];
  }

  find(path: readonly string[]): Typed | undefined {
    const outer = this.findOuter(path);
    if (!outer) return undefined;
    let reference = this.references.find((known) => isDeepStrictEqual(known.outer, outer));
    if (!reference) {
      reference = { outer, id: this.statement.newId(path.join('.')) };
      this.references.push(reference);
    }
    return { expr: column(reference.id), type: outer.type };
  }
}

/** Every pair of rows. The optimizer turns the equalities above it into keys. */
export function joined(left: Plan, right: Plan, pairCondition?: Expr, keepsLeft = false, keepsRight = false): Plan {
  return { kind: 'join', left, right, keys: [], pairCondition, keepsLeft, keepsRight };
}

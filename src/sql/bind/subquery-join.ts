/** Computes a subquery that depends on the outer row, by joining summaries of its rows to the outer rows. */
import type { Fold } from '../../aggregate/fold.js';
import { notSupported } from '../../base/errors.js';
import { extended, filtered, type NamedExpr, type NamedFold, type Plan } from '../../engine/plan.js';
import {
  and,
  call,
  choose,
  column,
  type Expr,
  FALSE,
  isNull,
  longLiteral,
  not,
  or,
  TRUE,
} from '../../expression/expr.js';
import { UNKNOWN } from '../../expression/filter/outcomes.js';
import { castTo, commonSqlType } from '../cast.js';
import type { Typed } from '../types.js';
import { isSameValue } from './correlation.js';
import type { SubqueryNode } from './expression.js';
import { joined, type Relation, referenceTo, whole } from './relation.js';
import type { StatementContext } from './statement.js';

/** An expression of the outer rows, and one of the rows that are matched with them. */
interface Pair {
  readonly outer: Expr;
  readonly inner: Expr;
}

const isEqual = ({ outer, inner }: Pair) => call('==', [outer, inner]);
const isSame = ({ outer, inner }: Pair) => isSameValue(outer, inner);
const hasNull = (exprs: readonly Expr[]) => or(exprs.map(isNull));

export class SubqueryJoin {
  /** The outer rows, with the summaries that have been joined so far. */
  private plan: Plan;
  /** Each outer value that the subquery refers to, and its column in the subquery's rows. */
  private readonly references: readonly Pair[];

  constructor(
    private readonly outerRows: Plan,
    private readonly inner: Relation,
    outerValues: readonly NamedExpr[],
    private readonly statement: StatementContext,
  ) {
    this.plan = outerRows;
    this.references = outerValues.map(({ name, expr }) => ({ outer: expr, inner: column(name) }));
  }

  /** The outer rows, with the subquery's value as the column `id`. */
  addColumn(id: string, node: SubqueryNode, tested: readonly Typed[], tellsUnknown: boolean): Plan {
    if (node.kind === 'inQuery' && node.operator) throw notSupported('A correlated subquery after ANY or ALL');
    const computations = {
      exists: () => this.hasRows(this.inner.plan, this.references),
      scalarQuery: () => this.onlyValue(),
      inQuery: () => this.membership(tested, tellsUnknown),
    };
    const expr = computations[node.kind]();
    return extended(this.plan, [{ name: id, expr }]);
  }

  private onlyValue(): Expr {
    const value: Fold = { kind: 'first', input: column(this.inner.columns[0].id), by: longLiteral(0) };
    return call('only_value', this.summarize(this.inner.plan, this.references, [value, { kind: 'count' }]));
  }

  private membership(tested: readonly Typed[], tellsUnknown: boolean): Expr {
    const { session } = this.statement;
    const pairs = tested.map((value, index): Pair => {
      const candidate = referenceTo(this.inner.columns[index]);
      const type = commonSqlType([value.type, candidate.type]);
      const [outer, inner] = [value, candidate].map((side) => whole(castTo(side, type, session).expr));
      return { outer, inner };
    });
    const complete = filtered(this.inner.plan, not(hasNull(pairs.map(({ inner }) => inner))));
    const isMember = this.hasRows(complete, [...this.references, ...pairs]);
    if (!tellsUnknown) return isMember;
    const mayBeMember = pairs.length === 1 ? this.valueMayMatch(pairs[0]) : this.rowMayMatch(pairs);
    return choose(isMember, TRUE, choose(mayBeMember, UNKNOWN, FALSE));
  }

  /** Null may be any value. */
  private valueMayMatch({ outer, inner }: Pair): Expr {
    const counts: Fold[] = [{ kind: 'count' }, { kind: 'count', filter: isNull(inner) }];
    const [rows, nulls] = this.summarize(this.inner.plan, this.references, counts);
    return choose(isNull(outer), rows, nulls);
  }

  /** Two rows may be equal unless they differ where neither is null. No key finds those, so few are compared. */
  private rowMayMatch(pairs: readonly Pair[]): Expr {
    const all = [...this.references, ...pairs];
    const keys = all.map(({ outer }) => ({ name: this.statement.newId('tested'), expr: outer }));
    const distinct: Plan = { kind: 'aggregate', input: this.outerRows, keys, folds: [] };
    const compared = all.map(({ inner }, index) => ({ outer: column(keys[index].name), inner }));
    const tested = compared.slice(this.references.length);
    const pairCondition = and([
      ...compared.slice(0, this.references.length).map(isSame),
      ...tested.map((pair) => or([isEqual(pair), hasNull([pair.outer, pair.inner])])),
    ]);
    const inputs = (['outer', 'inner'] as const).map((side) =>
      filtered(joined(distinct, this.inner.plan, { pairCondition }), hasNull(tested.map((pair) => pair[side]))),
    );
    const backToOuter = keys.map(({ name, expr }) => ({ outer: expr, inner: column(name) }));
    return this.hasRows({ kind: 'union', inputs }, backToOuter);
  }

  private hasRows(rows: Plan, pairs: readonly Pair[]): Expr {
    const [count] = this.summarize(rows, pairs, [{ kind: 'count' }]);
    return choose(count, TRUE, FALSE);
  }

  /** For each outer row, the folds of the `rows` that have the same values. They are null if there are none. */
  private summarize(rows: Plan, pairs: readonly Pair[], folds: readonly Fold[]): Expr[] {
    const { statement } = this;
    const keys = pairs.map(({ inner }) => ({ name: statement.newId('key'), expr: inner }));
    const named = folds.map((fold): NamedFold => ({ name: statement.newId(fold.kind), fold }));
    const pairCondition = and(pairs.map(({ outer }, index) => isSameValue(outer, column(keys[index].name))));
    const summary: Plan = { kind: 'aggregate', input: rows, keys, folds: named };
    this.plan = joined(this.plan, summary, { pairCondition, keepsLeft: true });
    return named.map(({ name }) => column(name));
  }
}

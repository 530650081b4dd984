/** Subqueries inside expressions. One that stands alone is run while planning, and a correlated one becomes a join. */
import { converter } from '../../base/cast.js';
import { fillAscending } from '../../base/collections.js';
import { invalidInput } from '../../base/errors.js';
import { collect } from '../../engine/execute.js';
import { optimize } from '../../engine/optimize/index.js';
import { extended, type NamedExpr, type NamedFold, type Plan } from '../../engine/plan.js';
import {
  and,
  call,
  choose,
  column,
  type Expr,
  FALSE,
  isNull,
  literal,
  longLiteral,
  not,
  or,
  TRUE,
} from '../../expression/expr.js';
import { UNKNOWN } from '../../expression/filter/outcomes.js';
import { inSet } from '../../expression/functions/matching.js';
import { severalRows } from '../../expression/functions/only-value.js';
import { narrowNumbers } from '../../segment/build-vector.js';
import { lazyColumn, type Table, vectorNamed, withColumns } from '../../segment/table.js';
import { valueAt, valuesOf } from '../../segment/vector.js';
import { castTo, commonSqlType } from '../cast.js';
import type { Node } from '../syntax/tree.js';
import { nativeTypeOf, type Typed } from '../types.js';
import { Correlation, joined } from './correlation.js';
import type { ExpressionBinder, SubqueryNode } from './expression.js';
import { type Relation, referenceTo, type Scope, type Surroundings, whole } from './relation.js';
import type { Answer } from './statement.js';
import { nodesIn } from './walk.js';

/** Adds the column that stands for a subquery. `rewrite` puts an outer expression in terms of the plan's columns. */
export interface PendingSubquery {
  attach(plan: Plan, rewrite: (expr: Expr) => Expr): Promise<Plan>;
}

interface Probed {
  readonly correlation: Correlation;
  readonly columns: Relation['columns'];
}

const MOST_PORTABLE_ROWS = 100_000;

export class Subqueries {
  private readonly probed = new Map<SubqueryNode, Probed>();

  constructor(
    private readonly scope: Scope,
    private readonly surroundings: Surroundings,
  ) {}

  /** Does the part that has to wait for other queries, so that binding an expression does not. */
  async prepare(roots: readonly (Node | undefined)[]): Promise<void> {
    const { statement, bindQuery, isProbe } = this.surroundings;
    for (const node of nodesIn(roots)) {
      if (!('query' in node) || this.probed.has(node)) continue;
      const correlation = new Correlation((path) => this.scope.find(path), statement);
      const { columns } = await bindQuery(node.query, { ...this.surroundings, correlation, isProbe: true });
      this.probed.set(node, { correlation, columns });
      const isConstant = correlation.references.length === 0 && !(node.kind === 'inQuery' && node.value.kind === 'row');
      if (isConstant && !isProbe && !statement.answers.has(node.query))
        statement.answers.set(node.query, await this.answer(node));
    }
  }

  /** Binds the subqueries of one clause, and adds the correlated ones to `pending`. */
  binderInto(pending: PendingSubquery[]) {
    return (node: SubqueryNode, binder: ExpressionBinder) => this.bind(node, binder, pending);
  }

  private bind(node: SubqueryNode, binder: ExpressionBinder, pending: PendingSubquery[]): Typed {
    const { statement } = this.surroundings;
    const { correlation, columns } = this.probed.get(node) as Probed;
    const tested = node.kind === 'inQuery' ? (node.value.kind === 'row' ? node.value.values : [node.value]) : [];
    const expected = Math.max(1, tested.length);
    if (node.kind !== 'exists' && columns.length !== expected) {
      throw invalidInput('', `This subquery must return ${expected} column(s), but it returns ${columns.length}`);
    }
    const values = tested.map((value) => binder.value(value));
    const type = node.kind === 'scalarQuery' ? columns[0].type : 'BOOLEAN';
    const answer = statement.answers.get(node.query);
    if (answer) return { type, expr: this.constantOf(node, answer, values[0]) };
    const id = statement.newId('subquery');
    const attach: PendingSubquery['attach'] = async (plan, rewrite) => {
      if (this.surroundings.isProbe) return plan;
      const outer = values.map((value) => ({ ...value, expr: rewrite(value.expr) }));
      return this.join(plan, node, correlation, rewrite, outer, id);
    };
    pending.push({ attach });
    return { type, expr: column(id) };
  }

  private async answer(node: SubqueryNode): Promise<Answer> {
    const { plan, columns } = await this.surroundings.bindQuery(node.query, {
      ...this.surroundings,
      correlation: undefined,
    });
    const enough = { exists: 1, scalarQuery: 2, inQuery: undefined }[node.kind];
    const keys = columns.map(({ id }) => ({ name: id, expr: column(id) }));
    const rows: Plan = enough
      ? { kind: 'limit', input: plan, count: enough }
      : { kind: 'aggregate', input: plan, keys, folds: [] };
    const table = await this.run(rows, keys);
    if (table.rowCount > MOST_PORTABLE_ROWS && !this.surroundings.statement.session.context.maxSubqueryRows) {
      const cure = 'raise maxSubqueryRows in the context';
      this.surroundings.statement.session.warn(
        'subquery-rows',
        `A subquery has more than ${MOST_PORTABLE_ROWS} rows; ${cure}`,
      );
    }
    return { table, columns };
  }

  private run(plan: Plan, columns: readonly Pick<NamedExpr, 'name'>[]): Promise<Table> {
    const names = columns.map(({ name }) => name);
    return collect(optimize(plan, names), this.surroundings.statement.execution);
  }

  private constantOf(node: SubqueryNode, { table, columns: [only] }: Answer, tested: Typed): Expr {
    if (node.kind === 'exists') return table.rowCount > 0 ? TRUE : FALSE;
    if (node.kind === 'scalarQuery') {
      if (table.rowCount > 1) throw severalRows();
      const vector = table.rowCount === 0 ? undefined : vectorNamed(table, only.id);
      return literal(vector?.type ?? nativeTypeOf(only.type), vector ? valueAt(vector, 0) : null);
    }
    if (table.rowCount === 0) return FALSE;
    const type = commonSqlType([tested.type, only.type]);
    const vector = vectorNamed(table, only.id);
    const values = valuesOf(vector).map(converter(vector.type, nativeTypeOf(type)));
    const members = values.filter((value) => value !== null);
    const isMember = inSet(castTo(tested, type, this.surroundings.statement.session).expr, nativeTypeOf(type), members);
    return members.length < values.length ? or([isMember, UNKNOWN]) : isMember;
  }

  private async join(
    outerRows: Plan,
    node: SubqueryNode,
    correlation: Correlation,
    rewrite: (expr: Expr) => Expr,
    tested: readonly Typed[],
    id: string,
  ): Promise<Plan> {
    const { statement, bindQuery } = this.surroundings;
    const keys = correlation.references.map((reference) => ({
      name: reference.id,
      expr: rewrite(reference.outer.expr),
    }));
    const domain = await this.run({ kind: 'aggregate', input: outerRows, keys, folds: [] }, keys);
    const numbers = fillAscending(new Int32Array(domain.rowCount));
    const rowIds = lazyColumn(() => narrowNumbers('LONG', numbers, undefined, statement.execution.scope));
    correlation.domain = { kind: 'table', table: withColumns(domain, [[correlation.rowId, rowIds]]) };
    const inner = await bindQuery(node.query, { ...this.surroundings, correlation });

    /** Joins to `plan` a summary of the subquery's rows for each outer row, and for each value of `extraKeys`. */
    const summarize = (
      plan: Plan,
      folds: readonly NamedFold[],
      extraKeys: readonly [outer: Expr, inner: Expr][] = [],
    ) => {
      const pairs = [...keys.map(({ name, expr }): [Expr, Expr] => [expr, column(name)]), ...extraKeys];
      const groups = pairs.map(([, expr]) => ({ name: statement.newId('key'), expr }));
      const equal = pairs.map(([outer], index) =>
        call(index < keys.length ? 'notdistinctfrom' : '==', [whole(outer), column(groups[index].name)]),
      );
      return joined(plan, { kind: 'aggregate', input: inner.plan, keys: groups, folds }, and(equal), true);
    };
    const count = (filter?: Expr): NamedFold => ({ name: statement.newId('count'), fold: { kind: 'count', filter } });
    const all = count();
    const isEmpty = isNull(column(all.name));
    if (node.kind === 'exists') return extended(summarize(outerRows, [all]), [{ name: id, expr: not(isEmpty) }]);
    if (node.kind === 'scalarQuery') {
      const value: NamedFold = {
        name: statement.newId('value'),
        fold: { kind: 'first', input: column(inner.columns[0].id), by: longLiteral(0) },
      };
      const expr = call('only_value', [column(value.name), column(all.name)]);
      return extended(summarize(outerRows, [all, value]), [{ name: id, expr }]);
    }
    const pairs = tested.map((value, index): [Expr, Expr] => {
      const candidate = referenceTo(inner.columns[index]);
      const type = commonSqlType([value.type, candidate.type]);
      return [castTo(value, type, statement.session).expr, castTo(candidate, type, statement.session).expr];
    });
    const matching = count();
    const withNull = count(or(pairs.map(([, candidate]) => isNull(candidate))));
    const isUnknown = or([
      call('>', [column(withNull.name), longLiteral(0)]),
      ...pairs.map(([value]) => isNull(value)),
    ]);
    const expr = choose(isEmpty, FALSE, choose(isNull(column(matching.name)), choose(isUnknown, UNKNOWN, FALSE), TRUE));
    return extended(summarize(summarize(outerRows, [all, withNull]), [matching], pairs), [{ name: id, expr }]);
  }
}

export async function attachAll(
  rows: Plan,
  pending: readonly PendingSubquery[],
  rewrite = (expr: Expr) => expr,
): Promise<Plan> {
  let plan = rows;
  for (const { attach } of pending) plan = await attach(plan, rewrite);
  return plan;
}

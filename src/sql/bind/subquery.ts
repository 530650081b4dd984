/** Subqueries inside expressions. One that stands alone is run while planning, and a correlated one becomes a join. */
import { invalidInput } from '../../base/errors.js';
import type { Plan } from '../../engine/plan.js';
import { column } from '../../expression/expr.js';
import type { Node } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import { Correlation, type Rewrite, unchanged } from './correlation.js';
import type { ExpressionBinder, SubqueryNode } from './expression.js';
import type { RelationColumn, Surroundings } from './relation.js';
import type { Scope } from './scope.js';
import { answerOf, constantOf } from './subquery-answer.js';
import { SubqueryJoin } from './subquery-join.js';
import { nodesIn } from './walk.js';

type Attach = (rows: Plan, rewrite: Rewrite) => Promise<Plan>;

/** The subqueries that have been bound to a column, which has yet to be joined to the rows that read it. */
export class Attachments {
  private readonly pending: Attach[] = [];

  get isEmpty(): boolean {
    return this.pending.length === 0;
  }

  add(attach: Attach): void {
    this.pending.push(attach);
  }

  async attachTo(rows: Plan, rewrite = unchanged): Promise<Plan> {
    let plan = rows;
    for (const attach of this.pending) plan = await attach(plan, rewrite);
    return plan;
  }
}

interface Probed {
  readonly correlation: Correlation;
  readonly columns: readonly RelationColumn[];
  readonly isConstant: boolean;
}

export class Subqueries {
  private constructor(
    private readonly probed: ReadonlyMap<SubqueryNode, Probed>,
    private readonly surroundings: Surroundings,
  ) {}

  /** Does the part that has to wait for other queries, so that binding an expression does not. */
  static async prepare(roots: readonly (Node | undefined)[], scope: Scope, surroundings: Surroundings) {
    const { statement, bindQuery, isProbe } = surroundings;
    const probed = new Map<SubqueryNode, Probed>();
    for (const node of nodesIn(roots)) {
      if (!('query' in node) || probed.has(node)) continue;
      const correlation = new Correlation(scope, statement);
      const { columns } = await bindQuery(node.query, { ...surroundings, correlation, isProbe: true });
      statement.at(node, () => checkWidth(node, columns.length));
      const isConstant = correlation.isEmpty && testedBy(node).length <= 1;
      probed.set(node, { correlation, columns, isConstant });
      if (!isConstant || isProbe || statement.answers.has(node.query)) continue;
      const relation = await bindQuery(node.query, { ...surroundings, correlation: undefined });
      statement.answers.set(node.query, await answerOf(node, relation, statement));
    }
    return new Subqueries(probed, surroundings);
  }

  /** Binds the subqueries of one clause. `conjuncts` are nodes for which false and unknown both drop the row. */
  binderInto(attachments: Attachments, conjuncts: readonly Node[] = []) {
    return (node: SubqueryNode, binder: ExpressionBinder): Typed => {
      const { statement, isProbe, bindQuery } = this.surroundings;
      const { correlation, columns, isConstant } = this.probed.get(node) as Probed;
      if (node.kind === 'exists') statement.session.warn('sql-feature', 'The statement uses EXISTS; use IN or a join');
      const tested = testedBy(node).map((value) => binder.value(value));
      const type = node.kind === 'scalarQuery' ? columns[0].type : 'BOOLEAN';
      const answer = statement.answers.get(node.query);
      if (answer) return { type, expr: constantOf(node, answer, tested[0], binder) };

      const id = statement.newId('subquery');
      if (isConstant) return { type, expr: column(id) };
      attachments.add(async (rows, rewrite) => {
        if (isProbe) return rows;
        await correlation.findDomain(rows, rewrite);
        const inner = await bindQuery(node.query, { ...this.surroundings, correlation });
        const join = new SubqueryJoin(rows, inner, correlation.outerValues(rewrite), statement);
        const values = tested.map((value) => ({ ...value, expr: rewrite(value.expr) }));
        return statement.at(node, () => join.addColumn(id, node, values, !conjuncts.includes(node)));
      });
      return { type, expr: column(id) };
    };
  }
}

function testedBy(node: SubqueryNode): readonly Node[] {
  if (node.kind !== 'inQuery') return [];
  return node.value.kind === 'row' ? node.value.values : [node.value];
}

function checkWidth(node: SubqueryNode, width: number): void {
  const expected = Math.max(1, testedBy(node).length);
  if (node.kind === 'exists' || width === expected) return;
  throw invalidInput('', `This subquery returns ${width} columns; select exactly ${expected}`);
}

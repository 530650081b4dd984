/** Binds the expressions of one SELECT, each by the rules of its clause. Building the plan is left to select.ts. */
import type { SortKey } from '../../engine/plan.js';
import type { Expr } from '../../expression/expr.js';
import type { GroupItem, Node, OrderItem, Placed, Select } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import { type Rewrite, unchanged } from './correlation.js';
import { type Clause, ExpressionBinder, isAggregateCall } from './expression.js';
import { Grouping } from './grouping.js';
import { sortKeysOf } from './ordering.js';
import { warnOfExactDistinct } from './portability.js';
import type { Relation, Surroundings } from './relation.js';
import { Scope } from './scope.js';
import { SelectList } from './select-list.js';
import type { StatementContext } from './statement.js';
import { Attachments, Subqueries } from './subquery.js';
import { conjunctsIn, nodesIn, nodesOfWindow } from './walk.js';
import { Windows } from './windows.js';

export interface Output extends Typed {
  readonly name: string;
}

export interface Clauses {
  readonly scope: Scope;
  readonly where?: Expr;
  readonly grouping?: Grouping;
  /** This and all that follows is in terms of the groups, if there are any. */
  readonly having?: Expr;
  readonly windows: Windows;
  readonly qualify?: Expr;
  readonly outputs: readonly Output[];
  readonly orderBy: readonly (Placed & { readonly value: Typed; readonly keys: readonly SortKey[] })[];
  /** Correlated subqueries, by the rows that they are joined to. */
  readonly attachments: Readonly<Record<'inWhere' | 'overRows' | 'overGroups', Attachments>>;
}

export async function bindClauses(
  select: Select,
  orderBy: readonly OrderItem[],
  from: Relation,
  surroundings: Surroundings,
): Promise<Clauses> {
  const { statement, correlation } = surroundings;
  const scope = new Scope(from.columns, correlation);
  const later = nodesAfterGrouping(select, orderBy);
  const aggregates = [...nodesIn(later)].filter((node) => node.kind === 'call').filter(isAggregateCall);
  warnOfExactDistinct(select, aggregates, statement);
  const isGrouped = select.groupBy || select.having || aggregates.length > 0;
  const grouping = isGrouped ? new Grouping(statement, from.columns, from) : undefined;
  const roots = [select.where, ...keysOf(select.groupBy ?? []), ...later];
  const subqueries = await Subqueries.prepare(roots, scope, surroundings);
  return new ClauseBinder(select, scope, grouping, subqueries, statement).bind(orderBy);
}

function nodesAfterGrouping({ items, having, qualify, windows }: Select, orderBy: readonly OrderItem[]) {
  return [
    ...items.map((item) => (item.kind === 'value' ? item.value : undefined)),
    having,
    qualify,
    ...orderBy.map(({ value }) => value),
    ...windows.flatMap(({ window }) => nodesOfWindow(window)),
  ];
}

function keysOf(items: readonly GroupItem[]): Node[] {
  return items.flatMap((item) => (item.kind === 'keys' ? item.keys : keysOf(item.items)));
}

class ClauseBinder {
  private readonly list: SelectList;
  private readonly windows: Windows;
  private readonly rewrite: Rewrite;
  private readonly attachments = {
    inWhere: new Attachments(),
    overRows: new Attachments(),
    overGroups: new Attachments(),
  };

  constructor(
    private readonly select: Select,
    private readonly scope: Scope,
    private readonly grouping: Grouping | undefined,
    private readonly subqueries: Subqueries,
    private readonly statement: StatementContext,
  ) {
    this.list = new SelectList(select.items, scope, statement);
    this.windows = new Windows(statement, select.windows);
    this.rewrite = grouping?.rewrite ?? unchanged;
  }

  bind(orderItems: readonly OrderItem[]): Clauses {
    const { select, scope, grouping, windows, attachments } = this;
    const where = select.where && this.bindWhere(select.where);
    grouping?.groupBy(select.groupBy ?? [], (node) => this.bindKey(node));
    const outputs = this.list.items.map((item) => {
      const value = item.bind(this.binder(this.overWindows('the SELECT list')));
      return { ...this.finish(item, value), name: item.name };
    });
    const having = select.having && this.bindFilter(select.having, this.overGroups('the HAVING clause'));
    const qualify = select.qualify && this.bindFilter(select.qualify, this.overWindows('the QUALIFY clause'));
    const orderBy = orderItems.map((item) => {
      const value = this.bindOrder(item.value, outputs);
      return { at: item.value.at, value, keys: sortKeysOf(item, value, this.statement.session) };
    });
    return { scope, where, grouping, having, windows, qualify, outputs, orderBy, attachments };
  }

  private bindWhere(node: Node): Expr {
    const subquery = this.subqueries.binderInto(this.attachments.inWhere, conjunctsIn(node));
    return this.binder({ name: 'the WHERE clause', scope: this.scope, subquery }).condition(node);
  }

  /** Druid groups by no alias, so a column of the input hides one. */
  private bindKey(node: Node): Typed {
    const binder = this.binder(this.overRows('the GROUP BY clause'));
    const isColumn = node.kind === 'name' && this.scope.has(node.path[0]);
    const item = isColumn ? undefined : this.list.standingFor(node);
    if (item && node.kind === 'name') {
      const cure = `write its position, ${this.list.items.indexOf(item) + 1}, or its expression`;
      this.statement.session.warn('sql-feature', `GROUP BY names the alias '${item.name}'; ${cure}`);
    }
    return item ? item.bind(binder) : binder.value(node);
  }

  private bindFilter(node: Node, clause: Clause): Expr {
    const expr = this.withAliases(clause, node).condition(node);
    return this.finish(node, { expr, type: 'BOOLEAN' }).expr;
  }

  private bindOrder(node: Node, outputs: readonly Typed[]): Typed {
    const item = this.list.standingFor(node);
    if (item && node.kind === 'name') this.list.warnOfAmbiguousOrder(item.name);
    if (item) return outputs[this.list.items.indexOf(item)];
    return this.finish(node, this.withAliases(this.overWindows('the ORDER BY clause'), node).value(node));
  }

  private finish(place: Placed, { expr, type }: Typed): Typed {
    return { type, expr: this.statement.at(place, () => this.rewrite(expr)) };
  }

  private binder(clause: Clause): ExpressionBinder {
    return new ExpressionBinder(this.statement, clause);
  }

  /** Outside aggregates, an alias hides a column of the input. */
  private withAliases(clause: Clause, place: Placed): ExpressionBinder {
    return this.binder({ ...clause, alias: (name) => this.list.named(name, place)?.bind(this.binder(clause)) });
  }

  private overRows(name: string): Clause {
    return { name, scope: this.scope, subquery: this.subqueries.binderInto(this.attachments.overRows) };
  }

  private overGroups(name: string): Clause {
    const { grouping } = this;
    if (!grouping) return this.overRows(name);
    return {
      name,
      scope: this.scope,
      subquery: this.subqueries.binderInto(this.attachments.overGroups),
      aggregate: (call) => grouping.aggregate(call, this.binder(this.overRows('another aggregate'))),
    };
  }

  private overWindows(name: string): Clause {
    const inner = this.binder(this.overGroups('a window function'));
    return { ...this.overGroups(name), window: (call) => this.windows.bind(call, inner, this.rewrite) };
  }
}

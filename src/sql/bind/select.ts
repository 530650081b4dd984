/** Binds one SELECT, with the ORDER BY that belongs to it, in SQL's order: FROM, WHERE, GROUP BY, HAVING, windows. */
import { isDeepStrictEqual } from 'node:util';
import { TIME_COLUMN } from '../../base/types.js';
import { filtered, type Plan, type SortKey } from '../../engine/plan.js';
import { column, type Expr } from '../../expression/expr.js';
import type { GroupItem, Node, OrderItem, Placed, Select } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import { joined } from './correlation.js';
import { type Clause, ExpressionBinder, isAggregateCall } from './expression.js';
import { Grouping } from './grouping.js';
import { sortKeysOf } from './ordering.js';
import { isQualifiedBy, passThrough, type Relation, referenceTo, Scope, type Surroundings, whole } from './relation.js';
import { attachAll, type PendingSubquery, Subqueries } from './subquery.js';
import { nodesIn, nodesOfWindow } from './walk.js';
import { Windows } from './windows.js';

/** One column of the result, with `*` spelled out. */
interface Item extends Placed {
  readonly name: string;
  bind(binder: ExpressionBinder): Typed;
}

/** The rows are yet to be sorted by `order`, which reads columns that the plan has besides the relation's. */
export interface Selection extends Relation {
  readonly order: readonly SortKey[];
}

export class SelectBinder {
  private readonly scope: Scope;
  private readonly subqueries: Subqueries;
  private readonly windows: Windows;
  private readonly items: readonly Item[];
  private readonly grouping?: Grouping;
  /** Correlated subqueries that are joined to the input's rows, and those that are joined to the groups. */
  private readonly overRows: PendingSubquery[] = [];
  private readonly overGroups: PendingSubquery[] = [];

  constructor(
    private readonly select: Select,
    private readonly orderBy: readonly OrderItem[],
    private readonly from: Relation,
    private readonly surroundings: Surroundings,
  ) {
    const { statement, correlation } = surroundings;
    this.scope = new Scope(from.columns, correlation);
    this.subqueries = new Subqueries(this.scope, surroundings);
    this.windows = new Windows(statement, select.windows);
    this.items = this.expandItems();
    const hasAggregate = [...nodesIn(this.laterNodes())].some((node) => node.kind === 'call' && isAggregateCall(node));
    if (select.groupBy || select.having || hasAggregate) this.grouping = new Grouping(statement, from.columns);
  }

  async bind(): Promise<Selection> {
    const { select, grouping, from } = this;
    const { statement } = this.surroundings;
    await this.subqueries.prepare([select.where, ...keysOf(select.groupBy ?? []), ...this.laterNodes()]);
    const where = select.where && this.overInput('the WHERE clause').condition(select.where);
    const inWhere = this.overRows.splice(0);
    grouping?.groupBy(select.groupBy ?? [], (node) => this.bindKey(node));
    const values = this.items.map((item) => this.finish(item, item.bind(this.overResult('the SELECT list'))));
    const having = select.having && this.bindHaving(select.having);
    const requested = this.orderBy.flatMap((item) =>
      sortKeysOf(item, this.bindOrder(item.value, values), statement.session),
    );
    this.warnOfScanOrder(requested);

    const isCorrelated = this.scope.reachesOut || from.carriesDomain;
    const correlation = isCorrelated ? this.surroundings.correlation : undefined;
    let plan = correlation && !from.carriesDomain ? joined(from.plan, correlation.domain) : from.plan;
    plan = await attachAll(filtered(await attachAll(plan, inWhere), where), this.overRows);
    if (grouping)
      plan = filtered(await attachAll(grouping.plan(plan, correlation), this.overGroups, grouping.rewrite), having);
    let ties = grouping?.order ?? [];
    if (!this.windows.isEmpty) {
      plan = this.windows.plan(ties.length > 0 ? { kind: 'sort', input: plan, keys: ties } : plan, correlation?.row);
      ties = [];
    }
    let outputs = values.map(({ expr }) => whole(expr));
    let order = [...requested, ...ties];
    if (select.isDistinct) {
      const distinct = new Grouping(statement, []);
      distinct.groupByAll(values.map(({ type }, index) => ({ type, expr: outputs[index] })));
      plan = distinct.plan(plan, correlation);
      order = [...requested.map((key) => ({ ...key, expr: distinct.rewrite(key.expr) })), ...distinct.order];
      outputs = outputs.map(distinct.rewrite);
    }
    return this.project(plan, values, outputs, order, correlation?.ids);
  }

  private project(
    input: Plan,
    values: readonly Typed[],
    outputs: readonly Expr[],
    order: readonly SortKey[],
    carried?: string[],
  ): Selection {
    const { statement } = this.surroundings;
    const columns = this.items.map(({ name }, index) => ({
      name,
      id: statement.newId(name),
      type: values[index].type,
    }));
    const sortIds = order.map(() => statement.newId('order'));
    const projected = [
      ...columns.map(({ id }, index) => ({ name: id, expr: outputs[index] })),
      ...order.map(({ expr }, index) => ({ name: sortIds[index], expr })),
      ...passThrough(carried ?? []),
    ];
    return {
      plan: { kind: 'project', input, columns: projected },
      columns,
      order: order.map((key, index) => ({ ...key, expr: column(sortIds[index]) })),
      carriesDomain: carried !== undefined,
      isStored: this.from.isStored && !this.grouping && !this.select.isDistinct && this.windows.isEmpty,
    };
  }

  /** The expressions that are computed after any grouping. */
  private laterNodes(): (Node | undefined)[] {
    const { items, having, windows } = this.select;
    return [
      ...items.map((item) => (item.kind === 'value' ? item.value : undefined)),
      having,
      ...this.orderBy.map(({ value }) => value),
      ...windows.flatMap(({ window }) => nodesOfWindow(window)),
    ];
  }

  private expandItems(): Item[] {
    const { statement } = this.surroundings;
    const items: Item[] = [];
    for (const item of this.select.items) {
      if (item.kind === 'value') {
        const name =
          item.alias ?? (item.value.kind === 'name' ? item.value.path.at(-1) : undefined) ?? `EXPR$${items.length}`;
        items.push({ name, at: item.at, bind: (binder) => binder.value(item.value) });
        continue;
      }
      const { qualifier } = item;
      const columns = this.from.columns.filter((each) =>
        qualifier.length > 0 ? isQualifiedBy(each, qualifier) : !each.isMerged,
      );
      if (columns.length === 0 && qualifier.length > 0)
        throw statement.error(item, this.scope.unknownTable(qualifier).message);
      if (!this.select.from) throw statement.error(item, 'SELECT * requires a FROM clause');
      for (const each of columns) {
        let name = each.name;
        for (let suffix = 0; items.some((known) => known.name === name); suffix++) name = `${each.name}${suffix}`;
        items.push({ name, at: item.at, bind: () => referenceTo(each) });
      }
    }
    return items;
  }

  private binderFor(clause: Omit<Clause, 'scope' | 'subquery'>, pending: PendingSubquery[]): ExpressionBinder {
    const subquery = this.subqueries.binderInto(pending);
    return new ExpressionBinder(this.surroundings.statement, { ...clause, scope: this.scope, subquery });
  }

  private overInput(name: string, alias?: Clause['alias']): ExpressionBinder {
    return this.binderFor({ name, alias }, this.overRows);
  }

  private overResult(name: string, alias?: Clause['alias'], allowsWindows = true): ExpressionBinder {
    const { grouping } = this;
    const aggregate: Clause['aggregate'] =
      grouping && ((call) => grouping.aggregate(call, this.overInput('an aggregate')));
    const window: Clause['window'] = (call) =>
      this.windows.bind(
        call,
        this.overResult('a window function', undefined, false),
        grouping?.rewrite ?? ((expr) => expr),
      );
    return this.binderFor(
      { name, alias, aggregate, window: allowsWindows ? window : undefined },
      grouping ? this.overGroups : this.overRows,
    );
  }

  private finish(place: Placed, { expr, type }: Typed): Typed {
    return { type, expr: this.surroundings.statement.at(place, () => this.grouping?.rewrite(expr) ?? expr) };
  }

  private itemNamed(name: string, place: Placed): Item | undefined {
    const found = this.items.filter((item) => item.name === name);
    if (found.length > 1 && !this.scope.find([name]))
      throw this.surroundings.statement.error(place, `Column '${name}' is ambiguous`);
    return found[0];
  }

  /** The item that a whole number, or a bare name, stands for in GROUP BY and ORDER BY. */
  private itemFor(node: Node): Item | undefined {
    if (node.kind === 'name' && node.path.length === 1) return this.itemNamed(node.path[0], node);
    if (node.kind !== 'number' || !/^\d+$/.test(node.text)) return undefined;
    const item = this.items[Number(node.text) - 1];
    if (!item) throw this.surroundings.statement.error(node, `Ordinal out of range; use 1 to ${this.items.length}`);
    return item;
  }

  private bindKey(node: Node): Typed {
    const plain = this.overInput('the GROUP BY clause');
    const alias = (name: string) => (this.scope.find([name]) ? undefined : this.itemNamed(name, node)?.bind(plain));
    return this.itemFor(node)?.bind(plain) ?? this.overInput('the GROUP BY clause', alias).value(node);
  }

  private bindHaving(node: Node): Expr {
    const binderWith = (alias?: Clause['alias']) => this.overResult('the HAVING clause', alias, false);
    const expr = binderWith((name) => this.itemNamed(name, node)?.bind(binderWith())).condition(node);
    return this.finish(node, { expr, type: 'BOOLEAN' }).expr;
  }

  private bindOrder(node: Node, values: readonly Typed[]): Typed {
    const item = this.itemFor(node);
    if (item) return values[this.items.indexOf(item)];
    const alias = (name: string) => this.itemNamed(name, node)?.bind(this.overResult('the ORDER BY clause'));
    const value = this.finish(node, this.overResult('the ORDER BY clause', alias).value(node));
    if (this.select.isDistinct && !values.some(({ expr }) => isDeepStrictEqual(expr, value.expr))) {
      throw this.surroundings.statement.error(
        node,
        'With SELECT DISTINCT, what is ordered by must be in the SELECT list',
      );
    }
    return value;
  }

  private warnOfScanOrder(keys: readonly SortKey[]): void {
    if (!this.from.isStored || this.grouping || this.select.isDistinct || !this.windows.isEmpty) return;
    const times = this.from.columns.filter(({ name }) => name === TIME_COLUMN).map(({ id }) => id);
    if (keys.every(({ expr }) => expr.kind === 'literal' || (expr.kind === 'column' && times.includes(expr.name))))
      return;
    const cure = 'group by the columns that you select';
    this.surroundings.statement.session.warn(
      'scan-order',
      `Rows that are not grouped are ordered by more than __time; ${cure}`,
    );
  }
}

function keysOf(items: readonly GroupItem[]): Node[] {
  return items.flatMap((item) => (item.kind === 'keys' ? item.keys : keysOf(item.items)));
}

/** GROUP BY and the aggregates of one SELECT. Expressions are bound over the input, and then rewritten over the groups. */
import { isDeepStrictEqual } from 'node:util';
import { type Fold, mapFold } from '../../aggregate/fold.js';
import { invalidInput } from '../../base/errors.js';
import { extended, filtered, type NamedExpr, type NamedFold, type Plan, type SortKey } from '../../engine/plan.js';
import { column, type Expr, isNull, literal, longLiteral, not, TRUE } from '../../expression/expr.js';
import { groupable } from '../../expression/functions/grouping.js';
import { SQL_AGGREGATES } from '../functions/aggregates/index.js';
import type { Call, GroupItem, Node } from '../syntax/tree.js';
import { isSqlText, nativeTypeOf, type Typed } from '../types.js';
import { bindAggregate, restricted } from './aggregate-call.js';
import { type Correlation, unchanged } from './correlation.js';
import { dimensionOf } from './dimension.js';
import { everyBucket } from './empty-buckets.js';
import type { ExpressionBinder } from './expression.js';
import { groupingSetsOf, orderSets } from './grouping-sets.js';
import { passThrough, type Relation, type RelationColumn, referenceTo, sorted, splitForGrouping } from './relation.js';
import type { StatementContext } from './statement.js';

interface Key extends Typed {
  readonly id: string;
}

/** A call of GROUPING, whose column is a constant within one grouping set. */
interface Indicator {
  readonly id: string;
  readonly keys: readonly Key[];
}

export class Grouping {
  private readonly keys: Key[] = [];
  private readonly folds: NamedFold[] = [];
  private readonly indicators: Indicator[] = [];
  /** The value of each call of an aggregate. */
  private readonly results: Expr[] = [];
  private sets: Key[][] = [[]];
  private aggregatesOnlyColumns = true;
  /** Time buckets that are groups even if they have no rows. */
  private buckets?: Plan;

  /** `inputs` are the columns that may not be read except through a key or an aggregate. */
  constructor(
    private readonly statement: StatementContext,
    private readonly inputs: readonly RelationColumn[],
    private readonly from: Relation,
  ) {}

  groupBy(items: readonly GroupItem[], bindKey: (node: Node) => Typed): void {
    this.sets = groupingSetsOf(items, (node) => this.statement.at(node, () => this.addKey(bindKey(node))));
  }

  groupByAll(values: readonly Typed[]): void {
    this.sets = [values.map((value) => this.addKey(value))];
  }

  hasKey(id: string): boolean {
    return this.keys.some((key) => key.id === id);
  }

  get onlyKey(): Typed | undefined {
    return this.keys.length === 1 && this.sets.length === 1 ? referenceTo(this.keys[0]) : undefined;
  }

  /** `inner` binds the call's arguments, over the input. */
  aggregate(node: Call, inner: ExpressionBinder): Typed {
    const value = SQL_AGGREGATES.has(node.name) ? this.folded(node, inner) : this.indicator(node, inner);
    this.aggregatesOnlyColumns &&= !node.filter && node.args.every((arg) => arg.kind === 'name');
    this.results.push(value.expr);
    return value;
  }

  /** Puts an expression of the input in terms of the groups. */
  readonly rewrite = (root: Expr): Expr => {
    // A literal key is worth reading only where a grouping set may make it null.
    const keys = this.keys.filter((key) => key.expr.kind !== 'literal' || this.sets.length > 1);
    const visit = (expr: Expr): Expr => {
      const canBeKey = expr === root || expr.kind !== 'literal';
      const key = canBeKey && keys.find((candidate) => isDeepStrictEqual(candidate.expr, expr));
      if (key) return column(key.id);
      if (expr.kind === 'call') return { ...expr, args: expr.args.map(visit) };
      if (expr.kind === 'each' || expr.kind === 'lambda') return { ...expr, body: visit(expr.body) };
      const input = this.inputs[this.positionInInput(expr)];
      if (!input) return expr;
      throw invalidInput('', `Expression '${input.name}' is not being grouped; add it to GROUP BY, or aggregate it`);
    };
    return visit(root);
  };

  /**
   * The order of the keys decides the order of the groups. When a grouping reads nothing but plain columns, Druid's
   * planner puts the keys in the table's order, unless the order as written already gives exactly the `selected` values.
   */
  arrangeKeys(selected: readonly Expr[]): void {
    if (!this.aggregatesOnlyColumns || this.keys.some(({ expr }) => this.positionInInput(expr) < 0)) return;
    if (this.givesExactly(selected)) return;
    this.keys.sort((a, b) => this.positionInInput(a.expr) - this.positionInInput(b.expr));
  }

  keepEmptyBuckets(rows: Plan): void {
    const [{ id, expr }] = this.keys;
    this.buckets = everyBucket(rows, { name: id, expr }, this.statement.execution);
  }

  /** Druid gives groups in the order of their keys. With several sets, `plan` has ordered each already. */
  get order(): SortKey[] {
    return this.sets.length === 1 ? this.orderOf(this.keys) : [];
  }

  plan(rows: Plan, correlation?: Correlation): Plan {
    const keys = this.keys.map((key) => ({ name: key.id, expr: this.valuesOf(key) }));
    const input = splitForGrouping(rows, keys);
    if (this.sets.length === 1) return this.planSet(input, this.sets[0], correlation);
    const planOrdered = (set: Key[]) => sorted(this.planSet(input, set, correlation), this.orderOf(set));
    return { kind: 'union', inputs: orderSets(this.sets, this.keys).map(planOrdered) };
  }

  /** Whether the values are the keys in their order and then all the aggregates, each of them once. */
  private givesExactly(values: readonly Expr[]): boolean {
    const occurrences = (expr: Expr) => values.filter((value) => isDeepStrictEqual(value, expr)).length;
    const isResult = (expr: Expr) => this.results.some((result) => isDeepStrictEqual(result, expr));
    return (
      this.keys.every(({ id }, index) => isDeepStrictEqual(values[index], column(id))) &&
      values.slice(this.keys.length).every(isResult) &&
      this.results.every((result) => occurrences(result) === 1)
    );
  }

  private valuesOf(key: Key): Expr {
    const values = dimensionOf(key, this.from, this.statement.session);
    if (this.statement.settings.groupByEnableMultiValueUnnesting || !isSqlText(key.type)) return values;
    const name = this.inputs[this.positionInInput(key.expr)]?.name ?? 'an expression';
    return groupable(values, { column: name, allowsMultiValue: false });
  }

  private planSet(rows: Plan, set: readonly Key[], correlation?: Correlation): Plan {
    const nulls = this.keys
      .filter((key) => !set.includes(key))
      .map(({ id, type }) => ({ name: id, expr: literal(nativeTypeOf(type), null) }));
    const bitsOf = (keys: readonly Key[]) => keys.reduce((bits, key) => bits * 2 + Number(!set.includes(key)), 0);
    const indicators = this.indicators.map(({ id, keys }) => ({ name: id, expr: longLiteral(bitsOf(keys)) }));
    return extended(this.groupsOf(rows, set, correlation), [...nulls, ...indicators]);
  }

  private groupsOf(input: Plan, set: readonly Key[], correlation?: Correlation): Plan {
    const { folds, statement } = this;
    const keys = passThrough([...(correlation?.ids ?? []), ...new Set(set.map(({ id }) => id))]);
    if (keys.length === 0 && (this.keys.length > 0 || statement.settings.skipEmptyBuckets)) {
      // In Druid, no rows have no grand total, nor even a count when empty buckets are skipped.
      const rows: NamedFold = { name: statement.newId('rows'), fold: { kind: 'count' } };
      return filtered({ kind: 'aggregate', input, keys, folds: [...folds, rows] }, column(rows.name));
    }
    // An aggregate without keys has a row even for no input, and so must have one for each outer row.
    const required = correlation && this.keys.length === 0 ? correlation.domain : this.buckets;
    return required ? this.paddedGroups(input, required, keys) : { kind: 'aggregate', input, keys, folds };
  }

  /** Each row of `required` makes a group, though no fold counts it. */
  private paddedGroups(rows: Plan, required: Plan, keys: readonly NamedExpr[]): Plan {
    const marker = this.statement.newId('is real');
    const input: Plan = { kind: 'union', inputs: [extended(rows, [{ name: marker, expr: TRUE }]), required] };
    const isReal = not(isNull(column(marker)));
    const folds = this.folds.map(({ name, fold }) => ({ name, fold: restricted(fold, isReal) }));
    return { kind: 'aggregate', input, keys, folds };
  }

  private orderOf(set: readonly Key[]): SortKey[] {
    return this.keys.filter((key) => set.includes(key)).map(({ id }) => ({ expr: column(id) }));
  }

  /** Negative unless the expression is a column of the input. */
  private positionInInput(expr: Expr): number {
    return expr.kind === 'column' ? this.inputs.findIndex(({ id }) => id === expr.name) : -1;
  }

  private addKey({ expr, type }: Typed): Key {
    if (type.startsWith('COMPLEX<') && type !== 'COMPLEX<json>') {
      throw invalidInput('', `A value of type ${type} cannot be grouped by; group by its estimate instead`);
    }
    const known = this.keyOf(expr);
    if (known) return known;
    const key = { expr, type, id: this.statement.newId('key') };
    this.keys.push(key);
    return key;
  }

  private keyOf(expr: Expr): Key | undefined {
    return this.keys.find((key) => isDeepStrictEqual(key.expr, expr));
  }

  private folded(node: Call, inner: ExpressionBinder): Typed {
    const { folds, type, result, stored } = bindAggregate(node, inner);
    const results = folds.map((fold) => column(this.addFold(fold, node.name)));
    const expr = result(results);
    if (stored) this.statement.aggregateStates.push({ ...stored, finished: expr, state: stored.state(results) });
    return { type, expr };
  }

  private addFold(fold: Fold, hint: string): string {
    // Mapping gives every fold the same optional fields, so that equal ones compare as equal.
    const normalized = mapFold(fold, unchanged);
    const known = this.folds.find((candidate) => isDeepStrictEqual(candidate.fold, normalized));
    if (known) return known.name;
    const name = this.statement.newId(hint);
    this.folds.push({ name, fold: normalized });
    return name;
  }

  private indicator(node: Call, inner: ExpressionBinder): Typed {
    if (node.args.length === 0) throw invalidInput('', `${node.name} needs at least one argument`);
    const keys = node.args.map((arg) => {
      const key = this.keyOf(inner.value(arg).expr);
      if (!key) throw this.statement.error(arg, `Argument to ${node.name} operator must be a grouped expression`);
      return key;
    });
    if (new Set(keys).size < keys.length) {
      this.statement.session.warn('sql-feature', `${node.name} is given one key twice; name each key once`);
    }
    const known = this.indicators.find((indicator) => isDeepStrictEqual(indicator.keys, keys));
    const id = known?.id ?? this.statement.newId(node.name);
    if (!known) this.indicators.push({ id, keys });
    return { type: 'BIGINT', expr: column(id) };
  }
}

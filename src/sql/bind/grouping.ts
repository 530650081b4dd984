/** GROUP BY and the aggregates of one SELECT. Expressions are bound over the input, and then rewritten over the groups. */
import { isDeepStrictEqual } from 'node:util';
import { type Fold, mapFold } from '../../aggregate/fold.js';
import { atField, invalidInput, limitExceeded } from '../../base/errors.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { NamedExpr, NamedFold, Plan, SortKey } from '../../engine/plan.js';
import { and, column, columnsOf, type Expr, isNull, literal, longLiteral, not, TRUE } from '../../expression/expr.js';
import { SQL_AGGREGATES } from '../functions/aggregates/index.js';
import { checkModifiers } from '../functions/aggregates/modifiers.js';
import type { BoundAggregate, SqlAggregate } from '../functions/definition.js';
import type { Call, GroupItem, Node } from '../syntax/tree.js';
import { nativeTypeOf, type Typed } from '../types.js';
import type { Correlation } from './correlation.js';
import { checkArity, type ExpressionBinder } from './expression.js';
import { passThrough, type RelationColumn, whole } from './relation.js';
import type { StatementContext } from './statement.js';

interface Key extends Typed {
  readonly id: string;
}

const MOST_GROUPING_SETS = 4096;

/** Binds an aggregate call with its FILTER. `binder` binds what is inside it. */
export function bindAggregate(node: Call, binder: ExpressionBinder): BoundAggregate {
  const definition = SQL_AGGREGATES.get(node.name) as SqlAggregate;
  const { session } = binder.statement;
  checkModifiers(definition, node, session);
  if (!node.isStar) checkArity(definition, node.args.length);
  const args = node.args.map((arg) => binder.value(arg)).map((arg) => ({ ...arg, expr: whole(arg.expr) }));
  const timeColumn = () => binder.column(TIME_COLUMN);
  const bound = atField(node.name, () => definition.bind({ args, node, session, isFilter: false, timeColumn }));
  const filter = node.filter && binder.condition(node.filter);
  return filter ? { ...bound, folds: bound.folds.map((fold) => restricted(fold, filter)) } : bound;
}

function restricted(fold: Fold, filter: Expr): Fold {
  return { ...fold, filter: and(fold.filter ? [filter, fold.filter] : [filter]) };
}

export class Grouping {
  private readonly keys: Key[] = [];
  private readonly folds: NamedFold[] = [];
  /** The calls of GROUPING, each a column that is a constant within one grouping set. */
  private readonly indicators: { readonly id: string; readonly keys: readonly Key[] }[] = [];
  private sets: Key[][] = [[]];

  /** `inputs` are the columns that may not be read except through a key or an aggregate. */
  constructor(
    private readonly statement: StatementContext,
    private readonly inputs: readonly RelationColumn[],
  ) {}

  groupBy(items: readonly GroupItem[], bindKey: (node: Node) => Typed): void {
    const setsOf = (item: GroupItem): Key[][] => {
      if (item.kind === 'keys') return [item.keys.map((node) => this.addKey(bindKey(node)))];
      const parts = item.items.flatMap(setsOf);
      if (item.kind === 'GROUPING SETS') return parts;
      if (item.kind === 'CUBE') return product(parts.map((part) => [part, []]));
      return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).flat()), []];
    };
    this.sets = product(items.map(setsOf));
  }

  groupByAll(values: readonly Typed[]): void {
    this.sets = [values.map((value) => this.addKey(value))];
  }

  /** `inner` binds the call's arguments, over the input. */
  aggregate(node: Call, inner: ExpressionBinder): Typed {
    if (!SQL_AGGREGATES.has(node.name)) return this.indicator(node, inner);
    const { folds, type, result } = bindAggregate(node, inner);
    return { type, expr: result(folds.map((fold) => column(this.addFold(fold, node.name)))) };
  }

  /** Puts an expression of the input in terms of the groups. */
  readonly rewrite = (root: Expr): Expr => {
    const variable = this.keys.filter((key) => columnsOf(key.expr).size > 0 || this.sets.length > 1);
    const visit = (expr: Expr): Expr => {
      const isWhole = expr === root || expr.kind !== 'literal';
      const key = isWhole && variable.find((candidate) => isDeepStrictEqual(candidate.expr, expr));
      if (key) return column(key.id);
      if (expr.kind === 'call') return { ...expr, args: expr.args.map(visit) };
      if (expr.kind === 'each' || expr.kind === 'lambda') return { ...expr, body: visit(expr.body) };
      const input = expr.kind === 'column' && this.inputs.find(({ id }) => id === expr.name);
      if (!input) return expr;
      throw invalidInput('', `Expression '${input.name}' is not being grouped; add it to GROUP BY, or aggregate it`);
    };
    return visit(root);
  };

  /** Druid gives groups in the order of their keys. With several sets, `plan` has ordered each already. */
  get order(): SortKey[] {
    return this.sets.length === 1 ? orderOf(this.keys) : [];
  }

  plan(rows: Plan, correlation?: Correlation): Plan {
    const input = this.keys.reduce(
      (plan: Plan, { id, expr }): Plan => ({
        kind: 'unnest',
        input: plan,
        column: { name: id, expr: whole(expr) },
        grouping: true,
      }),
      rows,
    );
    if (this.sets.length === 1) return this.planSet(input, this.sets[0], correlation);
    const inputs = this.sets.map((set): Plan => {
      const plan = this.planSet(input, set, correlation);
      return set.length === 0
        ? plan
        : { kind: 'sort', input: plan, keys: orderOf(this.keys.filter((key) => set.includes(key))) };
    });
    return { kind: 'union', inputs };
  }

  private planSet(rows: Plan, set: readonly Key[], correlation?: Correlation): Plan {
    const keys = passThrough([...(correlation?.ids ?? []), ...new Set(set.map(({ id }) => id))]);
    const input =
      correlation && set.length === 0
        ? this.withEveryOuterRow(rows, keys, correlation)
        : ({ kind: 'aggregate', input: rows, keys, folds: this.folds } as const);
    const absent = this.keys.filter((key) => !set.includes(key));
    const bitsOf = (keys: readonly Key[]) => keys.reduce((bits, key) => bits * 2 + Number(!set.includes(key)), 0);
    const columns: NamedExpr[] = [
      ...absent.map(({ id, type }) => ({ name: id, expr: literal(nativeTypeOf(type), null) })),
      ...this.indicators.map(({ id, keys }) => ({ name: id, expr: longLiteral(bitsOf(keys)) })),
    ];
    return columns.length === 0 ? input : { kind: 'project', input, columns, keepsInput: true };
  }

  /** An aggregate without keys has a row even for no input, so each outer row adds one that no fold counts. */
  private withEveryOuterRow(rows: Plan, keys: readonly NamedExpr[], correlation: Correlation): Plan {
    const marker = this.statement.newId('is real');
    const marked: Plan = { kind: 'project', input: rows, columns: [{ name: marker, expr: TRUE }], keepsInput: true };
    const folds = this.folds.map(({ name, fold }) => ({ name, fold: restricted(fold, not(isNull(column(marker)))) }));
    return { kind: 'aggregate', input: { kind: 'union', inputs: [marked, correlation.domain] }, keys, folds };
  }

  private addKey(value: Typed): Key {
    if (value.type.startsWith('COMPLEX<') && value.type !== 'COMPLEX<json>') {
      throw invalidInput('', `A value of type ${value.type} cannot be grouped by`);
    }
    const known = this.keyOf(value);
    if (known) return known;
    const key = { ...value, id: this.statement.newId('key') };
    this.keys.push(key);
    return key;
  }

  private keyOf({ expr }: Typed): Key | undefined {
    return this.keys.find((key) => isDeepStrictEqual(key.expr, expr));
  }

  private addFold(fold: Fold, hint: string): string {
    const normalized = mapFold(fold, (expr) => expr);
    const known = this.folds.find((candidate) => isDeepStrictEqual(candidate.fold, normalized));
    if (known) return known.name;
    const name = this.statement.newId(hint);
    this.folds.push({ name, fold: normalized });
    return name;
  }

  private indicator(node: Call, inner: ExpressionBinder): Typed {
    if (node.args.length === 0) throw invalidInput('', `${node.name} needs at least one argument`);
    const keys = node.args.map((arg) => {
      const key = this.keyOf(inner.value(arg));
      if (!key) throw this.statement.error(arg, `Argument to ${node.name} operator must be a grouped expression`);
      return key;
    });
    const id = this.statement.newId(node.name);
    this.indicators.push({ id, keys });
    return { type: 'BIGINT', expr: column(id) };
  }
}

function orderOf(keys: readonly Key[]): SortKey[] {
  return keys.map(({ id }) => ({ expr: column(id) }));
}

/** Every way to take one set from each list. */
function product(choices: readonly Key[][][]): Key[][] {
  if (choices.reduce((count, choice) => count * choice.length, 1) > MOST_GROUPING_SETS) {
    throw limitExceeded(`GROUP BY makes more than ${MOST_GROUPING_SETS} grouping sets; list the ones that you need`);
  }
  return choices.reduce((sets, choice) => sets.flatMap((set) => choice.map((added) => [...set, ...added])), [[]]);
}

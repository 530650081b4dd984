/** The window functions of one SELECT. Those with the same partitions and order share a window node. */
import { isDeepStrictEqual } from 'node:util';
import { mapFold } from '../../aggregate/fold.js';
import { invalidInput, suggest } from '../../base/errors.js';
import type { Plan, SortKey } from '../../engine/plan.js';
import type { Frame, NamedWindowFunction, WindowFunction } from '../../engine/window-plan.js';
import { choose, column, type Expr, isNull, TRUE } from '../../expression/expr.js';
import { castTo } from '../cast.js';
import { SQL_AGGREGATES } from '../functions/aggregates/index.js';
import type { Call, FrameBound, Select, Window } from '../syntax/tree.js';
import type { SqlType, Typed } from '../types.js';
import { type ExpressionBinder, WINDOW_ONLY } from './expression.js';
import { bindAggregate } from './grouping.js';
import { bindCount, sortKeysOf } from './ordering.js';
import { whole } from './relation.js';
import type { StatementContext } from './statement.js';

interface Ordering {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly SortKey[];
}

const RANKINGS: Readonly<Record<string, [WindowFunction, SqlType]>> = {
  ROW_NUMBER: [{ kind: 'rowNumber' }, 'BIGINT'],
  RANK: [{ kind: 'rank' }, 'BIGINT'],
  DENSE_RANK: [{ kind: 'denseRank' }, 'BIGINT'],
  PERCENT_RANK: [{ kind: 'percentRank' }, 'DOUBLE'],
  CUME_DIST: [{ kind: 'cumeDist' }, 'DOUBLE'],
};

export class Windows {
  private readonly groups: { readonly ordering: Ordering; readonly functions: NamedWindowFunction[] }[] = [];

  constructor(
    private readonly statement: StatementContext,
    private readonly named: Select['windows'],
  ) {}

  get isEmpty(): boolean {
    return this.groups.length === 0;
  }

  /** `inner` binds the call's arguments, and `rewrite` puts them in terms of the window's input. */
  bind(node: Call, inner: ExpressionBinder, rewrite: (expr: Expr) => Expr): Typed {
    const { session } = this.statement;
    const window = this.resolve(node.over as Window, []);
    const value = (arg: Call['args'][number]): Typed => {
      const { expr, type } = inner.value(arg);
      return { type, expr: whole(rewrite(expr)) };
    };
    const ordering = {
      partitionBy: window.partitionBy.map((key) => value(key).expr),
      orderBy: window.orderBy.flatMap((item) => sortKeysOf(item, value(item.value), session)),
    };
    const add = (definition: WindowFunction) => this.add(ordering, definition, node.name);
    if (node.nullTreatment === 'IGNORE') throw invalidInput('', 'IGNORE NULLS is not supported by Druid; leave it out');
    if (node.isDistinct) throw invalidInput('', 'DISTINCT is not supported for window functions');
    if (SQL_AGGREGATES.has(node.name)) {
      const { folds, type, result } = bindAggregate(node, inner);
      const frame = this.frameOf(window);
      return { type, expr: result(folds.map((fold) => add({ kind: 'fold', fold: mapFold(fold, rewrite), frame }))) };
    }
    if (!WINDOW_ONLY.includes(node.name)) {
      throw invalidInput(
        '',
        `${node.name} is no window function; ${suggest(node.name, [...WINDOW_ONLY, ...SQL_AGGREGATES.keys()])}`,
      );
    }
    if (node.name === 'FIRST_VALUE' || node.name === 'LAST_VALUE') {
      const { expr: input, type } = value(argumentsOf(node, 1, 1)[0]);
      return {
        type,
        expr: add({
          kind: node.name === 'FIRST_VALUE' ? 'firstValue' : 'lastValue',
          input,
          frame: this.frameOf(window),
        }),
      };
    }
    if (window.frame) throw invalidInput('', `ROWS and RANGE are not allowed with ${node.name}; leave the frame out`);
    if (node.name === 'LAG' || node.name === 'LEAD') return this.offset(node, value, add);
    if (node.name === 'NTILE') {
      const buckets = bindCount(argumentsOf(node, 1, 1)[0], 'The number of tiles', this.statement);
      if (buckets === 0) throw invalidInput('', 'NTILE needs at least one tile');
      return { type: 'BIGINT', expr: add({ kind: 'ntile', buckets }) };
    }
    argumentsOf(node, 0, 0);
    const [definition, type] = RANKINGS[node.name];
    const needsOrder = node.name === 'RANK' || node.name === 'DENSE_RANK';
    if (needsOrder && window.orderBy.length === 0)
      throw invalidInput('', `${node.name} needs an ORDER BY in its window`);
    return { type, expr: add(definition) };
  }

  /** `outerRow` keeps apart the rows of a correlated subquery that belong to different outer rows. */
  plan(rows: Plan, outerRow?: Expr): Plan {
    return this.groups.reduce((input: Plan, { ordering: { partitionBy, orderBy }, functions }): Plan => {
      return {
        kind: 'window',
        input,
        partitionBy: outerRow ? [outerRow, ...partitionBy] : partitionBy,
        orderBy,
        functions,
      };
    }, rows);
  }

  private offset(
    node: Call,
    value: (arg: Call['args'][number]) => Typed,
    add: (definition: WindowFunction) => Expr,
  ): Typed {
    const [input, steps, fallback] = argumentsOf(node, 1, 3);
    const { expr, type } = value(input);
    const distance = (steps ? bindCount(steps, 'The offset', this.statement) : 1) * (node.name === 'LAG' ? -1 : 1);
    const found = add({ kind: 'offset', input: expr, distance });
    if (!fallback) return { type, expr: found };
    const isBeyond = isNull(add({ kind: 'offset', input: TRUE, distance }));
    return { type, expr: choose(isBeyond, castTo(value(fallback), type, this.statement.session).expr, found) };
  }

  private add(ordering: Ordering, definition: WindowFunction, hint: string): Expr {
    let group = this.groups.find((known) => isDeepStrictEqual(known.ordering, ordering));
    if (!group) {
      group = { ordering, functions: [] };
      this.groups.push(group);
    }
    const known = group.functions.find((named) => isDeepStrictEqual(named.function, definition));
    const name = known?.name ?? this.statement.newId(hint);
    if (!known) group.functions.push({ name, function: definition });
    return column(name);
  }

  private resolve(window: Window, seen: readonly string[]): Window {
    if (window.base === undefined) return window;
    const found = this.named.find(({ name }) => name === window.base);
    if (!found || seen.includes(found.name)) {
      const names = this.named.map(({ name }) => name).filter((name) => !seen.includes(name));
      throw this.statement.error(window, `Window '${window.base}' not found; ${suggest(window.base, names)}`);
    }
    const base = this.resolve(found.window, [...seen, found.name]);
    const orderBy = window.orderBy.length > 0 ? window.orderBy : base.orderBy;
    return { ...base, orderBy, frame: window.frame ?? base.frame };
  }

  /** Without a frame, a window runs from the start of the partition through the current row's peers. */
  private frameOf({ frame }: Window): Frame {
    if (!frame) return { unit: 'peers', start: Number.NEGATIVE_INFINITY, end: 0 };
    const distanceOf = (bound: FrameBound): number => {
      if (!('offset' in bound)) {
        return {
          'UNBOUNDED PRECEDING': Number.NEGATIVE_INFINITY,
          'CURRENT ROW': 0,
          'UNBOUNDED FOLLOWING': Number.POSITIVE_INFINITY,
        }[bound.kind];
      }
      if (frame.unit === 'RANGE') throw invalidInput('', 'Druid does not support RANGE with an offset; use ROWS');
      return bindCount(bound.offset, 'The size of a frame', this.statement) * (bound.kind === 'PRECEDING' ? -1 : 1);
    };
    const [start, end] = [distanceOf(frame.start), distanceOf(frame.end)];
    if (start === Number.POSITIVE_INFINITY || end === Number.NEGATIVE_INFINITY || Math.sign(start) > Math.sign(end)) {
      throw invalidInput('', 'The window frame starts after it ends; swap its bounds');
    }
    return { unit: frame.unit === 'ROWS' ? 'rows' : 'peers', start, end };
  }
}

function argumentsOf({ name, args }: Call, least: number, most: number): Call['args'] {
  if (args.length < least || args.length > most)
    throw invalidInput('', `Invalid number of arguments to function '${name}'`);
  return args;
}

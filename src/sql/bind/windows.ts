/** The window functions of one SELECT, and the window nodes that compute them. */
import { isDeepStrictEqual } from 'node:util';
import type { Plan, PlanOf } from '../../engine/plan.js';
import type { Frame, NamedWindowFunction, WindowFunction } from '../../engine/window-plan.js';
import { column, columnsOf, type Expr } from '../../expression/expr.js';
import type { Call, Node, Window } from '../syntax/tree.js';
import type { Typed } from '../types.js';
import type { Rewrite } from './correlation.js';
import type { ExpressionBinder } from './expression.js';
import { sortKeysOf } from './ordering.js';
import { whole } from './relation.js';
import type { StatementContext } from './statement.js';
import { bindWindowCall } from './window-call.js';
import { checkWindowNames, frameOf, type NamedWindows, resolveWindow } from './window-spec.js';

type Ordering = Pick<PlanOf<'window'>, 'partitionBy' | 'orderBy'>;

/** The functions that have the same window. */
interface Group {
  readonly ordering: Ordering;
  readonly frame: Frame;
  readonly functions: NamedWindowFunction[];
}

export class Windows {
  private readonly groups: Group[] = [];

  constructor(
    private readonly statement: StatementContext,
    private readonly named: NamedWindows,
  ) {
    checkWindowNames(named, statement);
  }

  get isEmpty(): boolean {
    return this.groups.length === 0;
  }

  /** Whether the expression reads a window function. */
  computes(expr: Expr): boolean {
    const read = columnsOf(expr);
    return this.groups.some(({ functions }) => functions.some(({ name }) => read.has(name)));
  }

  /** `inner` binds the call's arguments, and `rewrite` puts them in terms of the window's input. */
  bind(node: Call, inner: ExpressionBinder, rewrite: Rewrite): Typed {
    const { statement } = this;
    const window = resolveWindow(node.over as Window, this.named, statement);
    const value = (arg: Node): Typed => {
      const { expr, type } = inner.value(arg);
      return { type, expr: whole(statement.at(arg, () => rewrite(expr))) };
    };
    const ordering = {
      partitionBy: window.partitionBy.map((key) => value(key).expr),
      orderBy: window.orderBy.flatMap((item) => sortKeysOf(item, value(item.value), statement.session)),
    };
    const frame = frameOf(window, statement);
    const add = (definition: WindowFunction) => this.add(this.groupOf(ordering, frame), definition, node.name);
    return bindWindowCall({ node, window, frame, inner, rewrite, value, add });
  }

  /**
   * Each sort decides the order of the next one's ties, so they run in Druid's order: as written, with the windows that
   * have no partitions first. `outerRow` keeps apart the rows of a correlated subquery that belong to different outer rows.
   */
  plan(rows: Plan, outerRow?: Expr): Plan {
    const hasPartitions = ({ ordering }: Group) => Number(ordering.partitionBy.length > 0);
    const steps: { readonly ordering: Ordering; readonly functions: NamedWindowFunction[] }[] = [];
    for (const { ordering, functions } of this.groups.toSorted((a, b) => hasPartitions(a) - hasPartitions(b))) {
      const last = steps.at(-1);
      if (last && isDeepStrictEqual(last.ordering, ordering)) last.functions.push(...functions);
      else steps.push({ ordering, functions: [...functions] });
    }
    return steps.reduce((input: Plan, { ordering, functions }): Plan => {
      const partitionBy = outerRow ? [outerRow, ...ordering.partitionBy] : ordering.partitionBy;
      return { kind: 'window', input, partitionBy, orderBy: ordering.orderBy, functions };
    }, rows);
  }

  private groupOf(ordering: Ordering, frame: Frame): Group {
    const known = this.groups.find((group) => isDeepStrictEqual([group.ordering, group.frame], [ordering, frame]));
    if (known) return known;
    const group = { ordering, frame, functions: [] };
    this.groups.push(group);
    return group;
  }

  private add({ functions }: Group, definition: WindowFunction, hint: string): Expr {
    const known = functions.find((named) => isDeepStrictEqual(named.function, definition));
    const name = known?.name ?? this.statement.newId(hint);
    if (!known) functions.push({ name, function: definition });
    return column(name);
  }
}

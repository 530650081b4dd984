/** Moves each condition as close to the data as it can go, and turns equalities across a join into its keys. */
import { and, columnsOf, conjunctsOf, type Expr, substitute } from '../../expression/expr.js';
import { filtered, type JoinKey, type Plan, type PlanOf } from '../plan.js';
import { outputsOf } from './columns.js';
import { intervalsOf, slicesWithin } from './time-filter.js';

/** `plan`, with only the rows that pass all of `conditions`. */
export function pushFilters(plan: Plan, conditions: readonly Expr[]): Plan {
  switch (plan.kind) {
    case 'filter':
      return pushFilters(plan.input, [...conjunctsOf(plan.condition), ...conditions]);
    case 'project': {
      const exprs = new Map(plan.columns.map(({ name, expr }) => [name, expr]));
      const rewritten = conditions.map((condition) => substitute(condition, (name) => exprs.get(name)));
      return { ...plan, input: pushFilters(plan.input, rewritten) };
    }
    case 'unnest': {
      const [above, below] = split(conditions, (condition) => columnsOf(condition).has(plan.column.name));
      return where({ ...plan, input: pushFilters(plan.input, below) }, above);
    }
    case 'sort':
      return { ...plan, input: pushFilters(plan.input, conditions) };
    case 'union':
      return { ...plan, inputs: plan.inputs.map((input) => pushFilters(input, conditions)) };
    case 'join':
      return pushIntoJoin(plan, conditions);
    case 'scan':
      return pushIntoScan(plan, conditions);
    case 'table':
      return where(plan, conditions);
    case 'aggregate':
    case 'limit':
    case 'window':
      return where({ ...plan, input: pushFilters(plan.input, []) }, conditions);
  }
}

function where(plan: Plan, conditions: readonly Expr[]): Plan {
  return filtered(plan, conditions.length > 0 ? and(conditions) : undefined);
}

function split<Item>(items: readonly Item[], test: (item: Item) => boolean): [passing: Item[], rest: Item[]] {
  return [items.filter(test), items.filter((item) => !test(item))];
}

function pushIntoScan(plan: PlanOf<'scan'>, conditions: readonly Expr[]): Plan {
  let { slices } = plan;
  const rest: Expr[] = [];
  for (const condition of conditions) {
    const intervals = intervalsOf(condition);
    if (intervals) slices = slicesWithin(slices, intervals);
    else rest.push(condition);
  }
  return where({ ...plan, slices }, rest);
}

type Side = 'left' | 'right' | 'both' | 'neither';

function pushIntoJoin(plan: PlanOf<'join'>, conditions: readonly Expr[]): Plan {
  const { keepsLeft, keepsRight } = plan;
  const rightColumns = new Set(outputsOf(plan.right));
  const sideOf = (expr: Expr): Side => {
    const sides = new Set([...columnsOf(expr)].map((name): Side => (rightColumns.has(name) ? 'right' : 'left')));
    return sides.size === 2 ? 'both' : ([...sides][0] ?? 'neither');
  };
  const own = plan.pairCondition ? conjunctsOf(plan.pairCondition) : [];
  const isInner = !keepsLeft && !keepsRight;
  const placed = { left: [] as Expr[], right: [] as Expr[], above: [] as Expr[], pairs: [] as Expr[] };
  const leftConditions = plan.leftCondition ? [plan.leftCondition] : [];
  const keys = [...plan.keys];

  // A condition above the join may go to a side whose rows are never made up of nulls.
  for (const condition of isInner ? [] : conditions) {
    const side = sideOf(condition);
    if (side === 'left' && !keepsRight) placed.left.push(condition);
    else if (side === 'right' && !keepsLeft) placed.right.push(condition);
    else placed.above.push(condition);
  }
  // The join's own condition may go to a side whose rows are dropped when they have no partner.
  for (const condition of isInner ? [...own, ...conditions] : own) {
    const side = sideOf(condition);
    const key = side === 'both' ? keyOf(condition, sideOf) : undefined;
    if (key) keys.push(key);
    else if (side === 'left' || side === 'neither') (keepsLeft ? leftConditions : placed.left).push(condition);
    else placed[side === 'right' && !keepsRight ? 'right' : 'pairs'].push(condition);
  }
  const join: Plan = {
    ...plan,
    left: pushFilters(plan.left, placed.left),
    right: pushFilters(plan.right, placed.right),
    keys,
    leftCondition: leftConditions.length > 0 ? and(leftConditions) : undefined,
    pairCondition: placed.pairs.length > 0 ? and(placed.pairs) : undefined,
  };
  return where(join, placed.above);
}

function keyOf(condition: Expr, sideOf: (expr: Expr) => Side): JoinKey | undefined {
  if (condition.kind === 'each') return keyOf(condition.body, sideOf);
  if (condition.kind !== 'call' || (condition.name !== '==' && condition.name !== 'notdistinctfrom')) return undefined;
  const left = condition.args.find((arg) => sideOf(arg) === 'left');
  const right = condition.args.find((arg) => sideOf(arg) === 'right');
  return left && right && { left, right, matchesNull: condition.name === 'notdistinctfrom' };
}

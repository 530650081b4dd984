/** Moves each condition as close to the data as it can go, and turns equalities across a join into its keys. */
import { TIME_COLUMN } from '../../base/types.js';
import { and, columnsOf, conjunctsOf, type Expr, substitute, TRUE } from '../../expression/expr.js';
import { ETERNITY } from '../../time/interval.js';
import { filtered, type Plan, type PlanOf } from '../plan.js';
import { outputsOf } from './columns.js';
import { joinKeyOf, type Side, sideFinder } from './join-keys.js';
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
    case 'watch':
      return { ...plan, input: pushFilters(plan.input, conditions) };
    case 'union':
      return { ...plan, inputs: plan.inputs.map((input) => pushFilters(input, conditions)) };
    case 'join':
      return pushIntoJoin(plan, conditions);
    case 'scan':
      return pushIntoScan(plan, conditions);
    case 'table':
    case 'external':
      return where(plan, conditions);
    case 'aggregate':
    case 'limit':
    case 'window': {
      // A condition that is false for every row also saves computing those rows.
      const constants = conditions.filter((condition) => columnsOf(condition).size === 0);
      const pushed = { ...plan, input: pushFilters(plan.input, constants) };
      if (pushed.kind !== 'window') return where(pushed, conditions);
      return where({ ...pushed, lastRank: lastRankOf(pushed, conditions) }, conditions);
    }
  }
}

function where(plan: Plan, conditions: readonly Expr[]): Plan {
  return filtered(plan, allOrNothing(conditions));
}

function allOrNothing(conditions: readonly Expr[]): Expr | undefined {
  return conditions.length > 0 ? and(conditions) : undefined;
}

function split<Item>(items: readonly Item[], test: (item: Item) => boolean): [passing: Item[], rest: Item[]] {
  return [items.filter(test), items.filter((item) => !test(item))];
}

/** For the usual way to ask for the top of each partition: a condition such as `place <= 3` above the window. */
function lastRankOf({ functions }: PlanOf<'window'>, conditions: readonly Expr[]): number | undefined {
  if (!functions.every(({ function: { kind } }) => kind === 'rank' || kind === 'rowNumber')) return undefined;
  const allowed = functions.flatMap(({ name }) => conditions.map((condition) => intervalsOf(condition, name)));
  const end = Math.min(...allowed.map((intervals) => intervals?.at(-1)?.end ?? ETERNITY.end));
  return end < ETERNITY.end ? Math.max(0, end - 1) : undefined;
}

function pushIntoScan(plan: PlanOf<'scan'>, conditions: readonly Expr[]): Plan {
  let { slices } = plan;
  const rest: Expr[] = [];
  for (const condition of conditions) {
    const intervals = intervalsOf(condition, TIME_COLUMN);
    if (intervals) slices = slicesWithin(slices, intervals);
    else rest.push(condition);
  }
  return where({ ...plan, slices }, rest);
}

/** Where a condition is tested: on an input, by the join on each left row or each pair, or on its result. */
type Place = 'left' | 'right' | 'leftRows' | 'pairs' | 'above';

function pushIntoJoin(plan: PlanOf<'join'>, conditions: readonly Expr[]): Plan {
  const sideOf = sideFinder(outputsOf(plan.right));
  const placed: Record<Place, Expr[]> = { left: [], right: [], leftRows: [], pairs: [], above: [] };
  const keys = [...plan.keys];
  const own = [plan.leftCondition, plan.pairCondition].flatMap((condition) =>
    condition ? conjunctsOf(condition) : [],
  );
  if (plan.keepsLeft || plan.keepsRight) {
    for (const condition of conditions) placed[placeOfFilter(sideOf(condition), plan)].push(condition);
  } else {
    own.push(...conditions);
  }
  for (const condition of own.filter((each) => each !== TRUE)) {
    const key = joinKeyOf(condition, sideOf);
    if (key) keys.push(key);
    else placed[placeOfOwnCondition(sideOf(condition), plan)].push(condition);
  }
  const join: Plan = {
    ...plan,
    left: pushFilters(plan.left, placed.left),
    right: pushFilters(plan.right, placed.right),
    keys,
    leftCondition: allOrNothing(placed.leftRows),
    pairCondition: allOrNothing(placed.pairs),
  };
  return where(join, placed.above);
}

/** A condition above an outer join may go to a side whose rows are never made up of nulls. */
function placeOfFilter(side: Side, { keepsLeft, keepsRight }: PlanOf<'join'>): Place {
  if (side === 'left' && !keepsRight) return 'left';
  return side === 'right' && !keepsLeft ? 'right' : 'above';
}

/** The join's own condition may go to a side whose rows are dropped when they have no partner. */
function placeOfOwnCondition(side: Side, { keepsLeft, keepsRight }: PlanOf<'join'>): Place {
  if (side === 'left' || side === 'neither') return keepsLeft ? 'leftRows' : 'left';
  return side === 'right' && !keepsRight ? 'right' : 'pairs';
}

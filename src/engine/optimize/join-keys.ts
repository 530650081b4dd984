/** Tells which side of a join an expression reads, and so which conditions can be its keys. */
import { columnsOf, type Expr } from '../../expression/expr.js';
import type { JoinKey } from '../plan.js';

export type Side = 'left' | 'right' | 'both' | 'neither';
export type SideFinder = (expr: Expr) => Side;

export function sideFinder(rightColumns: Iterable<string>): SideFinder {
  const right = new Set(rightColumns);
  return (expr) => {
    const columns = [...columnsOf(expr)];
    const rightCount = columns.filter((name) => right.has(name)).length;
    if (rightCount === 0) return columns.length === 0 ? 'neither' : 'left';
    return rightCount === columns.length ? 'right' : 'both';
  };
}

export function joinKeyOf(condition: Expr, sideOf: SideFinder): JoinKey | undefined {
  if (condition.kind === 'each') return joinKeyOf(condition.body, sideOf);
  if (condition.kind !== 'call' || (condition.name !== '==' && condition.name !== 'notdistinctfrom')) return undefined;
  const left = condition.args.find((arg) => sideOf(arg) === 'left');
  const right = condition.args.find((arg) => sideOf(arg) === 'right');
  return left && right && { left, right, matchesNull: condition.name === 'notdistinctfrom' };
}

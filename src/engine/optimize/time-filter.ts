/** Reads a condition on the time column as intervals, so that a scan can skip segments and search within the rest. */
import type { Expr } from '../../expression/expr.js';
import type { Slice } from '../../store/timeline.js';
import { condense, ETERNITY, type Interval, intersect, subtract } from '../../time/interval.js';

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '==': '==' };

/** Exactly the values of a column at which the condition is true, if it says nothing else. They are longs, never null. */
export function intervalsOf(
  condition: Expr,
  columnName: string,
  done = new Map<Expr, Interval[] | undefined>(),
): Interval[] | undefined {
  // Subqueries can put one subtree in many places.
  const ofOperand = (operand: Expr) => {
    if (!done.has(operand)) done.set(operand, intervalsOf(operand, columnName, done));
    return done.get(operand);
  };
  if (condition.kind === 'each') return ofOperand(condition.body);
  if (condition.kind !== 'call') return undefined;
  const { name, args } = condition;
  if (Object.hasOwn(MIRRORED, name)) {
    const side = args.findIndex((arg) => arg.kind === 'column' && arg.name === columnName);
    return side < 0 ? undefined : compared(side === 0 ? name : MIRRORED[name], args[1 - side]);
  }
  if (name !== '&&' && name !== '||' && name !== '!') return undefined;
  const operands = args.map(ofOperand);
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  if (name === '&&') return complement(operands.flatMap(complement));
  return name === '||' ? condense(operands.flat()) : complement(operands[0]);
}

function complement(intervals: readonly Interval[]): Interval[] {
  return subtract(ETERNITY, condense(intervals));
}

function compared(operator: string, limit: Expr): Interval[] | undefined {
  if (limit.kind !== 'literal' || limit.type !== 'LONG' || typeof limit.value !== 'number') return undefined;
  const time = limit.value;
  if (operator === '==') return [{ start: time, end: time + 1 }];
  if (operator.startsWith('<')) return [{ start: ETERNITY.start, end: operator === '<' ? time : time + 1 }];
  return [{ start: operator === '>' ? time + 1 : time, end: ETERNITY.end }];
}

export function slicesWithin(slices: readonly Slice[], intervals: readonly Interval[]): Slice[] {
  return slices.flatMap(({ segment, interval }) =>
    intervals.flatMap((wanted) => {
      const shared = intersect(interval, wanted);
      return shared ? [{ segment, interval: shared }] : [];
    }),
  );
}

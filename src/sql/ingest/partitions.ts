/** The time that a statement writes: its chunks, from PARTITIONED BY, and what OVERWRITE WHERE replaces. */
import { isDeepStrictEqual } from 'node:util';
import { TIME_COLUMN } from '../../base/types.js';
import { bucketsOf, GRANULARITY_NAMES, type Granularity, namedGranularity } from '../../time/granularity.js';
import { condense, ETERNITY, formatInterval, type Interval, subtract } from '../../time/interval.js';
import { formatPeriod } from '../../time/period.js';
import type { StatementContext } from '../bind/statement.js';
import { bindLiteral } from '../literals.js';
import type { Node } from '../syntax/tree.js';

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '=': '=', '>=': '<=', '>': '<' };

/** One of Druid's standard granularities, by its name or its period. */
function standardGranularity(written: string): Granularity | undefined {
  const spelling = written.toUpperCase().replace(/^ALL TIME$/, 'ALL');
  const isSpelled = (name: string) => {
    const granularity = namedGranularity(name);
    return (
      name.toUpperCase() === spelling ||
      (granularity.type === 'period' && formatPeriod(granularity.period) === spelling)
    );
  };
  const name = GRANULARITY_NAMES.find((candidate) => candidate !== 'none' && isSpelled(candidate));
  return name === undefined ? undefined : namedGranularity(name);
}

/** Reads `FLOOR(time TO unit)` and `TIME_FLOOR(time, period)`. */
export function flooringOf(node: Node): { time: Node; granularity: Granularity } | undefined {
  if (node.kind !== 'call' || !['FLOOR', 'TIME_FLOOR'].includes(node.name) || node.args.length !== 2) return undefined;
  const [time, unit] = node.args;
  const granularity = unit.kind === 'string' ? standardGranularity(unit.value) : undefined;
  return granularity && { time, granularity };
}

function isTimeColumn(node: Node): boolean {
  return node.kind === 'name' && isDeepStrictEqual(node.path, [TIME_COLUMN]);
}

export function segmentGranularityOf(partitionedBy: Node, statement: StatementContext): Granularity {
  const flooring = flooringOf(partitionedBy);
  if (flooring && isTimeColumn(flooring.time)) return flooring.granularity;
  const granularity = partitionedBy.kind === 'string' && standardGranularity(partitionedBy.value);
  if (granularity) return granularity;
  const forms = "HOUR, DAY, MONTH, YEAR, ALL, a standard period such as 'PT15M', or a FLOOR or TIME_FLOOR of __time";
  throw statement.error(partitionedBy, `Invalid granularity specified after PARTITIONED BY clause; write ${forms}`);
}

export function overwrittenIntervals(condition: Node, granularity: Granularity, statement: StatementContext) {
  const intervals = condense(timesPassing(condition, statement));
  if (intervals.length === 0) {
    throw statement.error(condition, 'The OVERWRITE WHERE clause produced no time intervals; check its bounds');
  }
  if (isDeepStrictEqual(intervals, [ETERNITY])) return [];
  const buckets = bucketsOf(granularity);
  const isBoundary = (time: number) => time > ETERNITY.start && time < ETERNITY.end && buckets.start(time) === time;
  const unaligned = intervals.find(({ start, end }) => !isBoundary(start) || !isBoundary(end));
  if (!unaligned) return intervals;
  const problem = `OVERWRITE WHERE clause identified interval [${formatInterval(unaligned)}]`;
  const cure = 'write __time >= the start of a chunk AND __time < the start of a later one, or OVERWRITE ALL';
  throw statement.error(condition, `${problem} which is not aligned with PARTITIONED BY granularity; ${cure}`);
}

const outside = (intervals: readonly Interval[]) => subtract(ETERNITY, intervals);
const commonTo = (sets: readonly Interval[][]) => outside(sets.flatMap(outside));

function timesPassing(node: Node, statement: StatementContext): Interval[] {
  if (node.kind === 'call') {
    const { name, args } = node;
    const ofOperands = () => args.map((operand) => timesPassing(operand, statement));
    const compared = (operator: string, other: Node) => timesCompared(args[0], operator, other, statement);
    if (name === 'AND') return commonTo(ofOperands());
    if (name === 'OR') return ofOperands().flat();
    if (name === 'NOT') return outside(ofOperands().flat());
    if (name === 'BETWEEN') return commonTo([compared('>=', args[1]), compared('<=', args[2])]);
    if (Object.hasOwn(MIRRORED, name)) return compared(name, args[1]);
  }
  throw statement.error(node, 'Invalid OVERWRITE WHERE clause; use only AND, OR, NOT, BETWEEN, <, <=, =, >= and >');
}

function timesCompared(left: Node, operator: string, right: Node, statement: StatementContext): Interval[] {
  if (left.kind === 'datetime' && isTimeColumn(right)) return timesCompared(right, MIRRORED[operator], left, statement);
  if (!isTimeColumn(left)) {
    const cure = 'to change only some rows, select all the rows to keep';
    throw statement.error(left, `OVERWRITE WHERE clause only supports filtering on the __time column; ${cure}`);
  }
  if (right.kind !== 'datetime') {
    throw statement.error(right, "Cannot get a timestamp from this; write one such as TIMESTAMP '2024-01-31'");
  }
  const { session } = statement;
  const time = Number(session.constantOf(bindLiteral(right, session).expr));
  const includesTime = operator.endsWith('=');
  const start = operator.startsWith('<') ? ETERNITY.start : time + (includesTime ? 0 : 1);
  const end = operator.startsWith('>') ? ETERNITY.end : time + (includesTime ? 1 : 0);
  return [{ start, end }];
}

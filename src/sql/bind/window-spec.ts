/** What an OVER clause says: the named window that it builds on, and its frame. */
import { suggest } from '../../base/errors.js';
import type { Frame } from '../../engine/window-plan.js';
import type { FrameBound, Select, Window } from '../syntax/tree.js';
import { bindInteger } from './ordering.js';
import type { StatementContext } from './statement.js';

export type NamedWindows = Select['windows'];

const UNBOUNDED = Number.POSITIVE_INFINITY;
const WHOLE_PARTITION: Frame = { unit: 'rows', start: -UNBOUNDED, end: UNBOUNDED };
const THROUGH_PEERS: Frame = { unit: 'peers', start: -UNBOUNDED, end: 0 };
const BOUNDS_IN_ORDER = ['UNBOUNDED PRECEDING', 'PRECEDING', 'CURRENT ROW', 'FOLLOWING', 'UNBOUNDED FOLLOWING'];

export function checkWindowNames(named: NamedWindows, statement: StatementContext): void {
  const repeated = named.find(({ name }, index) => named.findIndex((other) => other.name === name) < index);
  if (repeated) throw statement.error(repeated.window, `Duplicate window name '${repeated.name}'; rename one`);
}

/** The window with all that it inherits spelled out. */
export function resolveWindow(window: Window, named: NamedWindows, statement: StatementContext): Window {
  if (window.base === undefined) return window;
  const found = named.find(({ name }) => name === window.base);
  if (!found) {
    const names = named.map(({ name }) => name);
    throw statement.error(window, `Window '${window.base}' not found; ${suggest(window.base, names)}`);
  }
  const others = named.filter((other) => other !== found);
  const base = resolveWindow(found.window, others, statement);
  const isOrdered = window.orderBy.length > 0;
  const refuse = (clause: string) =>
    statement.error(window, `Window '${window.base}' already settles the ${clause}; write the whole window out`);
  if (window.partitionBy.length > 0) throw refuse('PARTITION BY');
  if (isOrdered && base.orderBy.length > 0) throw refuse('ORDER BY');
  if (base.frame && (isOrdered || window.frame)) throw refuse('frame');
  return { ...base, orderBy: isOrdered ? window.orderBy : base.orderBy, frame: window.frame ?? base.frame };
}

/** In Druid, a window without ORDER BY is its whole partition, even if it has a frame of ROWS. */
export function frameOf(window: Window, statement: StatementContext): Frame {
  const written = window.frame ? bindFrame(window.frame, window, statement) : THROUGH_PEERS;
  return window.orderBy.length === 0 ? WHOLE_PARTITION : written;
}

function bindFrame(frame: NonNullable<Window['frame']>, window: Window, statement: StatementContext): Frame {
  const { unit, start, end } = frame;
  const isBackwards = BOUNDS_IN_ORDER.indexOf(start.kind) > BOUNDS_IN_ORDER.indexOf(end.kind);
  if (isBackwards || start.kind === 'UNBOUNDED FOLLOWING' || end.kind === 'UNBOUNDED PRECEDING') {
    throw statement.error(window, `A frame cannot run from ${start.kind} to ${end.kind}; start it before it ends`);
  }
  const distanceOf = (bound: FrameBound): number => {
    const sign = bound.kind.endsWith('PRECEDING') ? -1 : 1;
    if (!('offset' in bound)) return bound.kind === 'CURRENT ROW' ? 0 : sign * UNBOUNDED;
    if (unit === 'RANGE') throw statement.error(bound.offset, 'RANGE takes only UNBOUNDED or CURRENT ROW; use ROWS');
    if (bound.offset.kind !== 'number' && bound.offset.kind !== 'parameter') {
      statement.session.warn('sql-feature', 'The size of a window frame is an expression; write a number');
    }
    return sign * bindInteger(bound.offset, 'The size of a frame', 0, statement);
  };
  return { unit: unit === 'ROWS' ? 'rows' : 'peers', start: distanceOf(start), end: distanceOf(end) };
}

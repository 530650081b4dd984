/** Binds one call that has an OVER clause. */
import { mapFold } from '../../aggregate/fold.js';
import { invalidInput, suggest } from '../../base/errors.js';
import type { Frame, Ranking, WindowFunction } from '../../engine/window-plan.js';
import { choose, type Expr, isNull, TRUE } from '../../expression/expr.js';
import { castTo } from '../cast.js';
import { SQL_AGGREGATES } from '../functions/aggregates/index.js';
import { isWindowFunction, WINDOW_FUNCTIONS, type WindowFunctionName } from '../functions/windows.js';
import type { Call, Node, Window } from '../syntax/tree.js';
import type { SqlType, Typed } from '../types.js';
import { bindAggregate } from './aggregate-call.js';
import type { Rewrite } from './correlation.js';
import { checkArity, type ExpressionBinder } from './expression.js';
import { bindInteger } from './ordering.js';

export interface WindowCall {
  readonly node: Call;
  readonly window: Window;
  readonly frame: Frame;
  /** Binds the call's arguments. `rewrite` then puts them in terms of the window's input, and `value` does both. */
  readonly inner: ExpressionBinder;
  readonly rewrite: Rewrite;
  value(arg: Node): Typed;
  /** The column that computes a function over this window. */
  add(definition: WindowFunction): Expr;
}

interface Definition {
  readonly takesFrame?: boolean;
  bind(call: WindowCall): Typed;
}

const DEFINITIONS: Readonly<Record<WindowFunctionName, Definition>> = {
  ROW_NUMBER: { bind: ({ add }) => ({ type: 'BIGINT', expr: add({ kind: 'rowNumber' }) }) },
  RANK: rankOfPeers({ kind: 'rank' }, 'BIGINT'),
  DENSE_RANK: rankOfPeers({ kind: 'denseRank' }, 'BIGINT'),
  PERCENT_RANK: rankOfPeers({ kind: 'percentRank' }, 'DOUBLE'),
  CUME_DIST: rankOfPeers({ kind: 'cumeDist' }, 'DOUBLE'),
  NTILE: { bind: bindTiles },
  LAG: { bind: (call) => bindOffset(call, -1) },
  LEAD: { bind: (call) => bindOffset(call, 1) },
  FIRST_VALUE: { takesFrame: true, bind: (call) => bindEdge(call, 'firstValue') },
  LAST_VALUE: { takesFrame: true, bind: (call) => bindEdge(call, 'lastValue') },
};

export function bindWindowCall(call: WindowCall): Typed {
  const { name, args, nullTreatment, isDistinct, filter } = call.node;
  if (nullTreatment === 'IGNORE') throw invalidInput('', 'Druid has no IGNORE NULLS; filter the rows in a subquery');
  if (isDistinct) throw invalidInput('', 'DISTINCT is not supported for window functions; group in a subquery');
  if (SQL_AGGREGATES.has(name)) return bindFolds(call);
  if (!isWindowFunction(name)) {
    const cure = suggest(name, [...Object.keys(WINDOW_FUNCTIONS), ...SQL_AGGREGATES.keys()]);
    throw invalidInput('', `${name} is no window function; ${cure}`);
  }
  const { takesFrame, bind } = DEFINITIONS[name];
  checkArity(WINDOW_FUNCTIONS[name], args.length);
  if (filter) throw invalidInput('', `${name} is no aggregate, so it takes no FILTER`);
  if (call.window.frame && !takesFrame) throw invalidInput('', `${name} takes no ROWS or RANGE; leave the frame out`);
  return bind(call);
}

function warnOfFeature({ inner }: WindowCall, message: string): void {
  inner.statement.session.warn('sql-feature', message);
}

function bindFolds(call: WindowCall): Typed {
  const { node, frame, inner, rewrite, add } = call;
  if (node.filter) warnOfFeature(call, 'An aggregate has both FILTER and OVER; put a CASE in its argument');
  const { folds, type, result } = bindAggregate(node, inner);
  return { type, expr: result(folds.map((fold) => add({ kind: 'fold', fold: mapFold(fold, rewrite), frame }))) };
}

function rankOfPeers(ranking: Ranking, type: SqlType): Definition {
  const bind = ({ node, window, add }: WindowCall) => {
    if (window.orderBy.length === 0) throw invalidInput('', `${node.name} needs an ORDER BY in its window`);
    return { type, expr: add(ranking) };
  };
  return { bind };
}

function bindTiles({ node, inner, add }: WindowCall): Typed {
  const buckets = bindInteger(node.args[0], 'The number of tiles', 1, inner.statement);
  return { type: 'BIGINT', expr: add({ kind: 'ntile', buckets }) };
}

function bindOffset(call: WindowCall, direction: 1 | -1): Typed {
  const { node, inner, value, add } = call;
  const [input, steps, fallback] = node.args;
  const { expr, type } = value(input);
  const distance =
    direction * (steps ? bindInteger(steps, 'The offset', Number.NEGATIVE_INFINITY, inner.statement) : 1);
  const found = add({ kind: 'offset', input: expr, distance });
  if (!fallback) return { type, expr: found };
  warnOfFeature(call, `Druid ignores the third argument of ${node.name}; use COALESCE`);
  const isBeyond = isNull(add({ kind: 'offset', input: TRUE, distance }));
  return { type, expr: choose(isBeyond, castTo(value(fallback), type, inner.statement.session).expr, found) };
}

/** For these, Druid takes CURRENT ROW to mean that row alone, and not its peers. */
function bindEdge(call: WindowCall, kind: 'firstValue' | 'lastValue'): Typed {
  const { node, frame, value, add } = call;
  if ([frame.start, frame.end].some((distance) => distance !== 0 && Number.isFinite(distance))) {
    warnOfFeature(call, `The frame of ${node.name} is a number of rows; use LAG or LEAD`);
  }
  const { expr: input, type } = value(node.args[0]);
  return { type, expr: add({ kind, input, frame: { ...frame, unit: 'rows' } }) };
}

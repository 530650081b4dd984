/** Binds a call of an aggregate, for a grouping or for a window. */
import type { Fold } from '../../aggregate/fold.js';
import { atField } from '../../base/errors.js';
import { TIME_COLUMN } from '../../base/types.js';
import { and, type Expr } from '../../expression/expr.js';
import { SQL_AGGREGATES } from '../functions/aggregates/index.js';
import { checkModifiers } from '../functions/aggregates/modifiers.js';
import type { BoundAggregate, SqlAggregate } from '../functions/definition.js';
import { negatedIf, operation } from '../syntax/nodes.js';
import type { Call, Node } from '../syntax/tree.js';
import { checkArity, type ExpressionBinder } from './expression.js';
import { whole } from './relation.js';

/** `binder` binds the arguments and the FILTER. */
export function bindAggregate(node: Call, binder: ExpressionBinder): BoundAggregate {
  const definition = SQL_AGGREGATES.get(node.name) as SqlAggregate;
  const { session } = binder.statement;
  checkModifiers(definition, node, session);
  if (!node.isStar) checkArity(definition, node.args.length);
  const args = node.args.map((arg) => binder.value(arg)).map((arg) => ({ ...arg, expr: whole(arg.expr) }));
  const timeColumn = () => binder.column(TIME_COLUMN);
  const bound = atField(node.name, () => definition.bind({ args, node, session, isFilter: false, timeColumn }));
  const conditions = [node.filter, impliedFilter(node)].flatMap((each) => (each ? [binder.condition(each)] : []));
  if (conditions.length === 0) return bound;
  return { ...bound, folds: bound.folds.map((fold) => restricted(fold, and(conditions))) };
}

/** Druid plans a choice between a value and NULL as a FILTER, which shows in an aggregate that would have kept the nulls. */
function impliedFilter({ name, args: [arg, ...others], isDistinct }: Call): Node | undefined {
  if (name !== 'ARRAY_AGG' || isDistinct || others.length > 0) return undefined;
  const unless = (condition: Node) => negatedIf(true, operation(arg.at, 'IS TRUE', condition));
  if (arg.kind === 'call' && arg.name === 'NULLIF') return unless(operation(arg.at, '=', ...arg.args));
  if (arg.kind !== 'case' || arg.branches.length > 1) return undefined;
  const [{ when, result }] = arg.branches;
  if (!arg.otherwise || arg.otherwise.kind === 'null') return when;
  return result.kind === 'null' ? unless(when) : undefined;
}

/** The same fold over only the rows that pass `filter`. */
export function restricted(fold: Fold, filter: Expr): Fold {
  return { ...fold, filter: and(fold.filter ? [filter, fold.filter] : [filter]) };
}

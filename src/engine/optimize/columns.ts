/** Which columns a plan gives, and which an expression or a node reads. */
import { type Fold, mapFold } from '../../aggregate/fold.js';
import { columnsOf, type Expr } from '../../expression/expr.js';
import type { NamedExpr, Plan } from '../plan.js';
import type { WindowFunction } from '../window-plan.js';

const namesOf = (items: readonly Pick<NamedExpr, 'name'>[]) => items.map(({ name }) => name);

/** A scan counts as giving none: its columns differ by segment, and a projection names them before any join. */
export function outputsOf(plan: Plan): string[] {
  switch (plan.kind) {
    case 'scan':
      return [];
    case 'table':
      return [...plan.table.columns.keys()];
    case 'external':
      return namesOf(plan.source.columns);
    case 'project':
      return [...(plan.keepsInput ? outputsOf(plan.input) : []), ...namesOf(plan.columns)];
    case 'unnest':
      return [...outputsOf(plan.input), plan.column.name];
    case 'aggregate':
      return [...namesOf(plan.keys), ...namesOf(plan.folds)];
    case 'window':
      return [...outputsOf(plan.input), ...namesOf(plan.functions)];
    case 'join':
      return [...outputsOf(plan.left), ...outputsOf(plan.right)];
    case 'union':
      return plan.inputs.flatMap(outputsOf);
    case 'filter':
    case 'sort':
    case 'limit':
    case 'watch':
      return outputsOf(plan.input);
  }
}

export function columnsOfAll(exprs: readonly (Expr | undefined)[]): string[] {
  return exprs.flatMap((expr) => (expr ? [...columnsOf(expr)] : []));
}

export function exprsOfFold(fold: Fold): Expr[] {
  const exprs: Expr[] = [];
  mapFold(fold, (expr) => {
    exprs.push(expr);
    return expr;
  });
  return exprs;
}

export function exprsOfWindowFunction(definition: WindowFunction): Expr[] {
  if (definition.kind === 'fold') return exprsOfFold(definition.fold);
  return 'input' in definition ? [definition.input] : [];
}

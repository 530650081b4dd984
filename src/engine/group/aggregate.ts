/** The aggregate operator. Several parts are aggregated one by one, and then their results are aggregated again. */
import { type Fold, mapFold } from '../../aggregate/fold.js';
import { column } from '../../expression/expr.js';
import type { Table } from '../../segment/table.js';
import type { Execution } from '../execution.js';
import { reduceParts } from '../parts.js';
import type { NamedExpr, NamedFold, PlanOf } from '../plan.js';
import { type Part, resolve, type View, viewOf } from '../view.js';
import { aggregateView } from './aggregate-view.js';

export async function aggregate(parts: readonly Part[], { keys, folds }: PlanOf<'aggregate'>, execution: Execution) {
  if (parts.length === 1) return aggregateOutputs(await parts[0](execution), keys, folds, execution);
  const partialKeys = keys.map(({ expr }, index) => ({ name: `key ${index}`, expr }));
  const partialFolds = folds.flatMap(({ fold }, index) => partialsOf(fold, `fold ${index}`));
  const partials = await reduceParts(parts, execution, (view, inPart) =>
    aggregateOutputs(view, partialKeys, partialFolds, inPart),
  );
  const finalKeys = keys.map(({ name }, index) => ({ name, expr: column(partialKeys[index].name) }));
  const finalFolds = folds.map(({ name, fold }, index) => ({ name, fold: foldOfPartials(fold, `fold ${index}`) }));
  return aggregateView(viewOf(partials), finalKeys, finalFolds, execution);
}

function aggregateOutputs(
  view: View,
  keys: readonly NamedExpr[],
  folds: readonly NamedFold[],
  execution: Execution,
): Promise<Table> {
  return aggregateView(
    view,
    keys.map(({ name, expr }) => ({ name, expr: resolve(view, expr) })),
    folds.map(({ name, fold }) => ({ name, fold: mapFold(fold, (expr) => resolve(view, expr)) })),
    execution,
  );
}

/** A first or last value has to bring along what it was chosen by. */
function partialsOf(fold: Fold, name: string): NamedFold[] {
  if (fold.kind !== 'first' && fold.kind !== 'last') return [{ name, fold }];
  const best: Fold = {
    kind: fold.kind === 'first' ? 'min' : 'max',
    type: 'DOUBLE',
    input: fold.by,
    filter: fold.filter,
  };
  return [
    { name, fold },
    { name: `${name} by`, fold: best },
  ];
}

function foldOfPartials(fold: Fold, name: string): Fold {
  const input = column(name);
  switch (fold.kind) {
    case 'count':
      return { kind: 'sum', type: 'LONG', input };
    case 'first':
    case 'last':
      return { kind: fold.kind, input, by: column(`${name} by`), reversesTies: fold.reversesTies };
    case 'reduce':
      return { kind: 'reduce', reducer: fold.reducer, options: fold.options, inputs: [input], mergesStates: true };
    default:
      return { kind: fold.kind, type: fold.type, input };
  }
}

/**
 * The aggregate operator. Several parts are aggregated one by one, and then their results are aggregated again. An exact
 * distinct count that cannot be kept in bits groups by its value as well, and the number of those groups joins the partial
 * results.
 */
import { EXPRESSION_REDUCER } from '../../aggregate/expression-reducer.js';
import { type Fold, type FoldOf, mapFold, reduction } from '../../aggregate/fold.js';
import { bind } from '../../expression/bind.js';
import { column, type Expr, FALSE, isNull, not } from '../../expression/expr.js';
import { concatTables } from '../../segment/concat.js';
import type { Table } from '../../segment/table.js';
import type { Execution } from '../execution.js';
import { type Reduction, reduceInSeveralWays } from '../parts.js';
import type { NamedExpr, NamedFold, PlanOf } from '../plan.js';
import { RowLoop } from '../row-loop.js';
import { rowsIn } from '../spans.js';
import { unnest } from '../unnest.js';
import { filterView, type Part, projectView, resolve, type View, viewOf } from '../view.js';
import { aggregateView } from './aggregate-view.js';
import { MOST_BITS_PER_ROW } from './reductions.js';

/** What the objects that hold a set take. */
const BITS_IN_EMPTY_SET = 2 ** 10;
const MOST_BITS = 2 ** 26;

const VALUE: NamedExpr = { name: 'value', expr: column('value') };

export type Aggregation = Pick<PlanOf<'aggregate'>, 'keys' | 'folds'>;

export async function aggregate(parts: readonly Part[], plan: Aggregation, execution: Execution) {
  if (parts.length !== 1) return aggregateInTwoSteps(parts, plan, execution);
  const { keys, folds } = plan;
  const view = await parts[0](execution);
  const fitsInLoop = ({ fold }: NamedFold) => fold.kind !== 'countDistinct' || fitsInBits(fold, keys, view, execution);
  if (folds.every(fitsInLoop)) return aggregateOutputs(view, keys, folds, execution);
  return aggregateInTwoSteps([async () => view], plan, execution);
}

/** Whether each group can have a bit for each value that the input may have. */
function fitsInBits(fold: FoldOf<'countDistinct'>, keys: readonly NamedExpr[], view: View, execution: Execution) {
  const bindOutput = (expr: Expr) => bind(resolve(view, expr), view.table, execution.lookups);
  const input = bindOutput(fold.input);
  if (input.kind !== 'column' || (input.type !== 'STRING' && input.type !== 'LONG')) return false;
  const { generator } = new RowLoop(view, execution);
  const groups = keys.reduce((product, { expr }) => product * generator.domainOf(bindOutput(expr)).size, 1);
  const bits = groups * Math.max(BITS_IN_EMPTY_SET, generator.domainOf(input).size);
  return bits <= Math.min(MOST_BITS, rowsIn(view.spans) * MOST_BITS_PER_ROW);
}

async function aggregateInTwoSteps(parts: readonly Part[], { keys, folds }: Aggregation, execution: Execution) {
  const distinct = folds.flatMap(({ fold }, index) => (fold.kind === 'countDistinct' ? { fold, index } : []));
  const { partial, final } = inTwoSteps({ keys, folds });
  const [partials, ...values] = await reduceInSeveralWays(parts, execution, [
    (view, inPart) => aggregateOutputs(view, partial.keys, partial.folds, inPart),
    ...distinct.map(({ fold }) => distinctValues(partial.keys, fold)),
  ]);
  const tables = [partials];
  const sameKeys = partial.keys.map(asColumn);
  for (const [at, { index }] of distinct.entries()) {
    const unique =
      parts.length > 1 ? await aggregateView(viewOf(values[at]), [...sameKeys, VALUE], [], execution) : values[at];
    const count: NamedFold = { name: `fold ${index}`, fold: { kind: 'count', filter: not(isNull(VALUE.expr)) } };
    tables.push(await aggregateView(viewOf(unique), sameKeys, [count], execution));
  }
  return aggregateView(viewOf(concatTables(tables, execution.scope)), final.keys, final.folds, execution);
}

/** `partial` is for each part of the input, and `final` for their results, end to end and in order. */
export function inTwoSteps({ keys, folds }: Aggregation): { partial: Aggregation; final: Aggregation } {
  return {
    partial: {
      keys: keys.map(({ expr }, index) => ({ name: `key ${index}`, expr })),
      folds: folds.flatMap(({ fold }, index) => partialsOf(fold, `fold ${index}`)),
    },
    final: {
      keys: keys.map(({ name }, index) => ({ name, expr: column(`key ${index}`) })),
      folds: folds.map(({ name, fold }, index) => ({ name, fold: foldOfPartials(fold, `fold ${index}`) })),
    },
  };
}

const asColumn = ({ name }: NamedExpr): NamedExpr => ({ name, expr: column(name) });

/** A row for each combination of the keys and the fold's value. */
function distinctValues(keys: readonly NamedExpr[], { input, filter }: FoldOf<'countDistinct'>): Reduction {
  const columns = [...keys, { ...VALUE, expr: input }];
  return async (view, execution) => {
    const counted = projectView(filter ? filterView(view, filter) : view, columns);
    const singles = await unnest(counted, { column: VALUE, grouping: true }, execution);
    return aggregateOutputs(singles, columns.map(asColumn), [], execution);
  };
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

/** A distinct count starts from 0, and a first or last value has to bring along what it was chosen by. */
function partialsOf(fold: Fold, name: string): NamedFold[] {
  if (fold.kind === 'countDistinct') return [{ name, fold: { kind: 'count', filter: FALSE } }];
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
    case 'countDistinct':
      return { kind: 'sum', type: 'LONG', input };
    case 'first':
    case 'last':
      return { kind: fold.kind, input, by: column(`${name} by`), reversesTies: fold.reversesTies };
    case 'accumulate':
      return foldOfPartials(reduction(EXPRESSION_REDUCER, [], fold.maxSizeBytes), name);
    case 'reduce':
      return { ...fold, inputs: [input], mergesStates: true, filter: not(isNull(input)) };
    default:
      return { kind: fold.kind, type: fold.type, input };
  }
}

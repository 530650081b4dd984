/**
 * Puts rows in their stored order, and merges those that are equal in time and dimensions. Stored rows have to be sorted
 * anyway, and sorting brings equal rows together. So the metrics are grouped by one dense number, not by every dimension.
 */
import { mapFold } from '../aggregate/fold.js';
import { planAggregators } from '../aggregate/index.js';
import { compareScalars } from '../base/compare.js';
import type { Scope } from '../base/memory.js';
import { TIME_COLUMN } from '../base/types.js';
import { collect } from '../engine/execute.js';
import type { Execution } from '../engine/execution.js';
import type { Plan } from '../engine/plan.js';
import { column, substitute } from '../expression/expr.js';
import { narrowNumbers } from '../segment/build-vector.js';
import { lazyColumn, type Table, tableOf, withColumns } from '../segment/table.js';
import { takeVector } from '../segment/take.js';
import type { NumberVector, Vector } from '../segment/vector.js';
import type { Metric, NamedVectors } from './columns.js';
import { settleEmptyLists } from './empty-lists.js';
import { indexVector, orderRows } from './row-order.js';

export interface TypedRows {
  /** What decides a row's segment: its chunk, and then its shard if there are any. */
  readonly places: readonly Int32Array[];
  readonly times: Float64Array;
  readonly dimensions: NamedVectors;
  readonly metrics: readonly Metric[];
}

export interface RolledUp {
  /** The time, the dimensions, and the metrics in order of name. Rows are sorted by place, time and dimensions. */
  readonly table: Table;
  /** For each of its rows, the first of the given rows that went into it. */
  readonly firstRows: Int32Array;
}

export async function rollUp(rows: TypedRows, mergesRows: boolean, execution: Execution): Promise<RolledUp> {
  const { scope } = execution;
  const keyColumns = new Map([[TIME_COLUMN, narrowNumbers('LONG', rows.times, undefined, scope)], ...rows.dimensions]);
  const { order, repeats, isInPlace } = await orderRows(rows, [...keyColumns.values()], mergesRows, execution);
  const firstRows = withoutRepeats(order, repeats, scope);
  const keepsEveryRowInPlace = repeats.length === 0 && isInPlace;
  const startsSegment = (row: number) =>
    rows.places.some((place) => place[firstRows[row]] !== place[firstRows[row - 1]]);
  const stored = [...keyColumns].map(([name, vector]) => {
    const inOrder = () => (keepsEveryRowInPlace ? vector : takeVector(vector, firstRows, scope));
    return [name, lazyColumn(() => settleEmptyLists(inOrder(), startsSegment, scope))] as const;
  });
  const table: Table = { rowCount: firstRows.length, columns: new Map(stored) };
  if (rows.metrics.length === 0) return { table, firstRows };
  const groups = indexVector(groupOfEachRow(order, repeats, scope), firstRows.length);
  const metrics = await foldMetrics(rows.metrics, groups, execution);
  const byName = [...metrics.columns].sort(([a], [b]) => compareScalars(a, b));
  return { table: withColumns(table, byName), firstRows };
}

function withoutRepeats(order: Int32Array, repeats: Int32Array, scope: Scope): Int32Array {
  if (repeats.length === 0) return order;
  const firstRows = scope.allocate(Int32Array, order.length - repeats.length);
  let repeatsSeen = 0;
  for (let place = 0; place < order.length; place++) {
    if (repeatsSeen < repeats.length && repeats[repeatsSeen] === place) repeatsSeen++;
    else firstRows[place - repeatsSeen] = order[place];
  }
  return firstRows;
}

function groupOfEachRow(order: Int32Array, repeats: Int32Array, scope: Scope): Int32Array {
  const groups = scope.allocate(Int32Array, order.length);
  let repeatsSeen = 0;
  for (let place = 0; place < order.length; place++) {
    if (repeatsSeen < repeats.length && repeats[repeatsSeen] === place) repeatsSeen++;
    groups[order[place]] = place - repeatsSeen;
  }
  return groups;
}

/** A column for each metric, with a row for each group in order. */
async function foldMetrics(metrics: readonly Metric[], groups: NumberVector, execution: Execution): Promise<Table> {
  const inputs = new Map<string, Vector>([['group', groups]]);
  const aggregators = metrics.map(({ aggregator, inputs: ownInputs }, index) => {
    const nameOf = (field: string) => `${field} of metric ${index}`;
    for (const [field, vector] of ownInputs) inputs.set(nameOf(field), vector);
    const folds = aggregator.folds.map((fold) =>
      mapFold(fold, (expr) => substitute(expr, (field) => column(nameOf(field)))),
    );
    return { ...aggregator, folds };
  });
  const { folds, states } = planAggregators(aggregators);
  const group = { name: 'group', expr: column('group') };
  const table: Plan = { kind: 'table', table: tableOf(groups.values.length, inputs) };
  const folded: Plan = { kind: 'aggregate', input: table, keys: [group], folds };
  const sorted: Plan = { kind: 'sort', input: folded, keys: [group] };
  return collect({ kind: 'project', input: sorted, columns: states }, execution);
}

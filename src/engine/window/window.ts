/** The window operator. It sorts row numbers and adds columns, so an input column that nobody reads is never moved. */
import { invalidInput } from '../../base/errors.js';
import type { Scope } from '../../base/memory.js';
import type { Expr } from '../../expression/expr.js';
import { type Column, lazyColumn, once, type Table, takeRows, withColumns } from '../../segment/table.js';
import { gather, takeOrNull } from '../../segment/take.js';
import { hasSeveralValues } from '../../segment/vector.js';
import { checkpoint } from '../checkpoint.js';
import { columnOf } from '../evaluate.js';
import type { Execution } from '../execution.js';
import { collectParts } from '../parts.js';
import type { NamedFold, PlanOf, SortKey } from '../plan.js';
import { levelsOf, withNullsPlaced } from '../sort/sort.js';
import { sortWithTies } from '../sort/sort-buckets.js';
import type { Level } from '../sort/sort-words.js';
import { thinEachToTop } from '../sort/top-rows.js';
import { type Part, type View, viewOf } from '../view.js';
import type { Frame, NamedWindowFunction, WindowFunction } from '../window-plan.js';
import { foldFrames } from './fold-frames.js';
import { type Frames, framesOf, spreadOverRows } from './frames.js';
import { rank } from './rankings.js';
import { runOfEachRow, runsOfTies, type SortedRows } from './runs.js';

export async function window(parts: readonly Part[], plan: PlanOf<'window'>, execution: Execution): Promise<View> {
  const { partitionBy, orderBy, lastRank } = plan;
  const wanted = lastRank === undefined ? parts : thinEachToTop(parts, partitionBy, orderBy[0], lastRank);
  const input = await collectParts(wanted, execution);
  const { table, sorted } = await sortIntoPartitions(input, plan, execution);
  const added = new Map<string, Column>();
  for (const { frame, folds } of foldsByFrame(plan.functions)) {
    const frames = framesOf(frame, sorted, execution.scope);
    const results = await foldFrames(table, frames, folds, execution);
    for (const [name, result] of spreadOverRows(frames, results, execution.scope).columns) added.set(name, result);
  }
  for (const { name, function: definition } of plan.functions) {
    await checkpoint(execution);
    if (definition.kind !== 'fold') added.set(name, await compute(definition, table, sorted, execution));
  }
  return viewOf(withColumns(table, added));
}

async function sortIntoPartitions(input: Table, { partitionBy, orderBy }: PlanOf<'window'>, execution: Execution) {
  const { scope } = execution;
  const partitionLevels = await levelsOfKeys(
    partitionBy.map((expr) => ({ expr })),
    input,
    execution,
  );
  const levels = [...partitionLevels, ...(await levelsOfKeys(orderBy, input, execution))];
  const { rows, tiedLevels } = await sortWithTies(levels, input.rowCount, execution);
  const sorted: SortedRows = {
    rowCount: input.rowCount,
    partitions: runsOfTies(tiedLevels, partitionLevels.length, scope),
    peers: once(() => runsOfTies(tiedLevels, levels.length, scope)),
  };
  return { table: takeRows(input, rows, scope), sorted };
}

async function levelsOfKeys(keys: readonly SortKey[], table: Table, execution: Execution): Promise<Level[]> {
  const levels: Level[] = [];
  for (const key of keys.flatMap(withNullsPlaced)) {
    const vector = (await columnOf(key.expr, table, execution)).vector();
    if (hasSeveralValues(vector)) {
      const cure = 'use UNNEST or MV_TO_ARRAY';
      throw invalidInput('', `A window cannot be partitioned or ordered by a multi value column; ${cure}`);
    }
    levels.push(...(await levelsOf(key, vector, viewOf(table), execution)));
    await checkpoint(execution);
  }
  return levels;
}

/** Folds over the same frame share one loop. */
function foldsByFrame(functions: readonly NamedWindowFunction[]) {
  const groups = new Map<string, { readonly frame: Frame; readonly folds: NamedFold[] }>();
  for (const { name, function: definition } of functions) {
    if (definition.kind !== 'fold') continue;
    const { frame, fold } = definition;
    const key = `${frame.unit} ${frame.start} ${frame.end}`;
    groups.getOrInsertComputed(key, () => ({ frame, folds: [] })).folds.push({ name, fold });
  }
  return groups.values();
}

async function compute(
  definition: Exclude<WindowFunction, { kind: 'fold' }>,
  table: Table,
  sorted: SortedRows,
  execution: Execution,
): Promise<Column> {
  const { scope } = execution;
  const valuesAt = async (input: Expr, rows: Int32Array) => {
    const values = await columnOf(input, table, execution);
    return lazyColumn(() => takeOrNull(values.vector(), rows, scope));
  };
  switch (definition.kind) {
    case 'offset':
      return valuesAt(definition.input, rowsAtDistance(definition.distance, sorted, scope));
    case 'firstValue':
    case 'lastValue':
      return valuesAt(definition.input, rowsAtEdge(definition.kind, framesOf(definition.frame, sorted, scope), scope));
    default:
      return lazyColumn(() => rank(definition, sorted, scope));
  }
}

/** For each row, the one that is `distance` later, or -1 beyond the partition. */
function rowsAtDistance(distance: number, { rowCount, partitions }: SortedRows, scope: Scope): Int32Array {
  const rows = scope.allocate(Int32Array, rowCount);
  for (let partition = 1; partition < partitions.length; partition++) {
    const first = partitions[partition - 1];
    const beyond = partitions[partition];
    for (let row = first; row < beyond; row++) {
      const other = row + distance;
      rows[row] = other >= first && other < beyond ? other : -1;
    }
  }
  return rows;
}

/** For each row, the first or last row of its frame, or -1 when the frame is empty. */
function rowsAtEdge(edge: 'firstValue' | 'lastValue', { starts, ends, sharers }: Frames, scope: Scope): Int32Array {
  const rows = scope.allocate(Int32Array, starts.length);
  for (let frame = 0; frame < rows.length; frame++) {
    if (starts[frame] === ends[frame]) rows[frame] = -1;
    else rows[frame] = edge === 'firstValue' ? starts[frame] : ends[frame] - 1;
  }
  return sharers ? gather(rows, runOfEachRow(sharers, scope), scope) : rows;
}

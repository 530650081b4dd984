/** Aggregates one view, in one generated loop that filters each row, finds its slot and updates every fold. */
import type { Scope } from '../../base/memory.js';
import type { Value } from '../../base/types.js';
import { cast, column } from '../../expression/expr.js';
import { type Column, lazyColumn, type Table, tableOf, takeRows, withColumns } from '../../segment/table.js';
import { columnByEntry } from '../evaluate.js';
import type { Execution } from '../execution.js';
import type { NamedExpr, NamedFold } from '../plan.js';
import { RowLoop } from '../row-loop.js';
import { dealSpans, laneCountFor, morselsOf, rowsIn, runSpans, type Span } from '../spans.js';
import { isWhole, unusedName, type View } from '../view.js';
import { Accumulators, type Outcome } from './accumulators.js';
import { slotOfKeys } from './dense-keys.js';
import { type DenseGrouping, type Grouping, groupRows, type SparseGrouping } from './grouping.js';
import { laneStride, mergeLanes } from './merge-lanes.js';

/** A worker returns its reducers' states by copying them, which for more than this costs more than it gains. */
const MOST_STATES_TO_COPY = 2 ** 10;
/** Clearing and merging a slot costs about as much as adding this many rows. */
const ROWS_PER_SLOT = 2;
/** With slots enough to notice, each thread gets just one set. */
const MOST_SLOTS_FOR_SPARE_LANES = 2 ** 14;
/** With more, adding nothing for a row that fails costs more than listing the rows that pass. */
const MOST_MASKED_CELLS = 3;

/** `keys` and `folds` are over the columns of the view's table. */
export async function aggregateView(
  source: View,
  keys: readonly NamedExpr[],
  givenFolds: readonly NamedFold[],
  execution: Execution,
): Promise<Table> {
  const { view, folds } = await withInputsByEntry(source, givenFolds, execution);
  const exprs = keys.map(({ expr }) => expr);
  const grouping = await groupRows(view, exprs, execution);
  const loop = new RowLoop(grouping.view, execution);
  const accumulators = new Accumulators(loop.generator, grouping, execution);
  const readers = folds.map(({ fold }) => accumulators.add(fold));

  const mark = accumulators.markGroups(grouping.kind === 'dense' && grouping.isSlotPerSpan);
  const { layout } = accumulators;
  const lanes = planLanes(grouping, accumulators, execution);
  const slotsInAll = grouping.kind === 'dense' ? lanes.length * laneStride(grouping.slotCount) : grouping.slotCount;
  const cells = layout.allocate(slotsInAll, execution.scope);
  const statements =
    grouping.kind === 'dense'
      ? denseLoop(grouping, loop, accumulators, cells)
      : sparseLoop(grouping, loop, accumulators, cells);
  const states = await runSpans<Value[]>(loop.build('aggregate', statements), lanes, execution);

  const slots = grouping.kind === 'dense' ? await mergeLanes(grouping, layout, mark, cells, execution) : undefined;
  const groupCount = slots?.length ?? grouping.slotCount;
  const outcome: Outcome = {
    groupCount,
    read: (cell) => readCell(cells, layout.width, cell, slots, execution.scope),
    inLane: (lane, slot, cell) => cells[(lane * laneStride(grouping.slotCount) + slot) * layout.width + cell],
    statesOf: (reducer) => states.map((lane) => lane[reducer] ?? []),
    slotOf: (group) => slots?.[group] ?? group,
  };
  const keyColumns = columnsOfKeys(grouping, slots, execution.scope);
  const columns = new Map(keys.map(({ name }, index) => [name, keyColumns[index]]));
  for (const [index, { name }] of folds.entries()) columns.set(name, await readers[index](outcome));
  return { rowCount: groupCount, columns };
}

/** Makes a column of each input to a sum, a minimum or a maximum that is best computed by dictionary entry. */
async function withInputsByEntry(view: View, givenFolds: readonly NamedFold[], execution: Execution) {
  let { table } = view;
  const folds = [...givenFolds];
  for (const [index, { name, fold }] of givenFolds.entries()) {
    if (!('type' in fold) || fold.filter || !isWhole(view)) continue;
    const computed = await columnByEntry(cast(fold.input, fold.type), view, execution);
    if (!computed) continue;
    const columnName = unusedName(table, `input ${index}`);
    table = withColumns(table, [[columnName, computed]]);
    folds[index] = { name, fold: { ...fold, input: column(columnName) } };
  }
  return { view: { ...view, table }, folds };
}

function planLanes(grouping: Grouping, { reducers, isPerSegment }: Accumulators, execution: Execution): Span[][] {
  const { view, slotCount } = grouping;
  const rowCount = rowsIn(view.spans);
  const spans = morselsOf(grouping.kind === 'dense' ? grouping.spans : grouping.partitions);
  if (reducers.length > 0 && slotCount > MOST_STATES_TO_COPY) return [spans];
  const laneCount = laneCountFor(rowCount, execution);
  if (grouping.kind === 'sparse') return dealSpans(grouping.partitions, laneCount).map((lane) => morselsOf(lane));
  if (isPerSegment && view.isTimeSorted && view.spans.length > 0) return lanesBySegment(spans, view.spans);
  // A sketch costs most while it is filling, which it does once in each lane.
  if (reducers.length > 0) return dealSpans(spans, Math.min(laneCount, execution.threads));
  if (slotCount <= MOST_SLOTS_FOR_SPARE_LANES) return dealSpans(spans, laneCount);
  const affordable = Math.max(1, Math.floor(rowCount / slotCount / ROWS_PER_SLOT));
  return dealSpans(spans, Math.min(laneCount, execution.threads, affordable));
}

/** `spans` are pieces of `segments`, in the same order. */
function lanesBySegment(spans: readonly Span[], segments: readonly Span[]): Span[][] {
  let next = 0;
  return segments.map(({ from, to }) => {
    const first = next;
    while (next < spans.length && spans[next].from >= from && spans[next].to <= to) next++;
    return spans.slice(first, next);
  });
}

export function rowStatements({ preamble, layout }: Accumulators, cell: (index: number) => string): string {
  return [...preamble, ...layout.updates.map((update) => update(cell))].join('\n');
}

function maskedStatements({ preamble, layout, isMaskable }: Accumulators, cell: (index: number) => string) {
  const isCheap = isMaskable && layout.hasOnlyTotals && layout.width <= MOST_MASKED_CELLS;
  return isCheap ? [...preamble, ...layout.maskedUpdates(cell)].join('\n') : undefined;
}

function denseLoop(grouping: DenseGrouping, loop: RowLoop, accumulators: Accumulators, cells: Float64Array): string {
  const { kernel, generator } = loop;
  const { width } = accumulators.layout;
  const inMemory = (cell: number) => kernel.array(cells)(`at + ${cell}`);
  const firstSlot = kernel.declare('firstSlot', `Math.imul(lane, ${kernel.number(laneStride(grouping.slotCount))})`);
  const locate = (slot: string) => `const slot = ${slot};\nconst at = Math.imul(${firstSlot} + slot, ${width});`;
  const indexes = [...Array(width).keys()];
  const load = indexes.map((cell) => `let cell${cell} = ${inMemory(cell)};`).join('\n');
  const update = rowStatements(accumulators, (cell) => `cell${cell}`);
  const store = indexes.map((cell) => `${inMemory(cell)} = cell${cell};`).join('\n');
  // With one slot for the whole span, its cells stay in registers.
  if (grouping.isSlotPerSpan) {
    const masked = maskedStatements(accumulators, (cell) => `cell${cell}`);
    return [locate('tag'), load, loop.forEachRow(update, masked), store].join('\n');
  }
  // All of a row's loads come before its stores. Mixed, they can stall the processor, which measured 2.5 times slower.
  return loop.forEachRow([locate(slotOfKeys(grouping.keys, generator)), load, update, store].join('\n'));
}

function sparseLoop(grouping: SparseGrouping, { kernel }: RowLoop, accumulators: Accumulators, cells: Float64Array) {
  return `for (let position = from; position < to; position++) {
    const row = ${kernel.array(grouping.rows)('position')};
    const slot = tag + ${kernel.array(grouping.groups)('position')};
    const at = Math.imul(slot, ${accumulators.layout.width});
    ${rowStatements(accumulators, (cell) => kernel.array(cells)(`at + ${cell}`))}
  }`;
}

export function readCell(
  cells: Float64Array,
  width: number,
  cell: number,
  slots: Int32Array | undefined,
  scope: Scope,
) {
  const values = scope.allocate(Float64Array, slots?.length ?? cells.length / width);
  if (slots) for (let group = 0; group < values.length; group++) values[group] = cells[slots[group] * width + cell];
  else for (let group = 0; group < values.length; group++) values[group] = cells[group * width + cell];
  return values;
}

/** Keys are decoded only for the groups that a later operator keeps. */
function columnsOfKeys(grouping: Grouping, slots: Int32Array | undefined, scope: Scope): Column[] {
  if (grouping.kind === 'sparse') {
    const vectors = grouping.keys.map((vector, index) => [String(index), vector] as const);
    return [...takeRows(tableOf(grouping.view.table.rowCount, vectors), grouping.firstRows, scope).columns.values()];
  }
  let stride = grouping.slotCount;
  return grouping.keys.map(({ size, decode }) => {
    stride /= size;
    const keyStride = stride;
    const found = slots as Int32Array;
    return lazyColumn(() => decode(size === grouping.slotCount ? found : digitsOf(found, keyStride, size, scope)));
  });
}

function digitsOf(slots: Int32Array, stride: number, size: number, scope: Scope): Int32Array {
  const digits = scope.allocate(Int32Array, slots.length);
  for (let i = 0; i < slots.length; i++) digits[i] = ((slots[i] / stride) | 0) % size;
  return digits;
}

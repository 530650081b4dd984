/** In a dense grouping each lane has slots of its own, one lane's after another's. This brings them together. */
import { KernelBuilder } from '../../expression/kernel.js';
import type { Execution } from '../execution.js';
import { keepRows } from '../select-rows.js';
import { SPAN_PARAMETERS, wholeOf } from '../spans.js';
import type { GroupMark } from './accumulators.js';
import type { CellLayout } from './cells.js';
import type { DenseGrouping } from './grouping.js';

const SLOTS_BETWEEN_LANES = 16;
/** One lane has nothing to merge, and this many of its slots are read sooner than a kernel is written. */
const MOST_SLOTS_WITHOUT_KERNEL = 2 ** 12;

/** Unused slots keep each lane's own off the cache lines of the next, which two threads would take from each other. */
export function laneStride(slotCount: number): number {
  return slotCount + SLOTS_BETWEEN_LANES;
}

/** Adds the later lanes' cells to the first lane's, in order, and lists the slots that are groups. */
export async function mergeLanes(
  grouping: DenseGrouping,
  layout: CellLayout,
  mark: GroupMark,
  cells: Float64Array,
  execution: Execution,
) {
  const { slotCount, keys } = grouping;
  const slots = execution.scope.allocate(Int32Array, slotCount);
  const isQuick = cells.length === laneStride(slotCount) * layout.width && slotCount <= MOST_SLOTS_WITHOUT_KERNEL;
  const count = isQuick
    ? listGroups(cells, layout.width, mark, slots)
    : await keepRows(mergeKernel(layout, mark, cells, slots), wholeOf(slotCount), slots, 0, execution);
  // With no keys there is one group, rows or not.
  return keys.length === 0 ? slots.fill(0) : slots.subarray(0, count);
}

function listGroups(cells: Float64Array, width: number, { cell, isCount }: GroupMark, slots: Int32Array): number {
  let count = 0;
  const empty = isCount ? 0 : -0;
  for (let slot = 0; slot < slots.length; slot++)
    if (!Object.is(cells[slot * width + cell], empty)) slots[count++] = slot;
  return count;
}

function mergeKernel(layout: CellLayout, { cell, isCount }: GroupMark, cells: Float64Array, slots: Int32Array) {
  const kernel = new KernelBuilder();
  const cellAt = (at: string) => (index: number) => kernel.array(cells)(`${at} + ${index}`);
  const laneLength = kernel.number(laneStride(slots.length) * layout.width);
  const isGroup = isCount ? `(${cellAt('at')(cell)} > 0)` : `!Object.is(${cellAt('at')(cell)}, -0)`;
  const statements = `let kept = 0;
    for (let slot = from; slot < to; slot++) {
      const at = slot * ${layout.width};
      for (let other = at + ${laneLength}; other < ${kernel.number(cells.length)}; other += ${laneLength}) {
        ${layout.merges.map((merge) => merge(cellAt('at'), cellAt('other'))).join('\n')}
      }
      ${kernel.array(slots)('tag + kept')} = slot;
      kept = (kept + ${isGroup}) | 0;
    }
    output.push(kept);`;
  return kernel.build('mergeLanes', SPAN_PARAMETERS, statements);
}

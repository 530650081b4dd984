/**
 * Folds every frame in linear time, with the same accumulators as grouping. Nothing is ever taken out of a state, so
 * this works for minima and sketches, and a sum of doubles does not drift.
 *
 * Neighbouring frames share a pivot, which cuts each into a head and a tail. For frames of three rows:
 *
 *   a b c |          Going backwards, each head is its own first row and the next frame's head.
 *     b c | d        Going forwards, one tail grows, and is merged into each head.
 *       c | d e      Frames that all start at the same row have no heads, so a running sum adds in row order.
 */
import type { Scope } from '../../base/memory.js';
import type { Value } from '../../base/types.js';
import type { Column, Table } from '../../segment/table.js';
import type { Execution } from '../execution.js';
import { Accumulators, type Outcome } from '../group/accumulators.js';
import { readCell, rowStatements } from '../group/aggregate-view.js';
import type { NamedFold } from '../plan.js';
import { RowLoop } from '../row-loop.js';
import { morselsOf, runSpans, SPAN_PARAMETERS } from '../spans.js';
import { viewOf } from '../view.js';
import type { Frames } from './frames.js';

/** The tags of the two passes. */
const HEADS = 0;
const TAILS = 1;

/** A column for each fold, with a value for each frame. */
export async function foldFrames(table: Table, frames: Frames, folds: readonly NamedFold[], execution: Execution) {
  const { scope } = execution;
  const frameCount = frames.starts.length;
  // After the frames' own slots come one for the tail, and one that stays empty.
  const slotCount = frameCount + 2;
  const view = viewOf(table);
  const loop = new RowLoop(view, execution);
  const accumulators = new Accumulators(loop.generator, { view, slotCount, keys: [] }, execution);
  const readers = folds.map(({ fold }) => accumulators.add(fold));

  const { width } = accumulators.layout;
  const cells = accumulators.layout.allocate(slotCount, scope);
  const statements = bothPasses(frames, pivotsOf(frames, scope), slotStatements(loop, accumulators, cells), loop);
  const pass = (tag: number) => morselsOf([{ from: 0, to: frameCount, tag }]);
  const lane = [...pass(HEADS).reverse(), ...pass(TAILS)];
  // The first pass runs backwards, so it cannot take its spans in pieces as a row loop does.
  const kernel = loop.kernel.build('foldFrames', SPAN_PARAMETERS, statements);
  const [states] = await runSpans<Value[]>(kernel, [lane], execution);

  const outcome: Outcome = {
    groupCount: frameCount,
    read: (cell) => readCell(cells.subarray(0, frameCount * width), width, cell, undefined, scope),
    inLane: (_, frame, cell) => cells[frame * width + cell],
    statesOf: (reducer) => [states[reducer] ?? []],
    slotOf: (frame) => frame,
  };
  const columns = new Map<string, Column>();
  for (const [index, { name }] of folds.entries()) columns.set(name, await readers[index](outcome));
  return columns;
}

/** For each frame, the row at which its tail starts. */
function pivotsOf({ starts, ends }: Frames, scope: Scope): Int32Array {
  const pivots = scope.allocate(Int32Array, starts.length);
  let pivot = -1;
  for (let frame = 0; frame < starts.length; frame++) {
    if (starts[frame] > pivot) {
      const isGrowing = frame + 1 < starts.length && starts[frame + 1] === starts[frame];
      pivot = isGrowing ? starts[frame] : ends[frame];
    }
    pivots[frame] = pivot;
  }
  return pivots;
}

/** Each gives a statement. The arguments are the texts of slot and row numbers. */
interface SlotStatements {
  addRows(slot: string, from: string, to: string): string;
  /** `other` holds later rows than `slot`. */
  merge(slot: string, other: string): string;
  clear(slot: string, emptySlot: string): string;
}

function slotStatements({ kernel }: RowLoop, accumulators: Accumulators, cells: Float64Array): SlotStatements {
  const { layout, reducers } = accumulators;
  const cellOf = (slot: string) => (cell: number) => kernel.array(cells)(`${slot} * ${layout.width} + ${cell}`);
  const cellNumbers = [...Array(layout.width).keys()];
  return {
    addRows: (slot, from, to) => `for (let slot = ${slot}, row = ${from}, end = ${to}; row < end; row++) {
      ${rowStatements(accumulators, cellOf('slot'))}
    }`,
    merge: (slot, other) =>
      [
        ...layout.merges.map((merge) => merge(cellOf(slot), cellOf(other))),
        ...reducers.map(
          ({ reducer, states }) => `if (${states}[${other}] !== undefined) {
            ${states}[${slot}] = ${reducer}.merge(${states}[${slot}] ?? ${reducer}.create(), ${states}[${other}]);
          }`,
        ),
      ].join('\n'),
    clear: (slot, emptySlot) =>
      [
        ...cellNumbers.map((cell) => `${cellOf(slot)(cell)} = ${cellOf(emptySlot)(cell)};`),
        ...reducers.map(({ states }) => `${states}[${slot}] = undefined;`),
      ].join('\n'),
  };
}

function bothPasses(frames: Frames, pivots: Int32Array, slots: SlotStatements, { kernel }: RowLoop): string {
  const [startOf, endOf, pivotOf] = [frames.starts, frames.ends, pivots].map((array) => kernel.array(array));
  const frameCount = kernel.number(pivots.length);
  return `const tail = ${frameCount};
    const empty = tail + 1;
    if (tag === ${HEADS}) {
      for (let frame = to - 1; frame >= from; frame--) {
        const next = frame + 1;
        const pivot = ${pivotOf('frame')};
        const nextStart = next < ${frameCount} ? Math.min(pivot, ${startOf('next')}) : pivot;
        ${slots.addRows('frame', startOf('frame'), 'nextStart')}
        if (nextStart < pivot) { ${slots.merge('frame', 'next')} }
      }
      return;
    }
    for (let frame = from; frame < to; frame++) {
      const pivot = ${pivotOf('frame')};
      const keepsTail = frame > 0 && ${pivotOf('frame - 1')} === pivot;
      if (!keepsTail) { ${slots.clear('tail', 'empty')} }
      ${slots.addRows('tail', `keepsTail ? ${endOf('frame - 1')} : pivot`, endOf('frame'))}
      ${slots.merge('frame', 'tail')}
    }`;
}

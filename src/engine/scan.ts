/** Turns slices of segments into views of their packs. */
import { splitIntoRuns } from '../base/collections.js';
import { firstIndex } from '../base/search.js';
import { TIME_COLUMN } from '../base/types.js';
import { vectorOf } from '../segment/build-vector.js';
import { withPresence } from '../segment/presence.js';
import { type Table, tableOf, vectorNamed } from '../segment/table.js';
import type { NumberVector } from '../segment/vector.js';
import type { Slice } from '../store/timeline.js';
import type { Execution } from './execution.js';
import type { PlanOf } from './plan.js';
import type { Span } from './spans.js';
import { type Part, type View, viewOf } from './view.js';

export function scanParts({ slices, inOrder }: PlanOf<'scan'>): Part[] {
  if (slices.length === 0)
    return [async ({ scope }) => viewOf(tableOf(0, [[TIME_COLUMN, vectorOf('LONG', [], scope)]]))];
  const packOf = (slice: Slice) => slice.segment.pack;
  const groups = inOrder ? splitIntoRuns(slices, packOf) : [...Map.groupBy(slices, packOf).values()];
  return groups.map((group) => async (execution) => viewOfSlices(group, execution));
}

function viewOfSlices(slices: readonly Slice[], { snapshot, scope, isMissing }: Execution): View {
  const table = snapshot.packOf(slices[0].segment).table(scope);
  const segments = slices.map(({ segment }) => segment);
  const spans = slices.filter((slice) => !isMissing?.(slice)).map((slice) => spanOf(slice, table));
  return { ...viewOf(table), table: withPresence(table, segments, scope), spans, isTimeSorted: true };
}

/** A segment that lies wholly inside the interval needs no look at its times. */
function spanOf({ segment, interval }: Slice, table: Table): Span {
  const end = segment.firstRow + segment.rowCount;
  const firstRowAt = (time: number) => {
    if (time <= segment.minTime) return segment.firstRow;
    if (time > segment.maxTime) return end;
    const times = timesOf(table);
    return firstIndex(segment.firstRow, end, (row) => times[row] >= time);
  };
  return { from: firstRowAt(interval.start), to: firstRowAt(interval.end) };
}

export function timesOf(table: Table): ArrayLike<number> {
  return (vectorNamed(table, TIME_COLUMN) as NumberVector).values as ArrayLike<number>;
}

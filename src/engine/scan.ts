/** Turns slices of segments into views of their packs. */
import { splitIntoRuns } from '../base/collections.js';
import { firstIndex } from '../base/search.js';
import { TIME_COLUMN } from '../base/types.js';
import { vectorOf } from '../segment/build-vector.js';
import { joinAhead, joinedTable } from '../segment/joined-packs.js';
import type { Pack } from '../segment/pack.js';
import { withPresence } from '../segment/presence.js';
import { type Table, tableOf, vectorNamed } from '../segment/table.js';
import type { NumberVector } from '../segment/vector.js';
import type { Segment } from '../store/catalog.js';
import type { Slice } from '../store/timeline.js';
import type { Interval } from '../time/interval.js';
import { inTurns } from './checkpoint.js';
import type { Execution } from './execution.js';
import type { PlanOf } from './plan.js';
import type { Span } from './spans.js';
import { type Part, type View, viewOf } from './view.js';

export function scanParts({ slices, inOrder, joinedPacks = [], grouped = [] }: PlanOf<'scan'>): Part[] {
  if (slices.length === 0)
    return [async ({ scope }) => viewOf(tableOf(0, [[TIME_COLUMN, vectorOf('LONG', [], scope)]]))];
  const fileOf = (slice: Slice) => slice.segment.pack;
  const ordered = inOrder ? slices : [...Map.groupBy(slices, fileOf).values()].flat();
  const joinedByFile = new Map(joinedPacks.flatMap((packs) => packs.map(({ file }) => [file, packs])));
  const groups = splitIntoRuns(ordered, (slice) => joinedByFile.get(fileOf(slice)) ?? fileOf(slice));
  return groups.map((group) => async (execution) => {
    const packs = joinedByFile.get(fileOf(group[0])) ?? [execution.snapshot.packOf(group[0].segment)];
    if (execution.probe) for (const { segment } of group) execution.probe.touched.segments.add(segment);
    if (packs.length > 1) {
      for (const name of grouped) await joinAhead(packs, name, execution.scope, (steps) => inTurns(steps, execution));
    }
    return viewOfSlices(group, packs, execution);
  });
}

function viewOfSlices(slices: readonly Slice[], packs: readonly Pack[], { scope, isMissing }: Execution): View {
  const table = packs.length === 1 ? packs[0].table(scope) : joinedTable(packs, scope);
  const firstRows = firstRowsOf(packs);
  const segments = slices.map(({ segment }) => {
    const before = firstRows.get(segment.pack);
    return before ? { ...segment, firstRow: before + segment.firstRow } : segment;
  });
  const spans = slices.flatMap((slice, at) => (isMissing?.(slice) ? [] : spanOf(segments[at], slice.interval, table)));
  return { ...viewOf(table), table: withPresence(table, segments, scope), spans, isTimeSorted: true };
}

/** By file, where each pack starts when they are put end to end. */
function firstRowsOf(packs: readonly Pack[]): Map<string, number> {
  const firstRows = new Map<string, number>();
  let row = 0;
  for (const { file, rowCount } of packs) {
    firstRows.set(file, row);
    row += rowCount;
  }
  return firstRows;
}

/** A segment that lies wholly inside the interval needs no look at its times. */
function spanOf(segment: Segment, interval: Interval, table: Table): Span {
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

/** Cuts the sorted rows of a pack into segments, and gives them Druid's versions and partition numbers. */
import { splitIntoRuns } from '../base/collections.js';
import type { JsonObject } from '../base/json.js';
import { firstIndex } from '../base/search.js';
import { TIME_COLUMN } from '../base/types.js';
import type { RowRange } from '../segment/statistics.js';
import { vectorNamed } from '../segment/table.js';
import { valueAt } from '../segment/vector.js';
import type { Segment, SegmentEntry } from '../store/catalog.js';
import type { RolledUp } from './rollup.js';
import type { RangeKey, Sharding } from './shards.js';
import type { IngestSpec } from './spec/spec.js';
import type { Chunking, TimeChunk } from './time-chunks.js';

export interface Layout extends RolledUp, Chunking, Sharding {}

/** Rows of a table that make one segment. */
interface Run extends RowRange {
  readonly chunk: number;
  readonly shard: number;
}

/** A segment that has no number yet, since that depends on the others of its chunk, which may be in other packs. */
export interface Cut extends RowRange, Pick<Segment, 'minTime' | 'maxTime'> {
  readonly chunk: TimeChunk;
  readonly shard: number;
  readonly shardCount: number;
  readonly rangeStarts: readonly RangeKey[];
}

export type WrittenCut = Cut & Pick<Segment, 'pack' | 'bytes'>;

/** Those of one chunk are in the order of their partitions. */
export function cutSegments(layout: Layout, spec: IngestSpec): Cut[] {
  const times = vectorNamed(layout.table, TIME_COLUMN);
  const isSequential = spec.type !== 'index_hadoop' && !spec.usesSubTasks && spec.partitioning.type === 'hashed';
  const inOrder = (runs: Run[]) => (isSequential && layout.shardOfRow ? inOrderOfArrival(runs, layout) : runs);
  const runs = splitIntoRuns(runsOf(layout, spec), (run) => run.chunk).flatMap(inOrder);
  return runs.map(({ chunk, shard, firstRow, rowCount }) => ({
    chunk: layout.chunks[chunk],
    shard,
    shardCount: layout.shardCounts[chunk],
    rangeStarts: layout.cutsByChunk?.[chunk] ?? [],
    firstRow,
    rowCount,
    minTime: Number(valueAt(times, firstRow)),
    maxTime: Number(valueAt(times, firstRow + rowCount - 1)),
  }));
}

/** `existing` are the datasource's segments, and `version` is for the chunks that are new. */
export function numberSegments(
  cuts: readonly WrittenCut[],
  spec: IngestSpec,
  version: string,
  existing: readonly SegmentEntry[],
): Segment[] {
  const existingByChunk = Map.groupBy(existing, chunkKeyOf);
  const cutsByChunk = Map.groupBy(cuts, ({ chunk }) => chunkKeyOf(chunk.existing ?? { ...chunk, version }));
  return [...cutsByChunk].flatMap(([key, ofChunk]) => {
    const earlier = (ofChunk[0].chunk.existing && existingByChunk.get(key)) ?? [];
    const firstPartition = earlier.reduce((next, { partition }) => Math.max(next, partition + 1), 0);
    return ofChunk.map((cut, index): Segment => {
      const { chunk, shard, pack, firstRow, rowCount, minTime, maxTime, bytes } = cut;
      // A native task numbers only the shards that got rows.
      const partition = spec.type === 'index_hadoop' ? shard : firstPartition + index;
      return {
        dataSource: spec.dataSource,
        interval: chunk.interval,
        version: chunk.existing?.version ?? version,
        partition,
        shardSpec: shardSpecOf(spec, cut, { partition, runCount: ofChunk.length }),
        pack,
        firstRow,
        rowCount,
        minTime,
        maxTime,
        bytes,
      };
    });
  });
}

/** An `index` task numbers each shard when the input first gives it a row. */
function inOrderOfArrival(runs: readonly Run[], { firstRows }: Layout): Run[] {
  const arrivalOf = ({ firstRow, rowCount }: Run) =>
    firstRows.subarray(firstRow, firstRow + rowCount).reduce((earliest, row) => Math.min(earliest, row));
  const arrivals = runs.map((run) => ({ run, arrival: arrivalOf(run) }));
  return arrivals.sort((a, b) => a.arrival - b.arrival).map(({ run }) => run);
}

function chunkKeyOf({ interval, version }: Pick<SegmentEntry, 'interval' | 'version'>): string {
  return `${interval.start}/${interval.end}/${version}`;
}

function runsOf({ firstRows, chunkOfRow, shardOfRow }: Layout, { partitioning }: IngestSpec): Run[] {
  const mostRows = partitioning.type === 'dynamic' ? partitioning.maxRows : firstRows.length;
  const chunkAt = (row: number) => chunkOfRow[firstRows[row]];
  const shardAt = (row: number) => shardOfRow?.[firstRows[row]] ?? 0;
  const runs: Run[] = [];
  for (let firstRow = 0; firstRow < firstRows.length;) {
    const [chunk, shard] = [chunkAt(firstRow), shardAt(firstRow)];
    const limit = Math.min(firstRows.length, firstRow + mostRows);
    const end = firstIndex(firstRow, limit, (row) => chunkAt(row) !== chunk || shardAt(row) !== shard);
    runs.push({ chunk, shard, firstRow, rowCount: end - firstRow });
    firstRow = end;
  }
  return runs;
}

interface PlaceInChunk {
  readonly partition: number;
  readonly runCount: number;
}

/** `partitions` counts those that the chunk was first written with, so an append does not change it. */
function shardSpecOf({ type, partitioning, append }: IngestSpec, cut: Cut, place: PlaceInChunk): JsonObject {
  const { chunk, shard, shardCount } = cut;
  const { partition: partitionNum, runCount } = place;
  if (partitioning.type === 'dynamic') {
    const partitions = append ? (chunk.existing?.shardSpec.partitions ?? 0) : runCount;
    return { type: 'numbered', partitionNum, partitions };
  }
  if (partitioning.type === 'range') return rangeShardSpec(partitioning.dimensions, cut, place, type);
  return {
    type: 'hashed',
    partitionNum,
    partitions: type === 'index_hadoop' ? shardCount : runCount,
    bucketId: shard,
    numBuckets: shardCount,
    partitionDimensions: [...partitioning.dimensions],
    partitionFunction: 'murmur3_32_abs',
  };
}

function rangeShardSpec(
  dimensions: readonly string[],
  { shard, rangeStarts }: Cut,
  { partition, runCount }: PlaceInChunk,
  taskType: string,
): JsonObject {
  const start = shard === 0 ? null : rangeStarts[shard - 1];
  const end = rangeStarts.at(shard) ?? null;
  const numbers = { partitionNum: partition, numCorePartitions: runCount };
  if (dimensions.length > 1 || taskType === 'query_controller')
    return { type: 'range', dimensions: [...dimensions], start, end, ...numbers };
  return { type: 'single', start: start?.[0] ?? null, end: end?.[0] ?? null, dimension: dimensions[0], ...numbers };
}

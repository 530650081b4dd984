/** Cuts the sorted rows of a pack into segments, and gives them Druid's versions and partition numbers. */
import { groupItems } from '../base/collections.js';
import type { JsonObject } from '../base/json.js';
import { firstIndex } from '../base/search.js';
import { TIME_COLUMN } from '../base/types.js';
import { vectorNamed } from '../segment/table.js';
import { valueAt } from '../segment/vector.js';
import type { Segment, SegmentEntry } from '../store/catalog.js';
import type { RolledUp } from './rollup.js';
import type { RangeKey, Sharding } from './shards.js';
import type { IngestSpec } from './spec/spec.js';
import type { Chunking, TimeChunk } from './time-chunks.js';

export interface Layout extends RolledUp, Chunking, Sharding {}

export type UnpackedSegment = Omit<Segment, 'pack' | 'bytes'>;

/** Rows of the pack that make one segment. */
interface Run {
  readonly chunk: number;
  readonly shard: number;
  readonly firstRow: number;
  readonly rowCount: number;
}

/** `existing` are the datasource's segments, and `version` is for the chunks that are new. */
export function cutSegments(
  layout: Layout,
  spec: IngestSpec,
  version: string,
  existing: readonly SegmentEntry[],
): UnpackedSegment[] {
  const times = vectorNamed(layout.table, TIME_COLUMN);
  const existingByChunk = groupItems(existing, chunkKeyOf);
  return [...groupItems(runsOf(layout, spec), (run) => run.chunk)].flatMap(([chunkNumber, runs]) => {
    const chunk = layout.chunks[chunkNumber];
    const earlier = (chunk.existing && existingByChunk.get(chunkKeyOf(chunk.existing))) ?? [];
    const firstPartition = earlier.reduce((next, { partition }) => Math.max(next, partition + 1), 0);
    const isSequential = spec.type !== 'index_hadoop' && !spec.usesSubTasks && spec.partitioning.type === 'hashed';
    const ordered = isSequential && layout.shardOfRow ? inOrderOfArrival(runs, layout) : runs;
    return ordered.map(({ shard, firstRow, rowCount }, index): UnpackedSegment => {
      // A native task numbers only the shards that got rows.
      const partition = spec.type === 'index_hadoop' ? shard : firstPartition + index;
      const place = {
        partition,
        runCount: runs.length,
        shard,
        shardCount: layout.shardCounts[chunkNumber],
        cuts: layout.cutsByChunk?.[chunkNumber] ?? [],
      };
      return {
        dataSource: spec.dataSource,
        interval: chunk.interval,
        version: chunk.existing?.version ?? version,
        partition,
        shardSpec: shardSpecOf(spec, chunk, place),
        firstRow,
        rowCount,
        minTime: Number(valueAt(times, firstRow)),
        maxTime: Number(valueAt(times, firstRow + rowCount - 1)),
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

function chunkKeyOf({ interval, version }: SegmentEntry): string {
  return `${interval.start}/${interval.end}/${version}`;
}

function runsOf({ firstRows, chunkOfRow, shardOfRow }: Layout, { partitioning }: IngestSpec): Run[] {
  const mostRows = partitioning.type === 'dynamic' ? partitioning.maxRows : firstRows.length;
  const chunkAt = (row: number) => chunkOfRow[firstRows[row]];
  const shardAt = (row: number) => shardOfRow?.[firstRows[row]] ?? 0;
  const runs: Run[] = [];
  for (let firstRow = 0; firstRow < firstRows.length; ) {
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
  readonly shard: number;
  readonly shardCount: number;
  readonly cuts: readonly RangeKey[];
}

/** `partitions` counts those that the chunk was first written with, so an append does not change it. */
function shardSpecOf({ type, partitioning, append }: IngestSpec, chunk: TimeChunk, place: PlaceInChunk): JsonObject {
  const { partition: partitionNum, runCount, shard, shardCount } = place;
  if (partitioning.type === 'dynamic') {
    const partitions = append ? (chunk.existing?.shardSpec.partitions ?? 0) : runCount;
    return { type: 'numbered', partitionNum, partitions };
  }
  if (partitioning.type === 'range') return rangeShardSpec(partitioning.dimensions, place, type);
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
  { partition, runCount, shard, cuts }: PlaceInChunk,
  taskType: string,
): JsonObject {
  const start = shard === 0 ? null : cuts[shard - 1];
  const end = cuts.at(shard) ?? null;
  const numbers = { partitionNum: partition, numCorePartitions: runCount };
  if (dimensions.length > 1 || taskType === 'query_controller')
    return { type: 'range', dimensions: [...dimensions], start, end, ...numbers };
  return { type: 'single', start: start?.[0] ?? null, end: end?.[0] ?? null, dimension: dimensions[0], ...numbers };
}

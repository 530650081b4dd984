/** Partitions and rolls up rows that are in memory, and writes them as packs whose segments the task then commits. */

import { checkpoint } from '../engine/checkpoint.js';
import type { Execution } from '../engine/execution.js';
import type { Provenance } from '../segment/pack.js';
import { PackEncoder } from '../segment/pack-encoder.js';
import type { Table } from '../segment/table.js';
import type { Transaction } from '../store/store.js';
import { granularityToJson } from '../time/granularity.js';
import { formatIso } from '../time/iso.js';
import { packsByTypes } from './auto-types.js';
import type { TypedTable } from './columns.js';
import { optionalAmong, presenceOf } from './presence.js';
import { assignRanges } from './range-shards.js';
import { rollUp, type TypedRows } from './rollup.js';
import { cutSegments, type Layout, type WrittenCut } from './segments.js';
import { assignShards, type Sharding } from './shards.js';
import type { IngestSpec } from './spec/spec.js';
import { assignChunks, type Chunking, truncateTimes } from './time-chunks.js';

/** There must be rows. They are all that their chunks get, unless `givenSharding` says how those were divided. */
export async function publish(
  typed: TypedTable,
  spec: IngestSpec,
  transaction: Transaction,
  execution: Execution,
  givenSharding?: (chunking: Chunking) => Sharding,
): Promise<WrittenCut[]> {
  const { chunking, rows } = placeInTime(typed, spec, execution);
  const sharding = givenSharding?.(chunking) ?? (await chooseSharding(typed, rows, chunking, spec, execution));
  const places = sharding.shardOfRow ? [...rows.places, sharding.shardOfRow] : rows.places;
  const rolledUp = await rollUp({ ...rows, places }, spec.rollup, execution);
  return writePacks({ ...rolledUp, ...chunking, ...sharding }, typed, spec, transaction, execution);
}

/** Gives each row its chunk, and the time that is stored. */
export function placeInTime({ raw, dimensions, metrics }: TypedTable, spec: IngestSpec, { snapshot }: Execution) {
  const chunking = assignChunks(raw.times, spec, snapshot.timeline);
  const times = truncateTimes(raw.times, spec.queryGranularity, chunking);
  const rows: TypedRows = { places: [chunking.chunkOfRow], times, dimensions, metrics };
  return { chunking, rows };
}

function chooseSharding(
  typed: TypedTable,
  rows: TypedRows,
  chunking: Chunking,
  spec: IngestSpec,
  execution: Execution,
) {
  return spec.partitioning.type === 'range'
    ? assignRanges(typed.raw, rows, spec.partitioning, spec.rollup, execution)
    : assignShards(typed.raw, [...typed.dimensions.keys()], chunking, spec, execution);
}

async function writePacks(
  layout: Layout,
  typed: TypedTable,
  spec: IngestSpec,
  transaction: Transaction,
  execution: Execution,
): Promise<WrittenCut[]> {
  const { scope } = execution;
  const cuts = cutSegments(layout, spec).map((cut, index) => ({ ...cut, index }));
  const written = new Array<WrittenCut>(cuts.length);
  const optional = new Map(
    optionalAmong(typed.autoColumns.keys(), spec).map((name) => [name, presenceOf(typed.raw, name)]),
  );
  for (const { table, segments, mixed } of packsByTypes(layout, cuts, typed.autoColumns, optional, scope)) {
    const provenance = { ...provenanceOf(typed, table, spec), mixed };
    const pack = new PackEncoder(transaction.newFile(), table, provenance, scope, () => checkpoint(execution));
    await transaction.write(pack);
    for (const cut of segments) {
      const bytes = Math.ceil(cut.rowCount * (pack.bytes / table.rowCount));
      written[cut.index] = { ...cut, pack: pack.file, bytes };
    }
  }
  return written;
}

function provenanceOf(
  { dimensions, autoColumns }: TypedTable,
  { columns }: Table,
  spec: IngestSpec,
): Omit<Provenance, 'mixed'> {
  const { column, format, missingValue } = spec.timestamp;
  return {
    dimensions: [...dimensions.keys()].filter((name) => columns.has(name)),
    autoTyped: [...autoColumns.keys()].filter((name) => columns.has(name)),
    metrics: spec.metrics.map(({ name, combining }) => ({ name, aggregator: combining })),
    timestampSpec: { column, format, missingValue: missingValue === undefined ? null : formatIso(missingValue) },
    queryGranularity: granularityToJson(spec.queryGranularity),
    rollup: spec.rollup,
  };
}

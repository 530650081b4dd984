/** Writes the rows of a load as packs, whose segments the task then commits. */
import { sumOf } from '../base/collections.js';
import type { Execution } from '../engine/execution.js';
import { checkpoint } from '../engine/pool.js';
import { encodePack } from '../segment/pack.js';
import { entriesOf, type Segment } from '../store/catalog.js';
import type { Transaction } from '../store/store.js';
import { inTimeOrder } from '../store/timeline.js';
import { granularityToJson } from '../time/granularity.js';
import { formatIso } from '../time/iso.js';
import { packsByTypes } from './auto-types.js';
import type { RawColumn } from './raw.js';
import { cutSegments, type Layout } from './segments.js';
import type { IngestSpec } from './spec/spec.js';

/** `autoColumns` are those of the dimensions that take their type from their values, as they were read. */
export async function publish(
  layout: Layout,
  dimensions: readonly string[],
  autoColumns: ReadonlyMap<string, RawColumn>,
  spec: IngestSpec,
  { transaction, version }: { transaction: Transaction; version: string },
  { snapshot, scope, signal }: Execution,
): Promise<Segment[]> {
  const unpacked = cutSegments(layout, spec, version, entriesOf(snapshot.catalog, spec.dataSource));
  const autoTyped = [...autoColumns.keys()];
  const written: Segment[][] = [];
  for (const { table, segments, mixed } of packsByTypes(layout, unpacked, autoColumns, scope)) {
    const provenance = { dimensions, autoTyped, mixed, ...provenanceOf(spec) };
    const pack = await encodePack(table, provenance, scope, () => checkpoint({ signal }));
    await transaction.write(pack);
    const bytesPerRow = sumOf(pack.chunks, (chunk) => chunk.length) / table.rowCount;
    written.push(
      segments.map((segment) => ({
        ...segment,
        pack: pack.ref.file,
        bytes: Math.ceil(segment.rowCount * bytesPerRow),
      })),
    );
  }
  return written.length === 1 ? written[0] : written.flat().sort(inTimeOrder);
}

function provenanceOf(spec: IngestSpec) {
  const { column, format, missingValue } = spec.timestamp;
  return {
    metrics: spec.metrics.map(({ name, combining }) => ({ name, aggregator: combining })),
    timestampSpec: { column, format, missingValue: missingValue === undefined ? null : formatIso(missingValue) },
    queryGranularity: granularityToJson(spec.queryGranularity),
    rollup: spec.rollup,
  };
}

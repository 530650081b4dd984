/** Writes the rows of a load as one pack, whose segments the task then commits. */
import type { Execution } from '../engine/execution.js';
import { checkpoint } from '../engine/pool.js';
import { encodePack, type Provenance } from '../segment/pack.js';
import { entriesOf, type Segment } from '../store/catalog.js';
import type { Transaction } from '../store/store.js';
import { granularityToJson } from '../time/granularity.js';
import { formatIso } from '../time/iso.js';
import { cutSegments, type Layout } from './segments.js';
import type { IngestSpec } from './spec/spec.js';

export async function publish(
  layout: Layout,
  dimensions: readonly string[],
  spec: IngestSpec,
  { transaction, version }: { transaction: Transaction; version: string },
  { snapshot, scope, signal }: Execution,
): Promise<Segment[]> {
  const pack = await encodePack(layout.table, provenanceOf(spec, dimensions), scope, () => checkpoint({ signal }));
  await transaction.write(pack);
  return cutSegments(layout, pack, spec, version, entriesOf(snapshot.catalog, spec.dataSource));
}

function provenanceOf(spec: IngestSpec, dimensions: readonly string[]): Provenance {
  const { column, format, missingValue } = spec.timestamp;
  const listed = new Map(spec.dimensions.map((dimension) => [dimension.name, dimension]));
  const isAutoTyped = (name: string) => {
    const dimension = listed.get(name);
    return dimension ? dimension.type === 'auto' && !dimension.castTo : spec.discovery?.type === 'auto';
  };
  return {
    dimensions,
    autoTyped: dimensions.filter(isAutoTyped),
    metrics: spec.metrics.map(({ name, combining }) => ({ name, aggregator: combining })),
    timestampSpec: { column, format, missingValue: missingValue === undefined ? null : formatIso(missingValue) },
    queryGranularity: granularityToJson(spec.queryGranularity),
    rollup: spec.rollup,
  };
}

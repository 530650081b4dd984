/** The kill task: deletes unused segments for good. A pack that holds other segments too is written again without them. */
import { fillAscending, sumOf } from '../base/collections.js';
import { DruidError } from '../base/errors.js';
import type { Scope } from '../base/memory.js';
import { checkpoint } from '../engine/checkpoint.js';
import { type Environment, type Execution, inNewScope } from '../engine/execution.js';
import { PackEncoder } from '../segment/pack-encoder.js';
import { takeRows } from '../segment/table.js';
import { type Catalog, entriesOf, hasRows, idsOf, isUsed, type Segment, segmentId } from '../store/catalog.js';
import type { Transaction } from '../store/store.js';
import { inTimeOrder } from '../store/timeline.js';
import { selectEntries } from '../store/usage.js';
import { emptyReport, type IngestReport } from './report.js';
import type { KillSpec } from './spec/spec.js';

/** Where a segment's rows are. */
type Place = Pick<Segment, 'pack' | 'firstRow' | 'bytes'>;

export async function kill(spec: KillSpec, transaction: Transaction, environment: Environment): Promise<IngestReport> {
  const { dataSource, unusedBy, limit } = spec;
  const { catalog } = environment.snapshot;
  const victims = selectEntries(catalog, spec)
    .filter(({ unusedSince }) => unusedSince !== undefined && unusedSince <= unusedBy)
    .sort(inTimeOrder)
    .slice(0, limit);
  const killed = new Set(idsOf(victims));
  const touchedPacks = new Set(victims.filter(hasRows).map(({ pack }) => pack));
  const survivors = entriesOf(catalog, dataSource)
    .filter(hasRows)
    .filter((segment) => touchedPacks.has(segment.pack) && !killed.has(segmentId(segment)));

  const newPlaces = new Map<string, Place>();
  for (const segments of Map.groupBy(survivors, ({ pack }) => pack).values()) {
    const places = await inNewScope(environment, (execution) => repack(segments, transaction, execution));
    for (const [index, id] of idsOf(segments).entries()) newPlaces.set(id, places[index]);
  }
  if (killed.size > 0) await transaction.commit((current) => afterKill(current, dataSource, killed, newPlaces));
  return { ...emptyReport(dataSource), killed: [...killed] };
}

/** Writes a pack of just these segments. Its dictionaries keep only the values that their rows use. */
async function repack(segments: readonly Segment[], transaction: Transaction, execution: Execution): Promise<Place[]> {
  const { snapshot, scope } = execution;
  const old = snapshot.packOf(segments[0]);
  const { rows, firstRows } = rowsOf(segments, scope);
  const table = takeRows(old.table(scope), rows, scope);
  const pack = new PackEncoder(transaction.newFile(), table, old.provenance, scope, () => checkpoint(execution));
  await transaction.write(pack);
  const bytesPerRow = pack.bytes / rows.length;
  return segments.map(({ rowCount }, index) => ({
    pack: pack.file,
    firstRow: firstRows[index],
    bytes: Math.ceil(rowCount * bytesPerRow),
  }));
}

/** The rows of the segments in their stored order, and where in that list each segment starts. */
function rowsOf(segments: readonly Segment[], scope: Scope) {
  const rowCount = sumOf(segments, (segment) => segment.rowCount);
  const rows = scope.allocate(Int32Array, rowCount);
  const firstRows: number[] = [];
  let filled = 0;
  for (const [index, segment] of [...segments.entries()].sort(([, a], [, b]) => a.firstRow - b.firstRow)) {
    fillAscending(rows.subarray(filled, filled + segment.rowCount), segment.firstRow);
    firstRows[index] = filled;
    filled += segment.rowCount;
  }
  return { rows, firstRows };
}

function afterKill(catalog: Catalog, dataSource: string, killed: Set<string>, newPlaces: Map<string, Place>): Catalog {
  const segments = catalog.segments.flatMap((entry) => {
    if (entry.dataSource !== dataSource) return [entry];
    const id = segmentId(entry);
    if (!killed.has(id)) return [{ ...entry, ...newPlaces.get(id) }];
    if (!isUsed(entry)) return [];
    throw new DruidError('CONFLICT', `${id} was marked used while the task ran, so nothing was deleted; run it again`);
  });
  return { ...catalog, segments };
}

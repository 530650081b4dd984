/** The batches of a load that is too large for memory, each rolled up and sorted, in scratch files. */
import type { Aggregator } from '../../aggregate/aggregator.js';
import { metricSchema } from '../../aggregate/index.js';
import { parseRequest } from '../../base/schema.js';
import { firstIndex } from '../../base/search.js';
import { internalName, TIME_COLUMN } from '../../base/types.js';
import type { Execution } from '../../engine/execution.js';
import { column, isNull, not } from '../../expression/expr.js';
import { whole } from '../../expression/functions/aggregation/accumulator.js';
import { vectorNamed } from '../../segment/table.js';
import { gather, takeVector } from '../../segment/take.js';
import type { Transaction } from '../../store/store.js';
import { bucketsOf } from '../../time/granularity.js';
import { asStrings } from '../coercion.js';
import { type TypedTable, typeRows } from '../columns.js';
import { convertColumn } from '../convert.js';
import { RowLedger } from '../ledger.js';
import { isNullMarks } from '../presence.js';
import { placeInTime } from '../publish.js';
import { hasValues, type RawColumn, type RawTable } from '../raw.js';
import { rollUp } from '../rollup.js';
import type { Dimension, IngestSpec, Partitioning } from '../spec/spec.js';
import { Part, type Piece } from './part.js';

/** The rows of a part that are in one bucket of the `segmentGranularity`. */
export interface ChunkPiece extends Piece {
  readonly chunkStart: number;
}

/** Once a chunk has been divided, this field says which share of it each row is in. */
export const SHARE_FIELD = internalName('share');

export class Spill {
  /** The pieces of each part, in order of time. The parts are in the order of the input. */
  readonly parts: ChunkPiece[][] = [];
  private readonly dimensionNames = new Set<string>();

  constructor(
    private currentSpec: IngestSpec,
    readonly transaction: Transaction,
  ) {}

  get spec(): IngestSpec {
    return this.currentSpec;
  }

  /** For a SQL load, where only all the rows tell which partitioning is possible. */
  partitionBy(partitioning: Partitioning): void {
    this.currentSpec = { ...this.currentSpec, partitioning };
  }

  /** Every dimension that a batch has listed or discovered. */
  get dimensions(): string[] {
    return [...this.dimensionNames];
  }

  async add(typed: TypedTable, execution: Execution): Promise<void> {
    if (typed.raw.times.length === 0) return;
    for (const name of typed.dimensions.keys()) this.dimensionNames.add(name);
    const table = await this.rolledUp(typed, execution);
    const { part } = await Part.write(table, this.transaction, execution);
    this.parts.push(piecesByChunk(part, table.times, this.spec));
  }

  /** Writes rows that came from parts as one part, with those that are equal merged. */
  async combine(table: RawTable, execution: Execution): Promise<Piece> {
    const typed = await this.retype(table, execution);
    return Part.write(await this.rolledUp(typed, execution), this.transaction, execution);
  }

  /** Types rows that came from parts. They have been selected already, and their metrics only need adding up. */
  retype(table: RawTable, execution: Execution): Promise<TypedTable> {
    const { spec } = this;
    const listed = new Map(spec.dimensions.map((dimension) => [dimension.name, dimension]));
    const dimensionNamed = (name: string): Dimension => {
      const dimension = listed.get(name) ?? { name, type: spec.discovery?.type ?? 'STRING' };
      return dimension.type === 'STRING'
        ? { name, type: 'STRING', multiValueHandling: 'ARRAY' }
        : (dimension as Dimension);
    };
    const again: IngestSpec = {
      ...spec,
      transforms: [],
      filter: undefined,
      intervals: [],
      dimensions: this.dimensions.map(dimensionNamed),
      discovery: undefined,
      metrics: spec.metrics.map(combinerOf),
    };
    return typeRows(table, again, new RowLedger(again), execution);
  }

  private async rolledUp(typed: TypedTable, execution: Execution): Promise<RawTable> {
    const { spec } = this;
    const { scope } = execution;
    const { rows } = placeInTime(typed, spec, execution);
    // Rows that may go to different shards stay apart, even if what partitions them is not stored.
    const dimensions = new Map(rows.dimensions);
    for (const name of spec.partitioning.type === 'dynamic' ? [] : spec.partitioning.dimensions) {
      if (name === TIME_COLUMN) continue;
      const raw = typed.raw.fields.get(name) ?? [];
      dimensions.getOrInsertComputed(name, () => convertColumn(raw, asStrings('ARRAY'), rows.times.length, scope));
    }
    const { table, firstRows } = await rollUp({ ...rows, dimensions, places: [] }, spec.rollup, execution);
    const fields = new Map<string, RawColumn>();
    for (const name of table.columns.keys()) {
      if (name !== TIME_COLUMN && !typed.autoColumns.has(name)) fields.set(name, [vectorNamed(table, name)]);
    }
    // These stay as they were read, since a segment types its own `auto` columns.
    const nullMarks = [...typed.raw.fields.keys()].filter(isNullMarks);
    for (const name of [...typed.autoColumns.keys(), ...nullMarks, SHARE_FIELD]) {
      const parts = typed.raw.fields.get(name) ?? [];
      fields.set(name, parts.map((vector) => takeVector(vector, firstRows, scope)).filter(hasValues));
    }
    return { times: gather(rows.times, firstRows, scope), fields };
  }
}

/** A filtered metric is null where no row of a batch passed, which must not undo what the other batches found. */
function combinerOf({ name, combining, folds }: Aggregator): Aggregator {
  const combiner = parseRequest(metricSchema, combining, 'metric', () => {});
  if (folds.every(({ filter }) => filter === undefined)) return combiner;
  const filter = not(isNull(whole(column(name))));
  return { ...combiner, folds: combiner.folds.map((fold) => ({ ...fold, filter })) };
}

function piecesByChunk(part: Part, times: Float64Array, { segmentGranularity }: IngestSpec): ChunkPiece[] {
  const buckets = bucketsOf(segmentGranularity);
  const pieces: ChunkPiece[] = [];
  for (let firstRow = 0; firstRow < times.length;) {
    const chunkStart = buckets.start(times[firstRow]);
    const chunkEnd = buckets.next(chunkStart);
    const end = firstIndex(firstRow + 1, times.length, (row) => times[row] >= chunkEnd);
    pieces.push({ part, chunkStart, firstRow, rowCount: end - firstRow });
    firstRow = end;
  }
  return pieces;
}

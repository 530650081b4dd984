/**
 * Druid's range partitioning, of which `single_dim` is the case of one dimension. A chunk's rows are sorted by the
 * partition dimensions and cut at even ranks: five shards of `a a b c d d d d d e f g h i j k` start at c, d, e and h.
 * Rows with equal keys stay together. The ranks are exact, where Druid estimates them in a large chunk.
 */
import { arrayOrder, naturalOrder } from '../base/compare.js';
import { invalidInput } from '../base/errors.js';
import { show } from '../base/schema.js';
import { firstIndex } from '../base/search.js';
import type { Execution } from '../engine/execution.js';
import { type Vector, valueAt } from '../segment/vector.js';
import { asStrings } from './coercion.js';
import { convertColumn } from './convert.js';
import type { RawTable } from './raw.js';
import { rollUp, type TypedRows } from './rollup.js';
import type { RangeKey, Sharding } from './shards.js';
import type { RangePartitioning } from './spec/spec.js';

/** The error of Druid's sketch of the ranks, as a share of the rows. It aims this far under a maximum. */
const RANK_ERROR = 0.0006;
const compareKeys = arrayOrder(naturalOrder('STRING'));

/** `rows` are placed by chunk alone, and every chunk has some. */
export async function assignRanges(
  table: RawTable,
  rows: Omit<TypedRows, 'metrics'>,
  partitioning: RangePartitioning,
  rollsUp: boolean,
  execution: Execution,
): Promise<Sharding> {
  const [chunkOfRow] = rows.places;
  const rowCount = chunkOfRow.length;
  const keys = new Map(partitioning.dimensions.map((name) => [name, keyColumn(table, name, execution)]));
  const keyOf = (row: number) => [...keys.values()].map((vector) => valueAt(vector, row)) as RangeKey;
  const byKey = { places: rows.places, times: new Float64Array(rowCount), dimensions: keys, metrics: [] };
  const { firstRows: order } = await rollUp(byKey, false, execution);
  // Rows that will be merged count once.
  const counted = rollsUp && !partitioning.assumesGrouped ? await firstOfEachGroup(rows, execution) : undefined;

  const shardOfRow = new Int32Array(rowCount);
  const cutsByChunk: RangeKey[][] = [];
  for (let from = 0; from < rowCount;) {
    const to = firstIndex(from, rowCount, (place) => chunkOfRow[order[place]] !== cutsByChunk.length);
    const inChunk = order.subarray(from, to);
    const ranked = counted ? inChunk.filter((row) => counted[row]) : inChunk;
    const cuts = cutsOf(ranked.length, (rank) => keyOf(ranked[rank]), partitioning);
    const starts = cuts.map((cut) => firstIndex(0, to - from, (place) => compareKeys(keyOf(inChunk[place]), cut) >= 0));
    starts.forEach((start, cut) => {
      for (const row of inChunk.subarray(start, starts[cut + 1])) shardOfRow[row] = cut + 1;
    });
    cutsByChunk.push(cuts);
    from = to;
  }
  return { shardCounts: cutsByChunk.map((cuts) => cuts.length + 1), shardOfRow, cutsByChunk };
}

export function keyColumn({ fields, times }: RawTable, name: string, { scope }: Execution): Vector {
  const vector = convertColumn(fields.get(name) ?? [], asStrings('ARRAY'), times.length, scope);
  const hasSeveralValues =
    vector.kind === 'lists' && vector.offsets.some((end, at, offsets) => at > 0 && end - offsets[at - 1] > 1);
  if (!hasSeveralValues) return vector;
  const problem = `Cannot partition on multi-value dimension ${show(name)}`;
  throw invalidInput('partitionsSpec', `${problem}; choose another, or use hashed partitions`);
}

/** 1 for one row of each group that rollup will merge. */
async function firstOfEachGroup(rows: Omit<TypedRows, 'metrics'>, execution: Execution): Promise<Uint8Array> {
  const { firstRows } = await rollUp({ ...rows, metrics: [] }, true, execution);
  const isFirst = new Uint8Array(rows.times.length);
  for (const row of firstRows) isFirst[row] = 1;
  return isFirst;
}

/** The first key of each shard after the first. As in Druid, the least and the greatest key never start one. */
export function cutsOf(total: number, keyAt: (rank: number) => RangeKey, size: RangePartitioning): RangeKey[] {
  const count = size.isMaximum
    ? Math.ceil(total / Math.max(1, Math.floor(size.rows - RANK_ERROR * total)))
    : Math.round(total / size.rows);
  const [least, greatest] = [keyAt(0), keyAt(total - 1)];
  const cuts: RangeKey[] = [];
  for (let shard = 1; shard < count; shard++) {
    const key = keyAt(Math.floor((shard * total) / count));
    if (compareKeys(key, cuts.at(-1) ?? least) > 0 && compareKeys(key, greatest) < 0) cuts.push(key);
  }
  return cuts;
}

/** Divides a chunk that is too large for one pack into shares, so that rows with equal keys are in the same share. */
import { compareScalars, nullsFirst } from '../../base/compare.js';
import { firstIndex } from '../../base/search.js';
import { checkpoint } from '../../engine/checkpoint.js';
import type { Environment, Execution } from '../../engine/execution.js';
import { once } from '../../segment/table.js';
import { valueAt } from '../../segment/vector.js';
import { asStrings } from '../coercion.js';
import { convertColumn } from '../convert.js';
import { cutsOf, keyColumn } from '../range-shards.js';
import { pickRawRows, type RawTable } from '../raw.js';
import { mayNeedShards, type RangeKey, RowHasher, shardOfHash } from '../shards.js';
import type { HashedPartitioning, RangePartitioning } from '../spec/spec.js';
import { type Piece, rowCountOf, withRows } from './part.js';
import type { Spill } from './spill.js';

export interface Division {
  readonly shareCount: number;
  /** Whether the shares are the shards that the spec asks for. Otherwise they only limit the size of a pack. */
  readonly areShards: boolean;
  /** With range partitions, the first key of each share after the first. */
  readonly rangeStarts?: RangeKey[];
  shareOfEachRow(table: RawTable, execution: Execution): Promise<Int32Array>;
}

/** Gives nothing if the spec wants the chunk as one segment. */
export function divideChunk(pieces: readonly Piece[], packCount: number, spill: Spill, environment: Environment) {
  const { partitioning } = spill.spec;
  if (partitioning.type === 'hashed') return divideByHash(pieces, partitioning, spill, environment);
  if (partitioning.type === 'range') return divideByRange(pieces, partitioning, environment);
  return divideInStoredOrder(pieces, packCount, spill.dimensions, environment);
}

async function divideByHash(
  pieces: readonly Piece[],
  partitioning: HashedPartitioning,
  { spec, dimensions }: Spill,
  environment: Environment,
): Promise<Division | undefined> {
  if (!mayNeedShards(partitioning, rowCountOf(pieces))) return undefined;
  const hasher = new RowHasher(spec, partitioning, dimensions);
  for (const piece of partitioning.shardCount === undefined ? pieces : []) {
    await withRows([piece], environment, (table, execution) => hasher.hashRows(table, () => 0, execution));
  }
  const shareCount = hasher.shardCountOf(0);
  const shareOfEachRow = async (table: RawTable, execution: Execution) =>
    (await hasher.hashRows(table, undefined, execution)).map((hash) => shardOfHash(hash, shareCount));
  return { shareCount, areShards: true, shareOfEachRow };
}

async function divideByRange(pieces: readonly Piece[], partitioning: RangePartitioning, environment: Environment) {
  const readersOf: KeyReaders = (table, execution) =>
    partitioning.dimensions.map((name) => {
      const vector = keyColumn(table, name, execution);
      return (row) => valueAt(vector, row) as KeyValue;
    });
  const total = rowCountOf(pieces);
  const sample = await sortedSample(pieces, readersOf, environment);
  const keyAt = (rank: number) => sample[Math.floor((rank * sample.length) / total)] as RangeKey;
  const rangeStarts = cutsOf(total, keyAt, partitioning);
  return { ...divisionAt(rangeStarts, readersOf), areShards: true, rangeStarts } satisfies Division;
}

/** By time, and within one time by the dimensions, which are read only for rows at the time of a cut. */
async function divideInStoredOrder(
  pieces: readonly Piece[],
  shareCount: number,
  dimensions: readonly string[],
  environment: Environment,
): Promise<Division> {
  const readersOf: KeyReaders = ({ times, fields }, { scope }) => {
    const textReader = (name: string) => {
      const vector = once(() => convertColumn(fields.get(name) ?? [], asStrings('ARRAY'), times.length, scope));
      return (row: number) => String(valueAt(vector(), row) ?? '');
    };
    return [(row) => times[row], ...dimensions.map(textReader)];
  };
  const sample = await sortedSample(pieces, readersOf, environment);
  const cutBefore = (share: number) => sample[Math.floor((share * sample.length) / shareCount)];
  const cuts = Array.from({ length: shareCount - 1 }, (_, index) => cutBefore(index + 1));
  return { ...divisionAt(cuts, readersOf), areShards: false };
}

type KeyValue = string | number | null;
type Key = readonly KeyValue[];
/** For each value of a key, what reads it from a row. */
type KeyReaders = (table: RawTable, execution: Execution) => ((row: number) => KeyValue)[];

const SAMPLED_ROWS = 2 ** 15;
const ROWS_BETWEEN_CHECKPOINTS = 2 ** 14;
const compareValues = nullsFirst<string | number>(compareScalars);

/** Reads no more of the first key than it takes to tell. */
function compareToKey(valueOfFirst: (index: number) => KeyValue, second: Key): number {
  for (let index = 0; index < second.length; index++) {
    const order = compareValues(valueOfFirst(index), second[index]);
    if (order !== 0) return order;
  }
  return 0;
}

async function sortedSample(pieces: readonly Piece[], readersOf: KeyReaders, environment: Environment): Promise<Key[]> {
  const share = Math.min(1, SAMPLED_ROWS / rowCountOf(pieces));
  const samples: Key[][] = [];
  for (const piece of pieces) {
    const count = Math.ceil(piece.rowCount * share);
    const rows = Int32Array.from({ length: count }, (_, index) => ((index + 0.5) * piece.rowCount) / count);
    await withRows([piece], environment, async (table, execution) => {
      const readers = readersOf(pickRawRows(table, rows, execution.scope), execution);
      samples.push(Array.from(rows, (_, row) => readers.map((read) => read(row))));
    });
  }
  return samples.flat().sort((a, b) => compareToKey((index) => a[index], b));
}

/** `cuts` are the first key of each share after the first. */
function divisionAt(cuts: readonly Key[], readersOf: KeyReaders): Omit<Division, 'areShards'> {
  async function shareOfEachRow(table: RawTable, execution: Execution) {
    const readers = readersOf(table, execution);
    const shares = new Int32Array(table.times.length);
    for (let row = 0; row < shares.length; row++) {
      const valueOfRow = (index: number) => readers[index](row);
      shares[row] = firstIndex(0, cuts.length, (cut) => compareToKey(valueOfRow, cuts[cut]) < 0);
      if (row % ROWS_BETWEEN_CHECKPOINTS === 0) await checkpoint(execution);
    }
    return shares;
  }
  return { shareCount: cuts.length + 1, shareOfEachRow };
}

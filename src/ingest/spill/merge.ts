/**
 * Turns the parts of a load into packs. Neighbouring chunks are grouped to fill a pack, and each group is then read from
 * every part and published as if it had been the whole input. Rows that rollup merges always meet in one group.
 */
import { fillAscending, splitIntoRuns, sumOf } from '../../base/collections.js';
import { firstIndex } from '../../base/search.js';
import type { Environment } from '../../engine/execution.js';
import { narrowNumbers } from '../../segment/build-vector.js';
import type { NumberVector } from '../../segment/vector.js';
import { publish } from '../publish.js';
import type { RawTable } from '../raw.js';
import { mostRowsInRollup } from '../row-budget.js';
import type { WrittenCut } from '../segments.js';
import type { Sharding } from '../shards.js';
import type { Chunking } from '../time-chunks.js';
import { type Division, divideChunk } from './divide.js';
import { bytesOfPieces, consume, type Piece, rowCountOf, writeRows } from './part.js';
import { type ChunkPiece, SHARE_FIELD, type Spill } from './spill.js';

const MOST_PACK_BYTES = 384 * 2 ** 20;
/** Sorting and encoding the rows of a pack take a few times its size. */
const PACKS_IN_MEMORY_LIMIT = 6;
/** A piece is read with all the dictionaries of its part, so a part that more groups need is first cut up. */
const MOST_READS_OF_PART = 2;
/** Combining parts pays if at most this share of their rows is left. */
const MOST_ROWS_LEFT = 0.6;

export function mergeParts(spill: Spill, environment: Environment): Promise<WrittenCut[]> {
  return new Merger(spill, environment).merge();
}

class Merger {
  private readonly packBytes: number;

  constructor(
    private readonly spill: Spill,
    private readonly environment: Environment,
  ) {
    const pieces = spill.parts.flat();
    const bytesOfMostRows = (mostRowsInRollup(spill.spec, environment) * bytesOfPieces(pieces)) / rowCountOf(pieces);
    this.packBytes = Math.min(MOST_PACK_BYTES, environment.memory.limitBytes / PACKS_IN_MEMORY_LIMIT, bytesOfMostRows);
  }

  async merge(): Promise<WrittenCut[]> {
    const byChunk = Map.groupBy(this.spill.parts.flat(), ({ chunkStart }) => chunkStart);
    const chunks = [...byChunk].sort(([a], [b]) => a - b);
    const groups = inGroups(chunks, ([, pieces]) => bytesOfPieces(pieces), this.packBytes);
    const groupOfChunk = new Map(groups.flatMap((group, index) => group.map(([start]) => [start, index])));
    const groupOf = ({ chunkStart }: ChunkPiece) => groupOfChunk.get(chunkStart) as number;

    const piecesByGroup = groups.map((): Piece[] => []);
    for (const part of this.spill.parts) {
      const runs = splitIntoRuns(part, groupOf);
      const pieces = runs.length > MOST_READS_OF_PART ? await this.cutUp(part, runs) : runs.map(joinPieces);
      for (const [index, piece] of pieces.entries()) piecesByGroup[groupOf(runs[index][0])].push(piece);
    }
    const written: WrittenCut[][] = [];
    for (const [index, pieces] of piecesByGroup.entries()) {
      // Several chunks were grouped because they fit, though cutting up their parts may have repeated some values.
      written.push(await (groups[index].length > 1 ? this.publish(pieces) : this.mergeChunk(pieces)));
    }
    return written.flat();
  }

  private cutUp(part: readonly Piece[], runs: readonly Piece[][]): Promise<Piece[]> {
    return consume([joinPieces(part)], this.environment, async (table) => {
      const pieces: Piece[] = [];
      for (const { firstRow, rowCount } of runs.map(joinPieces)) {
        pieces.push(await this.write(table, fillAscending(new Int32Array(rowCount), firstRow)));
      }
      return pieces;
    });
  }

  private async mergeChunk(chunk: readonly Piece[]): Promise<WrittenCut[]> {
    const pieces = await this.shrink(chunk);
    const packCount = Math.ceil(bytesOfPieces(pieces) / this.packBytes);
    const division = packCount > 1 ? await divideChunk(pieces, packCount, this.spill, this.environment) : undefined;
    if (!division) return this.publish(pieces);
    const written: WrittenCut[][] = [];
    for (const ofPack of await this.deal(pieces, division, packCount)) {
      written.push(await this.publish(await this.shrink(ofPack), division));
    }
    return written.flat();
  }

  /** Parts may repeat one another's keys. They are combined for as long as that pays. */
  private async shrink(group: readonly Piece[]): Promise<readonly Piece[]> {
    let pieces = group;
    while (this.spill.spec.rollup && bytesOfPieces(pieces) > this.packBytes) {
      const fitting = firstIndex(0, pieces.length, (last) => bytesOfPieces(pieces.slice(0, last + 1)) > this.packBytes);
      const first = pieces.slice(0, Math.max(2, fitting));
      if (first.length < 2) break;
      const combined = await consume(first, this.environment, (table, execution) =>
        this.spill.combine(table, execution),
      );
      pieces = [combined, ...pieces.slice(first.length)];
      if (combined.rowCount > rowCountOf(first) * MOST_ROWS_LEFT) break;
    }
    return pieces;
  }

  /** The pieces of each pack. Neighbouring shares go to one pack, and each row keeps its share as a field. */
  private async deal(pieces: readonly Piece[], division: Division, packCount: number): Promise<Piece[][]> {
    const sharesInPack = Math.max(1, Math.floor(division.shareCount / packCount));
    const piecesByPack = Array.from({ length: Math.ceil(division.shareCount / sharesInPack) }, (): Piece[] => []);
    for (const piece of pieces) {
      await consume([piece], this.environment, async ({ times, fields }, execution) => {
        const shares = await division.shareOfEachRow({ times, fields }, execution);
        const shareColumn = [narrowNumbers('LONG', shares, undefined, execution.scope)];
        const table = { times, fields: new Map(fields).set(SHARE_FIELD, shareColumn) };
        for (const [pack, rows] of Map.groupBy(shares.keys(), (row) => Math.floor(shares[row] / sharesInPack))) {
          piecesByPack[pack].push(await this.write(table, Int32Array.from(rows)));
        }
      });
    }
    return piecesByPack.filter((ofPack) => ofPack.length > 0);
  }

  private publish(pieces: readonly Piece[], division?: Division): Promise<WrittenCut[]> {
    const { spill } = this;
    return consume(pieces, this.environment, async (table, execution) => {
      const givenSharding = division?.areShards
        ? (chunking: Chunking) => shardingOf(table, division, chunking)
        : undefined;
      return publish(await spill.retype(table, execution), spill.spec, spill.transaction, execution, givenSharding);
    });
  }

  private write(table: RawTable, rows: Int32Array): Promise<Piece> {
    return writeRows(table, rows, this.spill.transaction, this.environment);
  }
}

function shardingOf({ fields }: RawTable, { shareCount, rangeStarts }: Division, { chunks }: Chunking): Sharding {
  const [{ values }] = fields.get(SHARE_FIELD) as NumberVector[];
  return {
    shardCounts: chunks.map(() => shareCount),
    shardOfRow: new Int32Array(values as Int32Array),
    cutsByChunk: rangeStarts && chunks.map(() => rangeStarts),
  };
}

/** They must follow one another in one part. */
function joinPieces(pieces: readonly Piece[]): Piece {
  return { part: pieces[0].part, firstRow: pieces[0].firstRow, rowCount: rowCountOf(pieces) };
}

/** Runs of items of about equal size. Only a run of one item has more than `mostBytes`. */
function inGroups<Item>(items: readonly Item[], bytesOf: (item: Item) => number, mostBytes: number): Item[][] {
  const total = sumOf(items, bytesOf);
  const evenBytes = total / Math.ceil(total / mostBytes);
  const groups: Item[][] = [];
  let filled = Number.POSITIVE_INFINITY;
  for (const item of items) {
    const bytes = bytesOf(item);
    if (filled >= evenBytes || filled + bytes > mostBytes) {
      groups.push([]);
      filled = 0;
    }
    groups[groups.length - 1].push(item);
    filled += bytes;
  }
  return groups;
}

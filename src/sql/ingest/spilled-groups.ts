/**
 * A grouping of more rows than fit in memory. Each batch is grouped by itself, into a scratch file. These partial groups
 * are then dealt into shares by a hash of their keys, so that each share can be finished without the others.
 */
import { crc32 } from 'node:zlib';
import { COLLECTION_REDUCER } from '../../aggregate/collection.js';
import type { Scope } from '../../base/memory.js';
import { checkpoint } from '../../engine/checkpoint.js';
import { collect } from '../../engine/execute.js';
import { type Execution, inNewScope } from '../../engine/execution.js';
import { type Aggregation, inTwoSteps } from '../../engine/group/aggregate.js';
import type { Plan } from '../../engine/plan.js';
import { batchBytesOf } from '../../ingest/batches.js';
import { hasValues, overlay, type RawTable } from '../../ingest/raw.js';
import { bytesOfPieces, consume, Part, type Piece, readPieces, writeRows } from '../../ingest/spill/part.js';
import { distinctRows } from '../../segment/distinct.js';
import { tableOf } from '../../segment/table.js';
import { type Vector, valueAt } from '../../segment/vector.js';
import type { Transaction } from '../../store/store.js';
import type { PlanOverflow } from './in-batches.js';

/** Collections and accumulators have no serialized form, and an exact distinct count needs the values themselves. */
export function canSpill({ folds }: Aggregation): boolean {
  return folds.every(({ fold }) => {
    if (fold.kind === 'reduce') return fold.reducer !== COLLECTION_REDUCER.name;
    return fold.kind !== 'accumulate' && fold.kind !== 'countDistinct';
  });
}

export class SpilledGroups {
  private readonly steps: ReturnType<typeof inTwoSteps>;
  /** In the order of the input, which decides ties between first or last values. */
  private readonly parts: Piece[] = [];

  constructor(
    aggregation: Aggregation,
    private readonly transaction: Transaction,
  ) {
    this.steps = inTwoSteps(aggregation);
  }

  get isEmpty(): boolean {
    return this.parts.length === 0;
  }

  async add(input: Plan, execution: Execution): Promise<void> {
    const { rowCount, columns } = await collect({ kind: 'aggregate', input, ...this.steps.partial }, execution);
    if (rowCount === 0) return;
    const fields = new Map([...columns].map(([name, column]) => [name, [column.vector()]]));
    this.parts.push(await Part.write({ times: new Float64Array(rowCount), fields }, this.transaction, execution));
  }

  /** Gives the finished groups of the last share. Those of the others go to `overflow`. */
  async merge(execution: Execution, overflow: PlanOverflow): Promise<Plan> {
    const shareCount = Math.ceil(bytesOfPieces(this.parts) / batchBytesOf(execution));
    const shares = shareCount > 1 ? await this.deal(shareCount, execution) : [this.parts];
    for (const pieces of shares.slice(0, -1)) {
      await consume(pieces, execution, (partials, held) => overflow(this.finished(partials, held.scope), held));
    }
    return this.finished(await readPieces(shares[shares.length - 1], execution), execution.scope);
  }

  private async deal(shareCount: number, execution: Execution): Promise<Piece[][]> {
    const shares = Array.from({ length: shareCount }, (): Piece[] => []);
    for (const part of this.parts) {
      await consume([part], execution, async (partials, held) => {
        const hashes = await this.hashesOf(partials, held);
        for (const [share, rows] of Map.groupBy(hashes.keys(), (row) => hashes[row] % shareCount)) {
          shares[share].push(await writeRows(partials, Int32Array.from(rows), this.transaction, held));
        }
      });
    }
    return shares.filter((pieces) => pieces.length > 0);
  }

  /** A key's text is the same in every batch, whatever its code or the width of its numbers. */
  private async hashesOf(partials: RawTable, execution: Execution): Promise<Uint32Array> {
    const hashes = new Uint32Array(partials.times.length);
    for (const { name } of this.steps.partial.keys) {
      await inNewScope(execution, async ({ scope }) => {
        const key = vectorOfField(partials, name, scope);
        const { numbers, examples } = distinctRows(key, scope);
        const hashOfValue = examples.map((row) => crc32(String(valueAt(key, row))));
        for (let row = 0; row < hashes.length; row++) hashes[row] = 31 * hashes[row] + hashOfValue[numbers[row]];
      });
      await checkpoint(execution);
    }
    return hashes;
  }

  private finished(partials: RawTable, scope: Scope): Plan {
    const { keys, folds } = this.steps.partial;
    const vectors = [...keys, ...folds].map(({ name }) => [name, vectorOfField(partials, name, scope)] as const);
    const input: Plan = { kind: 'table', table: tableOf(partials.times.length, vectors) };
    return { kind: 'aggregate', input, ...this.steps.final };
  }
}

/** A field without values is null strings, as a missing column is anywhere. */
function vectorOfField({ times, fields }: RawTable, name: string, scope: Scope): Vector {
  return overlay((fields.get(name) ?? []).filter(hasValues), 'STRING', times.length, scope);
}

/** Deals the rows of a load, as they are read, into batches that fit in memory. */
import { sumOf } from '../base/collections.js';
import type { Scope } from '../base/memory.js';
import { type Execution, withScope } from '../engine/execution.js';
import { joinColumns, type RawTable } from './raw.js';
import type { BadRow } from './report.js';

/** Consecutive rows of the input. */
export interface Batch {
  readonly table: RawTable;
  readonly bytesRead: number;
  readonly unparseable: number;
  readonly firstUnparseable: readonly BadRow[];
  /** Where a row of `table` came from. */
  locate(row: number): Pick<BadRow, 'file' | 'line'>;
}

/** Takes a batch that more rows follow. The scope of `execution` holds the batch, and closes afterwards. */
export type Overflow = (batch: Batch, execution: Execution) => Promise<void>;

const MOST_BATCH_BYTES = 128 * 2 ** 20;
/** Typing, sorting and encoding a batch take several times its size. */
const BATCHES_IN_MEMORY_LIMIT = 8;

/** How much memory the rows of a batch should take. */
export function batchBytesOf({ memory }: Execution): number {
  return Math.min(MOST_BATCH_BYTES, memory.limitBytes / BATCHES_IN_MEMORY_LIMIT);
}

export class Batcher {
  readonly batchBytes: number;
  private readonly pieces: Batch[] = [];
  private bytesHeld = 0;
  private scope: Scope;

  /** Without `overflow`, there is one batch, however large. */
  constructor(
    readonly execution: Execution,
    private readonly overflow?: Overflow,
  ) {
    this.batchBytes = batchBytesOf(execution);
    this.scope = execution.scope.branch();
  }

  /** Adds the next rows, which will take about `bytes` once `read` has put them in the scope that it is given. */
  async add(bytes: number, read: (execution: Execution) => Promise<Batch>): Promise<void> {
    if (this.overflow && this.pieces.length > 0 && this.bytesHeld + bytes > this.batchBytes) {
      await this.overflow(this.finish(), withScope(this.execution, this.scope));
      this.scope.close();
      this.scope = this.execution.scope.branch();
    }
    this.pieces.push(await read(withScope(this.execution, this.scope)));
    this.bytesHeld += bytes;
  }

  /** The rows that have not overflowed. They last as long as the execution's scope. */
  finish(): Batch {
    const pieces = this.pieces.splice(0);
    this.bytesHeld = 0;
    return pieces.length === 1 ? pieces[0] : joinBatches(pieces, this.scope);
  }
}

function joinBatches(batches: readonly Batch[], scope: Scope): Batch {
  const tables = batches.map(({ table }) => table);
  const rowCounts = tables.map(({ times }) => times.length);
  const times = new Float64Array(sumOf(rowCounts, (count) => count));
  const firstRows: number[] = [];
  let filled = 0;
  for (const table of tables) {
    firstRows.push(filled);
    times.set(table.times, filled);
    filled += table.times.length;
  }
  const joinField = (name: string) => {
    const columns = tables.map(({ fields }) => fields.get(name) ?? []);
    return [name, joinColumns(columns, rowCounts, scope)] as const;
  };
  const names = new Set(tables.flatMap(({ fields }) => [...fields.keys()]));
  return {
    table: { times, fields: new Map([...names].map(joinField)) },
    bytesRead: sumOf(batches, ({ bytesRead }) => bytesRead),
    unparseable: sumOf(batches, ({ unparseable }) => unparseable),
    firstUnparseable: batches.flatMap(({ firstUnparseable }) => firstUnparseable),
    locate: (row) => {
      const index = firstRows.findLastIndex((firstRow) => firstRow <= row);
      return batches[index].locate(row - firstRows[index]);
    },
  };
}

/** The rows that a survey has read. Every batch but the last is in a scratch file, and comes back a column at a time. */
import type { Scope } from '../../base/memory.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { Execution } from '../../engine/execution.js';
import { valueAt } from '../../segment/vector.js';
import type { Transaction } from '../../store/store.js';
import type { Batch } from '../batches.js';
import { hasValues, type RawColumn } from '../raw.js';
import type { BadRow } from '../report.js';
import { Part } from '../spill/part.js';

interface KeptBatch {
  readonly firstRow: number;
  readonly rowCount: number;
  field(name: string, scope: Scope): RawColumn;
  lineOf(row: number, scope: Scope): number;
}

/** Some fields of one batch, as one list of vectors. They and `scope` last until the next is asked for. */
export interface Stretch extends Pick<KeptBatch, 'firstRow' | 'rowCount'> {
  readonly vectors: RawColumn;
  readonly scope: Scope;
}

export class SurveyedRows {
  rowCount = 0;
  /** In order of first appearance. */
  readonly fieldNames = new Set<string>();
  readonly filledFields = new Set<string>();
  readonly firstUnparseable: BadRow[] = [];
  private readonly batches: KeptBatch[] = [];

  constructor(
    private readonly scratch: Transaction,
    private readonly scope: Scope,
  ) {}

  async spill(batch: Batch, execution: Execution): Promise<void> {
    const firstRow = this.count(batch);
    const { times, fields } = batch.table;
    if (times.length === 0) return;
    // The rows have no time yet, so their lines take its place. The input may have a field of that name too.
    const lines = times.map((_, row) => batch.locate(row).line);
    const keyOf = (name: string) => `field ${name}`;
    const keyed = new Map([...fields].map(([name, column]) => [keyOf(name), column]));
    const piece = await Part.write({ times: lines, fields: keyed }, this.scratch, execution);
    this.batches.push({
      firstRow,
      rowCount: times.length,
      field: (name, scope) => piece.part.read(keyOf(name), piece, scope),
      lineOf: (row, scope) => Number(valueAt(piece.part.read(TIME_COLUMN, piece, scope)[0], row)),
    });
  }

  /** For the last batch, which stays in memory. */
  keep(batch: Batch): void {
    const { times, fields } = batch.table;
    this.batches.push({
      firstRow: this.count(batch),
      rowCount: times.length,
      field: (name) => fields.get(name) ?? [],
      lineOf: (row) => batch.locate(row).line,
    });
  }

  *stretches(names: readonly string[]): Generator<Stretch> {
    for (const { firstRow, rowCount, field } of this.batches) {
      const scope = this.scope.branch();
      try {
        yield { firstRow, rowCount, vectors: names.flatMap((name) => field(name, scope)), scope };
      } finally {
        scope.close();
      }
    }
  }

  lineOf(row: number): number {
    const { firstRow, lineOf } = this.batches.findLast((batch) => batch.firstRow <= row) as KeptBatch;
    const scope = this.scope.branch();
    const line = lineOf(row - firstRow, scope);
    scope.close();
    return line;
  }

  /** Gives the number of the batch's first row. */
  private count({ table, firstUnparseable }: Batch): number {
    for (const [name, column] of table.fields) {
      this.fieldNames.add(name);
      if (column.some(hasValues)) this.filledFields.add(name);
    }
    this.firstUnparseable.push(...firstUnparseable);
    this.rowCount += table.times.length;
    return this.rowCount - table.times.length;
  }
}

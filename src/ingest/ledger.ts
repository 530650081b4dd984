/** Accounts for every row of a load, and decides whether too many were lost. */
import type { Json } from '../base/json.js';
import { show } from '../base/schema.js';
import type { ColumnType } from '../base/types.js';
import { formatInterval } from '../time/interval.js';
import { formatIso } from '../time/iso.js';
import type { Batch } from './batches.js';
import { type BadRow, IngestError, type IngestReport, MOST_BAD_ROWS_SHOWN } from './report.js';
import type { IngestSpec } from './spec/spec.js';

/** Rows are known by their number in the batch that was added last. */
export class RowLedger {
  private read = 0;
  private bytesRead = 0;
  private unparseable = 0;
  private filtered = 0;
  private outsideIntervals = 0;
  private readonly outside = { earliest: Number.POSITIVE_INFINITY, latest: Number.NEGATIVE_INFINITY };
  private processedWithError = 0;
  private hasError = new Uint8Array(0);
  private readonly badRows: BadRow[] = [];
  private locate: Batch['locate'] = (row) => ({ file: this.spec.dataSource, line: row + 1 });

  constructor(private readonly spec: IngestSpec) {}

  add({ table, bytesRead, unparseable, firstUnparseable, locate }: Batch): void {
    this.badRows.push(...firstUnparseable.slice(0, Math.max(0, MOST_BAD_ROWS_SHOWN - this.unparseable)));
    this.read += table.times.length + unparseable;
    this.bytesRead += bytesRead;
    this.unparseable += unparseable;
    this.hasError = new Uint8Array(table.times.length);
    this.locate = locate;
  }

  dropUnparseable(row: number, reason: string): void {
    if (this.unparseable++ < MOST_BAD_ROWS_SHOWN) this.badRows.push({ ...this.locate(row), reason, kept: false });
  }

  dropFiltered(): void {
    this.filtered++;
  }

  dropOutside(time: number): void {
    this.outsideIntervals++;
    this.outside.earliest = Math.min(this.outside.earliest, time);
    this.outside.latest = Math.max(this.outside.latest, time);
  }

  /** The row is kept, with null for a value that could not be read. */
  noteUnreadable(row: number, field: string, value: Json, type: ColumnType): void {
    this.noteError(row, () => `the field ${show(field)} holds ${show(value)}, which is not a ${type}`);
  }

  noteError(row: number, explain: () => string): void {
    if (this.hasError[row] === 1) return;
    this.hasError[row] = 1;
    if (this.processedWithError++ >= MOST_BAD_ROWS_SHOWN) return;
    this.badRows.push({ ...this.locate(row), reason: explain(), kept: true });
  }

  /** Throws if the spec does not allow this many bad rows or, with `failOnLoss`, does not say that it allows any. */
  checkLosses(failOnLoss: boolean): void {
    const problem = this.tooManyBadRows(failOnLoss) ?? (failOnLoss ? this.allOutside() : undefined);
    if (problem !== undefined) throw new IngestError(`${problem}. Nothing was stored.`, this.report());
  }

  /** Without `stored`, it is the report of a load that stored nothing. The commit adds the segments. */
  report(stored = 0): IngestReport {
    const { read, filtered, outsideIntervals, unparseable, processedWithError } = this;
    const rolledUp = stored > 0 ? this.keptRows - stored : 0;
    return {
      dataSource: this.spec.dataSource,
      rows: { read, stored, rolledUp, filtered, outsideIntervals, unparseable, processedWithError },
      badRows: this.firstBadRows(),
      bytesRead: this.bytesRead,
      segments: [],
      replaced: [],
    };
  }

  private get keptRows(): number {
    return this.read - this.unparseable - this.filtered - this.outsideIntervals;
  }

  private firstBadRows(): BadRow[] {
    const files = [...new Set(this.badRows.map(({ file }) => file))];
    const inOrder = this.badRows.toSorted((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line);
    return inOrder.slice(0, MOST_BAD_ROWS_SHOWN);
  }

  private tooManyBadRows(failOnLoss: boolean): string | undefined {
    const { maxBadRows, type } = this.spec;
    const setting = type === 'index_hadoop' ? 'ignoreInvalidRows or maxParseExceptions' : 'maxParseExceptions';
    const describe = (count: number, first: BadRow) =>
      `${count} of ${this.read} rows could not be read. The first is at ${first.file}, line ${first.line}: ` +
      `${first.reason}. Correct the input or the spec, or allow bad rows with ${setting} in the tuningConfig`;
    const badCount = this.unparseable + this.processedWithError;
    if (maxBadRows !== undefined && badCount > maxBadRows) {
      return `Max parse exceptions[${maxBadRows}] exceeded: ${describe(badCount, this.firstBadRows()[0])}`;
    }
    const firstDropped = this.badRows.find(({ kept }) => !kept);
    return failOnLoss && maxBadRows === undefined && firstDropped
      ? describe(this.unparseable, firstDropped)
      : undefined;
  }

  private allOutside(): string | undefined {
    if (this.keptRows > 0 || this.outsideIntervals === 0) return undefined;
    const intervals = this.spec.intervals.map(formatInterval).join(', ');
    const times = `${formatIso(this.outside.earliest)} to ${formatIso(this.outside.latest)}`;
    return `No row is inside the intervals ${intervals}: the times run from ${times}. Correct the intervals or the timestampSpec`;
  }
}

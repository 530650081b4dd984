/** What a load says about itself: where every row went, and what it changed. */
import { DruidError } from '../base/errors.js';

export const MOST_BAD_ROWS_SHOWN = 20;

export interface BadRow {
  /** The file's path, or `inline data`. */
  readonly file: string;
  /** Counts from 1. In a Parquet file, a JSON array or indented JSON, it is the number of the record. */
  readonly line: number;
  readonly reason: string;
  /** Whether the row was kept, with null for the value that could not be read. */
  readonly kept: boolean;
}

/** `read` is the sum of `stored`, `rolledUp`, `filtered`, `outsideIntervals` and `unparseable`. */
export interface RowAccount {
  readonly read: number;
  readonly stored: number;
  /** Merged into a stored row with the same time and dimensions. */
  readonly rolledUp: number;
  /** Dropped by the filter of the `transformSpec`. */
  readonly filtered: number;
  readonly outsideIntervals: number;
  readonly unparseable: number;
  /** Of the rows that were stored or rolled up, those with a value that could not be read. */
  readonly processedWithError: number;
}

export interface ReplacedData {
  readonly segment: string;
  /** The part of the segment that queries no longer see. */
  readonly interval: string;
}

export interface IngestReport {
  readonly dataSource: string;
  readonly rows: RowAccount;
  /** The first of the rows that were unparseable or processed with an error. */
  readonly badRows: readonly BadRow[];
  /** The size of the input, as it lies on disk. */
  readonly bytesRead: number;
  /** The ids of the new segments. */
  readonly segments: readonly string[];
  readonly replaced: readonly ReplacedData[];
  /** The segments, new or old, that a retention rule then marked unused, if there were any. */
  readonly droppedByRules?: readonly string[];
  /** For a kill task, the segments that it deleted. */
  readonly killed?: readonly string[];
}

export function emptyReport(dataSource: string): IngestReport {
  const rows = {
    read: 0,
    stored: 0,
    rolledUp: 0,
    filtered: 0,
    outsideIntervals: 0,
    unparseable: 0,
    processedWithError: 0,
  };
  return { dataSource, rows, badRows: [], bytesRead: 0, segments: [], replaced: [] };
}

/** Accounts for the rows of two loads of one task. */
export function addReports(a: IngestReport, b: IngestReport): IngestReport {
  const rows = { ...a.rows };
  for (const fate of Object.keys(rows) as (keyof RowAccount)[]) rows[fate] += b.rows[fate];
  const badRows = [...a.badRows, ...b.badRows].slice(0, MOST_BAD_ROWS_SHOWN);
  return { ...a, rows, badRows, bytesRead: a.bytesRead + b.bytesRead };
}

export interface IngestProgress {
  readonly bytesRead: number;
  readonly totalBytes: number;
  readonly rowsRead: number;
}

/** A load that read its input and then stored nothing, because too many rows would have been lost. */
export class IngestError extends DruidError {
  constructor(
    message: string,
    readonly report: IngestReport,
  ) {
    super('INVALID_INPUT', message, 'rowsLost');
  }
}

/** A load's report in words, for the terminal and for a task's log. */
import type { IngestReport } from '../ingest/report.js';

const MOST_LINES_OF_A_KIND = 10;

export function formatCount(count: number): string {
  // Unlike `toLocaleString`, this does not have to load ICU's data, which is slow for a short run.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** The one row that INSERT and REPLACE give in the library and the CLI. */
export function summaryOf(taskId: string, { dataSource, rows, segments }: IngestReport) {
  const badRows = rows.unparseable + rows.processedWithError;
  return { taskId, dataSource, rows: rows.stored, badRows, segments: segments.length };
}

export function describeLoad(report: IngestReport): string[] {
  const { dataSource, rows, badRows, segments, replaced, droppedByRules = [], killed } = report;
  if (killed) return [`Deleted ${counted(killed.length, 'unused segment')} of ${dataSource}`];
  const otherFates = Object.entries({
    'rolled up': rows.rolledUp,
    filtered: rows.filtered,
    'outside the intervals': rows.outsideIntervals,
    unparseable: rows.unparseable,
  }).filter(([, count]) => count > 0);
  const account = [
    `${formatCount(rows.stored)} stored in ${counted(segments.length, 'segment')}`,
    ...otherFates.map(([fate, count]) => `${formatCount(count)} ${fate}`),
  ];
  const badRowLines = badRows.map(
    ({ file, line, reason, kept }) => `${kept ? 'Kept with a null' : 'Skipped'}: ${file}, line ${line}: ${reason}`,
  );
  const replacedLines = replaced.map(({ segment, interval }) => `Replaced ${interval} of ${segment}`);
  const droppedLines = droppedByRules.map((segment) => `A retention rule marked ${segment} unused`);
  return [
    `Read ${counted(rows.read, 'row')} for ${dataSource}: ${account.join(', ')}`,
    ...firstFew(badRowLines, rows.unparseable + rows.processedWithError),
    ...firstFew(replacedLines, replaced.length),
    ...firstFew(droppedLines, droppedLines.length),
  ];
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function firstFew(lines: string[], total: number): string[] {
  const shown = lines.slice(0, MOST_LINES_OF_A_KIND);
  return total > shown.length ? [...shown, `... and ${formatCount(total - shown.length)} more`] : shown;
}

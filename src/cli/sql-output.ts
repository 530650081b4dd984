/** The forms in which the CLI prints a SQL result. */
import stringWidth from 'string-width';
import { spreadsheetLine } from '../base/csv.js';
import { isJsonNumber, type Json, stringifyJson, textOfJson } from '../base/json.js';
import { printable } from '../server/json-text.js';

/** Takes batches of rows, of which the first row has the names of the columns. */
export type OutputFormat = (batches: AsyncIterable<Json[][]>) => AsyncGenerator<string, void>;

export const OUTPUT_FORMATS = new Map<string, OutputFormat>([
  ['table', tableText],
  ['csv', csvText],
  ['json', jsonText],
]);

/** A table's columns are as wide as these first rows need, so that a long result can be printed as it comes. */
const ROWS_MEASURED = 1000;
/** One long value does not widen its column for every other row. */
const WIDEST_PADDING = 80;

const tableCell = (value: Json) => (value === null ? 'NULL' : printable(textOfJson(value)));

async function* tableText(batches: AsyncIterable<Json[][]>): AsyncGenerator<string, void> {
  const first: Json[][] = [];
  let layout: TableLayout | undefined;
  for await (const batch of batches) {
    if (layout) {
      yield layout.lines(batch);
      continue;
    }
    if (first.push(...batch) <= ROWS_MEASURED) continue;
    layout = new TableLayout(first);
    yield layout.start();
  }
  if (!layout) yield new TableLayout(first).start();
}

class TableLayout {
  private readonly columns: readonly { width: number; isNumeric: boolean }[];

  constructor(private readonly firstRows: readonly Json[][]) {
    this.columns = firstRows[0].map((_, index) => {
      const cells = firstRows.map((row) => row[index]);
      const widest = Math.max(...cells.map((cell) => stringWidth(tableCell(cell))));
      return { width: Math.min(widest, WIDEST_PADDING), isNumeric: cells.some(isJsonNumber) };
    });
  }

  /** The names, a rule, and the rows that were measured. */
  start(): string {
    const [names, ...rows] = this.firstRows;
    return this.lines([names, this.columns.map(({ width }) => '-'.repeat(width)), ...rows]);
  }

  lines(rows: readonly Json[][]): string {
    return rows.map((row) => `${row.map((value, index) => this.pad(tableCell(value), index)).join('  ')}\n`).join('');
  }

  private pad(text: string, index: number): string {
    const { width, isNumeric } = this.columns[index];
    const padding = ' '.repeat(Math.max(0, width - stringWidth(text)));
    if (isNumeric) return padding + text;
    return index === this.columns.length - 1 ? text : text + padding;
  }
}

async function* csvText(batches: AsyncIterable<Json[][]>): AsyncGenerator<string, void> {
  for await (const batch of batches) yield batch.map(spreadsheetLine).join('');
}

/** An array with an object on each line. */
async function* jsonText(batches: AsyncIterable<Json[][]>): AsyncGenerator<string, void> {
  let keys: string[] | undefined;
  let separator = '[\n';
  for await (const batch of batches) {
    const rows = keys ? batch : batch.slice(1);
    keys ??= batch[0].map(stringifyJson);
    if (rows.length === 0) continue;
    yield separator +
      rows.map((row) => `  {${keys?.map((key, index) => `${key}:${stringifyJson(row[index])}`)}}`).join(',\n');
    separator = ',\n';
  }
  yield separator === '[\n' ? '[]\n' : '\n]\n';
}

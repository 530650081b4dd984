/** Saves a result as a file. */
import { spreadsheetLine } from '../../src/base/csv.js';
import { stringifyJson } from '../../src/base/json.js';
import type { Table } from './table.js';

/** Without it, Excel reads the file in the machine's old encoding. */
const BYTE_ORDER_MARK = '\uFEFF';

export function downloadCsv({ columns, rows }: Table): void {
  const header = spreadsheetLine(columns.map(({ name }) => name));
  save('result.csv', 'text/csv', [BYTE_ORDER_MARK, header, rows.map(spreadsheetLine).join('')]);
}

/** An array with an object on each line. It is written by hand because two columns may have one name. */
export function downloadJson({ columns, rows }: Table): void {
  const keys = columns.map(({ name }) => JSON.stringify(name));
  const lines = rows.map((row) => `{${row.map((value, index) => `${keys[index]}:${stringifyJson(value)}`).join(',')}}`);
  save('result.json', 'application/json', ['[\n', lines.join(',\n'), '\n]\n']);
}

function save(name: string, type: string, parts: string[]): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

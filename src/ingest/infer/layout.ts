/** Tells an input's format from its first bytes and, for a table in text, its delimiter and its header. */
import { groupItems } from '../../base/collections.js';
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import type { FieldSelection } from '../fields.js';
import { chunksOf } from '../read/bytes.js';
import { RowCollector } from '../read/row-collector.js';
import { openText, UnreadableInput } from '../read/text.js';
import type { Input } from '../source.js';
import { looksLikeDate } from './date-patterns.js';
import { isNumberInText } from './number-spelling.js';
import type { Settings } from './options.js';

export interface TableLayout {
  readonly type: 'table';
  readonly delimiter: string;
  /** Whether some cell starts with a quote. */
  readonly hasQuotes: boolean;
  /** Whether the first rows quote every cell, so that `""` is the file's only way to leave one empty. */
  readonly quotesEveryCell: boolean;
  /** Whether the header has a space after each delimiter, which is then no part of a value either. */
  readonly isSpaced: boolean;
  /** Without spaces around them. One is empty where the header's cell is. */
  readonly names: readonly string[];
  readonly linesAboveHeader: number;
  readonly linesAboveRows: number;
}

export type Layout = TableLayout | { readonly type: 'json' | 'parquet' | 'avro_ocf' };

/** Where two fit equally well the earlier wins, since values hold commas more often than they hold the others. */
const DELIMITERS = ['\t', ';', '|', ','];
const BYTES_LOOKED_AT = 2 ** 16;
const RECORDS_LOOKED_AT = 100;
/** JSON has no comments, but a file that starts with one is still no table. */
const START_OF_JSON = /^\s*(?:(?:#|\/\/)[^\n]*\n\s*)*(?:\{|\[\s*[{[\]])/;
const YEAR = /^(19|20)\d\d$/;

interface SampleRecord {
  readonly cells: readonly string[];
  readonly firstLine: number;
  readonly lastLine: number;
}

interface Sample {
  readonly delimiter: string;
  /** Those that are not blank. */
  readonly records: readonly SampleRecord[];
  /** The most common number of cells, and how many records have it. */
  readonly width: number;
  readonly agreement: number;
}

export async function layoutOf(input: Input, settings: Settings): Promise<Layout> {
  const head = await headOf(input);
  if (head.startsWith('PAR1')) return { type: 'parquet' };
  if (head.startsWith('Obj\x01')) return { type: 'avro_ocf' };
  if (START_OF_JSON.test(head) && settings.delimiter === undefined) return { type: 'json' };
  if (head.trim() === '') throw invalidInput(input.name, 'it has no rows');
  if (/^\s*```/.test(head)) throw invalidInput(`${input.name}, line 1`, 'this is a Markdown fence; remove both fences');

  const delimiters = settings.delimiter === undefined ? DELIMITERS : [settings.delimiter];
  const samples = await Promise.all(delimiters.map((delimiter) => sampleOf(head, delimiter)));
  const score = ({ width, agreement }: Sample) => (width > 1 ? agreement : 0);
  const sample = samples.toSorted((a, b) => score(b) - score(a)).find(score) ?? samples[samples.length - 1];
  const header = findHeader(sample, input.name, settings);
  const isSpaced = header !== undefined && header.cells.length > 1 && header.cells.slice(1).every(startsWithSpace);
  // A quote opens a cell only right after the delimiter, so there the space has to count as part of the delimiter.
  const hasSpacedQuotes = isSpaced && (await contains(input, [`${sample.delimiter} "`]));
  const delimiter = hasSpacedQuotes ? `${sample.delimiter} ` : sample.delimiter;
  return {
    type: 'table',
    delimiter,
    hasQuotes: delimiter === ',' || head.startsWith('"') || (await contains(input, [`${delimiter}"`, '\n"', '\r"'])),
    quotesEveryCell: quotesEveryCell(head, delimiter),
    isSpaced,
    names: (settings.columns ?? header?.cells ?? []).map((name) => name.trim().replace(/^"(.*)"$/, '$1')),
    linesAboveHeader: header ? header.firstLine - 1 : 0,
    linesAboveRows: header?.lastLine ?? 0,
  };
}

const NO_FIELDS: FieldSelection = {
  timestamp: { column: '', format: 'auto' },
  named: new Map(),
  textFields: new Set(),
  discoversText: false,
};

/** The start of the input, as its reader will see it. */
async function headOf(input: Input): Promise<string> {
  const { chunks } = await openText(chunksOf(input), new RowCollector(NO_FIELDS));
  try {
    for await (const head of chunks) return head.toString('utf8', 0, BYTES_LOOKED_AT);
    return '';
  } catch (error) {
    throw error instanceof UnreadableInput ? invalidInput(`${input.name}, line 1`, error.message) : error;
  }
}

function quotesEveryCell(head: string, delimiter: string): boolean {
  const records = head.replace(/"[^"]*"/g, '"').split(/\r?\n/, RECORDS_LOOKED_AT);
  // The last one may be cut short.
  const cells = records.slice(0, -1).flatMap((record) => (record === '' ? [] : record.split(delimiter)));
  return cells.length > 0 && cells.every((cell) => /^"+$/.test(cell));
}

function startsWithSpace(cell: string): boolean {
  return cell.startsWith(' ');
}

async function sampleOf(head: string, delimiter: string): Promise<Sample> {
  const { parse } = await import('csv-parse/sync');
  const lenient = { relax_quotes: true, relax_column_count: true, skip_records_with_error: true };
  const rows: string[][] = parse(head, { ...lenient, delimiter, record_delimiter: ['\r\n', '\n'] });
  const records: SampleRecord[] = [];
  let lastLine = 0;
  for (const cells of rows) {
    const firstLine = lastLine + 1;
    lastLine += cells.join('').split('\n').length;
    if (filledCells(cells) > 0 && records.push({ cells, firstLine, lastLine }) === RECORDS_LOOKED_AT) break;
  }
  const byWidth = [...groupItems(records, ({ cells }) => cells.length)];
  const [[width, agreeing] = [0, []]] = byWidth.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || b - a);
  return { delimiter, records, width, agreement: agreeing.length };
}

function filledCells(cells: readonly string[]): number {
  return cells.filter((cell) => cell.trim() !== '').length;
}

/** The header is the first record that spans the table, which a title or a note does not. */
function findHeader({ records, width }: Sample, file: string, { headerLine, columns, spell }: Settings) {
  if (headerLine !== undefined) {
    const named = records.find(({ firstLine }) => firstLine === headerLine);
    if (named) return named;
    throw invalidInput(`${file}, line ${headerLine}`, `no row starts here, among the first ${RECORDS_LOOKED_AT}`);
  }
  if (columns) return undefined;
  const usual = records.filter(({ cells }) => cells.length === width);
  const mostFilled = Math.max(...usual.map(({ cells }) => filledCells(cells)));
  const header = records.find(({ cells }) => {
    const filled = filledCells(cells);
    // A data frame leaves its first column without a name.
    const namesTheRest = filledCells(cells.slice(1)) === width - 1;
    return filled >= mostFilled || (cells.length >= width && (filled > mostFilled / 2 || namesTheRest));
  });
  if (!header) throw invalidInput(file, 'it has no rows');
  const value = header.cells.map((cell) => cell.trim()).find(looksLikeValue);
  if (value === undefined) return header;
  const problem = `expected the names of the columns, but ${show(value)} looks like a value`;
  const cure = `give the header's line, as in ${spell('headerLine', header.firstLine)}`;
  const otherCure = `or for a file without one ${spell('columns', ['first', 'second'])}`;
  throw invalidInput(`${file}, line ${header.firstLine}`, `${problem}; ${cure}, ${otherCure}`);
}

function looksLikeValue(cell: string): boolean {
  return looksLikeDate(cell) || (isNumberInText(cell) && !YEAR.test(cell));
}

async function contains(input: Input, texts: readonly string[]): Promise<boolean> {
  const longest = Math.max(...texts.map((text) => Buffer.byteLength(text)));
  let tail = Buffer.alloc(0);
  for await (const chunk of chunksOf(input)) {
    const bytes = Buffer.concat([tail, chunk]);
    if (texts.some((text) => bytes.includes(text))) return true;
    tail = bytes.subarray(-longest);
  }
  return false;
}

/** A column without a name, or beyond the header, is called by its place as in Druid. */
export function columnNames({ names }: TableLayout, count = names.length): string[] {
  return Array.from({ length: count }, (_, index) => names[index] || `column_${index + 1}`);
}

/** `width` is the number of cells to read of each row of a table. */
export function inputFormatOf(layout: Layout, width?: number) {
  if (layout.type !== 'table') return layout;
  const { delimiter, hasQuotes, linesAboveRows: skipHeaderRows } = layout;
  const fields = { columns: columnNames(layout, width), skipHeaderRows };
  if (delimiter === ',') return { type: 'csv' as const, ...fields };
  return { type: 'tsv' as const, delimiter, ...(hasQuotes && { quotedCells: true }), ...fields };
}

export function describeLayout(layout: Layout): string {
  if (layout.type !== 'table') return { json: 'JSON', parquet: 'Parquet', avro_ocf: 'Avro' }[layout.type];
  const { delimiter, linesAboveHeader, linesAboveRows } = layout;
  const header = linesAboveRows === 0 ? 'no header' : `the header on line ${linesAboveHeader + 1}`;
  const skipped = linesAboveHeader > 0 ? ', skipping what is above it' : '';
  return `a table split at ${show(delimiter)}, with ${header}${skipped}`;
}

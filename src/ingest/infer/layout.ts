/** Tells an input's format from its first bytes and, for a table in text, its delimiter and its header. */
import { invalidInput } from '../../base/errors.js';
import type { Limits } from '../../base/limits.js';
import { show } from '../../base/schema.js';
import type { FieldSelection } from '../fields.js';
import { chunksOf } from '../read/bytes.js';
import { RowCollector } from '../read/row-collector.js';
import { openText, UnreadableInput } from '../read/text.js';
import type { Input } from '../source.js';
import { type Declared, declaredIn, NOTHING_DECLARED } from './declared.js';
import { filledCells, findHeader, isSpaced, RECORDS_LOOKED_AT, type Sample, type SampleRecord } from './header.js';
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

export interface RecordLayout extends Declared {
  readonly type: 'json' | 'parquet' | 'avro_ocf';
  readonly binaryAsString?: boolean;
  /** Whether JSON has `NaN` or `Infinity`, as Python writes them. */
  readonly hasNonNumbers?: boolean;
}

export type Layout = TableLayout | RecordLayout;

/** Where two fit equally well the earlier wins, since values hold commas more often than they hold the others. */
const DELIMITERS = ['\t', ';', '|', ','];
const BYTES_LOOKED_AT = 2 ** 16;
/** JSON has no comments, but a file that starts with one is still no table. */
const START_OF_JSON = /^\s*(?:(?:#|\/\/)[^\n]*\n\s*)*(?:\{(?![\w ]+\})|\[\s*[{[\]])/;
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these files start with such bytes.
/** Files that would otherwise load as a table of nonsense, or fail as text of another encoding. */
const OTHER_KINDS: readonly (readonly [RegExp, string])[] = [
  [/^\x1f\x8b/, 'this is gzip; add .gz to its name'],
  [/^BZh\d1AY/, 'this is bzip2; add .bz2 to its name'],
  [/^\xfd7zXZ/, 'this is xz; add .xz to its name'],
  [/^\x28\xb5\x2f\xfd/, 'this is zstd; add .zst to its name'],
  [/^PK\x03\x04/, 'this is a zip archive or a workbook; add .zip to its name, or save the sheet as CSV'],
  [/^\xd0\xcf\x11\xe0/, 'a workbook cannot be read; save the sheet as CSV'],
  [
    /^(%PDF-|SQLite format|ARROW1|ORC[^\w ,;|\t])/,
    'this format cannot be read; export the rows as CSV, JSON or Parquet',
  ],
  [/^\s*<(\?xml|!doctype|html|table)\b/i, 'XML and HTML cannot be read; export the rows as CSV or JSON'],
  [/^\s*```/, 'this is a Markdown fence; remove both fences'],
  [/^\|.*\|\s*\n\|[ :|-]+\r?\n/, 'this is a Markdown table; remove the row of dashes below its header'],
  [/^([^\0]\0){2}/, 'the text is UTF-16; save the file as UTF-8'],
];
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above.

export async function layoutOf(input: Input, settings: Settings, limits: Limits): Promise<Layout> {
  const bytes = await headOf(input);
  const head = bytes.toString();
  const isAvro = head.startsWith('Obj\x01');
  if (isAvro || head.startsWith('PAR1')) {
    const type = isAvro ? 'avro_ocf' : 'parquet';
    const declared = await declaredIn(input, type, limits);
    return { type, ...declared, binaryAsString: declared.binaries.length > 0 };
  }
  if (START_OF_JSON.test(head) && settings.delimiter === undefined) return { type: 'json', ...NOTHING_DECLARED };
  if (head.trim() === '') throw invalidInput(input.name, 'it has no rows');
  const [, otherKind] = OTHER_KINDS.find(([start]) => start.test(bytes.toString('latin1'))) ?? [];
  if (otherKind) throw invalidInput(`${input.name}, line 1`, otherKind);

  const delimiters = settings.delimiter === undefined ? DELIMITERS : [settings.delimiter];
  const samples = await Promise.all(delimiters.map((delimiter) => sampleOf(head, delimiter)));
  const score = ({ width, agreement }: Sample) => (width > 1 ? agreement : 0);
  const sample = samples.toSorted((a, b) => score(b) - score(a)).find(score) ?? samples[samples.length - 1];
  const header = findHeader(sample, input.name, settings);
  const hasSpaces = header !== undefined && isSpaced(header);
  // A quote opens a cell only right after the delimiter, so there the space has to count as part of the delimiter.
  const hasSpacedQuotes = hasSpaces && (await contains(input, [`${sample.delimiter} "`]));
  const delimiter = hasSpacedQuotes ? `${sample.delimiter} ` : sample.delimiter;
  return {
    type: 'table',
    delimiter,
    hasQuotes: delimiter === ',' || head.startsWith('"') || (await contains(input, [`${delimiter}"`, '\n"', '\r"'])),
    quotesEveryCell: quotesEveryCell(head, delimiter),
    isSpaced: hasSpaces,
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
async function headOf(input: Input): Promise<Buffer> {
  const { chunks } = await openText(chunksOf(input), new RowCollector(NO_FIELDS));
  try {
    for await (const head of chunks) return Buffer.from(head.subarray(0, BYTES_LOOKED_AT));
    return Buffer.alloc(0);
  } catch (error) {
    throw error instanceof UnreadableInput ? invalidInput(`${input.name}, line 1`, error.message) : error;
  }
}

function quotesEveryCell(head: string, delimiter: string): boolean {
  const records = head.replace(/"[^"]*"/g, '"').split(/\r*\n/, RECORDS_LOOKED_AT);
  // The last one may be cut short.
  const cells = records.slice(0, -1).flatMap((record) => (record === '' ? [] : record.split(delimiter)));
  return cells.length > 0 && cells.every((cell) => /^"+$/.test(cell));
}

async function sampleOf(head: string, delimiter: string): Promise<Sample> {
  const { parse } = await import('csv-parse/sync');
  const lenient = { relax_quotes: true, relax_column_count: true, skip_records_with_error: true };
  const rows: string[][] = parse(head, { ...lenient, delimiter, record_delimiter: ['\r\r\n', '\r\n', '\n'] });
  const records: SampleRecord[] = [];
  let lastLine = 0;
  for (const cells of rows) {
    const firstLine = lastLine + 1;
    lastLine += cells.join('').split('\n').length;
    if (filledCells(cells) > 0 && records.push({ cells, firstLine, lastLine }) === RECORDS_LOOKED_AT) break;
  }
  const byWidth = [...Map.groupBy(records, ({ cells }) => cells.length)];
  const [[width, agreeing] = [0, []]] = byWidth.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || b - a);
  return { delimiter, records, width, agreement: agreeing.length };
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
  if (layout.type !== 'table') {
    const { type, binaryAsString, times, decimals } = layout;
    const logicalTypes = type === 'avro_ocf' && times.length + decimals.length > 0;
    if (layout.hasNonNumbers) return { type, featureSpec: { ALLOW_NON_NUMERIC_NUMBERS: true } };
    return { type, ...(binaryAsString && { binaryAsString }), ...(logicalTypes && { logicalTypes }) };
  }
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

/** Finds the row of a table that names its columns. */
import { type DruidError, invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import { looksLikeDate } from './date-patterns.js';
import { isNumberInText, MISSING_NUMBER } from './number-spelling.js';
import type { Settings, SpellOption } from './options.js';
import { NAME_OF_TIME } from './time-column.js';

export const RECORDS_LOOKED_AT = 100;
const YEAR = /^(19|20)\d\d$/;

export interface SampleRecord {
  readonly cells: readonly string[];
  readonly firstLine: number;
  readonly lastLine: number;
}

export interface Sample {
  readonly delimiter: string;
  /** Those that are not blank. */
  readonly records: readonly SampleRecord[];
  /** The most common number of cells, and how many records have it. */
  readonly width: number;
  readonly agreement: number;
}

export function filledCells(cells: readonly string[]): number {
  return cells.filter((cell) => cell.trim() !== '').length;
}

export function isSpaced({ cells }: SampleRecord): boolean {
  return cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));
}

/** Gives nothing when the user has named the columns of a file that has no header. */
export function findHeader(sample: Sample, file: string, settings: Settings): SampleRecord | undefined {
  const { headerLine, columns } = settings;
  if (headerLine === 0) return undefined;
  if (headerLine !== undefined) {
    const named = sample.records.find(({ firstLine }) => firstLine === headerLine);
    if (named) return named;
    throw invalidInput(`${file}, line ${headerLine}`, `no row starts here, among the first ${RECORDS_LOOKED_AT}`);
  }
  const first = firstToSpan(sample);
  if (!first) throw invalidInput(file, 'it has no rows');
  const search = { ...sample, file, spell: settings.spell };
  if (columns) return headerBesideNames(first, columns, search);
  checkHoldsNames(first, search);
  const header = headerAtOrBelow(first, search);
  if (settings.delimiter === undefined) checkIsNotSplitAtSpaces(header, search);
  return header;
}

interface Search extends Sample {
  readonly file: string;
  readonly spell: SpellOption;
}

function problemAt({ firstLine }: SampleRecord, { file }: Search, problem: string): DruidError {
  return invalidInput(`${file}, line ${firstLine}`, problem);
}

/** The user has named the columns, and the file may name them too. */
function headerBesideNames(first: SampleRecord, names: readonly string[], search: Search): SampleRecord | undefined {
  if (first.cells.every((cell, index) => cell.trim().toLowerCase() === names[index]?.toLowerCase())) return first;
  const word = wordAboveValues(first, search.records);
  if (word === undefined) return undefined;
  const [isHeader, isRow] = [first.firstLine, 0].map((line) => search.spell('headerLine', line));
  throw problemAt(first, search, `${show(word)} may be a column's name; add ${isHeader} if it is, or else ${isRow}`);
}

function checkHoldsNames(first: SampleRecord, search: Search): void {
  const { records, width, spell } = search;
  const value = first.cells.find(looksLikeValue);
  if (value === undefined) return;
  const above = records[records.indexOf(first) - 1];
  // R writes the name of each row in a first column that its header lacks.
  const isOneShort = above?.cells.length === width - 1 && above.cells.length > 1;
  const problem = `expected the names of the columns, but ${show(value.trim())} looks like a value`;
  const cure = isOneShort
    ? `line ${above.firstLine} has one name too few; add it, or give ${spell('headerLine', above.firstLine)} with`
    : `give the header's line, as in ${spell('headerLine', first.firstLine)}, or for a file without one`;
  throw problemAt(first, search, `${problem}; ${cure} ${spell('columns', ['first', 'second'])}`);
}

/** The record just above the first numbers or dates is the header's rival, if it has words where they are. */
function headerAtOrBelow(first: SampleRecord, search: Search): SampleRecord {
  const below = search.records.slice(search.records.indexOf(first) + 1);
  const firstOfValues = below.findIndex(({ cells }) => cells.some(looksLikeValue));
  if (firstOfValues < 1 || first.cells.some(namesTheTime)) return first;
  const rival = below[firstOfValues - 1];
  const word = wordAboveValues(rival, below);
  if (word === undefined) return first;
  if (isTitleAbove(first, rival, below[firstOfValues])) return rival;
  if (firstOfValues > 1) return first;
  const problem = `${show(word)} stands above numbers or dates, so this line or line ${first.firstLine} may be the header`;
  const cures = [rival, first].map(({ firstLine }) => search.spell('headerLine', firstLine));
  throw problemAt(rival, search, `${problem}; give ${cures.join(' or ')}`);
}

function checkIsNotSplitAtSpaces(header: SampleRecord, search: Search): void {
  const { records, width, spell } = search;
  const wordsOf = ({ cells }: SampleRecord) => cells[0].trim().split(/ +/);
  const { length } = wordsOf(header);
  const rows = records.slice(records.indexOf(header) + 1);
  const isTableRow = (row: SampleRecord) =>
    wordsOf(row).length === length && wordsOf(row).some(looksLikeValue) && !looksLikeValue(row.cells[0]);
  if (width > 1 || length === 1 || rows.length === 0 || !rows.every(isTableRow)) return;
  const cure = `give ${spell('delimiter', ' ')}, or for one column ${spell('delimiter', ',')}`;
  throw problemAt(header, search, `spaces may separate the columns; ${cure}`);
}

/** A title or a note seldom spans the table. */
function firstToSpan({ records, width }: Sample): SampleRecord | undefined {
  const usual = records.filter(({ cells }) => cells.length === width);
  const mostFilled = Math.max(...usual.map(({ cells }) => filledCells(cells)));
  return records.find(({ cells }) => {
    const filled = filledCells(cells);
    // A data frame leaves its first column without a name.
    const namesTheRest = filledCells(cells.slice(1)) === width - 1;
    return filled >= mostFilled || (cells.length >= width && (filled > mostFilled / 2 || namesTheRest));
  });
}

/** Where a record has nothing but words, one that has only numbers or dates below it. */
function wordAboveValues(record: SampleRecord, records: readonly SampleRecord[]): string | undefined {
  if (record.cells.some((cell) => looksLikeValue(cell) || isMissing(cell))) return undefined;
  const rows = records.slice(records.indexOf(record) + 1);
  return record.cells.find((_, index) => {
    const below = rows.map(({ cells }) => cells[index] ?? '').filter((cell) => !isMissing(cell));
    return below.length > 0 && below.every(looksLikeValue);
  });
}

/** For a title that happens to have as many cells as the table. */
function isTitleAbove(title: SampleRecord, header: SampleRecord, row: SampleRecord): boolean {
  const isComment = /^(#|\/\/) /.test(title.cells[0]);
  const isSetApart = header.firstLine === title.lastLine + 2 && row.firstLine === header.lastLine + 1;
  return isComment || isSetApart || (isSpaced(title) && !isSpaced(header)) || header.cells.some(namesTheTime);
}

function namesTheTime(cell: string): boolean {
  return NAME_OF_TIME.test(cell.trim());
}

function isMissing(cell: string): boolean {
  return MISSING_NUMBER.test(cell.trim());
}

function looksLikeValue(cell: string): boolean {
  const text = cell.trim();
  return looksLikeDate(text) || (isNumberInText(text) && !YEAR.test(text));
}

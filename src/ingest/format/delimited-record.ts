/** The general way to read one row of CSV or TSV, for the rows that the tokenizer does not take. */
import { parseDouble } from '../../base/double.js';
import { messageOf } from '../../base/errors.js';
import { type Json, jsonDouble } from '../../base/json.js';
import { parseLong } from '../../base/long.js';
import { CARRIAGE_RETURN, endOfText, LINE_FEED, QUOTE } from '../read/ascii.js';
import type { DelimitedFormat } from '../spec/spec.js';

/** Only an empty cell without quotes is null. */
export type Cells = (string | null)[];

/** `end` is the start of the line after the record. */
export type DelimitedRecord = { readonly end: number; readonly lineCount: number } & (
  | { readonly cells: Cells }
  | { readonly problem: string }
);

const UNCLOSED_QUOTE = 'a quote opens a cell and nothing closes it; write a quote inside a quoted cell as ""';

/** Gives nothing when a quoted cell may go on in a later block. */
export async function readRecord(
  block: Buffer,
  start: number,
  isLast: boolean,
  { hasQuotes, delimiter }: DelimitedFormat,
): Promise<DelimitedRecord | undefined> {
  const endOfLine = block.indexOf(LINE_FEED, start) + 1;
  const textUpTo = (end: number) => block.toString('utf8', start, endOfText(block, start, end - 1));
  const line = textUpTo(endOfLine);
  if (!hasQuotes || !line.includes('"')) {
    return { end: endOfLine, lineCount: 1, cells: line.split(delimiter).map((cell) => cell || null) };
  }
  const end = endOfQuotedRecord(block, start, Buffer.from(delimiter));
  if (end === 'open' && !isLast) return undefined;
  if (typeof end === 'string') return { end: endOfLine, lineCount: 1, problem: UNCLOSED_QUOTE };
  const text = textUpTo(end);
  return { end, lineCount: text.split('\n').length, ...(await parseQuoted(text, delimiter)) };
}

/** A cell that spans lines must close properly. Otherwise one stray quote would swallow the rows after it. */
function endOfQuotedRecord(block: Buffer, start: number, delimiter: Buffer): number | 'open' | 'stray' {
  const isDelimiterAt = (at: number) => at >= start && delimiter.every((byte, index) => block[at + index] === byte);
  let at = start;
  for (; block[at] !== LINE_FEED; at++) {
    if (block[at] !== QUOTE || (at > start && !isDelimiterAt(at - delimiter.length))) continue;
    const opening = at;
    at = block.indexOf(QUOTE, at + 1);
    while (at >= 0 && block[at + 1] === QUOTE) at = block.indexOf(QUOTE, at + 2);
    if (at < 0) return 'open';
    const isProper = isDelimiterAt(at + 1) || block[block[at + 1] === CARRIAGE_RETURN ? at + 2 : at + 1] === LINE_FEED;
    if (!isProper && block.subarray(opening, at).includes(LINE_FEED)) return 'stray';
  }
  return at + 1;
}

async function parseQuoted(text: string, delimiter: string): Promise<{ cells: Cells } | { problem: string }> {
  const { parse } = await import('csv-parse/sync');
  try {
    const records: Cells[] = parse(text, {
      delimiter,
      relax_quotes: true,
      record_delimiter: '\n',
      cast: (cell, { quoting }) => (cell === '' && !quoting ? null : cell),
    });
    // After a quote in the middle of a cell the library stops quoting, and so may find several records.
    return records.length === 1 ? { cells: records[0] } : { problem: UNCLOSED_QUOTE };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** Empty cells past the last one do no harm. */
export function isRagged(cells: Cells, { minCells = 0, maxCells = cells.length }: DelimitedFormat): boolean {
  return cells.length < minCells || cells.slice(maxCells).some((cell) => cell?.trim());
}

export function describeRagged({ length }: Cells, { minCells = 0, maxCells }: DelimitedFormat): string {
  const [comparison, expected] = length < minCells ? ['fewer', minCells] : ['more', maxCells];
  return `the row has ${comparison} cells than the ${expected} columns: ${length}`;
}

/** Whether a row that has no time seems to name the columns. */
export function looksLikeHeader(cells: Cells, columns: readonly string[], isFirstRow: boolean): boolean {
  const words = cells.map((cell) => cell?.trim().toLowerCase() ?? '');
  const named = words.filter((word, index) => word === columns[index]?.toLowerCase());
  return (
    named.length > words.length / 2 || (isFirstRow && words.length > 1 && words.every((word) => /^\D+$/.test(word)))
  );
}

/** The value of a cell: its text, a list if it holds the list delimiter, and a number only when that is asked for. */
export function cellValue(text: string, { listDelimiter, tryParseNumbers }: DelimitedFormat): Json {
  const scalarOf = tryParseNumbers ? numberOrText : (item: string) => item;
  return text.includes(listDelimiter) ? text.split(listDelimiter).map(scalarOf) : scalarOf(text);
}

function numberOrText(text: string): Json {
  // Druid takes a leading zero to mean octal, so `09` is no number to it, and neither is `NaN`.
  if (/^[+-]?(0\d*[89]\d*|NaN|Infinity)$/.test(text)) return text;
  const long = text.startsWith('+') ? null : parseLong(text);
  if (long !== null) return long;
  const double = parseDouble(text);
  return double === null ? text : jsonDouble(double);
}

import { isJsonNumber, type Json, textOfJson } from './json.js';

/** A spreadsheet runs a cell that starts so as a formula. */
const FORMULA_START = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

/** One field of a CSV line. It is quoted if it has to be, or on request. */
export function csvField(text: string, isQuoted = false): string {
  return isQuoted || /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A line of a CSV file that a spreadsheet can open without running any of it. */
export function spreadsheetLine(row: readonly Json[]): string {
  return `${row.map(spreadsheetField).join(',')}\n`;
}

/** Null is an empty field, and the empty string is `""`. */
function spreadsheetField(value: Json): string {
  if (value === null) return '';
  const text = textOfJson(value);
  if (isJsonNumber(value)) return text;
  const inert = FORMULA_START.test(text) ? `'${text}` : text;
  // In some locales a spreadsheet also starts a new cell at a semicolon or a tab.
  return csvField(inert, /^$|[;\t]/.test(inert));
}

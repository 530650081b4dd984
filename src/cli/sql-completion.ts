/** Completes the word before the shell's cursor: a table, a column, a function or a keyword. */
import { printable } from '../server/json-text.js';
import { RESERVED_WORDS } from '../sql/syntax/reserved.js';
import type { SqlClient } from './sql-client.js';

const KEYWORDS =
  `SELECT DISTINCT FROM WHERE GROUP BY HAVING ORDER DESC LIMIT OFFSET WITH UNION ALL INNER LEFT RIGHT FULL CROSS
  JOIN UNNEST AND NOT NULL LIKE BETWEEN CASE WHEN THEN ELSE END CAST FILTER OVER PARTITION INTERVAL TIMESTAMP EXPLAIN`.split(
    /\s+/,
  );
const NAMES_QUERY = 'SELECT DISTINCT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS';
const FUNCTIONS_QUERY = 'SELECT ROUTINE_NAME FROM INFORMATION_SCHEMA.ROUTINES';
const PLAIN_NAME = /^[A-Za-z_]\w*$/;

/** Every word that can be completed, spelled as a statement needs it. */
export async function loadVocabulary(client: SqlClient): Promise<string[]> {
  const names = (await textsOf(client, NAMES_QUERY)).filter((name) => printable(name) === name);
  const functions = (await textsOf(client, FUNCTIONS_QUERY)).filter((name) => PLAIN_NAME.test(name));
  return [...new Set([...names.map(spell), ...functions, ...KEYWORDS])].sort();
}

/** The candidates and the text that they replace, as `readline` takes them. */
export function complete(line: string, vocabulary: readonly string[]): [string[], string] {
  const isInQuotes = line.split('"').length % 2 === 0;
  const typed = isInQuotes ? line.slice(line.lastIndexOf('"')) : (line.split(/\W/).pop() ?? '');
  if (typed === '') return [[], typed];
  const startingAlike = (fold: (word: string) => string) =>
    vocabulary.filter((word) => fold(word).startsWith(fold(typed)));
  const exact = startingAlike((word) => word);
  return [exact.length > 0 ? exact : startingAlike((word) => word.replace(/^"/, '').toLowerCase()), typed];
}

function spell(name: string): string {
  return PLAIN_NAME.test(name) && !RESERVED_WORDS.has(name.toUpperCase()) ? name : `"${name.replaceAll('"', '""')}"`;
}

async function textsOf(client: SqlClient, query: string): Promise<string[]> {
  const rows = [];
  for await (const batch of client.rows(query)) rows.push(...batch);
  return rows.slice(1).flat().map(String);
}

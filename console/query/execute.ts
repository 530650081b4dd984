/** Sends a request of the editor, and reads as much of its answer as a page can hold. */
import { type Json, stringifyJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import type { PortabilityWarning } from '../../src/base/warnings.js';
import { JSON_BODY, jsonOf, send, warningsOf } from '../api/http.js';
import { type Table, tableOfNative } from '../results/table.js';
import type { QueryRequest } from './request.js';

export interface Rows {
  readonly table: Table;
  /** Whether the result has more rows than were read. */
  readonly isCut: boolean;
  /** The body of a native query's response. */
  readonly response?: Json;
  readonly warnings: readonly PortabilityWarning[];
}

export type Answer = Rows | { readonly taskId: string };

const MOST_ROWS = 250_000;
const MOST_CHARACTERS = 100_000_000;
/** The lines can be read as they come. The first three have the columns' names, native types and SQL types. */
const SQL_FORMAT = { resultFormat: 'arrayLines', header: true, typesHeader: true, sqlTypesHeader: true };
const HEADER_LINES = 3;
const FAILED_MIDWAY = 'The query failed after its first rows were sent. The Requests view has the reason.';

export async function execute({ kind, path, body }: QueryRequest, signal: AbortSignal): Promise<Answer> {
  const sent = stringifyJson(kind === 'sql' ? { ...body, ...SQL_FORMAT } : body);
  const response = await send(path, { method: 'POST', headers: JSON_BODY, body: sent, signal });
  if (kind === 'task') {
    const { task, taskId } = await jsonOf<Record<string, string>>(response);
    return { taskId: task ?? taskId };
  }
  const warnings = warningsOf(response);
  if (kind === 'sql') return { ...(await readSqlRows(response)), warnings };
  const elements = await readNativeElements(response);
  return { table: tableOfNative(body, elements), isCut: false, response: elements, warnings };
}

async function readSqlRows(response: Response): Promise<{ table: Table; isCut: boolean }> {
  const lines: Json[][] = [];
  let unfinished = '';
  let characters = 0;
  let isComplete = false;
  for await (const chunk of chunksOf(response)) {
    const texts = chunk.split('\n');
    texts[0] = unfinished + texts[0];
    unfinished = texts.pop() ?? '';
    characters += chunk.length;
    for (const text of texts) {
      if (text === '') continue;
      if (lines.length === HEADER_LINES + MOST_ROWS) return { table: tableOf(lines), isCut: true };
      lines.push(parseJson(text) as Json[]);
    }
    if (characters > MOST_CHARACTERS && lines.length > HEADER_LINES) return { table: tableOf(lines), isCut: true };
    // Only a complete result ends with an empty line.
    isComplete = texts.at(-1) === '';
  }
  if (!isComplete) throw new Error(FAILED_MIDWAY);
  return { table: tableOf(lines), isCut: false };
}

function tableOf(lines: Json[][]): Table {
  const [names, nativeTypes, sqlTypes] = lines as string[][];
  const typeAt = (index: number) => (/^(OTHER|ARRAY)$/.test(sqlTypes[index]) ? nativeTypes : sqlTypes)[index];
  return { columns: names.map((name, index) => ({ name, type: typeAt(index) })), rows: lines.slice(HEADER_LINES) };
}

async function readNativeElements(response: Response): Promise<Json[]> {
  let text = '';
  for await (const chunk of chunksOf(response)) {
    text += chunk;
    if (text.length > MOST_CHARACTERS) throw new Error('The result is too large for a page; give the query a limit');
  }
  try {
    return parseJson(text) as Json[];
  } catch {
    throw new Error(FAILED_MIDWAY);
  }
}

/** Leaving early closes the connection, which stops the query. */
async function* chunksOf({ body }: Response): AsyncGenerator<string> {
  const reader = (body as NonNullable<Response['body']>).pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

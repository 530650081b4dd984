/**
 * Finds the queries in a file or a folder. Druid's request loggers differ in what surrounds a query on its line, and in
 * the order of the fields, so every JSON object on a line is read and then known by its keys.
 */
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { DruidError, invalidInput, messageOf } from '../base/errors.js';
import { isJsonObject, type Json, type JsonObject } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { decodeUtf8 } from '../server/json-text.js';
import { tokenize } from '../sql/syntax/tokens.js';
import type { LoggedQuery } from '../testing/replay.js';
import { fieldAt } from '../testing/subject.js';
import { splitStatements } from './sql-statements.js';

const QUERY_FILE = /^[^.].*\.(json|jsonl|ndjson|sql|log)(\.gz)?$/i;
/** A string that a line's end cuts short is one token too, so that its braces do not count. */
const STRING_OR_BRACE = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/g;
const MENTIONS_QUERY = /"(queryType|query|sql)"\s*:/;

/** `place` is a file, and a line or a number in it. */
export type Found = { readonly place: string } & (LoggedQuery | { readonly problem: string });

export function queryFiles(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw invalidInput('', `There is no file or folder ${path}`);
  if (!stats.isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => (entry.isDirectory() ? !entry.name.startsWith('.') : QUERY_FILE.test(entry.name)))
    .map(({ name }) => join(path, name))
    .sort()
    .flatMap(queryFiles);
}

export async function* queriesIn(file: string): AsyncGenerator<Found> {
  try {
    if (/\.sql(\.gz)?$/i.test(file)) yield* statementsIn(file, decodeUtf8(await buffer(bytesOf(file))));
    else if (await isOneDocument(file))
      yield* documentQueries(file, parseJson(decodeUtf8(await buffer(bytesOf(file)))));
    else yield* lineQueries(file);
  } catch (error) {
    if (!(error instanceof DruidError || (error as NodeJS.ErrnoException).code)) throw error;
    yield { place: file, problem: `The file cannot be read: ${messageOf(error)}` };
  }
}

function bytesOf(file: string) {
  const stream = createReadStream(file);
  if (!/\.gz$/i.test(file)) return stream;
  const unzipped = createGunzip();
  return stream.on('error', (error) => unzipped.destroy(error)).pipe(unzipped);
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const input = bytesOf(file);
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      if (line.startsWith('\ufffd\ufffd')) throw invalidInput('', 'This is not UTF-8 text; save it as UTF-8');
      yield line;
    }
  } finally {
    input.destroy();
  }
}

/** An array, an object that goes on past its first line, or a `.json` file that is not an object on each line. */
async function isOneDocument(file: string): Promise<boolean> {
  for await (const line of linesOf(file)) {
    const text = line.trim();
    if (text === '') continue;
    if (text.startsWith('{')) return !objectTexts(text).isComplete;
    return /\.json(\.gz)?$/i.test(file) || /^\[\s*([{\]]|$)/.test(text);
  }
  return false;
}

function* statementsIn(file: string, text: string): Generator<Found> {
  const { statements, rest } = splitStatements(text);
  // The last statement needs no semicolon, and what follows the last semicolon may be only a comment.
  if (tokenize(rest).some(({ kind }) => kind !== 'end')) statements.push(rest.trim());
  for (const [index, query] of statements.entries()) {
    yield { place: `${file}, statement ${index + 1}`, body: { query }, failedInDruid: false };
  }
}

function* documentQueries(file: string, document: Json): Generator<Found> {
  for (const [index, element] of [document].flat().entries()) {
    const query = isJsonObject(element) ? queryOf([element]) : undefined;
    if (query) yield { place: Array.isArray(document) ? `${file}, element ${index + 1}` : file, ...query };
  }
}

async function* lineQueries(file: string): AsyncGenerator<Found> {
  let number = 0;
  for await (const line of linesOf(file)) {
    const place = `${file}:${++number}`;
    if (!MENTIONS_QUERY.test(line)) continue;
    try {
      const query = queryOf(objectTexts(line).texts.map((text) => parseJson(text)) as JsonObject[]);
      if (query) yield { place, ...query };
    } catch (error) {
      if (!(error instanceof DruidError)) throw error;
      yield { place, problem: `The line cannot be read: ${error.message}` };
    }
  }
}

/** The outermost `{...}` of a line. If one is not closed, the rest of the line is the last text. */
function objectTexts(line: string): { texts: string[]; isComplete: boolean } {
  const texts: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of line.matchAll(STRING_OR_BRACE)) {
    if (token === '{' && depth++ === 0) start = index;
    if (token === '}' && depth > 0 && --depth === 0) texts.push(line.slice(start, index + 1));
  }
  return { texts: depth === 0 ? texts : [...texts, line.slice(start)], isComplete: depth === 0 };
}

function queryOf(objects: readonly JsonObject[]): LoggedQuery | undefined {
  const body = objects.map(bodyIn).find((candidate) => candidate !== undefined);
  const failedInDruid = objects.some((object) => (object.success ?? fieldAt(object, 'queryStats.success')) === false);
  return body && { body, failedInDruid };
}

/** The object is a request's body, an emitter's event, or an entry of the journal. */
function bodyIn(object: JsonObject): JsonObject | undefined {
  if ('queryType' in object && !('body' in object)) return object;
  if (typeof object.query === 'string') return object;
  if (isJsonObject(object.query)) return bodyIn(object.query);
  if (typeof object.sql === 'string') return { query: object.sql, context: object.sqlQueryContext ?? null };
  if (object.kind === 'sql' && typeof object.body === 'string') return { query: object.body };
  return isJsonObject(object.body) ? bodyIn(object.body) : undefined;
}

/** A request of the journal, in the forms in which it can be sent again. */
import { isJsonObject, type Json, type JsonObject, textOfJson } from '../../src/base/json.js';
import type { JournalEntry } from '../api/journal.js';
import { curlCommand } from '../ui/curl.js';
import { prettyJson } from '../ui/format.js';

/** These name one run of a query, and do not change its answer. */
const ID_FIELDS = ['queryId', 'sqlQueryId'];

export function statementOf({ queryType, body }: JournalEntry): string | undefined {
  if (queryType !== 'sql') return undefined;
  const statement = isJsonObject(body) ? (body.query ?? body.sql) : body;
  return typeof statement === 'string' ? statement : undefined;
}

/** Of a call to the library's `load`, the journal keeps only the datasource. */
export function canBeSentAgain({ source, kind, body }: JournalEntry): boolean {
  return !(source === 'library' && kind === 'task' && isJsonObject(body) && Object.keys(body).join() === 'dataSource');
}

/** SQL opens as plain text, unless its parameters or its context would then be lost. */
export function editorTextOf(entry: JournalEntry): string | undefined {
  const { kind, body } = entry;
  const query = statementOf(entry);
  if (query === undefined) return (kind === 'native' || kind === 'task') && body ? bodyText(body) : undefined;
  const { parameters, context } = isJsonObject(body) ? body : ({} as JsonObject);
  const settings = Object.entries(isJsonObject(context) ? context : {}).filter(([name]) => !ID_FIELDS.includes(name));
  const extras = {
    ...(Array.isArray(parameters) && parameters.length > 0 && { parameters }),
    ...(settings.length > 0 && { context: Object.fromEntries(settings) }),
  };
  return Object.keys(extras).length === 0 ? query : prettyJson({ query, ...extras });
}

/** A body that was not JSON is kept as its text. */
export function bodyText(body: Json): string {
  return typeof body === 'string' ? body : prettyJson(body);
}

export function targetOf({ path, parameters }: JournalEntry): string {
  const pairs = Object.entries(parameters).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`;
}

export function curlOf(entry: JournalEntry): string {
  const body = entry.body === statementOf(entry) ? { query: entry.body } : entry.body;
  return curlCommand(entry.method, `.${targetOf(entry)}`, body === null ? undefined : textOfJson(body));
}

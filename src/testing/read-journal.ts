/** Turns what the journal wrote down into entries, without their secrets. */
import * as v from 'valibot';
import { DruidError } from '../base/errors.js';
import { isJsonObject } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { integer } from '../base/schema.js';
import { mentionsSecret, REDACTED, redactSecrets } from '../database/redact.js';
import { withoutInputArguments } from '../sql/ingest/redact.js';
import { TABLE_FUNCTIONS } from '../sql/ingest/table-functions.js';
import { formatIso } from '../time/iso.js';
import { SQL_PATH } from './call.js';
import type { Journal, JournalEntry, Written } from './journal.js';
import { FILTER_FIELDS, matches, parseFields } from './match.js';
import { statementIn, subjectOf } from './subject.js';

const FIELDS = {
  ...FILTER_FIELDS,
  after: v.optional(integer(0), 0),
  status: v.optional(integer(0)),
  limit: v.optional(integer(1)),
};
/** A call of EXTERN or the like, whose arguments may hold a password. */
const NAMES_INPUT = new RegExp(`\\b(${[...TABLE_FUNCTIONS.keys()].join('|')})\\b["\\s]*[(/-]`, 'i');
const PARAMETER_FIELDS = ['parameters', 'parameterValues'];

/** Oldest first. The bodies are exact `Json`. */
export function readJournal(journal: Journal, input: unknown): JournalEntry[] {
  const { after, status, limit, ...filter } = parseFields(FIELDS, input, 'filter');
  const entries: JournalEntry[] = [];
  for (const line of journal.linesAfter(after).reverse()) {
    if (entries.length === limit) break;
    const entry = entryOf(parseJson(line) as unknown as Written);
    if (matches(filter, entry) && (status === undefined || status === entry.status)) entries.push(entry);
  }
  return entries.reverse();
}

function entryOf(written: Written): JournalEntry {
  const parameters = redactSecrets(written.parameters) as Written['parameters'];
  return { ...written, ...subjectOf(written), time: formatIso(written.time), parameters, body: shownBody(written) };
}

function shownBody({ path, body = null }: Written): unknown {
  const statement = path.startsWith(SQL_PATH) ? statementIn(body) : undefined;
  if (statement !== undefined && NAMES_INPUT.test(statement)) return redactSecrets(withoutInputs(body, statement));
  // In JSON that could not be read, there is no telling where a secret ends.
  const isBrokenJson = typeof body === 'string' && (statement === undefined || /^\s*[{[]/.test(body));
  return isBrokenJson && mentionsSecret(body) ? REDACTED : redactSecrets(body);
}

/** Redacts the arguments that name the statement's input, whether they are in its text or are its parameters. */
function withoutInputs(value: unknown, statement: string): unknown {
  if (value === statement) return redactStatement(statement);
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).map(([name, field]) => {
    const hasParameters = PARAMETER_FIELDS.includes(name) && Array.isArray(field);
    return [name, hasParameters ? field.map(() => REDACTED) : withoutInputs(field, statement)];
  });
  return Object.fromEntries(fields);
}

function redactStatement(statement: string): string {
  try {
    return withoutInputArguments(statement, REDACTED);
  } catch (error) {
    if (!(error instanceof DruidError)) throw error;
    return statement.slice(0, statement.search(NAMES_INPUT)) + REDACTED;
  }
}

/** Works out from the editor's text what to send, and where. */
import { isJsonObject, type JsonObject, stringifyJson } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import { NATIVE_PATH, SQL_PATH } from '../api/sql.js';
import { TASK_PATH } from '../api/tasks.js';
import { languageOf } from '../editor/languages.js';
import { curlCommand } from '../ui/curl.js';

export interface QueryRequest {
  readonly kind: 'sql' | 'native' | 'task';
  /** In words. */
  readonly label: string;
  readonly path: string;
  readonly body: JsonObject;
}

/** The comments and the `SET` statements that may come before the statement itself. */
const PREAMBLE = /^(?:\s|--.*|\/\*[\s\S]*?\*\/|SET\b(?:'[^']*'|[^';])*;)*/i;

/** Throws for JSON that cannot be read, with the place of the mistake. */
export function requestOf(text: string): QueryRequest {
  const body = languageOf(text) === 'json' ? (parseJson(text) as JsonObject) : { query: text };
  if (typeof body.query === 'string' && !('queryType' in body)) {
    return /^(INSERT|REPLACE)\b/i.test(statementOf(body.query))
      ? { kind: 'task', label: 'SQL ingestion', path: `${SQL_PATH}/task`, body }
      : { kind: 'sql', label: 'SQL', path: SQL_PATH, body };
  }
  return !('queryType' in body) && ('type' in body || isJsonObject(body.spec))
    ? { kind: 'task', label: 'Task spec', path: TASK_PATH, body }
    : { kind: 'native', label: 'Native query', path: NATIVE_PATH, body };
}

/** What the text would be sent as, even while it is half written. */
export function labelOfText(text: string): string {
  try {
    return requestOf(text).label;
  } catch {
    return 'JSON';
  }
}

export function curlOf({ path, body }: QueryRequest): string {
  return curlCommand('POST', path, stringifyJson(body));
}

/** The statement that gives the plan of `sql`. */
export function explaining(sql: string): string {
  const statement = statementOf(sql);
  if (/^EXPLAIN\b/i.test(statement)) return sql;
  return `${sql.slice(0, sql.length - statement.length)}EXPLAIN PLAN FOR ${statement}`;
}

function statementOf(sql: string): string {
  return sql.replace(PREAMBLE, '');
}

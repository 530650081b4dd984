/** The queries that the console itself asks. */
import { RESERVED_WORDS } from '../../src/sql/syntax/reserved.js';
import { BACKGROUND, JSON_BODY, jsonOf, send } from './http.js';

export const SQL_PATH = 'druid/v2/sql';
export const NATIVE_PATH = 'druid/v2';

/** These lift Druid's limits, so that the console's own queries raise no portability warning. */
const CONTEXT = { useApproximateTopN: false, maxSubqueryRows: 2 ** 31 - 1 };

export async function askInBackground<T>(path: string, body: string, signal?: AbortSignal): Promise<T> {
  return jsonOf<T>(await send(path, { method: 'POST', headers: { ...JSON_BODY, ...BACKGROUND }, body, signal }));
}

export function selectRows<Row>(query: string, signal?: AbortSignal): Promise<Row[]> {
  return askInBackground(SQL_PATH, JSON.stringify({ query, context: CONTEXT }), signal);
}

/** A name as a statement needs it: in quotes, unless it is plain. */
export function sqlName(name: string): string {
  const isPlain = /^[A-Za-z_]\w*$/.test(name) && !RESERVED_WORDS.has(name.toUpperCase());
  return isPlain ? name : quotedName(name);
}

export function quotedName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A datasource, by its full name. */
export function sqlTable(dataSource: string): string {
  return `druid.${sqlName(dataSource)}`;
}

export function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

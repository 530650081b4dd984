/** Sends a SQL request, and gives every result format the form of one JSON array, with an element for each row. */
import { parse } from 'csv-parse/sync';
import type { Reply } from '../client.js';

export interface SqlReply extends Reply {
  /** mini-druid's portability warnings. */
  warnings?: string;
}

const CUT_SHORT = { status: 500, text: '{"error":"Unknown exception","errorMessage":"The answer was cut short"}' };

export const isSqlRequest = (text: string) => text.startsWith('{"query":"');

export async function askSql(url: string, request: string): Promise<SqlReply> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${url}/druid/v2/sql`, { method: 'POST', headers, body: request });
  const body = await response.text().catch(() => undefined);
  if (body === undefined) return CUT_SHORT;
  if (response.status !== 200) return { status: response.status, text: body };
  const text = asJsonArray(body, JSON.parse(request).resultFormat);
  return text ? { status: 200, text, warnings: response.headers.get('x-mini-druid-warnings') ?? undefined } : CUT_SHORT;
}

/** A whole answer ends in a line break or, if it is made of lines, in an empty line. */
function asJsonArray(body: string, format: string): string | undefined {
  if (format === 'array' || format === 'object') return body.endsWith(']\n') ? body.trimEnd() : undefined;
  if (!body.endsWith('\n\n')) return undefined;
  const lines = body.slice(0, -1);
  if (format !== 'csv') return `[${lines.trimEnd().split('\n').join(',')}]`;
  return JSON.stringify(parse(lines, { relaxColumnCount: true }));
}

/** Runs a query that was written for Druid, and says how it fares here. */
import { DruidError } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { show } from '../base/schema.js';
import type { Warnings } from '../database/caller.js';
import type { Database } from '../database/database.js';
import { requestOfBody, sqlText } from '../database/sql.js';
import { asJsonText } from '../query/render.js';
import { NATIVE_PATH, SQL_PATH } from './call.js';
import { subjectOf } from './subject.js';

export type Verdict = 'supported' | 'notPortable' | 'unsupported' | 'failed' | 'withoutData' | 'skipped';

export interface Replayed {
  readonly verdict: Verdict;
  readonly reasons: readonly string[];
}

export interface LoggedQuery {
  /** A native query, or the body of a SQL request. */
  readonly body: JsonObject;
  readonly failedInDruid: boolean;
}

/** It only reads: the result is computed and dropped, and a statement that would write is skipped. */
export async function replay(database: Database, { body, failedInDruid }: LoggedQuery): Promise<Replayed> {
  const isNative = 'queryType' in body;
  const { kind, dataSources } = subjectOf({
    source: 'http',
    method: 'POST',
    path: isNative ? NATIVE_PATH : SQL_PATH,
    body,
  });
  if (kind === 'task') return because('skipped', 'INSERT and REPLACE are not run');
  const stored = database.snapshot.timeline.dataSources();
  const absent = dataSources.filter((name) => !stored.includes(name));
  const withoutData = { verdict: 'withoutData', reasons: absent.map(noDataSource) } as const;

  const warnings = database.collectWarnings();
  try {
    for await (const _ of run(database, body, isNative, warnings));
  } catch (error) {
    if (!(error instanceof DruidError)) throw error;
    if (error.category === 'UNSUPPORTED') return because('unsupported', error.message);
    if (absent.some((name) => error.message.includes(`Object '${name}' not found`))) return withoutData;
    if (failedInDruid) return because('skipped', 'It fails here, and the log says that it failed in Druid too');
    if (error.message.includes('No value bound for parameter'))
      return because('skipped', 'Its parameters have no values');
    return because('failed', error.message);
  }
  const reasons = warnings.raised.map(({ code, message }) => `${message} (${code})`);
  if (reasons.length > 0) return { verdict: 'notPortable', reasons };
  return absent.length > 0 ? withoutData : { verdict: 'supported', reasons: [] };
}

export function because(verdict: Verdict, reason: string): Replayed {
  return { verdict, reasons: [reason] };
}

function run(database: Database, body: JsonObject, isNative: boolean, warnings: Warnings): AsyncIterable<string> {
  if (isNative) return database.query(body, asJsonText, { warnings }).pieces;
  return sqlText(database, requestOfBody(body, warnings.warn), { warnings }).pieces;
}

function noDataSource(name: string): string {
  return `There is no datasource ${show(name)}; give --data or --load to run its queries`;
}

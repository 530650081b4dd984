/** Asks mini-druid's server and a real Druid in the same way. */
import { setTimeout as sleep } from 'node:timers/promises';
import { MiniDruid } from 'mini-druid';
import { NO_CACHES } from '../../src/cli/bench/timing.js';
import { type Database, lookupsOf, sourcesOf } from '../loads.js';
import { taskOf } from '../tables.js';
import { registerLookups } from './lookups.mjs';
import { Refusal } from './processes.js';
import type { Answer, Question, Row } from './protocol.js';

export type Server = (question: Question) => Promise<Answer>;

/** `rename` rewrites the names of tables in the text of a request. The clock stops when the answer is parsed. */
export function serverAt(url: string, rename = (text: string) => text): Server {
  return async ({ query, context }) => {
    const isSql = typeof query === 'string';
    const request = isSql ? { query, context } : query;
    const body = rename(JSON.stringify({ ...request, context: { ...Object(request).context, ...NO_CACHES } }));
    const start = performance.now();
    const response = await fetch(new URL(isSql ? '/druid/v2/sql' : '/druid/v2', url), {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'accept-encoding': 'identity' },
      body,
    });
    // A query that fails after its answer has begun leaves it cut short.
    const answer = await response.json().catch((error) => Promise.reject(new Refusal(String(error))));
    if (!response.ok) throw new Refusal(Object(answer).errorMessage ?? JSON.stringify(answer));
    return { millis: performance.now() - start, body: answer as Row[] };
  };
}

/** Gives a real Druid the tables of the database that it lacks. They are named apart from any others that it has. */
export async function druidWith(url: string, database: Database): Promise<Server> {
  const rename = (text: string) =>
    text.replaceAll(/\b(edits|sales|refunds|readings|regions)\b/g, `bench_${database.rows}_$1`);
  const druid = await MiniDruid.connect(url);
  const has = async (name: string) =>
    (await druid.sql('SELECT 1 FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME = ?', [rename(name)])).length > 0;
  for (const { table, file } of await sourcesOf(database, 'json.gz')) {
    if (await has(table.name)) continue;
    console.error(`Storing ${rename(table.name)} in Druid`);
    await druid.ingest(taskOf(table, file, { dataSource: rename(table.name) }) as Parameters<MiniDruid['ingest']>[0]);
  }
  for (const [name, map] of Object.entries(lookupsOf(database) ?? {})) {
    if (!(await has(name))) await registerLookups(url, { [rename(name)]: map });
    while (!(await has(name))) await sleep(500);
  }
  return serverAt(url, rename);
}

/** Loads generated tables into Druid or mini-druid, and asks about them. */
import { createHash } from 'node:crypto';
import { DruidClient, REFERENCE_URL, type Reply } from './client.js';
import type { Feature } from './generate/feature.js';
import { TABLE } from './generate/request.js';
import { type Table, taskText } from './generate/table.js';
import { askSql, isSqlRequest } from './sql/ask.js';
import { withLateFailure } from './undetermined.js';

/** What queries need to find in place. */
export interface Fixture {
  tasks: string[];
  lookups: Record<string, Record<string, string>>;
}

export type Ask = (queryText: string) => Promise<Reply>;

export interface System {
  load(fixture: Fixture): Promise<Ask>;
  close?(): Promise<void>;
}

export function fixtureOf(table: Table, features: Feature[]): Fixture {
  const lookups = Object.assign({}, ...features.map((feature) => feature.lookups));
  return { tasks: table.loads.map(taskText), lookups };
}

const LOOKUPS = '/druid/coordinator/v1/lookups/config';

/** A table is named after its content, so a server that has it from an earlier run does not load it again. */
async function loadFixture(client: DruidClient, { tasks, lookups }: Fixture): Promise<string> {
  const isMissing = async (path: string) => (await client.send('GET', path)).status === 404;
  const name = `compare_${createHash('sha256').update(tasks.join()).digest('hex').slice(0, 12)}`;
  for (const [index, task] of tasks.entries()) {
    const id = `${name}_${index}`;
    if (await isMissing(`/druid/indexer/v1/task/${id}/status`)) {
      await client.submit({ id, ...JSON.parse(task.replaceAll(TABLE, name)) });
    }
    await client.untilSucceeded(id);
  }
  for (const [lookup, map] of Object.entries(lookups)) {
    if (!(await isMissing(`${LOOKUPS}/__default/${lookup}`))) continue;
    const spec = { version: 'v1', lookupExtractorFactory: { type: 'map', map } };
    await client.json('POST', LOOKUPS, {});
    await client.json('POST', `${LOOKUPS}/__default/${lookup}`, spec);
  }
  return name;
}

function asker(client: DruidClient, name: string): Ask {
  return async (queryText) => {
    if (isSqlRequest(queryText)) return askSql(client.url, queryText.replaceAll(TABLE, name));
    const { status, text } = await client.query(queryText.replaceAll(TABLE, name));
    return { status, text: text.replaceAll(name, TABLE) };
  };
}

export function realDruid(url = REFERENCE_URL): System & { client: DruidClient } {
  const client = new DruidClient(url);
  return {
    client,
    async load(fixture) {
      const name = await loadFixture(client, fixture);
      await client.untilQueryable(name);
      await client.untilLookupsLoaded();
      const ask = asker(client, name);
      return async (queryText) => (isSqlRequest(queryText) ? ask(queryText) : withLateFailure(await ask(queryText)));
    },
  };
}

export async function miniDruid(): Promise<System> {
  const { MiniDruid } = await import('../../src/index.js');
  const druid = await MiniDruid.open();
  const client = new DruidClient((await druid.listen({ port: 0 })).url);
  return {
    load: async (fixture) => asker(client, await loadFixture(client, fixture)),
    close: () => druid.close(),
  };
}

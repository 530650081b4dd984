/** A server with the sample in it, and the sample's rows for working out what each answer must be. */
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { afterAll } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { DruidClient } from '../reference/client.js';

const inData = (name) => readFileSync(new URL(`../../data/${name}`, import.meta.url));
const lines = gunzipSync(inData('edits.json.gz')).toString().trim();

export const TABLE = 'client_edits';
export const EDITS = lines.split('\n').map((line) => JSON.parse(line));

export function editsSpec() {
  const task = JSON.parse(inData('edits-index.json').toString());
  task.spec.dataSchema.dataSource = TABLE;
  task.spec.ioConfig.inputSource = { type: 'inline', data: lines };
  return task;
}

/** Serves until the file's tests end. `host` has the port too, which is how several clients want it. */
export async function serveEdits(listenOptions = {}, openOptions = {}) {
  const druid = await MiniDruid.open(openOptions);
  afterAll(() => druid.close());
  await druid.ingest(editsSpec());
  const { url } = await druid.listen({ port: 0, ...listenOptions });
  return { druid, url, host: new URL(url).host };
}

/**
 * What a client's tests ask. It is strict, since a real Druid takes all that these clients send. With `REAL_DRUID_URL`
 * it is that Druid, which checks the tests themselves.
 */
export async function serveClient() {
  const url = process.env.REAL_DRUID_URL;
  if (!url) return serveEdits({}, { strict: true });
  const druid = new DruidClient(url);
  if (!(await druid.json('GET', '/druid/v2/datasources')).includes(TABLE)) await druid.ingest(editsSpec());
  return { url, host: new URL(url).host };
}

export const dayOf = (row) => `${row.time.slice(0, 10)}T00:00:00.000Z`;

export const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);

/** `[key, rows]` pairs, ordered by key. */
export function groups(rows, keyOf) {
  return [...Map.groupBy(rows, keyOf)].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The `count` values of a column whose rows added most, as `{ [column], added }`. */
export function mostAdded(rows, column, count) {
  return groups(rows, (row) => row[column])
    .map(([key, group]) => ({ [column]: key, added: sum(group, 'added') }))
    .sort((a, b) => b.added - a.added)
    .slice(0, count);
}

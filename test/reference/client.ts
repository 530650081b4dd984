/** A client for anything that speaks Druid's HTTP API: the real Druid of `npm run druid`, or mini-druid. */
import { setTimeout as sleep } from 'node:timers/promises';
import { stringifyJson } from '../../src/base/json.js';
import { DEFAULT_PORT, HOST } from './services.js';

export const REFERENCE_URL = process.env.DRUID_URL ?? `http://${HOST}:${DEFAULT_PORT}`;

const ETERNITY = '-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z';

export interface Reply {
  status: number;
  text: string;
}

export async function waitUntil<T>(description: string, check: () => Promise<T>, millis = 240_000): Promise<T> {
  const deadline = Date.now() + millis;
  for (let pause = 10; Date.now() < deadline; pause = Math.min(pause * 2, 300)) {
    const outcome = await check();
    if (outcome) return outcome;
    await sleep(pause);
  }
  throw new Error(`Gave up waiting for ${description}`);
}

export class DruidClient {
  constructor(readonly url: string) {}

  /** A string body is sent as it is. */
  async send(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await fetch(this.url + path, {
      method,
      headers: body === undefined ? {} : { 'content-type': 'application/json' },
      body: body === undefined || typeof body === 'string' ? body : stringifyJson(body),
    });
    return { status: response.status, text: await response.text() };
  }

  /** The parsed body of a request that must succeed. */
  async json(method: string, path: string, body?: unknown) {
    const { status, text } = await this.send(method, path, body);
    if (status >= 300) throw new Error(`${method} ${path}: HTTP ${status} ${text}`);
    return text === '' ? undefined : JSON.parse(text);
  }

  async version(): Promise<string> {
    return (await this.json('GET', '/status')).version;
  }

  query(query: unknown): Promise<Reply> {
    return this.send('POST', '/druid/v2', query);
  }

  sql(query: string, options: object = {}): Promise<Reply> {
    return this.send('POST', '/druid/v2/sql', { query, ...options });
  }

  /** Returns the task's id. */
  async submit(spec: unknown): Promise<string> {
    return (await this.json('POST', '/druid/indexer/v1/task', spec)).task;
  }

  /** Returns the task's datasource. Throws if the task fails. */
  async untilSucceeded(task: string): Promise<string> {
    const outcome = await waitUntil(`task ${task}`, async () => {
      const { status } = await this.json('GET', `/druid/indexer/v1/task/${encodeURIComponent(task)}/status`);
      return status.status !== 'RUNNING' && status;
    });
    if (outcome.status !== 'SUCCESS') throw new Error(`Task ${task} failed: ${outcome.errorMsg}`);
    return outcome.dataSource;
  }

  /** Runs a task on a real Druid, and waits until native and SQL queries see its data. */
  async ingest(spec: unknown): Promise<void> {
    await this.untilQueryable(await this.untilSucceeded(await this.submit(spec)));
  }

  /** Waits until the broker serves just the datasource's current segments, and knows their columns. */
  async untilQueryable(dataSource: string): Promise<void> {
    const name = encodeURIComponent(dataSource);
    // The forced refresh also saves waiting for the coordinator's next look at the metadata store.
    await this.send('GET', `/druid/coordinator/v1/datasources/${name}/loadstatus?forceMetadataRefresh=true`);
    await waitUntil(`the segments of ${dataSource}`, async () => {
      const segments = await this.json('POST', '/druid/v2/sql', {
        query: 'SELECT segment_id, is_available, num_rows FROM sys.segments WHERE datasource = ?',
        parameters: [{ type: 'VARCHAR', value: dataSource }],
      });
      const used = await this.send('POST', `/druid/coordinator/v1/metadata/datasources/${name}/segments?full`, [
        ETERNITY,
      ]);
      const current = used.status === 200 ? JSON.parse(used.text) : [];
      const served = new Map(segments.filter((row) => row.is_available).map((row) => [row.segment_id, row.num_rows]));
      // The broker learns a segment's row count and its columns from the same query.
      const isKnown = (segment) => segment.shardSpec.type === 'tombstone' || served.get(segment.identifier) > 0;
      const ids = new Set(current.map((segment) => segment.identifier));
      return current.every(isKnown) && [...served.keys()].every((id) => ids.has(id));
    });
  }

  /** Waits until every process of a real Druid has loaded every lookup. */
  async untilLookupsLoaded(): Promise<void> {
    await waitUntil('lookups', async () => {
      const tiers = await this.json('GET', '/druid/coordinator/v1/lookups/status');
      return Object.values(tiers).every((lookups) => Object.values(lookups).every((lookup) => lookup.loaded));
    });
  }

  async drop(dataSource: string): Promise<void> {
    await this.send('DELETE', `/druid/coordinator/v1/datasources/${encodeURIComponent(dataSource)}`);
  }
}

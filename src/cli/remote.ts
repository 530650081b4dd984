/** A client for a running server: mini-druid's, or for most purposes Druid's own. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { DruidError, messageOf } from '../base/errors.js';
import { type Json, stringifyJson } from '../base/json.js';
import type { PortabilityWarning } from '../base/warnings.js';
import type { IngestProgress, IngestReport } from '../ingest/report.js';
import { ERROR_TRAILER, WARNINGS_HEADER } from '../server/headers.js';
import type { OwnReport } from '../server/task-views.js';
import { credentialsOf, refuseEngineFlags, type SharedFlags, UsageError } from './flags.js';
import { noteWarning } from './terminal.js';

const TASK_PATH = '/druid/indexer/v1/task';
const LONGEST_POLL_PAUSE_MILLIS = 250;
const LONGEST_BODY_QUOTED = 300;

export class Remote {
  /** Without a user and a password, so that messages can show it. */
  private readonly base: string;
  private readonly credentials: string | undefined;

  constructor(address: string, flags: SharedFlags) {
    const url = URL.parse(address.includes('://') ? address : `http://${address}`);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new UsageError('--url takes a URL such as http://127.0.0.1:8888');
    if (url.username) throw new UsageError('Give the user and password with --credentials, not in --url');
    this.base = url.origin + url.pathname.replace(/\/$/, '');
    this.credentials = credentialsOf(flags);
    refuseEngineFlags(flags, this.base);
  }

  /** The text of the result, as it arrives. */
  async *query(path: string, query: Json, signal?: AbortSignal): AsyncGenerator<string, void> {
    const response = await this.send(path, query, signal);
    const warnings: PortabilityWarning[] = JSON.parse(String(response.headers[WARNINGS_HEADER] ?? '[]'));
    warnings.forEach(noteWarning);
    try {
      yield* response.setEncoding('utf8');
    } catch (error) {
      throw failure(`The result from ${this.base} was cut short: ${messageOf(error)}`);
    }
    const lateError = response.trailers[ERROR_TRAILER];
    if (lateError) throw failure(lateError);
  }

  /** Waits for the task. Only a mini-druid server has a report to give. */
  async ingest(spec: Json, onProgress: (progress: IngestProgress) => void): Promise<IngestReport | undefined> {
    const { task } = await this.read<{ task: string }>(`${TASK_PATH}?failOnLoss`, spec);
    return this.awaitTask(task, onProgress);
  }

  /** Waits for an INSERT or a REPLACE. `signal` shuts its task down. */
  async ingestSql(query: string, signal?: AbortSignal): Promise<{ id: string; report?: IngestReport }> {
    const { taskId: id } = await this.read<{ taskId: string }>('/druid/v2/sql/task', { query });
    // If the server cannot be told, waiting for the task reports why.
    const shutDown = () => Promise.allSettled([this.read(`${TASK_PATH}/${encodeURIComponent(id)}/shutdown`, {})]);
    signal?.addEventListener('abort', shutDown, { once: true });
    return { id, report: await this.awaitTask(id) };
  }

  private async awaitTask(task: string, onProgress?: (progress: IngestProgress) => void) {
    const path = `${TASK_PATH}/${encodeURIComponent(task)}`;
    for (let pause = 5; ; pause = Math.min(2 * pause, LONGEST_POLL_PAUSE_MILLIS)) {
      const { status } = await this.read<{ status: { statusCode: string; errorMsg: string } }>(`${path}/status`);
      // Druid has no reports while a task starts, and none for some that fail.
      const reports = await this.read<{ miniDruid?: OwnReport }>(`${path}/reports`).catch(() => undefined);
      const { warnings = [], progress, report } = reports?.miniDruid?.payload ?? {};
      warnings.forEach(noteWarning);
      if (status.statusCode === 'SUCCESS') return report;
      if (status.statusCode === 'FAILED') throw failure(status.errorMsg);
      if (progress) onProgress?.(progress);
      await sleep(pause);
    }
  }

  private async read<Reply>(path: string, body?: Json): Promise<Reply> {
    const response = await this.send(path, body);
    return json(response).catch((error) => {
      throw failure(`${this.base} did not answer as Druid does: ${messageOf(error)}`);
    }) as Promise<Reply>;
  }

  /** Uses `node:http`, because `fetch` cannot read trailers and gives up on a query after five minutes. */
  private async send(path: string, body?: Json, signal?: AbortSignal): Promise<IncomingMessage> {
    const { request } = await (this.base.startsWith('https:') ? import('node:https') : import('node:http'));
    const method = body === undefined ? 'GET' : 'POST';
    const sent = request(this.base + path, {
      method,
      signal,
      auth: this.credentials,
      headers: { 'Content-Type': 'application/json' },
    });
    const answered = once(sent.end(body === undefined ? undefined : stringifyJson(body)), 'response');
    const [response]: IncomingMessage[] = await answered.catch((error) => {
      throw failure(`Cannot reach ${this.base} (${error.code ?? error.message}); is "mini-druid serve" running there?`);
    });
    if (response.statusCode === 200 || response.statusCode === 202) return response;
    if (response.statusCode === 401) {
      response.resume();
      throw failure(`${this.base} needs its user and password; set --credentials or MINI_DRUID_CREDENTIALS`);
    }
    throw failure(messageIn(await text(response)) ?? `${this.base} answered ${response.statusCode}`);
  }
}

function messageIn(errorBody: string): string | undefined {
  try {
    const { errorMessage, error } = JSON.parse(errorBody);
    return errorMessage ?? error;
  } catch {
    return errorBody.slice(0, LONGEST_BODY_QUOTED) || undefined;
  }
}

function failure(message: string): DruidError {
  return new DruidError('RUNTIME_FAILURE', message);
}

/** Requests to anything that speaks Druid's HTTP API, whose failures become the errors that the library throws. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { categoryOfStatus, DruidError, invalidInput, isCategory, messageOf } from '../base/errors.js';
import { isJsonObject, stringifyJson, toPlainJson } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import type { PortabilityWarning } from '../base/warnings.js';
import { checkOptionNames } from '../database/options.js';
import { ERROR_TRAILER, WARNINGS_HEADER } from '../server/headers.js';
import type { ConnectOptions } from './options.js';

const LONGEST_BODY_QUOTED = 300;
const MAYBE_BIG_LONG = /\d{16}/;

/** What the caller's user writes to give each setting, for messages. */
export interface SettingNames {
  readonly url: string;
  readonly auth: string;
}

export class DruidHttp {
  /** It has no user or password, so messages can show it. */
  readonly url: string;
  readonly onWarning: (warning: PortabilityWarning) => void;
  readonly #authorization: string | undefined;

  constructor(
    address: string,
    options: ConnectOptions,
    private readonly names: SettingNames = { url: 'url', auth: 'the option auth' },
  ) {
    checkOptionNames('options', options, ['auth', 'onWarning']);
    const url = URL.parse(String(address).includes('://') ? address : `http://${address}`);
    if (!url || !/^https?:$/.test(url.protocol) || !address) {
      throw invalidInput(names.url, 'expected a URL such as http://127.0.0.1:8888');
    }
    if (url.username || url.password) throw invalidInput(names.url, `give the user and password with ${names.auth}`);
    this.url = url.origin + url.pathname.replace(/\/$/, '');
    this.onWarning = options.onWarning ?? (() => {});
    this.#authorization = authorizationOf(options.auth);
  }

  /** The bytes of the answer, as they arrive. With a `body`, the request is a POST. */
  async *bytes(path: string, body?: unknown, signal?: AbortSignal): AsyncGenerator<Buffer, void> {
    const response = await this.send(body === undefined ? 'GET' : 'POST', path, body, signal);
    const warnings: PortabilityWarning[] = JSON.parse(String(response.headers[WARNINGS_HEADER] ?? '[]'));
    for (const warning of warnings) this.onWarning(warning);
    try {
      yield* response;
    } catch (error) {
      throw signal?.aborted ? cancelled() : failure(`The result from ${this.url} was cut short: ${messageOf(error)}`);
    }
    const lateError = response.trailers[ERROR_TRAILER];
    if (lateError) throw failure(lateError);
  }

  async *text(path: string, body?: unknown, signal?: AbortSignal): AsyncGenerator<string, void> {
    const decoder = new TextDecoder();
    for await (const chunk of this.bytes(path, body, signal)) yield decoder.decode(chunk, { stream: true });
  }

  /** An empty answer is `undefined`. */
  async json<Reply>(path: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
    const answer = await text(this.bytes(path, body, signal));
    try {
      return (answer === '' ? undefined : parseExactly(answer)) as Reply;
    } catch (error) {
      throw failure(`${this.url} did not answer as Druid does: ${messageOf(error)}`);
    }
  }

  /** For a request whose answer does not matter. */
  async tell(method: string, path: string): Promise<void> {
    (await this.send(method, path)).resume();
  }

  /** Uses `node:http`, because `fetch` cannot read trailers and gives up on a query after five minutes. */
  private async send(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<IncomingMessage> {
    const payload = body === undefined ? undefined : stringifyJson(body);
    const { request } = await (this.url.startsWith('https:') ? import('node:https') : import('node:http'));
    const headers = {
      ...(payload && { 'Content-Type': 'application/json' }),
      ...(this.#authorization && { Authorization: this.#authorization }),
    };
    const answered = once(request(this.url + path, { method, signal, headers }).end(payload), 'response');
    const [response]: IncomingMessage[] = await answered.catch((error) => {
      if (signal?.aborted) throw cancelled();
      throw failure(`Cannot reach ${this.url} (${error.code ?? error.message}); is Druid or mini-druid serving there?`);
    });
    const { statusCode = 0 } = response;
    if (statusCode >= 200 && statusCode < 300) return response;
    throw this.refusal(statusCode, await text(response).catch(() => ''));
  }

  private refusal(status: number, body: string): DruidError {
    if (status === 401) {
      return new DruidError('UNAUTHORIZED', `${this.url} needs its user and password; set ${this.names.auth}`);
    }
    const { error, errorMessage = error, category, errorCode } = fieldsOf(body);
    const quoted = body.slice(0, LONGEST_BODY_QUOTED);
    const message = errorMessage ?? `${this.url} answered ${status}${quoted && `: ${quoted}`}`;
    if (isCategory(category)) return new DruidError(category, message, errorCode);
    return new DruidError(error === 'Query cancelled' ? 'CANCELED' : categoryOfStatus(status), message);
  }
}

/** A long that a `number` cannot hold becomes a `bigint`. */
export function parseExactly(json: string): unknown {
  return MAYBE_BIG_LONG.test(json) ? toPlainJson(parseJson(json)) : JSON.parse(json);
}

export function failure(message: string): DruidError {
  return new DruidError('RUNTIME_FAILURE', message);
}

export function cancelled(): DruidError {
  return new DruidError('CANCELED', 'The request was cancelled', 'canceled');
}

/** A mistake is reported without the value, which is a secret. */
function authorizationOf(auth: ConnectOptions['auth']): string | undefined {
  if (auth === undefined) return undefined;
  const basic = (credentials: string) => `Basic ${Buffer.from(credentials).toString('base64')}`;
  if (typeof auth === 'string' && auth.includes(':')) return basic(auth);
  const { username, password, token }: Record<string, unknown> = isJsonObject(auth) ? auth : {};
  if (typeof username === 'string' && typeof password === 'string') return basic(`${username}:${password}`);
  if (typeof token === 'string' && /^[!-~]+$/.test(token)) return `Bearer ${token}`;
  throw invalidInput('auth', 'expected "user:password", { username, password } or { token }');
}

/** The text fields of an error's body, which a proxy may have written in HTML. */
function fieldsOf(errorBody: string): Partial<Record<string, string>> {
  try {
    const fields = Object.entries<string>(JSON.parse(errorBody));
    return Object.fromEntries(fields.filter(([, value]) => typeof value === 'string'));
  } catch {
    return {};
  }
}

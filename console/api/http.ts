/** Every request to the server goes through here. */
import { signal } from '@preact/signals';
import { isJsonObject } from '../../src/base/json.js';
import { parseJson } from '../../src/base/parse-json.js';
import type { PortabilityWarning } from '../../src/base/warnings.js';

export const JSON_BODY = { 'Content-Type': 'application/json' };
/** Keeps what the console asks of its own accord out of the journal. */
export const BACKGROUND = { 'X-Mini-Druid-Background': 'true' };

/** Whether the latest request got an answer of any kind. */
export const isReachable = signal(true);

/** Paths are relative to the page, so that the console also works below a proxy's prefix. */
export function urlOf(path: string): string {
  return new URL(path, location.origin + location.pathname).href;
}

/** Rejects with the server's message unless the request succeeds. */
export async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(urlOf(path), init).catch((error) => {
    if (init.signal?.aborted) throw error;
    isReachable.value = false;
    throw new Error('The server did not answer. Is it still running?');
  });
  isReachable.value = true;
  if (!response.ok) throw new Error(await refusalOf(response));
  return response;
}

/** Longs keep their digits. The caller vouches for the shape. */
export async function jsonOf<T>(response: Response): Promise<T> {
  return parseJson(await response.text()) as T;
}

export async function getJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  return jsonOf<T>(await send(path, { headers: BACKGROUND, signal }));
}

export function warningsOf({ headers }: Response): PortabilityWarning[] {
  return JSON.parse(headers.get('X-Mini-Druid-Warnings') ?? '[]');
}

async function refusalOf(response: Response): Promise<string> {
  const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
  const body = isJson ? await jsonOf(response) : undefined;
  if (isJsonObject(body) && typeof body.errorMessage === 'string') return body.errorMessage;
  return `The server answered ${response.status} ${response.statusText}`;
}

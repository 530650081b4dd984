/** Downloads the files of an `http` source, and keeps a spec that came over HTTP to the hosts that it may fetch from. */
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import { DruidError, invalidInput, messageOf } from '../../base/errors.js';
import type { HttpSource, Password } from '../spec/spec.js';
import { type Input, kindOfFile, type TaskOrigin } from './input.js';
import { describedBy } from './system-fields.js';

const MOST_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

export async function download(source: HttpSource, folder: string, origin: TaskOrigin, signal?: AbortSignal) {
  const urls = source.uris.map((uri) => new URL(uri));
  for (const url of urls) checkHost(url, origin);
  const inputs: Input[] = [];
  for (const url of urls) {
    const path = join(folder, String(inputs.length));
    try {
      const response = await get(url, headersFor(url, source, origin), origin, signal);
      const file = createWriteStream(path);
      await pipeline(response.body ?? [], file);
      // A store may label a .gz file with this encoding, and `fetch` has then inflated it.
      const isInflated = kindOfFile(url.pathname) === 'gzip' && response.headers.get('content-encoding') === 'gzip';
      const kind = isInflated ? 'plain' : kindOfFile(url.pathname);
      const provenance = { uri: nameOf(url) + url.search, path: unescapeUrl(url.pathname) };
      inputs.push(
        describedBy({ kind, name: nameOf(url), path, size: file.bytesWritten }, source.systemFields, provenance),
      );
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof DruidError) throw error;
      throw invalidInput('', `cannot fetch ${nameOf(url)}: ${messageOf((error as Error).cause ?? error)}`);
    }
  }
  return inputs;
}

/** Without the user and the query, where secrets go. */
function nameOf({ origin, pathname }: URL): string {
  return origin + pathname;
}

function checkHost(url: URL, { inputRoots, inputHosts = [] }: TaskOrigin): void {
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const isAllowed = (host: string) => [url.hostname, `${url.hostname}:${port}`].includes(host.toLowerCase());
  if (inputRoots === undefined || inputHosts.some(isAllowed)) return;
  const problem = `The server may not fetch from ${url.host}; allow it with --input-host ${url.host}`;
  throw new DruidError('FORBIDDEN', problem, 'inputHost');
}

function headersFor(url: URL, { login, headers: given }: HttpSource, origin: TaskOrigin): Headers {
  const headers = new Headers();
  for (const [name, value] of given) {
    // The error of `Headers` would quote the value.
    if (/[^\t\x20-\x7e]/.test(value)) throw invalidInput('requestHeaders', `the value of ${name} is not plain ASCII`);
    headers.set(name, value);
  }
  const inUrl = url.username && unescapeUrl(`${url.username}:${url.password}`);
  const credentials = login ? `${login.user}:${passwordOf(login.password, origin)}` : inUrl;
  if (credentials) headers.set('authorization', `Basic ${Buffer.from(credentials).toString('base64')}`);
  return headers;
}

function passwordOf(password: Password, { inputRoots }: TaskOrigin): string {
  if (typeof password === 'string') return password;
  if (inputRoots) {
    const cure = 'give the password itself, or run the spec with the library or the CLI';
    throw new DruidError('FORBIDDEN', `A spec that arrives over HTTP may not read the server's environment; ${cure}`);
  }
  const value = process.env[password.variable];
  if (value === undefined) throw invalidInput('httpAuthenticationPassword', `${password.variable} is not set`);
  return value;
}

/** Follows redirects itself, to check each host. The headers go only to the origin that they were meant for. */
async function get(first: URL, headers: Headers, origin: TaskOrigin, signal?: AbortSignal): Promise<Response> {
  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const sent = new Headers(url.origin === first.origin ? headers : undefined);
    sent.set('accept-encoding', 'identity');
    const response = await fetch(nameOf(url) + url.search, { headers: sent, redirect: 'manual', signal });
    if (response.ok) return response;
    await response.body?.cancel();
    const location = REDIRECT_STATUSES.includes(response.status) ? response.headers.get('location') : null;
    if (location === null) throw new Error(`the answer is ${response.status} ${response.statusText}`);
    url = new URL(location, url);
    if (!/^https?:$/.test(url.protocol)) throw new Error(`it redirects to ${url.protocol}, which is not HTTP`);
    checkHost(url, origin);
  }
  throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
}

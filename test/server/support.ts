import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect } from 'vitest';
import { open } from '../database/support.js';

export const TASKS = '/druid/indexer/v1';

/** Unlike `fetch`, this can set any header, and it shows the trailers. */
export function clientOf(url) {
  const begin = async (method, path, body = undefined, headers = {}) => {
    const isRaw = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
    const labelled = body === undefined ? headers : { 'content-type': 'application/json', ...headers };
    const sent = request(url + path, { method, headers: labelled, agent: false });
    return (await once(sent.end(isRaw ? body : JSON.stringify(body)), 'response'))[0];
  };
  const finish = async (response) => {
    const bytes = await buffer(response);
    const { statusCode: status, headers, trailers } = response;
    return {
      status,
      headers,
      trailers,
      bytes,
      text: bytes.toString(),
      get json() {
        return JSON.parse(this.text);
      },
    };
  };
  const send = async (...args) => finish(await begin(...args));
  const get = (path, headers = {}) => send('GET', path, undefined, headers);
  const post = (path, body, headers = {}) => send('POST', path, body, headers);

  const statusOf = async (id) => (await get(`${TASKS}/task/${encodeURIComponent(id)}/status`)).json.status;
  const untilEnded = async (id) => {
    await expect.poll(async () => (await statusOf(id)).status, { interval: 10, timeout: 20_000 }).not.toBe('RUNNING');
    return statusOf(id);
  };
  const runTask = async (spec) => untilEnded((await post(`${TASKS}/task`, spec)).json.task);
  return { url, begin, finish, send, get, post, untilEnded, runTask };
}

export async function serve({ rows, listen, ...options } = {}) {
  const druid = await open(options, rows);
  const { url } = await druid.listen({ port: 0, ...listen });
  return { druid, ...clientOf(url) };
}

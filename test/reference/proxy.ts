/**
 * Stands in front of a real Druid so that a script can treat it as mini-druid: Hadoop specs load, and a task, a
 * lookup or a deletion is reported as done only once queries see it.
 */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DruidClient } from './client.js';
import { toNativeTask } from './hadoop.js';
import { HOST } from './services.js';

const TASK_STATUS = /^\/druid\/indexer\/v1\/task\/[^/]+\/status/;
const SEGMENT_CHANGE = /^\/druid\/coordinator\/v1\/(datasources|rules)\/([^/?]+)/;
/** The coordinator acts on a new rule within one poll of the rules and one run. */
const RULE_MILLIS = 7000;

async function requestBody(request: IncomingMessage): Promise<string | undefined> {
  const body = await text(request);
  if (body === '') return undefined;
  const task = request.url === '/druid/indexer/v1/task' ? JSON.parse(body) : undefined;
  return task?.type === 'index_hadoop' ? JSON.stringify(toNativeTask(task)) : body;
}

/** Waits until queries see what a successful request did, or reported as done. */
async function settle(druid: DruidClient, method: string, path: string, answer: string): Promise<void> {
  if (TASK_STATUS.test(path)) {
    const { status, dataSource } = JSON.parse(answer).status;
    if (status === 'SUCCESS') await druid.untilQueryable(dataSource);
  }
  if (method === 'GET') return;
  if (path.startsWith('/druid/coordinator/v1/lookups/config')) await druid.untilLookupsLoaded();
  const [, api, dataSource] = SEGMENT_CHANGE.exec(path) ?? [];
  if (api === 'rules') await sleep(RULE_MILLIS);
  if (dataSource) await druid.untilQueryable(decodeURIComponent(dataSource));
}

export async function startProxy(druid: DruidClient): Promise<Server> {
  const server = createServer(async (request, response) => {
    const { method = 'GET', url: path = '/' } = request;
    try {
      const body = await requestBody(request);
      const reply = await fetch(druid.url + path, { method, body, headers: { 'content-type': 'application/json' } });
      const answer = await reply.text();
      if (reply.ok) await settle(druid, method, path, answer);
      response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') ?? 'text/plain' });
      response.end(answer);
    } catch (error) {
      response.writeHead(502).end(`The proxy failed: ${error}`);
    }
  });
  await once(server.listen(0, HOST), 'listening');
  return server;
}
